"""Decodes a text file and finds the table in it, whatever its encoding, separator and title rows."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import islice

from deskbell.infra.errors import BadInput, TooLarge

EXCEL_EPOCH = date(1899, 12, 30)
"""Excel stores a date as the number of days since this one."""

# An old encoding cannot be told from its bytes: a guess turns £35 into Ł35. Windows picks one by language.
_CODE_PAGES = {
    1250: "bs cs hr hu pl ro sk sl sq",
    1251: "be bg mk ru uk",
    1252: "af ca cy da de en es eu fi fr ga gl id is it ms nb nl nn no pt sv sw",
    1253: "el",
    1254: "tr",
    1255: "he",
    1256: "ar fa ur",
    1257: "et lt lv",
}
_CODE_PAGE_BY_LANGUAGE = {
    language: page for page, languages in _CODE_PAGES.items() for language in languages.split()
}

_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_UNUSUAL_WORD = re.compile(r"[^\s,;|\"]{0,20}[^\x00-\x7f\xa0][^\s,;|\"]{0,20}")
# What another system's letters become: MŸller from a Mac, K”nig from DOS, Wa³êsa from Poland.
_GARBLED = re.compile("[a-z][ŠŒŽŸ]|[A-Z][ŠŒŽŸ][a-z]|[A-Za-z][‚ƒ„†‡ˆ‰‹˜›”¤¦¨¬¯³¹¸¼¾][a-zà-ÿ]")

SheetRow = tuple[int, Sequence[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""
IsHeader = Callable[[Sequence[str]], bool]
NoteCallback = Callable[[str], None]
"""Takes a note about what was guessed or left out."""

MAX_ROWS = 1_048_576  # Excel's own limit: it may save every one of them, empty.
MAX_COLUMNS = 1_024
MAX_CELL_LENGTH = 1_000_000
MAX_HEADER_ROW = 20
TOO_MANY_CELLS = "It has more cells than the header. Put quotes around text with the separator."

csv.field_size_limit(MAX_CELL_LENGTH)


def decode_text(data: bytes, locale: str, note: NoteCallback) -> str:
    """Decodes any form of Unicode, or else the Windows code page of the `locale`, with a note saying so."""
    with suppress(UnicodeDecodeError):
        return data.decode(json.detect_encoding(data))
    if (page := _CODE_PAGE_BY_LANGUAGE.get(re.split("[-_]", locale)[0])) and not _is_damaged_utf8(data):
        text = data.decode(f"cp{page}", "replace")
        if "\ufffd" not in text and not _BINARY.search(text) and not _GARBLED.search(text):
            words = dict.fromkeys(match[0] for match in islice(_UNUSUAL_WORD.finditer(text), 5))
            note(f"It is not UTF-8, and was read as Windows-{page}. Check these: {', '.join(words)}.")
            return text
    raise BadInput('It is not UTF-8 text. Save it as UTF-8; in Excel, as "CSV UTF-8" or .xlsx.')


def _is_damaged_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= broken


@lru_cache(maxsize=4 * MAX_COLUMNS)
def normalize_header(text: str) -> str:
    """One spelling for "Effective On", "effectiveOn" and "effective-on:"."""
    text = unicodedata.normalize("NFKC", re.sub("[\u00ad\u200b\ufeff]", "", text[:100]))
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TooLarge(f"It has more than {MAX_COLUMNS:,} columns or keys.")


def iter_lines(text: str) -> Iterator[str]:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise TooLarge(f"It has more than {MAX_ROWS:,} lines.")
    return io.StringIO(text, newline="")


def read_csv_rows(text: str, is_header: IsHeader) -> Iterator[SheetRow]:
    # The separator is the one under which a header appears: the rows may be prose, full of commas.
    opening = list(islice(filter(str.strip, iter_lines(text)), MAX_HEADER_ROW))
    separator = max(",;\t|", key=lambda each: _header_width(opening, each, is_header))
    number = 0
    try:
        reader = csv.reader(iter_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            check_width(len(cells))
            yield number, cells
    except csv.Error as error:
        raise BadInput(f"row {number + 1}: A quote is misplaced or never closed ({error}).") from None


def _header_width(lines: Sequence[str], separator: str, is_header: IsHeader) -> int:
    rows = (next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)) for line in lines)
    return next((len(cells) for cells in rows if is_header(cells)), 0)


def find_table(rows: Iterable[SheetRow], is_header: IsHeader) -> tuple[list[str], Iterator[SheetRow]] | None:
    """The header and the rows under it. Passes over titles above it, empty rows and its repeats."""
    filled = ((number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip())
    header = next((cells for _, cells in islice(filled, MAX_HEADER_ROW) if is_header(cells)), None)
    return None if header is None else (header, (row for row in filled if row[1] != header))
