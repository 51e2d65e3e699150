"""Reads an uploaded CSV or Excel file into records, recognising other booking systems' column headers."""

import asyncio
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from deskbell.imports.schemas import ImportKind, ImportRecord, ImportSheet
from deskbell.infra.archives import check_office_file, is_office_file
from deskbell.infra.errors import BadInput, TooLarge, translate_parser_errors
from deskbell.infra.subprocess import child_process
from deskbell.infra.text import join_words, one_line, strip_unprintable, truncate
from deskbell.spreadsheets.reader import (
    TOO_MANY_CELLS,
    SheetRow,
    decode_text,
    find_table,
    normalize_header,
    read_csv_rows,
)
from deskbell.spreadsheets.writer import unescape_formula

MAX_IMPORT_BYTES = 10_000_000
MAX_ROWS = 50_000
MAX_NOTES = 20


_SERVICE_HEADERS = (
    "service service_name services appointment_type event_type_name treatment leistung servicio prestation"
)
_SHARED_HEADERS = {
    "minutes": """minutes duration duration_min duration_mins duration_minutes duration_in_minutes length
        service_duration mins dauer duración durée""",
    "price": "price retail_price appointment_price service_price preis precio prix",
    "currency": "currency",
    "staff": """staff team_member team_members staff_member staff_name stylist therapist provider practitioner
        employee user_name calendar with mitarbeiter""",
}


