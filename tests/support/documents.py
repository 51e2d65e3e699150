"""Files for the readers' tests, made in memory, and short ways to read them."""

import csv
import io
import zipfile

import docx
import openpyxl
import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

from deskbell.infra.errors import AppError
from deskbell.knowledge.readers.files import read_upload
from deskbell.knowledge.readers.upload import KnowledgeUpload


def read(name, data):
    return read_upload(KnowledgeUpload(name, data.encode() if isinstance(data, str) else data))


def contents(name, data):
    return [found.content for found in read(name, data).entries.values()]


def bodies(name, data):
    return {content.title: content.body for content in contents(name, data)}


def refusal(name, data):
    with pytest.raises(AppError) as raised:
        read(name, data)
    return str(raised.value)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(document):
    file = io.BytesIO()
    (document.write if isinstance(document, PdfWriter) else document.save)(file)
    return file.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def word(*paragraphs):
    """Each is (style, text)."""
    document = docx.Document()
    for style in list(document.styles):  # The template's hundreds of styles would take a second to read.
        if style.name not in ("Normal", "Title", "Heading 1", "List Bullet", "Footer"):
            style.delete()
    for style, text in paragraphs:
        document.add_paragraph(text, style)
    return document


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return file.getvalue()


def repacked(data, path, change):
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = {name: archive.read(name) for name in archive.namelist()}
    return zipped(files | {path: change(files[path])})


PICTURE = b"q 500 0 0 700 0 0 cm /Picture Do Q\n"


def lines(*written):
    """Drawing instructions for lines of (size, height, text)."""
    return "".join(
        f"BT /Font {size} Tf 50 {height} Td ({text}) Tj ET\n" for size, height, text in written
    ).encode()


def pdf(*drawings):
    writer = PdfWriter()
    for drawing in drawings:
        page = writer.add_blank_page(595, 842)
        resources = {"Font": {"Font": {"Type": "Font", "Subtype": "Type1", "BaseFont": "Helvetica"}}}
        if PICTURE in drawing:
            picture = _stream(b"\x80")
            picture.update(
                _plain(
                    {
                        "Subtype": "Image",
                        "Width": 1,
                        "Height": 1,
                        "BitsPerComponent": 8,
                        "ColorSpace": "DeviceGray",
                    }
                )
            )
            resources["XObject"] = {"Picture": writer._add_object(picture)}
        page[NameObject("/Resources")] = _plain(resources)
        page[NameObject("/Contents")] = writer._add_object(_stream(drawing).flate_encode(1))
    return writer


def _stream(data):
    stream = DecodedStreamObject()
    stream.set_data(data)
    return stream


def _plain(value):
    match value:
        case dict():
            return DictionaryObject({_plain(name): _plain(each) for name, each in value.items()})
        case str():
            return NameObject(f"/{value}")
        case int():
            return NumberObject(value)
    return value
