"""Rewrites HTML tables so that each row makes sense alone, as an answer may quote only one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from lxml import etree
from msgspec import Struct

from deskbell.infra.errors import TooLarge
from deskbell.knowledge.readers.figures import CellKind, classify_cell
from deskbell.knowledge.readers.html_text import HEADINGS, LINE_BREAKS, Element, element_text, replace_content
from deskbell.knowledge.readers.price_lists import is_item_column

MAX_COLUMN_SPAN = 50
MAX_TABLE_CHARACTERS = 5_000_000  # With merged cells repeated.
MAX_LABEL_LENGTH = 80
MAX_ROW_NAME_LENGTH = 200

_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "tr/*", "*/tr", "*/tr/*")
_FIGURES = ("price", "time", "number")
_COLUMN_NAME = re.compile(
    r"(?i)(price|cost|fee|rate|time|hours|duration|length|age|preis|dauer|zeit|precio|hora|prix|tarif|dur[ée])"
)


class TableCell(Struct, eq=False):
    """A merged cell is the same object in every place that it covers."""

    lines: Sequence[str] = ()
    is_header: bool = False
    is_bold: bool = False
    heading: str = ""  # The tag of the heading that it holds.

    @property
    def text(self) -> str:
        return re.sub(r"(?<=[.,:;!?]);", "", "; ".join(self.lines))


TableRow = list[TableCell]


def rewrite_tables(content: Element) -> None:
    """Gives each table one true header row and no merged cells, or makes a list of it if it has no header."""
    for table in list(content.iter("table")):
        if _is_layout(table):
            for tag in [table, *(each for path in _TABLE_PARTS for each in table.iterfind(path))]:
                tag.tag = "div"
        else:
            grid = _read_grid(table)
            # Browsers show a caption, and any text that is in no cell, above the table.
            etree.strip_elements(table, "td", "th", with_tail=False)
            blocks = [*(_element("p", line) for line in _read_cell(table).lines), *_render_grid(grid)]
            replace_content(table, "")
            table.tag = "div"
            table.extend(blocks)


def _is_layout(table: Element) -> bool:
    """Whether it only arranges the page: it has one column, or holds tables, headings or columns of prose."""
    rows = [_cells_of(row) for row in table.iter("tr")] if table.find(".//table") is None else []
    wide = [cells for cells in rows if len(cells) > 1]
    if all(_is_prose(cells, is_alone=len(wide) == 1) for cells in wide):
        return True
    return any(
        element_text(row) != element_text(heading)
        for row in table.iter("tr")
        for heading in row.iter(*HEADINGS)
    )


def _is_prose(tags: Sequence[Element], is_alone: bool) -> bool:
    """Whether a row starts with long text, or is a page's only one and has that beside a menu or a margin."""
    row = [_read_cell(tag) for tag in tags]
    has_name = len(row[0].lines) == 1 or not is_alone
    is_long = any(len(cell.text) > MAX_ROW_NAME_LENGTH for cell in (row[:1] if has_name else row))
    return is_long and len(_split_stacked_row(row, is_alone)) == 1


def _cells_of(row: Element) -> list[Element]:
    return list(row.iter("td", "th"))