_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_VERBATIM_FIELDS = {"name", "first_name", "last_name", "variation", "description", "email", "phone", "mobile"}
_EMPTY_VALUES = {"", "-", "–", "—", "n/a", "null"}
_TOTAL_LABELS = {"total", "totals", "grand_total", "sum", "summe", "gesamt"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|##+)")

HeaderAndRows = tuple[list[str], Iterator[SheetRow]]


def _with_prefixes(names: str) -> str:
    prefixes = ("client_", "customer_", "invitee_", "patient_", "guest_", "contact_", "")
    return " ".join(f"{prefix}{name}" for prefix in prefixes for name in names.split())


# Where a file has two names for one field, the earlier here wins.
_CONTACT_HEADERS = {
    "name": f"{_with_prefixes('full_name name')} client customer invitee patient guest kunde nombre nom",
    "first_name": f"{_with_prefixes('first_name firstname given_name')} forename vorname prénom",
    "last_name": f"{_with_prefixes('last_name lastname family_name surname')} nachname apellidos apellido",
    "email": f"""{_with_prefixes("email email_address e_mail e_mail_address")} e_mail_1_value e_mail_adresse
        correo""",
    "mobile": f"{_with_prefixes('mobile mobile_number mobile_phone cell cell_phone')} handy móvil portable",
    "phone": f"""{_with_prefixes("phone phone_number telephone")} text_reminder_number phone_1_value tel
        home_phone telefon teléfono téléphone""",
}


class ImportColumns(Struct, frozen=True, dict=True):
    headers: dict[str, str]
    """The headers that stand for each field, separated by spaces."""
    required: dict[str, tuple[str, ...]]
    """What a file must give, and the fields of which any one gives it."""
    example: str

    @cached_property
    def fields(self) -> dict[str, str]:
        return {name: field for field, names in self.headers.items() for name in names.split()}

    def is_header(self, cells: Sequence[str]) -> bool:
        found = {self.fields.get(normalize_header(cell)) for cell in cells} - {None}
        return len(found) > 1 or (bool(found) and not self.missing_columns(found))

    def missing_columns(self, found: Iterable[str | None]) -> list[str]:
        given = set(found)
        return [what for what, fields in self.required.items() if given.isdisjoint(fields)]

    def column_indexes(self, header: Sequence[str]) -> dict[str, int]:
        """Returns the column of each field that the header names."""
        names = [normalize_header(cell) for cell in header]
        indexes: dict[str, int] = {}
        for name, field in self.fields.items():
            if name in names and field not in indexes:
                if names.count(name) > 1:
                    raise BadInput(f"Two columns are named {header[names.index(name)]!r}. Keep one.")
                indexes[field] = names.index(name)
        return indexes


IMPORT_COLUMNS: dict[ImportKind, ImportColumns] = {
    "contacts": ImportColumns(
        _CONTACT_HEADERS | {"status": "status", "since": "first_contact"},
        {"the email address": ("email",)},
        "Name, Email, Phone",
    ),
    "services": ImportColumns(
        {
            "name": f"{_SERVICE_HEADERS} item_name name title",
            "variation": "variation_name",
            "description": "description service_description beschreibung descripción",
            "deposit": "deposit",
            **_SHARED_HEADERS,
        },
        {"the service’s name": ("name",), "its duration": ("minutes",)},
        "Service, Duration, Price",
    ),
    "bookings": ImportColumns(
        {
            "date": "date appointment_date scheduled_date start_date booking_date day datum fecha",
            "start": """start_date_time start_time start starts_at appointment_time scheduled_time
                appt_slot date_time date_and_time time when uhrzeit beginn hora heure""",
            "end": "end_date_time end_time end ends_at ende",
            "zone": "time_zone timezone",
            "service": f"{_SERVICE_HEADERS} type class",
            "status": "status appointment_status booking_status",
            "cancelled": "canceled cancelled",
            "seats": "seats",
            **_CONTACT_HEADERS,
            **_SHARED_HEADERS,
        },
        {
            "the date and time": ("date", "start"),
            "the service": ("service",),
            "the customer": ("name", "first_name", "last_name"),
        },
        "Date, Time, Service, Staff, Name, Email",
    ),
}


def check_import_size(size: int) -> None:
    if size > MAX_IMPORT_BYTES:
        raise TooLarge(f"The file is larger than {MAX_IMPORT_BYTES // 10**6} MB. Split it.")


async def read_sheet(kind: ImportKind, data: bytes, locale: str) -> ImportSheet:
    check_import_size(len(data))
    if not is_office_file(data):
        return await asyncio.to_thread(_parse_sheet, kind, data, locale)
    async with child_process() as child:
        return await child.run(_parse_sheet, kind, data, locale)


def _parse_sheet(kind: ImportKind, data: bytes, locale: str) -> ImportSheet:
    columns = IMPORT_COLUMNS[kind]
    notes: list[str] = []
    with translate_parser_errors():
        if is_office_file(data):
            table = _find_workbook_table(data, columns, notes)
        else:
            text = decode_text(data, locale, notes.append)
            table = find_table(read_csv_rows(text, columns.is_header), columns.is_header)
        if not table:
            raise BadInput(f"No row names the columns. Start with a row such as: {columns.example}.")
        header, rows = table
        indexes = columns.column_indexes(header)
        if missing := columns.missing_columns(indexes):
            raise BadInput(
                f"No column gives {join_words(missing, 'or')}. Use names such as: {columns.example}."
            )
        records = list(_parse_records(rows, header, indexes, notes))
    if not records:
        raise BadInput("There are no rows under the names of the columns.")
    unused = [
        truncate(name, 40) for index, name in enumerate(header) if name and index not in indexes.values()
    ]
    if unused:
        notes.append(f"These columns are not used: {truncate(', '.join(unused), 600)}.")
    return ImportSheet(records, list(dict.fromkeys(notes))[-MAX_NOTES:])


def _find_workbook_table(data: bytes, columns: ImportColumns, notes: list[str]) -> HeaderAndRows | None:
    from deskbell.spreadsheets.excel import read_sheets  # slow to import

    check_office_file(data)
    sheets = read_sheets(data, lambda text: notes.append(f"We {text}"))
    tables = {title: table for title, rows in sheets if (table := find_table(rows, columns.is_header))}
    complete = [
        title
        for title, table in tables.items()
        if not columns.missing_columns(columns.column_indexes(table[0]))
    ]
    if len(complete) > 1:
        raise BadInput(
            f"The sheets {join_words([*map(repr, complete)])} could each be meant. Save one by itself."
        )
    return tables[complete[0]] if complete else next(iter(tables.values()), None)


def _parse_records(
    rows: Iterable[SheetRow], header: list[str], indexes: dict[str, int], notes: list[str]
) -> Iterator[ImportRecord]:
    for count, (number, cells) in enumerate(rows):
        if count == MAX_ROWS:
            raise TooLarge(f"The file has more than {MAX_ROWS:,} rows. Split it.")
        values = {
            field: text
            for field, index in indexes.items()
            if index < len(cells) and (text := _clean_cell(cells[index], field)).lower() not in _EMPTY_VALUES
        }
        if normalize_header(next(filter(None, cells))) in _TOTAL_LABELS:
            notes.append(f"Row {number} is left out, as a total.")
            continue
        errors = (
            f"{header[indexes[field]]} shows the spreadsheet error {text}."
            for field, text in values.items()
            if _SPREADSHEET_ERROR.fullmatch(text)
        )
        error = TOO_MANY_CELLS if any(cells[len(header) :]) else next(errors, None)
        yield ImportRecord(number, values, error)


def _clean_cell(cell: str, field: str) -> str:
    text = _INVISIBLE.sub("", unescape_formula(cell))
    text = unicodedata.normalize("NFC" if field in _VERBATIM_FIELDS else "NFKC", text)
    if text.startswith('="') and text.endswith('"'):  # How some exports keep a phone's leading zero.
        text = text[2:-1]
    if field == "description":
        return strip_unprintable("\n".join(map(one_line, text.splitlines())))
    return one_line(text)
