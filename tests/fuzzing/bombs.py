"""Small files that unpack to a great deal. Each is made without unpacking it."""

import io
import struct
import zlib
from functools import cache

from PIL import Image

from tests.support.documents import pdf, repacked, saved, word, workbook

MEGABYTE = 2**20


@cache
def deflated(megabytes, byte=b"\0"):
    """A raw stream, of one block repeated."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(byte * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes + b"\x03\x00"


def gzipped(megabytes):
    return b"\x1f\x8b\x08\0\0\0\0\0\0\x03" + deflated(megabytes) + bytes(8)


def zip_of(name, megabytes, admitted):
    """Its one file claims to be `admitted` bytes long."""
    data, name = deflated(megabytes), name.encode()
    about = struct.pack("<5H3I2H", 20, 0, 8, 0, 33, 0, len(data), admitted, len(name), 0)
    files, listing = b"PK\3\4" + about + name + data, b"PK\1\2\x14\0" + about + bytes(14) + name
    return files + listing + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, 1, 1, len(listing), len(files), 0)


def office(kind):
    file, part = {
        "docx": (word(("Normal", "Hello")), "word/document.xml"),
        "xlsx": (workbook(["name"], ["Kim"]), "xl/worksheets/sheet1.xml"),
    }[kind]
    return repacked(
        file if isinstance(file, bytes) else saved(file), part, lambda xml: xml + b" " * 21_000_000
    )


def pdf_of(megabytes):
    writer, file = pdf(b" "), io.BytesIO()
    writer.pages[0]["/Contents"].get_object()._data = b"\x78\x9c" + deflated(megabytes, b" ")
    writer.write(file)
    return file.getvalue()


def png(side):
    """Transparent, at four bytes a pixel."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = b"\x78\x9c" + deflated(min(side * side * 4 // MEGABYTE + 2, 2000))
    head = struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def jpeg(side, progressive=False):
    file = io.BytesIO()
    Image.new("RGB", (19, 19)).save(file, "JPEG", progressive=progressive)
    return file.getvalue().replace(struct.pack(">2H", 19, 19), struct.pack(">2H", side, side), 1)


YAML = {
    "more than 200,000 values": "\n".join(
        ["a0: &a0 [x]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12))]
    ),
    "aliases are filled in": f"a: &a {'x' * 300_000}\nb: [{'*a, ' * 50_000}]",
    "nest": "[" * 200_000,
    "more than 20 deep": "&a [*a]",
}
