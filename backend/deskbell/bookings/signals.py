"""The jobs that a change to a booking enqueues: waitlist offers, reminders, deposits and calendar sync."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.bookings.queries.waitlist import has_open_waitlist_entries
from deskbell.database.transaction import Transaction
from deskbell.jobs.queue import Signal

TIME_FREED = Signal("scheduling.offer")
WAITLIST_JOINED = Signal("scheduling.waitlist_joined")
OFFER_WITHDRAWN = Signal("scheduling.offer_withdrawn")
WAITLIST_ENTRY_CLOSED = Signal("scheduling.waitlist_closed")

BOOKING_CHANGED = Signal("scheduling.booking_changed")
"""With the id of a booking that was confirmed, moved, given to someone else or cancelled."""

DEPOSIT_CHANGED = Signal("billing.deposit")
"""Its subject is the booking."""

REMINDER_DUE = Signal("scheduling.follow_up")


async def enqueue_waitlist_check(tx: Transaction, delay: timedelta | None = None) -> None:
    if await has_open_waitlist_entries(tx):
        await TIME_FREED.enqueue(tx, tx.tenant_id, delay)


async def enqueue_hold_expiry_checks(
    tx: Transaction, now: datetime, conversation_id: UUID | None = None
) -> None:
    """One chat's, or all chats'. A hold lapses without a word, and may be all that was in the way."""
    query = """SELECT DISTINCT held_until FROM bookings WHERE status = 'held'
               AND held_until > $1 AND conversation_id = coalesce($2, conversation_id)"""
    for (until,) in await tx.sql.fetch(query, now, conversation_id):
        await TIME_FREED.enqueue(tx, tx.tenant_id, until - now + timedelta(seconds=1))


async def enqueue_calendar_sync(tx: Transaction, booking_id: UUID) -> None:
    if await tx.sql.fetchval("SELECT true FROM outside_busy LIMIT 1"):
        await BOOKING_CHANGED.enqueue(tx, booking_id)
