"""Finds the lines of a PDF page from where its text is drawn, which need not be in reading order."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct
from pypdf import PageObject, mult

from deskbell.knowledge.readers.figures import PRICE, classify_cell, raise_digits

MAX_TABLE_LINES = 1_000  # A page with more is a map or a chart.
MAX_STROKES = 2_000
MAX_CELL_LENGTH = 45  # On average. Longer lines are prose.
# These are times the size of the text.
SAME_ROW = 0.45
CENTS_SIZE = 0.85
DIGIT_WIDTH = 0.55

_IDENTITY = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LEADING_PRICE = re.compile(rf"\s*({PRICE})")
_PHONE_OR_POSTCODE = re.compile(r"[\s+(]*(\d[ ()/-]{0,2}){5}")
_CENTS = re.compile(r"\s*[.,]?\d\d\s*")


class PdfLine(Struct, eq=False):
    text: str
    size: float  # Of its smallest text.
    left: float
    height: float  # Above the foot of the page.
    bold: bool
    is_row: bool = False  # Put together from several columns.


class _PageDrawing:
    """Collects a page's pieces of text, and the level strokes that may strike them out."""

    def __init__(self) -> None:
        self.pieces: list[PdfLine | None] = []  # None ends a line.
        self.strokes: list[tuple[float, float, float]] = []  # Left, right and height.
        self._forms = [_IDENTITY]  # pypdf gives places within a form as if the form were the page.
        self._pen = (0.0, 0.0)

    def visit_text(self, text: str, page_matrix: Any, text_matrix: Any, font: Any, font_size: float) -> None:
        a, b, c, d, x, y = mult(mult(text_matrix, page_matrix), self._forms[-1])
        size = round(font_size * math.hypot(c, d), 1)
        angle = math.atan2(b, a)  # A landscape page may be drawn on its side.
        left = x * math.cos(angle) + y * math.sin(angle)
        height = y * math.cos(angle) - x * math.sin(angle)
        bold = "bold" in str((font or {}).get("/BaseFont", "")).lower()
        for index, piece in enumerate(text.translate(_LIGATURES).split("\n")):
            if index:
                self.pieces.append(None)
            if piece:
                self.pieces.append(PdfLine(piece, size, left, height - index * size, bold))

    def before_operator(self, operator: bytes, operands: Sequence[Any], matrix: Any, _: Any) -> None:
        if operator == b"Do":
            self._forms.append(mult(matrix, self._forms[-1]))
        elif operator in (b"m", b"l", b"re") and len(self.strokes) < MAX_STROKES:
            numbers = [float(each) for each in operands if isinstance(each, int | float)]
            if len(numbers) != (4 if operator == b"re" else 2):
                return
            start, self._pen = self._pen, self._place(matrix, *numbers[:2])
            if operator == b"re":
                start = self._place(matrix, numbers[0] + numbers[2], numbers[1] + numbers[3])
            (left, low), (right, high) = sorted([start, self._pen])
            if operator != b"m" and abs(high - low) < 2:
                self.strokes.append((left, right, (low + high) / 2))

    def after_operator(self, operator: bytes, *_: Any) -> None:
        if operator == b"Do":
            self._forms.pop()

    def _place(self, matrix: Any, x: float, y: float) -> tuple[float, float]:
        *_, left, height = mult(mult([1, 0, 0, 1, x, y], matrix), self._forms[-1])
        return left, height

    def remove_struck_price(self, piece: PdfLine) -> str:
        """The text of a piece, without the price that it starts with if a stroke runs through just that."""
        if found := _LEADING_PRICE.match(piece.text):
            width = len(found[1]) * DIGIT_WIDTH * piece.size
            for left, right, height in self.strokes:
                is_through = 0.15 * piece.size < height - piece.height < 0.55 * piece.size
                if (
                    is_through
                    and abs(left - piece.left) < piece.size / 2
                    and 0.6 < (right - left) / width < 1.5
                ):
                    return piece.text[found.end() :]
        return piece.text


