"""A file or folder to import, and its limits."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath

from msgspec import Struct

from deskbell.infra.apart import child_process
from deskbell.infra.archives import MAX_FILE_BYTES, MAX_FILES, check_count
from deskbell.infra.errors import BadInput, TooLarge, located
from deskbell.knowledge.entry import tidy_text
from deskbell.knowledge.readers.found import Findings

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


class Upload(Struct, frozen=True):
    name: str
    data: bytes | dict[str, bytes]  # A folder is its files by path.
    locale: str = ""  # The business's, which says how text that is not Unicode was written.


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{name}: It is larger than {MAX_FILE_BYTES // 10**6} MB. Split it.")


def format_of(name: str) -> str | None:
    return FORMATS.get(PurePath(name).suffix.lower())


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)


def load_path(path: Path) -> Upload:
    """In a folder, files of a kind that is not read are named, but left empty."""
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            check_size(path.name, len(data))
            return Upload(tidy_text(path.name), data)
        name = tidy_text(path.resolve().name)
        with located(name):
            files = list(islice(_files_in(path), MAX_FILES + 1))
            check_count(len(files))
        check_size(name, sum(each.stat().st_size for each in files if format_of(each.name)))
        contents = {
            tidy_text(each.relative_to(path).as_posix()): each.read_bytes() if format_of(each.name) else b""
            for each in files
        }
        return Upload(name, contents)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


def _files_in(folder: Path, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise TooLarge(f"Its folders are nested more than {MAX_FOLDER_DEPTH} deep.")
    for each in folder.iterdir():
        if not is_hidden(PurePath(each.name)):
            yield from _files_in(each, depth + 1) if each.is_dir() else filter(Path.is_file, [each])


async def read_apart(upload: Upload) -> Findings:
    async with child_process() as child:
        return await child.run(_read, upload)


def _read(upload: Upload) -> Findings:
    from deskbell.knowledge.readers.files import read_upload  # Only the child needs the parsers.

    return read_upload(upload)
