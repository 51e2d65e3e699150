"""Reads an uploaded CSV, Excel or vCard file into records, recognising other systems' column headers."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from babel.numbers import is_currency
from msgspec import Struct

from deskbell.imports.contact_columns import (
    ContactColumn,
    LabelledValue,
    choose_email,
    choose_phone,
    contact_field,
    find_contact_columns,
)
from deskbell.imports.schemas import ImportKind, ImportRecord, ImportSheet
from deskbell.imports.values import clean_cell
from deskbell.imports.vcard import is_vcard, read_vcards
from deskbell.infra.archives import check_office_file, is_office_file
from deskbell.infra.errors import BadInput, TooLarge, translate_parser_errors
from deskbell.infra.subprocess import child_process
from deskbell.infra.text import join_words, one_line, truncate
from deskbell.spreadsheets.reader import (
    TOO_MANY_CELLS,
    SheetRow,
    decode_text,
    find_table,
    normalize_header,
    read_csv_rows,
)

MAX_IMPORT_BYTES = 10_000_000
MAX_ROWS = 50_000
MAX_NOTES = 20


_SERVICE_HEADERS = (
    "service service_name services appointment_type event_type_name treatment leistung servicio prestation"
)
_SHARED_HEADERS = {
    "minutes": """minutes duration duration_min duration_mins duration_minutes duration_in_minutes length
        service_duration mins dauer duración durée""",
    "price": """price retail_price appointment_price service_price event_price total_price price_incl_vat
        price_inc_vat price_incl_tax selling_price sale_price sales_price retail
        gross_sales net_sales cost fee preis precio prix tarif""",
    "currency": "currency payment_currency price_currency währung moneda devise",
    "staff": """staff team_member team_members staff_member staff_name stylist therapist provider practitioner
        employee user_name calendar with mitarbeiter""",
}


_TOTAL_LABELS = {"total", "totals", "grand_total", "sum", "summe", "gesamt"}
_CURRENCY_IN_HEADER = re.compile(r"(.+?)[ _(\[]+(?:in )?([A-Za-z]{3}|[$£€¥₹])[)\]]?")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|##+)")

HeaderAndRows = tuple[list[str], Iterator[SheetRow]]


def _with_prefixes(names: str) -> str:
    prefixes = ("client_", "customer_", "invitee_", "patient_", "guest_", "contact_", "")
    return " ".join(f"{prefix}{name}" for prefix in prefixes for name in names.split())


# Where a file has two names for one field, the earlier here wins.
_CONTACT_HEADERS = {
    "name": f"""{_with_prefixes("full_name name")} client customer invitee patient guest kunde nom_complet
        nombre_completo nombre nom display_name""",
    "first_name": f"{_with_prefixes('first_name firstname given_name')} forename vorname prénom prenom",
    "last_name": f"""{_with_prefixes("last_name lastname family_name surname")} nachname familienname
        nom_de_famille apellidos apellido""",
}


class ImportColumns(Struct, frozen=True, dict=True):
    headers: dict[str, str]
    """The headers that stand for each field, separated by spaces."""
    required: dict[str, tuple[str, ...]]
    """What a file must give, and the fields of which any one gives it."""
    example: str
    has_people: bool = True
    """Whether its rows may give email addresses and phone numbers."""

    @cached_property
    def fields(self) -> dict[str, str]:
        return {name: field for field, names in self.headers.items() for name in names.split()}

    def is_header(self, cells: Sequence[str]) -> bool:
        found = {self._field(cell) for cell in cells} - {None}
        return len(found) > 1 or (bool(found) and not self.missing_columns(found))

    def missing_columns(self, found: Iterable[str | None]) -> list[str]:
        given = set(found)
        return [what for what, fields in self.required.items() if given.isdisjoint(fields)]

    def column_indexes(self, header: Sequence[str]) -> dict[str, int]:
        """Returns the column of each field that the header names, or the first of a field's several."""
        names = [normalize_header(_split_currency(cell)[0]) for cell in header]
        indexes: dict[str, int] = {}
        for name, field in self.fields.items():
            if name in names:
                indexes.setdefault(field, names.index(name))
        for column in self.contact_columns(header):
            indexes.setdefault(column.field, column.index)
        for index in indexes.values():
            if names.count(names[index]) > 1:
                raise BadInput(f"Two columns are named {header[index]!r}. Keep one.")
        return indexes

    def contact_columns(self, header: Sequence[str]) -> list[ContactColumn]:
        return find_contact_columns(header) if self.has_people else []

    def _field(self, cell: str) -> str | None:
        field = self.fields.get(normalize_header(_split_currency(cell)[0]))
        return field or (contact_field(cell[:100]) if self.has_people else None)


