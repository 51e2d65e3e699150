"""Reads Excel workbooks: each visible sheet is a table of entries."""

from deskbell.infra.errors import BadInput, prefix_errors
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.rows import NO_HEADER, read_table
from deskbell.spreadsheets.excel import read_sheets


def read_excel(name: str, data: bytes, findings: ImportFindings) -> None:
    tables = 0
    for title, rows in read_sheets(data, lambda text: findings.note(f"{name}: {text}")):
        findings.begin_file(name, title)
        with prefix_errors(f"sheet {title!r}"):
            if read_table(name, rows, findings):
                tables += 1
            else:
                findings.note(f"{name}: left out the sheet {title!r}, which has no header row.")
    if not tables:
        raise BadInput(NO_HEADER)
