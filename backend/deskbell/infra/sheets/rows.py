"""Finding the table in a CSV file, whatever its separator and whatever stands above it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from deskbell.infra.errors import BadInput, TooLarge

Row = tuple[int, Sequence[str]]
"""Its number, as a spreadsheet shows it, and its cells."""
IsHeader = Callable[[Sequence[str]], bool]

MAX_ROWS = 1_048_576  # Excel's own limit: it may save every one of them, empty.
MAX_COLUMNS = 1_024
MAX_CELL = 1_000_000
HEADER_WITHIN_ROWS = 20
TOO_MANY_CELLS = "It has more cells than the header. Put quotes around text with the separator."

csv.field_size_limit(MAX_CELL)


@lru_cache(maxsize=4 * MAX_COLUMNS)
def keyword(text: str) -> str:
    """One spelling for "Effective On", "effectiveOn" and "effective-on:"."""
    text = unicodedata.normalize("NFKC", re.sub("[\u00ad\u200b\ufeff]", "", text[:100]))
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TooLarge(f"It has more than {MAX_COLUMNS:,} columns or keys.")


def lines_of(text: str) -> Iterator[str]:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise TooLarge(f"It has more than {MAX_ROWS:,} lines.")
    return io.StringIO(text, newline="")


def csv_rows(text: str, is_header: IsHeader) -> Iterator[Row]:
    # The separator is the one under which a header appears: the rows may be prose, full of commas.
    opening = list(islice(filter(str.strip, lines_of(text)), HEADER_WITHIN_ROWS))
    separator = max(",;\t|", key=lambda each: _header_width(opening, each, is_header))
    number = 0
    try:
        reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            check_width(len(cells))
            yield number, cells
    except csv.Error as error:
        raise BadInput(f"row {number + 1}: A quote is misplaced or never closed ({error}).") from None


def _header_width(lines: Sequence[str], separator: str, is_header: IsHeader) -> int:
    rows = (next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)) for line in lines)
    return next((len(cells) for cells in rows if is_header(cells)), 0)


def find_table(rows: Iterable[Row], is_header: IsHeader) -> tuple[list[str], Iterator[Row]] | None:
    """The header and the rows under it. Passes over titles above it, empty rows and its repeats."""
    filled = ((number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip())
    header = next((cells for _, cells in islice(filled, HEADER_WITHIN_ROWS) if is_header(cells)), None)
    return None if header is None else (header, (row for row in filled if row[1] != header))
