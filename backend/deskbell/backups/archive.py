"""The backup file: a zip of a manifest, each table's rows as COPY writes them, and perhaps the secret."""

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

FORMAT_VERSION = 1
MANIFEST_ENTRY, SECRET_ENTRY = "manifest.json", "secret"
MAX_METADATA_BYTES = 1_000_000


class _Versioned(msgspec.Struct):
    format: int


class BackupTable(msgspec.Struct):
    columns: list[str]
    rows: int


class BackupManifest(_Versioned):
    made_at: datetime
    revision: str
    fingerprint: str | None
    """Of the secret, unless the one at hand was known to be wrong."""
    tables: dict[str, BackupTable]
    sequences: dict[str, int]

    @property
    def summary(self) -> str:
        businesses, rows = self.tables["tenants"].rows, sum(each.rows for each in self.tables.values())
        return f"{businesses:,} business{'' if businesses == 1 else 'es'} in {rows:,} rows"


def rows_entry(table: str) -> str:
    return f"tables/{table}.tsv"


@contextmanager
def atomic_write(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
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


class BackupArchive:
    """Checked from end to end on opening, so that a damaged one is refused before anything is touched."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = ZipFile(file)
            if damaged := self._zip.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            described = self._read_metadata(MANIFEST_ENTRY)
            if msgspec.json.decode(described, type=_Versioned).format > FORMAT_VERSION:
                raise BadInput("the backup was made by a newer Deskbell: upgrade this one")
            self.manifest = msgspec.json.decode(described, type=BackupManifest)
            for table in ("tenants", *self.manifest.tables):
                self._zip.getinfo(rows_entry(table))
            self.secret = (
                self._read_metadata(SECRET_ENTRY).decode() if SECRET_ENTRY in self._zip.namelist() else None
            )
        except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
            raise BadInput(f"the file is damaged, or is not a Deskbell backup: {error}") from None

    def open_rows(self, table: str) -> IO[bytes]:
        return self._zip.open(rows_entry(table))

    def _read_metadata(self, name: str) -> bytes:
        if self._zip.getinfo(name).file_size > MAX_METADATA_BYTES:
            raise ValueError(f"{name} is over {MAX_METADATA_BYTES:,} bytes")
        return self._zip.read(name)
