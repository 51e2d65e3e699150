"""Reads an upload in a subprocess, choosing the reader for each file."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskbell.infra.archives import check_office_file
from deskbell.infra.errors import BadInput, prefix_errors, translate_parser_errors
from deskbell.infra.subprocess import child_process
from deskbell.knowledge.readers.fields import META_FIELDS, read_fields
from deskbell.knowledge.readers.findings import ImportFindings, NoTextError
from deskbell.knowledge.readers.html import read_page
from deskbell.knowledge.readers.markdown import add_document, read_markdown
from deskbell.knowledge.readers.rows import read_csv, read_excel, read_json_lines
from deskbell.knowledge.readers.upload import FORMATS, KnowledgeUpload, file_format, unzip
from deskbell.knowledge.schemas import Tier, normalize_text
from deskbell.spreadsheets.reader import decode_text


async def read_upload_in_subprocess(upload: KnowledgeUpload) -> ImportFindings:
    async with child_process() as child:
        return await child.run(read_upload, upload)


def read_upload(upload: KnowledgeUpload) -> ImportFindings:
    findings = ImportFindings()
    with prefix_errors(upload.name), translate_parser_errors():
        if isinstance(upload.data, dict):
            _read_folder(upload, upload.data, findings)
        elif upload.name.lower().endswith(".zip"):
            _read_folder(replace(upload, name=upload.name[: -len(".zip")]), unzip(upload.data), findings)
        else:
            _read_file(upload, upload.data, findings, "broad")
        if not findings.entries:
            raise BadInput(" ".join(["It holds no entries.", *findings.notes[:3]]))
    return findings


def _read_folder(folder: KnowledgeUpload, files: Mapping[str, bytes], findings: ImportFindings) -> None:
    for path, data in sorted(files.items()):
        if not file_format(path):
            findings.note(f"{path}: left out, as a kind of file that is not read.")
            continue
        try:
            with prefix_errors(path), translate_parser_errors():
                file = replace(folder, name=normalize_text(f"{folder.name}/{path}"), data=data)
                _read_file(file, data, findings, "curated")
        except NoTextError:
            findings.note(f"{path}: left out, as it has no text.")


def _read_file(file: KnowledgeUpload, data: bytes, findings: ImportFindings, markdown_tier: Tier) -> None:
    """Reads one file by its format. Slow parsers are imported on use, as every upload starts a process."""
    name = file.name
    if file_format(name) and not data:
        raise NoTextError("It is empty.")

    def text() -> str:
        return decode_text(data, file.locale, lambda note: findings.note(f"{name}: {note}"))

    findings.begin_file(name)
    match file_format(name):
        case "Markdown" | "text":
            read_markdown(name, text(), findings, markdown_tier)
        case "CSV":
            read_csv(file, text(), findings)
        case "JSON Lines":
            read_json_lines(file, text(), findings)
        case "HTML":
            page = read_page(data)
            fields = read_fields({field: page.meta.get(field) for field in META_FIELDS})
            add_document(name, page.markdown, findings, fields | {"title": page.title})
        case "Excel":
            check_office_file(data)
            read_excel(file, data, findings)
        case "Word":
            from deskbell.knowledge.readers.word import read_word

            check_office_file(data)
            add_document(name, read_word(data), findings, {})
        case "PDF":
            from deskbell.knowledge.readers.pdf import read_pdf

            markdown, image_pages = read_pdf(data)
            add_document(name, markdown, findings, {})
            if image_pages:
                numbers = ", ".join(map(str, image_pages))
                findings.note(f"{name}: left out pages that are pictures: {numbers}.")
        case _:
            raise BadInput(f"This kind of file is not read. Save it as one of: {', '.join(FORMATS)}.")
