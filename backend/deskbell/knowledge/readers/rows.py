"""Reads CSV, Excel and JSON Lines: one entry for each row."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from deskbell.infra.errors import BadInput, prefix_errors
from deskbell.knowledge.readers.dates import find_day_first, settle_date
from deskbell.knowledge.readers.fields import DATE_FIELDS, field_for_name, match_field_names, read_fields
from deskbell.knowledge.readers.figures import lower_raised_cents, remove_struck_prices
from deskbell.knowledge.readers.findings import ImportFindings, ParsedEntry
from deskbell.knowledge.readers.html import convert_html
from deskbell.knowledge.readers.price_lists import (
    PriceList,
    find_price_list,
    find_title_column,
    is_item_column,
    is_price_column,
)
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.schemas import EntryContent, parse_content
from deskbell.spreadsheets.reader import TOO_MANY_CELLS, SheetRow, find_table, iter_lines, read_csv_rows

NO_HEADER = "No row names the columns. Start with a row such as: question, answer (or item, price)."

_CODE_FENCE = re.compile(r"```\w*")  # Comes along when rows are copied from a chat.
_HTML = re.compile(r"<(p|div|ul|ol|table|h[1-6])[\s>]")
_NO_ANSWER = re.compile(r"(?i)[\s?.…_*\\–—-]*|\W*(tb[acd]|to ?do|null|to be (confirmed|written|added))\W*")
_ANSWER_FIELDS = {"body", "questions", "remedy"}

Record = dict[str, object]


def read_json_lines(file: KnowledgeUpload, text: str, findings: ImportFindings) -> None:
    records: dict[str, Record] = {}
    for number, line in enumerate(iter_lines(text), 1):
        if line.strip() and not _CODE_FENCE.match(line):
            with prefix_errors(f"line {number}"):
                records[f"line {number}"] = _parse_json_object(line)
    _settle_dates(list(records.values()))
    for place, record in records.items():
        with prefix_errors(place):
            names, prices = _match_columns(file, tuple(record), [record])
            key, content = _parse_row(file.name, record, names, prices, findings)
            # Programs give phrasings alone on purpose, to tell which entry a question is about.
            if content.questions or not _lacks_answer(content):
                _add_entry(file.name, key, content, findings)
            else:
                findings.note(f"{file.name}: left out {place}, {content.title[:50]!r}, which has no answer.")


def read_csv(file: KnowledgeUpload, text: str, findings: ImportFindings) -> None:
    if not _read_table(file, read_csv_rows(text, _is_header), findings):
        raise BadInput(NO_HEADER)


def read_excel(file: KnowledgeUpload, data: bytes, findings: ImportFindings) -> None:
    """Reads each visible sheet as a table of entries."""
    from deskbell.spreadsheets.excel import read_sheets  # Slow to import.

    name = file.name
    tables = 0
    for title, rows in read_sheets(data, lambda text: findings.note(f"{name}: {text}")):
        findings.begin_file(name, title)
        with prefix_errors(f"sheet {title!r}"):
            if _read_table(file, rows, findings):
                tables += 1
            else:
                findings.note(f"{name}: left out the sheet {title!r}, which has no header row.")
    if not tables:
        raise BadInput(NO_HEADER)


def _read_table(file: KnowledgeUpload, rows: Iterable[SheetRow], findings: ImportFindings) -> bool:
    """Adds an entry for each row. Returns False if there is no header row."""
    if not (table := find_table(rows, _is_header)):
        return False
    header, filled = table
    columns = [column or f"column {number}" for number, column in enumerate(header, 1)]
    match_field_names(tuple(columns))  # Rejects a repeated name, before a record can hide it.
    records: dict[str, Record] = {}
    for number, cells in filled:
        if any(cells[len(header) :]):
            raise BadInput(f"row {number}: {TOO_MANY_CELLS}")
        records[f"row {number}"] = {
            column: cell for column, cell in zip(columns, cells, strict=False) if cell
        }
    _settle_dates(list(records.values()))
    names, prices = _match_columns(file, tuple(columns), list(records.values()))
    for place, record in records.items():
        if len(record) == 1 and names.get(next(iter(record))) != "body":
            findings.note(f"{file.name}: left out {place}, which holds only {str(*record.values())[:50]!r}.")
            continue
        with prefix_errors(place):
            key, content = _parse_row(file.name, record, names, prices, findings)
            if _lacks_answer(content) and not (content.questions and "body" not in names.values()):
                findings.note(f"{file.name}: left out {place}, {content.title[:50]!r}, which has no answer.")
            else:
                _add_entry(file.name, key, content, findings)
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
    if "title" in fields and len(fields) > 1:
        return True
    title = next((cell for cell in cells if field_for_name(cell) == "title"), find_title_column(cells))
    others = [cell for cell in cells if cell and cell != title]
    if title is None or not others:
        return False
    return any(field_for_name(cell) or is_price_column(cell) for cell in others) or (
        is_item_column(title) and len(others) > 1
    )


def _match_columns(
    file: KnowledgeUpload, columns: tuple[str, ...], records: Sequence[Record]
) -> tuple[Mapping[str, str], PriceList | None]:
    """Returns the field that each column stands for, and the columns that give prices."""
    names = dict(match_field_names(columns))
    if "title" not in names.values() and (title := find_title_column(columns)):
        names[title] = "title"
    unread = [column for column in columns if column not in names]
    return names, find_price_list(unread, records, "body" in names.values(), file.currency, file.locale)


def _settle_dates(records: Sequence[Record]) -> None:
    """Rewrites dates such as 02/11/2027 in the order that their column shows, or else their file."""
    columns: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for name, value in record.items():
            if isinstance(value, str) and field_for_name(name) in DATE_FIELDS:
                columns[name].append(record)
    in_file = find_day_first(str(record[name]) for name, dated in columns.items() for record in dated)
    for name, dated in columns.items():
        in_column = find_day_first(str(record[name]) for record in dated)
        for record in dated:
            record[name] = settle_date(str(record[name]), in_file if in_column is None else in_column)


def _parse_row(
    name: str, record: Record, names: Mapping[str, str], prices: PriceList | None, findings: ImportFindings
) -> tuple[str | None, EntryContent]:
    """Returns the row's own id, if it has one, and its content."""
    fields = read_fields(record, names)
    read = {*names, *(prices.columns if prices else ())}
    if unread := [repr(column[:50]) for column in record if column not in read]:
        if not prices and not _ANSWER_FIELDS & set(names.values()):
            raise BadInput(f"The answer must be named body or answer. Is it one of {', '.join(unread)}?")
        for column in unread:
            findings.note(f"{name}: left out {column}, which is not a field of an entry.")
    if "title" not in fields:
        raise BadInput("It has no title.")
    body = fields.get("body", "")
    if _HTML.match(body):  # As help desks and WordPress export it.
        body = convert_html(body)
    if prices and (price := prices.describe(fields["title"], record)):
        body = f"{body}\n\n{price}" if fields["title"].endswith("?") else f"{price}\n\n{body}"
    fields["body"] = lower_raised_cents(remove_struck_prices(body))
    key = fields.pop("id", None)
    return key, parse_content({"source": name} | findings.hidden | fields)


def _lacks_answer(content: EntryContent) -> bool:
    """Whether it would be published with nothing to say. A draft may wait for its answer."""
    return (
        content.status == "published"
        and not content.escalate_when
        and bool(_NO_ANSWER.fullmatch(content.text))
    )


def _add_entry(name: str, key: str | None, content: EntryContent, findings: ImportFindings) -> None:
    findings.add(
        ParsedEntry(key or findings.unique_key(name, content.title, content.body), content, "curated")
    )
