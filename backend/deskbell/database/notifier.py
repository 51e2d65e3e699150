"""Live updates over LISTEN/NOTIFY.

Changed ids are sent after the commit, because a NOTIFY inside a transaction serialises all commits. They may
be lost, so watchers re-read their tables, and all are woken whenever the listener reconnects.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from uuid import UUID

import asyncpg
import structlog

CHANNEL = "deskbell"
BATCH_SECONDS = 0.02
"""The pause between notifications. Ids that change meanwhile go out together."""
MAX_IDS_PER_NOTIFICATION = 200
"""A notification carries less than 8,000 bytes."""
KEEPALIVE_SECONDS = 20
PING_SECONDS = 10
RECONNECT_SECONDS = 0.5

log = structlog.get_logger()


class Notifier:
    def __init__(self, run: Callable[..., Awaitable[object]]) -> None:
        self._run = run
        self._pending: set[UUID] = set()
        self._sender: asyncio.Task[None] | None = None

    def notify(self, subjects: set[UUID]) -> None:
        self._pending |= subjects
        if self._pending and (not self._sender or self._sender.done()):
            self._sender = asyncio.create_task(self._send_pending())

    async def flush(self) -> None:
        if self._sender:
            await self._sender

    async def _send_pending(self) -> None:
        while self._pending:
            count = min(len(self._pending), MAX_IDS_PER_NOTIFICATION)
            payload = " ".join(self._pending.pop().hex for _ in range(count))
            try:
                await self._run("SELECT pg_notify($1, $2)", CHANNEL, payload)
            except Exception as error:
                log.warning("a notification was lost", error=type(error).__name__)
            if len(self._pending) < MAX_IDS_PER_NOTIFICATION:
                await asyncio.sleep(BATCH_SECONDS)


class LiveListener:
    def __init__(self, url: str) -> None:
        self._url = url
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._closed = False

    async def watch(self, subject: UUID) -> AsyncGenerator[bool]:
        """Yields True at once and after each change, and False when it has been quiet for a while."""
        changed = asyncio.Event()
        changed.set()
        self._watchers[subject.hex].add(changed)
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(KEEPALIVE_SECONDS):
                        await changed.wait()
                if self._closed:
                    return
                woken = changed.is_set()
                changed.clear()
                yield woken
        finally:
            self._watchers[subject.hex].discard(changed)
            if not self._watchers[subject.hex]:
                del self._watchers[subject.hex]

    def count_watchers(self, subject: UUID) -> int:
        return len(self._watchers.get(subject.hex, ()))

    def close(self) -> None:
        """Ends every stream, so that the server can stop. Clients reconnect by themselves."""
        self._closed = True
        self._wake(*self._watchers)

    async def listen(self) -> None:
        """Receives notifications until cancelled, and reconnects when the connection is lost."""
        while True:
            try:
                await self._listen_until_lost()
            except Exception as error:  # asyncpg has many names for a lost connection.
                log.warning("live events lost the database", error=type(error).__name__)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen_until_lost(self) -> None:
        lost = asyncio.Event()
        sql = await asyncpg.connect(self._url, server_settings={"application_name": "deskbell-live"})
        try:
            sql.add_termination_listener(lambda _: lost.set())
            await sql.add_listener(CHANNEL, lambda *payload: self._wake(*str(payload[-1]).split()))
            self._wake(*self._watchers)
            while not lost.is_set():
                await sql.execute("SELECT", timeout=PING_SECONDS)
                with suppress(TimeoutError):
                    await asyncio.wait_for(lost.wait(), PING_SECONDS)
        finally:
            sql.terminate()

    def _wake(self, *subjects: str) -> None:
        for subject in subjects:
            for changed in self._watchers.get(subject, ()):
                changed.set()
