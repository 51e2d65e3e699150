"""Writes CSV with reversible escaping against formula injection."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet set to another separator starts new cells inside ours, so these places count as starts too.
_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:['"]|[^\S\t\r\n])*[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNESCAPED, _ESCAPED = re.compile(_START + _FORMULA), re.compile(f"{_START}'{_FORMULA}")

BYTE_ORDER_MARK = "\ufeff".encode()
"""Without it, Excel garbles accents."""


def escape_formula(text: str) -> str:
    return _UNESCAPED.sub(r"\1'", text)


def unescape_formula(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "'" in text else text


def render_csv(rows: Iterable[Iterable[object]]) -> bytes:
    output = io.StringIO()
    cells = (["" if cell is None else escape_formula(str(cell)) for cell in row] for row in rows)
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(cells)
    return output.getvalue().encode()
