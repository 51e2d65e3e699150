"""Excel workbooks: each visible sheet is a table of entries."""

from deskbell.infra.errors import BadInput, located
from deskbell.infra.sheets.excel import sheets_of
from deskbell.knowledge.readers.found import Findings
from deskbell.knowledge.readers.rows import NO_HEADER, read_table


def read_excel(name: str, data: bytes, findings: Findings) -> None:
    tables = 0
    for title, rows in sheets_of(data, lambda text: findings.note(f"{name}: {text}")):
        findings.begin(name, title)
        with located(f"sheet {title!r}"):
            if read_table(name, rows, findings):
                tables += 1
            else:
                findings.note(f"{name}: left out the sheet {title!r}, which has no header row.")
    if not tables:
        raise BadInput(NO_HEADER)
