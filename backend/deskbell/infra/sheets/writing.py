"""CSV in which no cell can become a formula, and from which the values can be had back."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet set to another separator starts new cells inside ours, so these places count as starts too.
_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:['"]|[^\S\t\r\n])*[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_BARE, _GUARDED = re.compile(_START + _FORMULA), re.compile(f"{_START}'{_FORMULA}")

BYTE_ORDER_MARK = "\ufeff".encode()
"""Without it, Excel garbles accents."""


def guarded(text: str) -> str:
    return _BARE.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text) if "'" in text else text


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    written = io.StringIO()
    cells = (["" if cell is None else guarded(str(cell)) for cell in row] for row in rows)
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(cells)
    return written.getvalue().encode()
