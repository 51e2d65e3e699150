"""The SQL of a turn that belongs to no other package: undoing a preview."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskbell.database.transaction import Transaction


@asynccontextmanager
async def rolled_back(tx: Transaction) -> AsyncIterator[None]:
    await tx.sql.execute("SAVEPOINT preview")
    yield
    await tx.sql.execute("ROLLBACK TO preview")
    tx.counted.clear()
