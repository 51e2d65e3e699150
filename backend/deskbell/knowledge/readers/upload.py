"""A file, folder or zip archive to import: its formats and size limits."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath, PurePosixPath

from msgspec import Struct

from deskbell.infra.archives import (
    MAX_FILE_BYTES,
    MAX_FILES,
    check_file_count,
    check_unpacked_size,
    open_archive,
    read_member,
)
from deskbell.infra.errors import BadInput, TooLarge, prefix_errors
from deskbell.knowledge.schemas import normalize_text

MAX_FOLDER_DEPTH = 20

FORMATS = {
    ".pdf": "PDF",
    ".docx": "Word",
    ".html": "HTML",
    ".htm": "HTML",
    ".md": "Markdown",
    ".markdown": "Markdown",
    ".txt": "text",
    ".csv": "CSV",
    ".tsv": "CSV",
    ".xlsx": "Excel",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
}


class KnowledgeUpload(Struct, frozen=True):
    name: str
    data: bytes | dict[str, bytes]  # A folder is its files by path.
    locale: str = ""  # The business's, which says how text that is not Unicode was written.
    currency: str = ""  # The business's, for prices that name none.


def check_upload_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{name}: It is larger than {MAX_FILE_BYTES // 10**6} MB. Split it.")


def file_format(name: str) -> str | None:
    return FORMATS.get(PurePath(name).suffix.lower())


def is_hidden_path(path: PurePath) -> bool:
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)


def load_upload(path: Path) -> KnowledgeUpload:
    """Loads a file or a folder from disk. In a folder, files of unsupported formats are left empty."""
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            check_upload_size(path.name, len(data))
            return KnowledgeUpload(normalize_text(path.name), data)
        name = normalize_text(path.resolve().name)
        with prefix_errors(name):
            files = list(islice(_walk_files(path), MAX_FILES + 1))
            check_file_count(len(files))
        check_upload_size(name, sum(each.stat().st_size for each in files if file_format(each.name)))
        contents = {}
        for file_path in files:
            data = file_path.read_bytes() if file_format(file_path.name) else b""
            contents[normalize_text(file_path.relative_to(path).as_posix())] = data
        return KnowledgeUpload(name, contents)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


def _walk_files(folder: Path, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise TooLarge(f"Its folders are nested more than {MAX_FOLDER_DEPTH} deep.")
    for each in folder.iterdir():
        if not is_hidden_path(PurePath(each.name)):
            yield from _walk_files(each, depth + 1) if each.is_dir() else filter(Path.is_file, [each])


def unzip(data: bytes) -> dict[str, bytes]:
    """Unpacks a zipped folder into its files by path. Those of unsupported formats are left empty."""
    archive = open_archive(data)
    members = [
        each
        for each in archive.infolist()
        if not each.is_dir() and not is_hidden_path(PurePosixPath(each.filename))
    ]
    check_unpacked_size(sum(each.file_size for each in members if file_format(each.filename)), MAX_FILE_BYTES)
    # Zipping a folder puts its name before every path.
    top = {each.filename.partition("/")[0] + "/" for each in members}
    prefix = top.pop() if len(top) == 1 else ""
    return {
        each.filename.removeprefix(prefix): read_member(archive, each) if file_format(each.filename) else b""
        for each in members
    }
