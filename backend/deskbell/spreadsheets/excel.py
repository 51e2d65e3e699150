"""Reads Excel workbooks: each visible sheet is a table."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cache

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell, MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from deskbell.spreadsheets.reader import NoteCallback, SheetRow, check_width


def read_sheets(data: bytes, note: NoteCallback) -> Iterator[tuple[str, Iterator[SheetRow]]]:
    """Yields the title and rows of each sheet that is not empty. Call `check_office_file` first."""
    workbook = load_workbook(io.BytesIO(data))
    results = cache(lambda: load_workbook(io.BytesIO(data), data_only=True))
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            note(f"left out the hidden sheet {sheet.title!r}.")
            continue
        # iter_rows() would make a cell for every gap, and one stray format can lie a million rows down.
        cells = {
            place: _format_formula_result(results()[sheet.title].cell(*place))
            if cell.data_type == "f"
            else _format_cell(cell)
            for place, cell in sheet._cells.items()
            if cell.value is not None
        }
        if cells:
            yield sheet.title, _read_rows(sheet, cells, note)


def _read_rows(sheet: Worksheet, cells: dict[tuple[int, int], str], note: NoteCallback) -> Iterator[SheetRow]:
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in cells.items():
        rows[row][column] = text
    # "internal" merged down five rows is meant for all five.
    for area in sheet.merged_cells.ranges:
        for row in range(area.min_row + 1, area.max_row + 1):
            if row in rows:
                rows[row][area.min_col] = cells.get((area.min_row, area.min_col), "")
    # A filter hides rows too, but is only a way of looking at them.
    filters = [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]
    is_filtered = any(each is not None and each.filterColumn for each in filters)
    for number, row_cells in sorted(rows.items()):
        if sheet.row_dimensions[number].hidden and not is_filtered:
            note(f"left out the hidden rows of the sheet {sheet.title!r}.")
        else:
            check_width(max(row_cells))
            yield number, [row_cells.get(column + 1, "") for column in range(max(row_cells))]


def _format_formula_result(cell: Cell | MergedCell) -> str:
    """The stored result, or #N/A: a formula that was never calculated must not pass for an empty cell."""
    return "#N/A" if cell.value is None and cell.data_type == "n" else _format_cell(cell)


def _format_cell(cell: Cell | MergedCell) -> str:
    match value := cell.value:
        case None:
            return ""
        case datetime():
            return _correct_drift(value).isoformat(" ", "minutes").removesuffix(" 00:00")
        case time():
            return _correct_drift(datetime.combine(date.min, value)).time().isoformat("minutes")
        case int() | float() if not isinstance(value, bool):
            return _format_number(Decimal(f"{value:.15g}"), cell.number_format)
    return str(value)


def _correct_drift(moment: datetime) -> datetime:
    """A time that was calculated, or dragged down a column, can fall just short: 14:29:59.995."""
    return moment if moment.year == date.max.year else moment + timedelta(seconds=1)


def _format_number(value: Decimal, layout: str) -> str:
    """Keeps what changes the meaning: per cent, currency, decimals and leading zeros."""
    layout = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|[\\\"]", r"\1", layout.partition(";")[0])
    parts = re.fullmatch(r"([^#0]*)([#,]*)(0+)(?:\.(0+))?([^#0]*)", layout)
    if "%" in layout:
        value = value.scaleb(2)
    if not parts:
        return f"{value:f}{'%' if '%' in layout else ''}"
    before, grouping, digits, decimals, after = parts.groups("")
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{before}{value:0{len(digits)}{',' if ',' in grouping else ''}.{len(decimals)}f}{after}"
