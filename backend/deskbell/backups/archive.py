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
MANIFEST_ENTRY = "manifest.json"
SECRET_ENTRY = "secret"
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
    """The secret's fingerprint, unless the one at hand was known to be wrong."""
    tables: dict[str, BackupTable]
    sequences: dict[str, int]

    @property
    def summary(self) -> str:
        businesses = self.tables["tenants"].rows
        rows = sum(each.rows for each in self.tables.values())
        return f"{businesses:,} business{'' if businesses == 1 else 'es'} in {rows:,} rows"


def rows_entry(table: str) -> str:
    return f"tables/{table}.tsv"


@contextmanager
def atomic_write(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """Writes a file that appears only once it is complete and on disk. Only its owner can read it."""

    def check_target() -> None:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file. Name one, such as deskbell.zip.")
        if path.exists() and not replace:
            raise Conflict(f"{path} exists. Choose another name, or add --replace.")

    check_target()
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:50]}.", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        check_target()
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class BackupArchive:
    """A backup to read. It is checked whole on opening, so a damaged one is refused before any change."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = ZipFile(file)
            if damaged := self._zip.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            manifest = self._read_metadata(MANIFEST_ENTRY)
            if msgspec.json.decode(manifest, type=_Versioned).format > FORMAT_VERSION:
                raise BadInput("the backup was made by a newer Deskbell: upgrade this one")
            self.manifest = msgspec.json.decode(manifest, type=BackupManifest)
            for table in ("tenants", *self.manifest.tables):
                self._zip.getinfo(rows_entry(table))
            has_secret = SECRET_ENTRY in self._zip.namelist()
            self.secret = self._read_metadata(SECRET_ENTRY).decode() if has_secret else None
        except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
            raise BadInput(f"the file is damaged, or is not a Deskbell backup: {error}") from None

    def open_rows(self, table: str) -> IO[bytes]:
        return self._zip.open(rows_entry(table))

    def _read_metadata(self, name: str) -> bytes:
        if self._zip.getinfo(name).file_size > MAX_METADATA_BYTES:
            raise ValueError(f"{name} is over {MAX_METADATA_BYTES:,} bytes")
        return self._zip.read(name)
