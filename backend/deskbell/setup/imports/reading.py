"""From an uploaded file to its rows, with each value under the field that its column stands for."""

import asyncio
import re
import unicodedata
from collections.abc import Iterable, Iterator

from msgspec import Struct

from deskbell.infra.apart import child_process
from deskbell.infra.archives import check_office_file, is_office_file
from deskbell.infra.errors import BadInput, TooLarge, damage_refused
from deskbell.infra.sheets.decoding import decode
from deskbell.infra.sheets.rows import TOO_MANY_CELLS, Row, csv_rows, find_table, keyword
from deskbell.infra.sheets.writing import unguarded
from deskbell.infra.text import listed, one_line, printable, shortened
from deskbell.setup.imports.columns import COLUMNS, Columns, Kind

MAX_BYTES = 10_000_000
MAX_ROWS = 50_000
MOST_NOTES = 20

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_AS_TYPED = {"name", "first_name", "last_name", "variation", "description", "email", "phone", "mobile"}
_NOTHING = {"", "-", "–", "—", "n/a", "null"}
_TOTALS = {"total", "totals", "grand_total", "sum", "summe", "gesamt"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|##+)")

Table = tuple[list[str], Iterator[Row]]


class Record(Struct, frozen=True):
    row: int
    values: dict[str, str]
    """Without the empty ones."""
    damage: str | None = None


class Sheet(Struct, frozen=True):
    records: list[Record]
    notes: list[str]


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"The file is larger than {MAX_BYTES // 10**6} MB. Split it.")


async def read_sheet(kind: Kind, data: bytes, locale: str) -> Sheet:
    check_size(len(data))
    if not is_office_file(data):
        return await asyncio.to_thread(_read, kind, data, locale)
    async with child_process() as child:
        return await child.run(_read, kind, data, locale)


def _read(kind: Kind, data: bytes, locale: str) -> Sheet:
    columns, notes = COLUMNS[kind], list[str]()
    with damage_refused():
        if is_office_file(data):
            table = _table_in_workbook(data, columns, notes)
        else:
            text = decode(data, locale, notes.append)
            table = find_table(csv_rows(text, columns.is_header), columns.is_header)
        if not table:
            raise BadInput(f"No row names the columns. Start with a row such as: {columns.example}.")
        header, rows = table
        places = columns.places_in(header)
        if missing := columns.missing(places):
            raise BadInput(f"No column gives {listed(missing, 'or')}. Use names such as: {columns.example}.")
        records = list(_records(rows, header, places, notes))
    if not records:
        raise BadInput("There are no rows under the names of the columns.")
    unused = [
        shortened(name, 40) for place, name in enumerate(header) if name and place not in places.values()
    ]
    if unused:
        notes.append(f"These columns are not used: {shortened(', '.join(unused), 600)}.")
    return Sheet(records, list(dict.fromkeys(notes))[-MOST_NOTES:])


def _table_in_workbook(data: bytes, columns: Columns, notes: list[str]) -> Table | None:
    from deskbell.infra.sheets.excel import sheets_of  # slow to import

    check_office_file(data)
    sheets = sheets_of(data, lambda text: notes.append(f"We {text}"))
    tables = {title: table for title, rows in sheets if (table := find_table(rows, columns.is_header))}
    whole = [title for title, table in tables.items() if not columns.missing(columns.places_in(table[0]))]
    if len(whole) > 1:
        raise BadInput(f"The sheets {listed([*map(repr, whole)])} could each be meant. Save one by itself.")
    return tables[whole[0]] if whole else next(iter(tables.values()), None)


def _records(
    rows: Iterable[Row], header: list[str], places: dict[str, int], notes: list[str]
) -> Iterator[Record]:
    for count, (number, cells) in enumerate(rows):
        if count == MAX_ROWS:
            raise TooLarge(f"The file has more than {MAX_ROWS:,} rows. Split it.")
        values = {
            field: text
            for field, place in places.items()
            if place < len(cells) and (text := _tidied(cells[place], field)).lower() not in _NOTHING
        }
        if keyword(next(filter(None, cells))) in _TOTALS:
            notes.append(f"Row {number} is left out, as a total.")
            continue
        failed = (
            f"{header[places[field]]} shows the spreadsheet error {text}."
            for field, text in values.items()
            if _SPREADSHEET_ERROR.fullmatch(text)
        )
        yield Record(number, values, TOO_MANY_CELLS if any(cells[len(header) :]) else next(failed, None))


def _tidied(cell: str, field: str) -> str:
    text = unicodedata.normalize("NFC" if field in _AS_TYPED else "NFKC", _INVISIBLE.sub("", unguarded(cell)))
    if text.startswith('="') and text.endswith('"'):  # How some exports keep a phone's leading zero.
        text = text[2:-1]
    return (
        printable("\n".join(map(one_line, text.splitlines()))) if field == "description" else one_line(text)
    )
