"""Tells every process what has been committed, so that infra/live.py can wake its streams.

Not from the transaction itself: one that notifies holds a lock on the whole database until it is on disk, so
that no two commit together.
"""

import asyncio
from collections.abc import Awaitable, Callable
from uuid import UUID

import structlog

CHANNEL = "deskbell"
PAUSE_SECONDS = 0.02
"""Between notifications. What is announced meanwhile goes out together."""
MOST_AT_ONCE = 200
"""A notification carries less than 8,000 bytes."""

log = structlog.get_logger()


class Crier:
    def __init__(self, run: Callable[..., Awaitable[object]]) -> None:
        self._run = run
        self._waiting: set[UUID] = set()
        self._crying: asyncio.Task[None] | None = None

    def announce(self, subjects: set[UUID]) -> None:
        self._waiting |= subjects
        if self._waiting and (not self._crying or self._crying.done()):
            self._crying = asyncio.create_task(self._cry())

    async def finish(self) -> None:
        if self._crying:
            await self._crying

    async def _cry(self) -> None:
        while self._waiting:
            news = " ".join(self._waiting.pop().hex for _ in range(min(len(self._waiting), MOST_AT_ONCE)))
            try:
                await self._run("SELECT pg_notify($1, $2)", CHANNEL, news)
            except Exception as error:
                log.warning("a notification was lost", error=type(error).__name__)
            if len(self._waiting) < MOST_AT_ONCE:
                await asyncio.sleep(PAUSE_SECONDS)
