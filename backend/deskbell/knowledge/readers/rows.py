"""Reads CSV, Excel and JSON Lines: one entry for each row."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from deskbell.infra.errors import BadInput, prefix_errors
from deskbell.knowledge.readers.fields import field_for_name, match_field_names, read_fields
from deskbell.knowledge.readers.findings import ImportFindings, ParsedEntry
from deskbell.knowledge.readers.html import convert_html
from deskbell.knowledge.schemas import parse_content
from deskbell.spreadsheets.reader import TOO_MANY_CELLS, SheetRow, find_table, iter_lines, read_csv_rows

NO_HEADER = "No row names the columns. Start with a row such as: title, body (or question, answer)."

_CODE_FENCE = re.compile(r"```\w*")  # Comes along when rows are copied from a chat.
_HTML = re.compile(r"<(p|div|ul|ol|table|h[1-6])[\s>]")


def read_json_lines(name: str, text: str, findings: ImportFindings) -> None:
    for number, line in enumerate(iter_lines(text), 1):
        if line.strip() and not _CODE_FENCE.match(line):
            with prefix_errors(f"line {number}"):
                _add_row(name, _parse_json_object(line), findings)


def read_csv(name: str, text: str, findings: ImportFindings) -> None:
    if not _read_table(name, read_csv_rows(text, _is_header), findings):
        raise BadInput(NO_HEADER)


def read_excel(name: str, data: bytes, findings: ImportFindings) -> None:
    """Reads each visible sheet as a table of entries."""
    from deskbell.spreadsheets.excel import read_sheets  # Slow to import.

    tables = 0
    for title, rows in read_sheets(data, lambda text: findings.note(f"{name}: {text}")):
        findings.begin_file(name, title)
        with prefix_errors(f"sheet {title!r}"):
            if _read_table(name, rows, findings):
                tables += 1
            else:
                findings.note(f"{name}: left out the sheet {title!r}, which has no header row.")
    if not tables:
        raise BadInput(NO_HEADER)


def _read_table(name: str, rows: Iterable[SheetRow], findings: ImportFindings) -> bool:
    """Adds an entry for each row. Returns False if there is no header row."""
    if not (table := find_table(rows, _is_header)):
        return False
    header, filled = table
    columns = [column or f"column {number}" for number, column in enumerate(header, 1)]
    fields = match_field_names(tuple(columns))
    for number, cells in filled:
        with prefix_errors(f"row {number}"):
            if any(cells[len(header) :]):
                raise BadInput(TOO_MANY_CELLS)
            record = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
            if len(record) == 1 and fields.get(next(iter(record))) != "body":
                findings.note(f"{name}: left out row {number}, which holds only {''.join(cells)[:50]!r}.")
            else:
                _add_row(name, record, findings, fields)
    return True


def _parse_json_object(line: str) -> dict[str, object]:
    def once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(record := dict(pairs)) < len(pairs):
            raise BadInput("A key is given twice.")
        return record

    try:
        record = json.loads(line, object_pairs_hook=once_each, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise BadInput(f"Each line must be one JSON object. {error.msg}: column {error.pos + 1}.") from None
    if not isinstance(record, dict):
        raise BadInput("Each line must be one JSON object, with no [ ] around it.")
    return record


def _is_header(cells: Sequence[str]) -> bool:
    fields = {field_for_name(cell) for cell in cells} - {None}
    return "title" in fields and len(fields) > 1


def _add_row(
    name: str, record: Mapping[str, object], findings: ImportFindings, names: Mapping[str, str] | None = None
) -> None:
    names = names or match_field_names(tuple(record))
    fields = read_fields(record, names)
    if unread := [repr(column[:50]) for column in record if column not in names]:
        if not {"body", "questions", "remedy"} & set(names.values()):
            raise BadInput(f"The answer must be named body or answer. Is it one of {', '.join(unread)}?")
        for column in unread:
            findings.note(f"{name}: left out {column}, which is not a field of an entry.")
    if "title" not in fields:
        raise BadInput("It has no title.")
    if _HTML.match(fields.get("body", "")):  # As help desks and WordPress export it.
        fields["body"] = convert_html(fields["body"])
    given_key = fields.pop("id", None)
    content = parse_content({"source": name} | findings.hidden | fields)
    key = given_key or findings.unique_key(name, content.title, content.body)
    findings.add(ParsedEntry(key, content, "curated"))
