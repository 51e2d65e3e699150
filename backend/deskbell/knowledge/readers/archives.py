"""A zipped folder."""

from pathlib import PurePosixPath

from deskbell.infra.archives import MAX_FILE_BYTES, check_unpacked, open_archive, read_member
from deskbell.knowledge.readers.upload import format_of, is_hidden


def unzip(data: bytes) -> dict[str, bytes]:
    """The folder that was zipped. Files of a kind that is not read are named, but left empty."""
    archive = open_archive(data)
    members = [
        each
        for each in archive.infolist()
        if not each.is_dir() and not is_hidden(PurePosixPath(each.filename))
    ]
    check_unpacked(sum(each.file_size for each in members if format_of(each.filename)), MAX_FILE_BYTES)
    # Zipping a folder puts its name before every path.
    top = {each.filename.partition("/")[0] + "/" for each in members}
    prefix = top.pop() if len(top) == 1 else ""
    return {
        each.filename.removeprefix(prefix): read_member(archive, each) if format_of(each.filename) else b""
        for each in members
    }
