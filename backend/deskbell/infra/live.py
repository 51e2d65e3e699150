"""Tells this process's open streams that something changed. They then read what changed from its table.

A notification carries ids only and may be lost, so every watcher is woken whenever the listener reconnects.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import suppress
from uuid import UUID

import asyncpg
import structlog

from deskbell.infra.crier import CHANNEL

QUIET_SECONDS = 20
PING_SECONDS = 10
RECONNECT_SECONDS = 0.5

log = structlog.get_logger()


class Live:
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
                    async with asyncio.timeout(QUIET_SECONDS):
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

    def watchers_of(self, subject: UUID) -> int:
        return len(self._watchers.get(subject.hex, ()))

    def close(self) -> None:
        """Ends every stream, so that the server can stop. Clients reconnect by themselves."""
        self._closed = True
        self._wake(*self._watchers)

    async def listen(self) -> None:
        """Runs until cancelled."""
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
            await sql.add_listener(CHANNEL, lambda *news: self._wake(*str(news[-1]).split()))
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
