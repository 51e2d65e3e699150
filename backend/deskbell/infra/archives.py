"""Opens ZIP files, Word and Excel files included, with guards against zip bombs.

Stated sizes are checked first and verified on reading, since Python inflates before it truncates.
"""

import io
from copy import copy
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from deskbell.infra.errors import BadInput, TooLarge

MAX_FILE_BYTES = 50_000_000
MAX_FILES = 20_000
MAX_OFFICE_XML_BYTES = 20_000_000

_OLD_OR_ENCRYPTED_OFFICE = b"\xd0\xcf\x11\xe0"


def is_office_file(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_OR_ENCRYPTED_OFFICE))


def check_office_file(data: bytes) -> None:
    if data.startswith(_OLD_OR_ENCRYPTED_OFFICE):
        raise BadInput("It is encrypted, or in an old format. Save it as .docx or .xlsx without a password.")
    archive = open_archive(data)
    members = archive.infolist()
    xml_bytes = sum(each.file_size for each in members if each.filename.endswith("xml"))
    check_unpacked_size(xml_bytes, MAX_OFFICE_XML_BYTES)
    check_unpacked_size(sum(each.file_size for each in members), 2 * MAX_FILE_BYTES)
    for member in members:
        read_member(archive, member)


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Unpacks at most one byte more than its stated size."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Python cannot stop the others part way.
        raise BadInput("It is packed in an unusual way. Pack it again as an ordinary ZIP file.")
    longer = copy(member)
    longer.file_size += 1
    with archive.open(longer) as file:
        content = file.read(longer.file_size)
    if len(content) > member.file_size:
        raise BadInput("It is damaged: a file in it is larger than it says.")
    return content


def check_file_count(files: int) -> None:
    if files > MAX_FILES:
        raise TooLarge(f"It holds more than {MAX_FILES:,} files.")


def open_archive(data: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(data))
    check_file_count(len(archive.infolist()))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise BadInput("It is encrypted. Pack it again without a password.")
    return archive


def check_unpacked_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"It unpacks to more than {limit // 10**6} MB. Split it.")
