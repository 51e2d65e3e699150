"""One PostgreSQL data folder and its server. Callers must take turns."""

import hashlib
import os
import re
import shlex
import shutil
import socket
import stat
import time
from pathlib import Path

from deskbell.infra.errors import Unavailable
from deskbell.infra.folders import is_locked, locked
from deskbell.infra.postgres.account import Account, account_for
from deskbell.infra.postgres.creation import DATABASE, create_cluster

PORT = 5432  # Only names the socket file: nothing listens on the network.
POLL_SECONDS = 0.005
SILENCE_SECONDS = 60

# Short enough for a socket's address, and free of what a URL or PostgreSQL's settings would read as syntax.
FIT_FOR_A_SOCKET = re.compile(r"[\w/.-]{1,85}", re.ASCII)


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sockets = folder
        if not FIT_FOR_A_SOCKET.fullmatch(str(folder)):
            self.sockets = Path("/tmp") / f"deskbell-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
        self._log = folder / "server.log"
        self._pid_file = folder / "postmaster.pid"
        # Every process of the server inherits a lock on this file. Unlike a process id, that cannot go stale.
        self._life_sign = folder.with_suffix(".alive")

    def url(self, role: str) -> str:
        return f"postgresql://{role}@/{DATABASE}?host={self.sockets}&port={PORT}"

    def is_running(self) -> bool:
        """Waits out a server that is starting, stopping or dying."""
        self._require_private_sockets()
        last_heard = time.monotonic()
        while (listening := self._is_listening()) or is_locked(self._life_sign):
            if listening:
                if self._status()[-1:] == ["ready"]:
                    return True
                last_heard = time.monotonic()
            elif time.monotonic() - last_heard > SILENCE_SECONDS:
                raise Unavailable(
                    f"PostgreSQL processes are using {self.folder} but do not answer. End them and try again."
                )
            time.sleep(POLL_SECONDS)
        return False

    def has_died(self) -> bool:
        """Not if the folder has gone: a new, empty database in its place would hide the loss."""
        return self.folder.exists() and not is_locked(self._life_sign)

    def start(self, programs: Path) -> None:
        """Only for a server that is not running."""
        account = account_for(self.folder)
        account.require_access(programs, "DESKBELL_CACHE_DIR")
        if not self.folder.exists():
            create_cluster(self.folder, account, programs)
        if not self.sockets.exists():
            account.make_private(self.sockets)
        self._clear_last_run()
        self._launch(account, programs)
        if not self.is_running():
            said = self._log.read_text(errors="replace")[-1000:]
            raise Unavailable(f"PostgreSQL did not start in {self.folder}:\n{said.strip()}")

    def stop(self) -> None:
        if self.is_running():
            # SIGINT is PostgreSQL's "fast" shutdown. The id is from that user's file, so that user sends it.
            sent = account_for(self.folder).run("sh", "-c", f"kill -INT {int(self._status()[0])}")
            while sent.returncode == 0 and self.is_running():
                time.sleep(POLL_SECONDS)
        if self.sockets != self.folder:
            shutil.rmtree(self.sockets, ignore_errors=True)

    def _launch(self, account: Account, programs: Path) -> None:
        inside = account.name_from_within(self.folder)
        sockets = inside if self.sockets == self.folder else self.sockets
        options = shlex.join(["-h", "", "-k", str(sockets), "-p", str(PORT)])
        # pg_ctl gives the server a session of its own, so Ctrl-C reaches only us, and we stop it in order.
        # Its own waiting is in steps of a tenth of a second, which is longer than a start takes.
        start = [
            "start",
            "--no-wait",
            f"--pgdata={inside}",
            f"--log={self._log.name}",
            f"--options={options}",
        ]
        with locked(self._life_sign) as life_sign:
            launched = account.run(
                programs / "pg_ctl", *start, folder=self.folder, keep_open=[life_sign.fileno()]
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
        """Anyone can make a folder in /tmp."""
        if self.sockets == self.folder or not os.path.lexists(self.sockets):
            return
        found = self.sockets.lstat()
        if (found.st_uid, found.st_mode) != (account_for(self.folder).uid, stat.S_IFDIR | 0o700):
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

    def _status(self) -> list[str]:
        """The server's process id comes first, and its state last."""
        try:
            return self._pid_file.read_text(errors="replace").split()
        except FileNotFoundError:
            return []
