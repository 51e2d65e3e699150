"""`deskbell backup` and `deskbell restore`. A file named - is standard output or input."""

import asyncio
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from deskbell.backups.archive import BackupArchive, atomic_write
from deskbell.backups.service import check_restorable, create_backup, restore_backup
from deskbell.database.startup import has_database, open_database
from deskbell.infra.errors import BadInput, NotFound, Unavailable
from deskbell.infra.paths import data_dir
from deskbell.infra.settings import load_settings

PIPE = "-"


def _print_status(text: str) -> None:
    print(text, file=sys.stderr)


def backup(file: str, replace: bool) -> None:
    settings = load_settings()
    if file == PIPE and sys.stdout.isatty():
        raise BadInput("a backup is not text: send standard output to a file or a program")
    try:
        if not has_database(settings):
            raise NotFound(f"there is no database in {data_dir(settings)}. Check DESKBELL_DATA_DIR.")
        target = nullcontext(sys.stdout.buffer) if file == PIPE else atomic_write(Path(file), replace=replace)
        with target as opened, open_database(settings) as urls:
            manifest = asyncio.run(create_backup(settings, urls, opened))
    except OSError as error:
        raise Unavailable(f"cannot back up to {file}: {error.strerror or error}") from error
    _print_status(f"Backed up {manifest.summary}.")
    if not manifest.fingerprint:
        _print_status("The secret in use does not open what is stored. Find the one that does, and keep it.")
    elif settings.secret:
        _print_status("DESKBELL_SECRET is not in the backup, and restoring needs it.")


@contextmanager
def _open_seekable(file: str) -> Iterator[IO[bytes]]:
    """Opens the file, and copies a pipe aside first, since a zip is read from its end."""
    with ExitStack() as stack:
        try:
            opened: IO[bytes] = (
                sys.stdin.buffer if file == PIPE else stack.enter_context(Path(file).open("rb"))
            )
            if not opened.seekable():
                shutil.copyfileobj(opened, copy := stack.enter_context(tempfile.TemporaryFile()))
                opened = copy
        except OSError as error:
            raise BadInput(f"{file}: {error.strerror}") from None
        yield opened


def restore(file: str, without_secret: bool) -> None:
    settings = load_settings()
    with _open_seekable(file) as opened:
        saved = BackupArchive(opened)
        check_restorable(settings, saved, without_secret=without_secret)
        with open_database(settings) as urls:
            left_out = asyncio.run(restore_backup(settings, urls, saved))
    _print_status(f"Restored {saved.manifest.summary}, as of {saved.manifest.made_at:%Y-%m-%d %H:%M} UTC.")
    if left_out:
        _print_status(f"These tables are not Deskbell's, and were left out: {', '.join(left_out)}")
