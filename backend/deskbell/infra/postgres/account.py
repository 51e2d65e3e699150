"""The system user that PostgreSQL runs as: ourselves, unless we are root, which PostgreSQL refuses."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from deskbell.infra.errors import Unavailable

WORKING_FOLDER = Path("/proc/self/cwd")
SPARE_IDS = range(65520, 65532)
"""Debian and systemd give these to no one, whereas other services run as `nobody`."""


class Account(msgspec.Struct, frozen=True):
    uid: int
    gid: int

    @property
    def has_a_name(self) -> bool:
        with suppress(KeyError):
            return bool(pwd.getpwuid(self.uid))
        return False

    def run(
        self, *command: str | Path, folder: Path = Path("/"), stdin: str = "", keep_open: Sequence[int] = ()
    ) -> subprocess.CompletedProcess[str]:
        switch = self.uid != os.geteuid()
        return subprocess.run(
            command,
            cwd=folder,
            # The server outlives us, and has no use for our secrets or for another server's PG* variables.
            env={"PATH": os.defpath},
            user=self.uid if switch else None,
            group=self.gid if switch else None,
            extra_groups=[] if switch else None,
            pass_fds=keep_open,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        os.chown(folder, self.uid, self.gid)

    def take_over(self, folder: Path) -> None:
        for _, _, files, inside in os.fwalk(folder):
            os.chown(inside, self.uid, self.gid)
            for file in files:
                os.chown(file, self.uid, self.gid, dir_fd=inside, follow_symlinks=False)

    def name_from_within(self, folder: Path) -> Path:
        """What a program that we run in `folder` should call it.

        We enter the folder before we become this user. On Linux the program can then name it without
        passing through its parents, so a data folder that only root may enter needs no loosening.
        """
        if self.uid != os.geteuid() and WORKING_FOLDER.exists():
            return WORKING_FOLDER
        self.require_access(folder, "DESKBELL_DATA_DIR")
        return Path()

    def require_access(self, folder: Path, setting: str) -> None:
        if not self._can_enter(folder):
            closed = next(step for step in reversed([folder, *folder.parents]) if not self._can_enter(step))
            raise Unavailable(
                f"PostgreSQL refuses to run as root, and its user (id {self.uid}) cannot enter {closed}. "
                f"Set {setting} to a folder that this user can reach, or run Deskbell as an ordinary user."
            )

    def _can_enter(self, folder: Path) -> bool:
        return self.uid == os.geteuid() or self.run("test", "-x", folder).returncode == 0


def _named(name: str) -> Account:
    user = pwd.getpwnam(name)
    return Account(user.pw_uid, user.pw_gid)


def maker_for(account: Account) -> Account:
    """Making a database takes a user with a name. Running it does not."""
    return account if account.has_a_name or os.geteuid() != 0 else _named("nobody")


def account_for(cluster: Path) -> Account:
    if os.geteuid() != 0:
        return Account(os.geteuid(), os.getegid())
    if not cluster.exists():
        with suppress(KeyError):
            return _named("deskbell")
        return next(each for number in SPARE_IDS if not (each := Account(number, number)).has_a_name)
    found = cluster.stat()
    if found.st_uid == 0:
        raise Unavailable(
            f"{cluster} belongs to root, and PostgreSQL cannot run as root. "
            "Give the folder and its contents to another user with `chown -R`."
        )
    return Account(found.st_uid, found.st_gid)