def _read_grid(table: Element) -> list[TableRow]:
    rows = list(table.iter("tr"))
    places: list[dict[int, TableCell]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        column = 0
        for tag in _cells_of(row):
            while column in places[number]:
                column += 1
            cell = _read_cell(tag)
            width = min(_span(tag, "colspan") or 1, MAX_COLUMN_SPAN)
            covered = places[number : number + (_span(tag, "rowspan") or len(rows))]
            size += width * len(covered) * (len(cell.text) + 1)
            _check_size(size)
            for each in covered:
                each.update(dict.fromkeys(range(column, column + width), cell))
    columns = sorted({column for row in places for column, cell in row.items() if cell.lines})
    _check_size(len(columns) * len(places))
    grid = [[row.get(column) or TableCell() for column in columns] for row in places]
    grid = [row for row in grid if _filled_cells(row)]
    return [each for row in grid for each in _split_stacked_row(row, is_alone=len(grid) <= 2)]


def _check_size(size: int) -> None:
    if size > MAX_TABLE_CHARACTERS:
        raise TooLarge(f"A table has more than {MAX_TABLE_CHARACTERS:,} characters, counting merged cells.")


def _span(tag: Element, name: str) -> int:
    return int(found[0]) if (found := re.search(r"[0-9]{1,6}", tag.get(name, ""))) else 1


def _read_cell(tag: Element) -> TableCell:
    pieces = []
    for event, each in etree.iterwalk(tag, events=("start", "end")):
        text = each.text if event == "start" else each.tail if each is not tag else ""
        pieces += ["\0" if each.tag in LINE_BREAKS else "", text or ""]
    lines = [line for piece in "".join(pieces).split("\0") if (line := " ".join(piece.split()))]
    bold = "".join(element_text(each) for each in tag.iter("strong", "b"))
    in_head = next(tag.iterancestors("thead"), None) is not None
    return TableCell(
        lines,
        is_header=in_head or (tag.tag == "th" and tag.get("scope") != "row"),
        is_bold=bold.replace(" ", "") == "".join(lines).replace(" ", ""),
        heading=next((str(each.tag) for each in tag.iter(*HEADINGS)), ""),
    )


def _split_stacked_row(row: TableRow, is_alone: bool) -> list[TableRow]:
    """Splits a row that has all the names in one cell and all their figures in the next, line for line."""
    heights = {len(cell.lines) for cell in row}
    if len(row) > 1 and len(heights) == 1 and heights.pop() >= (2 if is_alone else 3):
        kinds = set(map(classify_cell, row[-1].lines)) - {"placeholder"}
        if kinds in ({"price"}, {"time"}):
            stacked = zip(*(cell.lines for cell in row), strict=True)
            return [[TableCell([line]) for line in lines] for lines in stacked]
    return [row]


def _filled_cells(row: Sequence[TableCell]) -> TableRow:
    return [cell for cell in dict.fromkeys(row) if cell.lines]


def _is_label(row: TableRow) -> bool:
    """Whether a row is a title or a note across the table."""
    return _filled_cells(row) == [row[0]]


def _render_grid(grid: list[TableRow]) -> Iterator[Element]:
    header: list[TableRow] = []
    sections = [(is_label, list(rows)) for is_label, rows in groupby(grid, _is_label)]
    for number, (is_label, rows) in enumerate(sections):
        if is_label:
            yield from (_render_label(row[0], row is rows[-1] and row is not grid[-1]) for row in rows)
            continue
        following = [row for is_label, later in sections[number + 1 : number + 3] for row in later]
        # Only the top row can be told from its content. Lower down, a header must be marked as one.
        if count := _count_header_rows([*rows, *following], may_infer=number < 2):
            header, rows = rows[:count], rows[count:]
        if rows:
            is_faq = len(rows[0]) == 2 and all(row[0].text.endswith("?") for row in rows)
            yield (
                _render_faq(rows) if is_faq else _render_table(header, rows) if header else _render_list(rows)
            )


def _count_header_rows(rows: Sequence[TableRow], may_infer: bool) -> int:
    first, *body = [rows[0], *(row for row in rows[1:] if not _is_label(row))]
    if not body:
        return 0
    # Each column's kind of cell in the first row, and its usual kind below.
    kinds = [
        (classify_cell(cell.text), _usual_kind([row[column] for row in body]))
        for column, cell in enumerate(first)
    ]
    # Editors make the first row a header whatever it says.
    has_corner = len(first) > 2 and (not first[0].lines or is_item_column(first[0].text))
    if any(own == usual and own in ("price", "time") for own, usual in kinds) and not (
        has_corner and _is_marked(first)
    ):
        return 0
    if first[0].lines and all(own == "placeholder" and usual in _FIGURES for own, usual in kinds[1:]):
        return 0
    is_marked = _is_marked(first) and not all(map(_is_marked, body))
    if not (is_marked or (may_infer and _reads_as_header(first, kinds))):
        return 0
    count = 1
    while count < min(len(body), 3) and _continues_header(rows[count - 1], rows[count]):
        count += 1
    return count


def _usual_kind(cells: Sequence[TableCell]) -> CellKind:
    kinds = Counter(classify_cell(cell.text) for cell in cells)
    del kinds["placeholder"]
    return max(kinds, key=lambda kind: (kinds[kind], kind in _FIGURES), default="placeholder")


def _is_marked(row: TableRow) -> bool:
    return all(cell.is_header or cell.is_bold for cell in _filled_cells(row))


def _reads_as_header(row: TableRow, kinds: Sequence[tuple[CellKind, CellKind]]) -> bool:
    """Whether different words stand above the columns of figures, and are not like "Fringe: Ask us"."""
    if not row[0].lines and all(cell.lines for cell in row[1:]):
        return True
    above = [
        (cell.text, own, usual) for cell, (own, usual) in zip(row, kinds, strict=True) if usual in _FIGURES
    ]
    if any(own in (usual, "placeholder") for _, own, usual in above):
        return False
    names = {text for text, *_ in above}
    return len(names) > 1 or (len(row) > 2 and any(map(_COLUMN_NAME.match, names)))


def _continues_header(above: TableRow, row: TableRow) -> bool:
    """Whether a row divides the merged cells of the header above it, as "Short" and "Long" do "Price"."""
    if _is_label(row) or any(classify_cell(cell.text) == "price" for cell in row):
        return False
    divides = len(set(above)) < len(set(row)) and (row[0] is above[0] or not row[0].lines or _is_marked(row))
    return divides or all(cell.is_header for cell in row)


def _element(name: str, text: str) -> Element:
    tag = etree.Element(name)
    tag.text = text
    return tag


def _render_label(cell: TableCell, introduces_rows: bool) -> Element:
    is_title = introduces_rows and not cell.heading and len(cell.text) <= MAX_LABEL_LENGTH
    colon = ":" if is_title and cell.text[-1] not in ".:!?" else ""
    return _element(cell.heading or "p", cell.text + colon)


def _render_faq(rows: Sequence[TableRow]) -> Element:
    faq = etree.Element("div")
    for question, answer in rows:
        faq.extend([_element("h6", question.text), *(_element("p", line) for line in answer.lines)])
    return faq


def _render_list(rows: Sequence[TableRow]) -> Element:
    items = etree.Element("ul")
    for row in rows:
        name, *values = (cell.text for cell in _filled_cells(row))
        items.append(_element("li", f"{name.rstrip(': ')}: {', '.join(values)}" if values else name))
    return items


def _render_table(header: Sequence[TableRow], rows: Sequence[TableRow]) -> Element:
    above = [tuple(_filled_cells(cells)) for cells in zip(*header, strict=True)]
    # Columns under one merged header become one.
    groups = [list(columns) for _, columns in groupby(range(len(above)), above.__getitem__)]
    table = etree.Element("table")
    names = (" ".join(cell.text.rstrip(":") for cell in above[group[0]]) for group in groups)
    etree.SubElement(table, "tr").extend(_element("th", name) for name in names)
    for row in rows:
        cells = (_filled_cells([row[column] for column in group]) for group in groups)
        texts = (" – ".join(cell.text for cell in each) for each in cells)
        etree.SubElement(table, "tr").extend(_element("td", text) for text in texts)
    return table
