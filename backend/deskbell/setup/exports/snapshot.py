"""A download shows one moment. It goes through a temporary file, so a slow reader holds no connection."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from tempfile import TemporaryFile
from typing import IO
from weakref import WeakKeyDictionary

from deskbell.infra.database import Database, Transaction
from deskbell.tenants.business import Business

Content = Callable[[Transaction], AsyncIterator[bytes]]

AT_ONCE = 2
"""In one process, so that downloads leave connections for everything else. Others wait their turn."""
CHUNK_BYTES = 1 << 18

_turns = WeakKeyDictionary[Database, asyncio.Semaphore]()


async def _write(
    database: Database, business: Business, content: Content, file: IO[bytes], grown: asyncio.Event
) -> None:
    async with (
        _turns.setdefault(database, asyncio.Semaphore(AT_ONCE)),
        database.transaction(business.id) as tx,
    ):
        # With stale statistics, PostgreSQL would sort a whole table for every page.
        await tx.sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL enable_sort = off")
        await tx.sql.execute("SELECT set_config('TimeZone', $1, true)", business.zone.key)
        async for chunk in content(tx):
            file.write(chunk)
            file.flush()
            grown.set()


async def from_snapshot(
    database: Database, business: Business, content: Content
) -> AsyncGenerator[bytes, None]:
    """`content` reads times in the business's zone. What it yields is passed on as it comes."""
    with TemporaryFile() as file:
        grown, sent = asyncio.Event(), 0
        writing = asyncio.create_task(_write(database, business, content, file, grown))
        writing.add_done_callback(lambda _: grown.set())
        try:
            while True:
                grown.clear()
                if chunk := os.pread(file.fileno(), CHUNK_BYTES, sent):
                    sent += len(chunk)
                    yield chunk
                elif writing.done():
                    writing.result()
                    return
                else:
                    await grown.wait()
        finally:
            writing.cancel()