def _split_currency(header: str) -> tuple[str, str]:
    """Splits a header such as "Price (EUR)" into the column's name and its currency."""
    found = _CURRENCY_IN_HEADER.fullmatch(header[:100])
    if found and (len(found[2]) == 1 or is_currency(found[2].upper())):
        return found[1], found[2]
    return header, ""


IMPORT_COLUMNS: dict[ImportKind, ImportColumns] = {
    "contacts": ImportColumns(
        _CONTACT_HEADERS | {"status": "status", "since": "first_contact"},
        {"the email address": ("email",)},
        "Name, Email, Phone",
    ),
    "services": ImportColumns(
        {
            "name": f"{_SERVICE_HEADERS} item_name item name title nom nombre",
            "variation": "variation_name",
            "description": "description service_description beschreibung descripción",
            "deposit": "deposit",
            **_SHARED_HEADERS,
        },
        {"the service’s name": ("name",), "its duration": ("minutes",)},
        "Service, Duration, Price",
        has_people=False,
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
            "price": f"{_SHARED_HEADERS['price']} amount total",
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
            if is_vcard(text):
                return _parse_cards(kind, text, notes)
            table = find_table(read_csv_rows(text, columns.is_header), columns.is_header)
        if not table:
            raise BadInput(f"No row names the columns. Start with a row such as: {columns.example}.")
        header, rows = table
        indexes = columns.column_indexes(header)
        if missing := columns.missing_columns(indexes):
            raise BadInput(
                f"No column gives {join_words(missing, 'or')}. Use names such as: {columns.example}."
            )
        contact_columns = columns.contact_columns(header)
        records = _limit_records(_parse_records(rows, header, indexes, contact_columns, notes), "rows")
    if not records:
        raise BadInput("There are no rows under the names of the columns.")
    used = {
        *indexes.values(),
        *(index for each in contact_columns for index in (each.index, each.label_index)),
    }
    unused = [truncate(name, 40) for index, name in enumerate(header) if name and index not in used]
    if unused:
        notes.append(f"These columns are not used: {truncate(', '.join(unused), 600)}.")
    return ImportSheet(records, list(dict.fromkeys(notes))[-MAX_NOTES:])


def _parse_cards(kind: ImportKind, text: str, notes: list[str]) -> ImportSheet:
    if kind != "contacts":
        raise BadInput("This is a vCard file, which holds contacts. Import it as contacts.")
    records = _limit_records(read_vcards(text), "cards")
    return ImportSheet(records, [*notes, "Each card counts as a row."])


def _limit_records(records: Iterable[ImportRecord], noun: str) -> list[ImportRecord]:
    if len(found := list(islice(records, MAX_ROWS + 1))) > MAX_ROWS:
        raise TooLarge(f"The file has more than {MAX_ROWS:,} {noun}. Split it.")
    return found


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
    rows: Iterable[SheetRow],
    header: list[str],
    indexes: dict[str, int],
    contact_columns: list[ContactColumn],
    notes: list[str],
) -> Iterator[ImportRecord]:
    currency = _split_currency(header[indexes["price"]])[1] if "price" in indexes else ""
    for number, row in rows:
        cells = [*row, *[""] * (len(header) - len(row))]
        read = {field: clean_cell(cells[index], field) for field, index in indexes.items()}
        read |= _choose_contact_details(cells, header, contact_columns)
        read["currency"] = read.get("currency") or currency
        values = {field: text for field, text in read.items() if text}
        if normalize_header(next(filter(None, cells))) in _TOTAL_LABELS and "@" not in values.get(
            "email", ""
        ):
            notes.append(f"Row {number} is left out, as a total.")
            continue
        errors = (
            f"{header[indexes[field]]} shows the spreadsheet error {text}."
            for field, text in values.items()
            if _SPREADSHEET_ERROR.fullmatch(text)
        )
        error = TOO_MANY_CELLS if any(cells[len(header) :]) else next(errors, None)
        yield ImportRecord(number, values, error)


def _choose_contact_details(
    cells: Sequence[str], header: Sequence[str], columns: list[ContactColumn]
) -> dict[str, str]:
    found: dict[str, list[LabelledValue]] = {"email": [], "phone": []}
    for column in columns:
        if text := clean_cell(cells[column.index], column.field):
            label = "" if column.label_index is None else cells[column.label_index]
            found[column.field].append(LabelledValue(f"{label} {header[column.index]}"[:100], text))
    return {"email": one_line(choose_email(found["email"])), "phone": one_line(choose_phone(found["phone"]))}
