"""A backup's file: a zip of a manifest, each table's rows as COPY writes them, and perhaps the secret."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec

from deskbell.infra.errors import BadInput, Conflict

FORMAT = 1
MANIFEST, SECRET = "manifest.json", "secret"
MOST_SMALL_BYTES = 1_000_000


class _Versioned(msgspec.Struct):
    format: int


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(_Versioned):
    made_at: datetime
    revision: str
    fingerprint: str | None
    """Of the secret, unless the one at hand was known to be wrong."""
    tables: dict[str, Table]
    sequences: dict[str, int]

    @property
    def contents(self) -> str:
        businesses, rows = self.tables["tenants"].rows, sum(each.rows for each in self.tables.values())
        return f"{businesses:,} business{'' if businesses == 1 else 'es'} in {rows:,} rows"


def rows_entry(table: str) -> str:
    return f"tables/{table}.tsv"


@contextmanager
def written_whole(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """The file appears once it is complete and on disk, and only its owner can read it."""

    def require_room() -> None:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file. Name one, such as deskbell.zip.")
        if path.exists() and not replace:
            raise Conflict(f"{path} exists. Choose another name, or add --replace.")

    require_room()
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:50]}.", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        require_room()
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class Backup:
    """Checked from end to end on opening, so that a damaged one is refused before anything is touched."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = ZipFile(file)
            if damaged := self._zip.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            described = self._small(MANIFEST)
            if msgspec.json.decode(described, type=_Versioned).format > FORMAT:
                raise BadInput("the backup was made by a newer Deskbell: upgrade this one")
            self.manifest = msgspec.json.decode(described, type=Manifest)
            for table in ("tenants", *self.manifest.tables):
                self._zip.getinfo(rows_entry(table))
            self.secret = self._small(SECRET).decode() if SECRET in self._zip.namelist() else None
        except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
            raise BadInput(f"the file is damaged, or is not a Deskbell backup: {error}") from None

    def rows(self, table: str) -> IO[bytes]:
        return self._zip.open(rows_entry(table))

    def _small(self, name: str) -> bytes:
        if self._zip.getinfo(name).file_size > MOST_SMALL_BYTES:
            raise ValueError(f"{name} is over {MOST_SMALL_BYTES:,} bytes")
        return self._zip.read(name)
