"""Tables and JSON Lines: one entry for each row."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from deskbell.infra.errors import BadInput, located
from deskbell.infra.sheets.rows import TOO_MANY_CELLS, Row, csv_rows, find_table, lines_of
from deskbell.knowledge.entry import parse_content
from deskbell.knowledge.readers.fields import read_fields
from deskbell.knowledge.readers.found import Findings, Found
from deskbell.knowledge.readers.html import as_markdown
from deskbell.knowledge.readers.names import field_named, match_names

NO_HEADER = "No row names the columns. Start with a row such as: title, body (or question, answer)."

_CODE_FENCE = re.compile(r"```\w*")  # Comes along when rows are copied from a chat.
_HTML = re.compile(r"<(p|div|ul|ol|table|h[1-6])[\s>]")


def read_json_lines(name: str, text: str, findings: Findings) -> None:
    for number, line in enumerate(lines_of(text), 1):
        if line.strip() and not _CODE_FENCE.match(line):
            with located(f"line {number}"):
                _add_row(name, _json_object(line), findings)


def read_csv(name: str, text: str, findings: Findings) -> None:
    if not read_table(name, csv_rows(text, _is_header), findings):
        raise BadInput(NO_HEADER)


def read_table(name: str, rows: Iterable[Row], findings: Findings) -> bool:
    """False when there is no header."""
    if not (table := find_table(rows, _is_header)):
        return False
    header, filled = table
    columns = [column or f"column {number}" for number, column in enumerate(header, 1)]
    fields = match_names(tuple(columns))
    for number, cells in filled:
        with located(f"row {number}"):
            if any(cells[len(header) :]):
                raise BadInput(TOO_MANY_CELLS)
            record = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
            if len(record) == 1 and fields.get(next(iter(record))) != "body":
                findings.note(f"{name}: left out row {number}, which holds only {''.join(cells)[:50]!r}.")
            else:
                _add_row(name, record, findings, fields)
    return True


def _json_object(line: str) -> dict[str, object]:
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
    fields = {field_named(cell) for cell in cells} - {None}
    return "title" in fields and len(fields) > 1


def _add_row(
    name: str, record: Mapping[str, object], findings: Findings, names: Mapping[str, str] | None = None
) -> None:
    names = names or match_names(tuple(record))
    fields = read_fields(record, names)
    if unread := [repr(column[:50]) for column in record if column not in names]:
        if not {"body", "questions", "remedy"} & set(names.values()):
            raise BadInput(f"The answer must be named body or answer. Is it one of {', '.join(unread)}?")
        for column in unread:
            findings.note(f"{name}: left out {column}, which is not a field of an entry.")
    if "title" not in fields:
        raise BadInput("It has no title.")
    if _HTML.match(fields.get("body", "")):  # As help desks and WordPress export it.
        fields["body"] = as_markdown(fields["body"])
    key = fields.pop("id", None)
    content = parse_content({"source": name} | findings.hidden | fields)
    findings.add(Found(key or findings.key_for(name, content.title, content.body), content, "curated"))