def extract_lines(page: PageObject) -> list[PdfLine]:
    """Returns a page's lines in the order in which they are drawn."""
    drawing = _PageDrawing()
    page.extract_text(
        visitor_text=drawing.visit_text,
        visitor_operand_before=drawing.before_operator,
        visitor_operand_after=drawing.after_operator,
    )
    lines: list[PdfLine] = []
    line_is_open = False
    for piece in drawing.pieces:
        if piece is None:
            line_is_open = False
            continue
        piece.text = drawing.remove_struck_price(piece)
        if lines and _is_cents(piece, lines[-1]):
            lines[-1].text = lines[-1].text.rstrip() + raise_digits(piece.text.lstrip())
            line_is_open = True
        elif line_is_open:
            line = lines[-1]
            line.text += piece.text
            if piece.text.strip():
                line.size = min(line.size, piece.size)
                line.bold = line.bold and piece.bold
        elif piece.text.strip():
            lines.append(piece)
            line_is_open = True
    return lines


def _is_cents(piece: PdfLine, line: PdfLine) -> bool:
    return bool(
        _CENTS.fullmatch(piece.text)
        and piece.size < CENTS_SIZE * line.size
        and -0.1 < piece.height - line.height < line.size
        and re.search(r"\d([.,]| ?[$£€])?$", line.text.rstrip()[-3:])
    )


def join_columns(lines: Sequence[PdfLine]) -> list[PdfLine]:
    """Puts together the rows of a table that was drawn column by column. Columns of prose stay apart."""
    if len(lines) > MAX_TABLE_LINES:
        return list(lines)
    columns = sorted(_split_columns(lines), key=lambda column: min(line.left for line in column))
    rows = list(lines)
    for column in columns:
        for line in _find_cells(column):
            if start := _find_row_start(line, rows):
                _append_cell(start, line, rows)
    # What now ends in figures may itself be the middle column, or the prices may stand on the left.
    for column in columns:
        cells = [line for line in column if line in rows]
        pairs = [(start, line) for line in cells if (start := _find_row_start(line, rows))]
        starts = [start for start, _ in pairs]
        if len(cells) == len(pairs) > 1 and not any(start.is_row for start in starts):
            are_names = sum(len(start.text) for start in starts) <= MAX_CELL_LENGTH * len(starts)
            are_names = are_names and not any(re.search(PRICE, start.text) for start in starts)
            if all(map(_is_figure, starts)) or (are_names and all(line.is_row for line in cells)):
                for start, line in pairs:
                    _append_cell(start, line, rows)
    return rows


def _split_columns(lines: Sequence[PdfLine]) -> list[list[PdfLine]]:
    """Splits the lines wherever drawing goes back up the page, or far across it."""
    columns: list[list[PdfLine]] = []
    for line in lines:
        above = columns[-1][-1] if columns else None
        if above and above.height > line.height and abs(above.left - line.left) < 6 * line.size:
            columns[-1].append(line)
        else:
            columns.append([line])
    return columns


def _find_cells(column: Sequence[PdfLine]) -> Sequence[PdfLine]:
    """The lines of a column that may belong to what stands on their left."""
    figures = [line for line in column if _is_figure(line)]
    under_text = [line for above, line in pairwise(column) if _is_figure(line) and not _is_figure(above)]
    if len(under_text) == len(figures) > 1 and len({line.text for line in column if line not in figures}) > 1:
        return []  # A flyer, with each price under its own name.
    if 2 * len(figures) >= len(column):
        return column
    return [line for line in figures if not _PHONE_OR_POSTCODE.match(line.text)]


def _is_figure(line: PdfLine) -> bool:
    return len(line.text) <= MAX_CELL_LENGTH and classify_cell(line.text) != "text" and not _has_name(line)


def _has_name(line: PdfLine) -> bool:
    """Whether it is a whole row already, as "Wash £5" is and "from £5" is not."""
    return bool(re.match(r"\s*(?!(?i:from|desde|dès)\b)[^\W\d]{3,}.*\d", line.text)) and not re.match(
        rf"\s*{PRICE}", line.text
    )


def _find_row_start(cell: PdfLine, lines: Sequence[PdfLine]) -> PdfLine | None:
    beside = (
        line
        for line in lines
        if abs(line.height - cell.height) <= SAME_ROW * max(line.size, cell.size)
        and line.left < cell.left - cell.size
    )
    return max(beside, key=lambda line: line.left, default=None)


def _append_cell(row: PdfLine, cell: PdfLine, lines: list[PdfLine]) -> None:
    row.text = f"{re.sub(r'[ .…]{3,}$', '', row.text.rstrip())} … {cell.text.strip()}"
    row.is_row = True
    lines.remove(cell)
