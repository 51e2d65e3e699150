"""Tells the waitlist that something may have come free."""

from datetime import timedelta

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal

TIME_FREED = Signal("scheduling.offer")


async def wake_waitlist(tx: Transaction, delay: timedelta | None = None) -> None:
    if await tx.sql.fetchval("SELECT true FROM waitlist WHERE status IN ('waiting', 'offered') LIMIT 1"):
        await TIME_FREED.enqueue(tx, tx.tenant_id, delay)
