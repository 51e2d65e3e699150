"""Choosing the reader for a file, and reading a folder as a wiki."""

from collections.abc import Mapping

from deskbell.infra.archives import check_office_file
from deskbell.infra.errors import BadInput, damage_refused, located
from deskbell.infra.sheets.decoding import decode
from deskbell.knowledge.entry import Tier, tidy_text
from deskbell.knowledge.readers.archives import unzip
from deskbell.knowledge.readers.documents import add_document
from deskbell.knowledge.readers.fields import META_FIELDS, read_fields
from deskbell.knowledge.readers.found import Findings, NoText
from deskbell.knowledge.readers.html import read_page
from deskbell.knowledge.readers.markdown import read_markdown
from deskbell.knowledge.readers.rows import read_csv, read_json_lines
from deskbell.knowledge.readers.upload import FORMATS, Upload, format_of


def read_upload(upload: Upload) -> Findings:
    findings = Findings()
    with located(upload.name), damage_refused():
        if isinstance(upload.data, dict):
            _read_wiki(upload.name, upload.data, upload.locale, findings)
        elif upload.name.lower().endswith(".zip"):
            _read_wiki(upload.name[: -len(".zip")], unzip(upload.data), upload.locale, findings)
        else:
            _read_file(upload.name, upload.data, upload.locale, findings, "broad")
        if not findings.entries:
            raise BadInput(" ".join(["It holds no entries.", *findings.notes[:3]]))
    return findings


def _read_wiki(name: str, files: Mapping[str, bytes], locale: str, findings: Findings) -> None:
    for path, data in sorted(files.items()):
        if not format_of(path):
            findings.note(f"{path}: left out, as a kind of file that is not read.")
            continue
        try:
            with located(path), damage_refused():
                _read_file(tidy_text(f"{name}/{path}"), data, locale, findings, "curated")
        except NoText:
            findings.note(f"{path}: left out, as it has no text.")


def _read_file(name: str, data: bytes, locale: str, findings: Findings, markdown_tier: Tier) -> None:
    """The heavy parsers are loaded on use, as every upload starts a process."""
    if format_of(name) and not data:
        raise NoText("It is empty.")

    def text() -> str:
        return decode(data, locale, lambda note: findings.note(f"{name}: {note}"))

    findings.begin(name)
    match format_of(name):
        case "Markdown" | "text":
            read_markdown(name, text(), findings, markdown_tier)
        case "CSV":
            read_csv(name, text(), findings)
        case "JSON Lines":
            read_json_lines(name, text(), findings)
        case "HTML":
            page = read_page(data)
            fields = read_fields({field: page.meta.get(field) for field in META_FIELDS})
            add_document(name, page.markdown, findings, fields | {"title": page.title})
        case "Excel":
            from deskbell.knowledge.readers.excel import read_excel

            check_office_file(data)
            read_excel(name, data, findings)
        case "Word":
            from deskbell.knowledge.readers.word import read_word

            check_office_file(data)
            add_document(name, read_word(data), findings, {})
        case "PDF":
            from deskbell.knowledge.readers.pdf import read_pdf

            markdown, pictures = read_pdf(data)
            add_document(name, markdown, findings, {})
            if pictures:
                findings.note(f"{name}: left out pages that are pictures: {', '.join(map(str, pictures))}.")
        case _:
            raise BadInput(f"This kind of file is not read. Save it as one of: {', '.join(FORMATS)}.")
