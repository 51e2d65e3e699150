"""Creates, starts and stops the embedded PostgreSQL. Callers hold the lock in startup.py."""

import hashlib
import os
import pwd
import re
import shlex
import shutil
import socket
import stat
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from deskbell.infra.errors import Unavailable
from deskbell.infra.filesystem import file_lock, is_locked

WORKING_FOLDER = Path("/proc/self/cwd")
SPARE_IDS = range(65520, 65532)
"""Debian and systemd give these to no one, whereas other services run as `nobody`."""

DATABASE_NAME = "deskbell"
APP_ROLE = "deskbell_app"
OWNER_ROLE = "deskbell_owner"

INITDB_OPTIONS = [
    f"--username={OWNER_ROLE}",
    "--auth=trust",  # The socket's folder admits one system user.
    "--encoding=UTF8",
    "--locale=C.UTF-8",
    "--locale-provider=builtin",  # Indexes stay valid when the system's locales change.
    "--set=max_connections=300",
    "--set=timezone=UTC",
    "--set=log_timezone=UTC",
    "--set=log_checkpoints=off",
    "--set=log_error_verbosity=terse",  # An error's details quote the row, and rows hold people's data.
]
BOOTSTRAP_SQL = f"CREATE ROLE {APP_ROLE} LOGIN\nCREATE DATABASE {DATABASE_NAME}\n"

PORT = 5432  # Only names the socket file: nothing listens on the network.
POLL_SECONDS = 0.005
UNRESPONSIVE_SECONDS = 60

# Short enough for a socket's address, and free of what a URL or PostgreSQL's settings would read as syntax.
SOCKET_SAFE_PATH = re.compile(r"[\w/.-]{1,85}", re.ASCII)


