"""Tells the waitlist that something may have come free, and those on it what has become of their place."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal

TIME_FREED = Signal("scheduling.offer")
WAITLIST_JOINED = Signal("scheduling.waitlist_joined")
OFFER_WITHDRAWN = Signal("scheduling.offer_withdrawn")
PLACE_CLOSED = Signal("scheduling.waitlist_closed")


async def anyone_waits(tx: Transaction) -> bool:
    return bool(
        await tx.sql.fetchval("SELECT true FROM waitlist WHERE status IN ('waiting', 'offered') LIMIT 1")
    )


async def wake_waitlist(tx: Transaction, delay: timedelta | None = None) -> None:
    if await anyone_waits(tx):
        await TIME_FREED.enqueue(tx, tx.tenant_id, delay)


async def watch_holds(tx: Transaction, now: datetime, conversation_id: UUID | None = None) -> None:
    """One chat's, or all chats'. A hold lapses without a word, and may be all that was in the way."""
    query = """SELECT DISTINCT held_until FROM bookings WHERE status = 'held'
               AND held_until > $1 AND conversation_id = coalesce($2, conversation_id)"""
    for (until,) in await tx.sql.fetch(query, now, conversation_id):
        await TIME_FREED.enqueue(tx, tx.tenant_id, until - now + timedelta(seconds=1))
