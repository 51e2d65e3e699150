"""File locks, and folders that several processes and system users share."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def make_traversable_dirs(folder: Path) -> None:
    """Creates the missing folders of a path so that other users may pass through them."""
    for step in reversed([folder, *folder.parents]):
        if not step.is_dir():
            step.mkdir(exist_ok=True)
            step.chmod(0o755)


@contextmanager
def file_lock(path: Path, *, shared: bool = False) -> Iterator[BinaryIO]:
    """Waits for a lock, which the system releases however the process ends."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield file


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
