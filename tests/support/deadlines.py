"""Deadlines that pass when a test says so, however slow the machine."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace


def deadlines_of(module, monkeypatch):
    """Returns a function that makes the module's running `asyncio.timeout`s expire."""
    running = set()

    @asynccontextmanager
    async def timeout(seconds):
        async with asyncio.timeout(seconds) as deadline:
            running.add(deadline)
            try:
                yield deadline
            finally:
                running.discard(deadline)

    def expire():
        while running:
            running.pop().reschedule(0)

    monkeypatch.setattr(module, "asyncio", SimpleNamespace(**vars(asyncio) | {"timeout": timeout}))
    return expire
