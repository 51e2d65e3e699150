"""What is slow to make, and the same each time, is made once in each test process."""

import asyncio
import sys
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache

import httpx
import pytest

from deskbell.infra.subprocess import MAX_MEMORY_BYTES, child_process


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """httpx reads all of its certificates for every client, even one that speaks plain HTTP."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("httpx._transports.default.create_ssl_context", cache(httpx.create_ssl_context))
        yield


class KeptChild:
    """A real child process, which is used again only if each of its calls has returned."""

    def __init__(self, child, exits):
        self._child, self.end, self.sound = child, exits.aclose, True

    async def run(self, function, *arguments):
        was_sound, self.sound = self.sound, False
        result = await self._child.run(function, *arguments)
        self.sound = was_sound
        return result


@pytest.fixture(scope="session", autouse=True)
async def children_kept():
    """Starting a child takes far longer than reading a test's file or photo in it."""
    idle, loop = defaultdict(list), asyncio.get_running_loop()

    @asynccontextmanager
    async def kept_child(max_memory=MAX_MEMORY_BYTES):
        # A command that a test calls directly has an event loop of its own.
        waiting = idle[max_memory] if asyncio.get_running_loop() is loop else None
        if waiting:
            child = waiting.pop()
        else:
            exits = AsyncExitStack()
            child = KeptChild(await exits.enter_async_context(child_process(max_memory)), exits)
        try:
            yield child
        finally:
            if child.sound and waiting is not None:
                waiting.append(child)
            else:
                await child.end()

    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith("deskbell.") and vars(module).get(child_process.__name__) is child_process:
                patch.setattr(module, child_process.__name__, kept_child)
        yield
    for children in idle.values():
        for child in children:
            await child.end()