class SystemUser(msgspec.Struct, frozen=True):
    uid: int
    gid: int

    @property
    def has_name(self) -> bool:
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

    def make_private_dir(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        os.chown(folder, self.uid, self.gid)

    def chown_tree(self, folder: Path) -> None:
        for _, _, files, inside in os.fwalk(folder):
            os.chown(inside, self.uid, self.gid)
            for file in files:
                os.chown(file, self.uid, self.gid, dir_fd=inside, follow_symlinks=False)

    def path_from_inside(self, folder: Path) -> Path:
        """The path by which a program that we run in `folder` should name that folder.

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


def _get_user_by_name(name: str) -> SystemUser:
    user = pwd.getpwnam(name)
    return SystemUser(user.pw_uid, user.pw_gid)


def _initdb_user(user: SystemUser) -> SystemUser:
    """The user to run initdb as. Unlike the server, it needs one with a name."""
    return user if user.has_name or os.geteuid() != 0 else _get_user_by_name("nobody")


def _cluster_user(cluster: Path) -> SystemUser:
    if os.geteuid() != 0:
        return SystemUser(os.geteuid(), os.getegid())
    if not cluster.exists():
        with suppress(KeyError):
            return _get_user_by_name("deskbell")
        return next(each for number in SPARE_IDS if not (each := SystemUser(number, number)).has_name)
    status = cluster.stat()
    if status.st_uid == 0:
        raise Unavailable(
            f"{cluster} belongs to root, and PostgreSQL cannot run as root. "
            "Give the folder and its contents to another user with `chown -R`."
        )
    return SystemUser(status.st_uid, status.st_gid)


def create_cluster(folder: Path, user: SystemUser, programs: Path) -> None:
    """Builds the data folder aside and moves it in, so that an interruption leaves no half-made database."""
    for abandoned in folder.parent.glob(f"{folder.name}.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = folder.with_name(f"{folder.name}.new-{os.getpid()}")
    creator = _initdb_user(user)
    creator.make_private_dir(draft)
    inside = creator.path_from_inside(draft)
    for program, arguments, stdin in [
        ("initdb", [f"--pgdata={inside}", *INITDB_OPTIONS], ""),
        ("postgres", ["--single", f"-D{inside}", "-c", "exit_on_error=on", "postgres"], BOOTSTRAP_SQL),
    ]:
        done = creator.run(programs / program, *arguments, folder=draft, stdin=stdin)
        if done.returncode:
            raise Unavailable(f"Could not create a database in {folder}:\n{done.stdout.strip()}")
    if creator != user:
        user.chown_tree(draft)
    draft.rename(folder)


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sockets = folder
        if not SOCKET_SAFE_PATH.fullmatch(str(folder)):
            self.sockets = Path("/tmp") / f"deskbell-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
        self._log = folder / "server.log"
        self._pid_file = folder / "postmaster.pid"
        # Every process of the server inherits a lock on this file. Unlike a process id, that cannot go stale.
        self._alive_lock = folder.with_suffix(".alive")

    def url(self, role: str) -> str:
        return f"postgresql://{role}@/{DATABASE_NAME}?host={self.sockets}&port={PORT}"

    def is_running(self) -> bool:
        """Whether the server is ready, after waiting out one that is starting, stopping or dying."""
        self._require_private_sockets()
        last_heard = time.monotonic()
        while (listening := self._is_listening()) or is_locked(self._alive_lock):
            if listening:
                if self._read_pid_file()[-1:] == ["ready"]:
                    return True
                last_heard = time.monotonic()
            elif time.monotonic() - last_heard > UNRESPONSIVE_SECONDS:
                raise Unavailable(
                    f"PostgreSQL processes are using {self.folder} but do not answer. End them and try again."
                )
            time.sleep(POLL_SECONDS)
        return False

    def has_died(self) -> bool:
        """False if the folder has gone too: a new, empty database in its place would hide the loss."""
        return self.folder.exists() and not is_locked(self._alive_lock)

    def start(self, programs: Path) -> None:
        """Starts a server that is not running, and creates its data folder if need be."""
        user = _cluster_user(self.folder)
        user.require_access(programs, "DESKBELL_CACHE_DIR")
        if not self.folder.exists():
            create_cluster(self.folder, user, programs)
        if not self.sockets.exists():
            user.make_private_dir(self.sockets)
        self._clear_last_run()
        self._launch(user, programs)
        if not self.is_running():
            log_tail = self._log.read_text(errors="replace")[-1000:]
            raise Unavailable(f"PostgreSQL did not start in {self.folder}:\n{log_tail.strip()}")

    def stop(self) -> None:
        if self.is_running():
            # SIGINT is PostgreSQL's "fast" shutdown. The id is from that user's file, so that user sends it.
            sent = _cluster_user(self.folder).run("sh", "-c", f"kill -INT {int(self._read_pid_file()[0])}")
            while sent.returncode == 0 and self.is_running():
                time.sleep(POLL_SECONDS)
        if self.sockets != self.folder:
            shutil.rmtree(self.sockets, ignore_errors=True)

    def _launch(self, user: SystemUser, programs: Path) -> None:
        inside = user.path_from_inside(self.folder)
        sockets = inside if self.sockets == self.folder else self.sockets
        options = shlex.join(["-h", "", "-k", str(sockets), "-p", str(PORT)])
        # pg_ctl gives the server a session of its own, so Ctrl-C reaches only us, and we stop it in order.
        # Its own waiting is in steps of a tenth of a second, which is longer than a start takes.
        start = ["start", "--no-wait", f"-D{inside}", f"--log={self._log.name}", f"--options={options}"]
        with file_lock(self._alive_lock) as alive_lock:
            launched = user.run(
                programs / "pg_ctl", *start, folder=self.folder, keep_open=[alive_lock.fileno()]
            )
        if launched.returncode:
            raise Unavailable(f"PostgreSQL did not start in {self.folder}:\n{launched.stdout.strip()}")

    def _clear_last_run(self) -> None:
        # After a crash, these name a process id that may now be another program's, which blocks a start.
        self._pid_file.unlink(missing_ok=True)
        (self.sockets / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        if self._log.exists():
            self._log.replace(self._log.with_suffix(".previous.log"))

    def _require_private_sockets(self) -> None:
        """Checks who owns the socket's folder, since anyone can make one in /tmp."""
        if self.sockets == self.folder or not os.path.lexists(self.sockets):
            return
        status = self.sockets.lstat()
        if (status.st_uid, status.st_mode) != (_cluster_user(self.folder).uid, stat.S_IFDIR | 0o700):
            raise Unavailable(
                f"{self.sockets} must be private to the database's user. Remove it and try again."
            )

    def _is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            try:
                probe.connect(str(self.sockets / f".s.PGSQL.{PORT}"))
            except (FileNotFoundError, ConnectionRefusedError):
                return False
        return True

    def _read_pid_file(self) -> list[str]:
        """The words of the file: the server's process id comes first, and its state last."""
        try:
            return self._pid_file.read_text(errors="replace").split()
        except FileNotFoundError:
            return []
