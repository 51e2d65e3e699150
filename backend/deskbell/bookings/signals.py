"""The jobs that a change to a booking enqueues: waitlist offers, reminders, deposits and calendar sync."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.bookings.queries.busy_times import has_external_calendars
from deskbell.bookings.queries.holds import list_hold_expiries
from deskbell.bookings.queries.waitlist import has_open_waitlist_entries
from deskbell.database.transaction import Transaction
from deskbell.jobs.queue import Signal

TIME_FREED = Signal("scheduling.offer")
WAITLIST_JOINED = Signal("scheduling.waitlist_joined")
OFFER_WITHDRAWN = Signal("scheduling.offer_withdrawn")
WAITLIST_ENTRY_CLOSED = Signal("scheduling.waitlist_closed")

BOOKING_CHANGED = Signal("scheduling.booking_changed")
"""Its subject is a booking that was confirmed, moved, given to someone else or cancelled."""

DEPOSIT_CHANGED = Signal("billing.deposit")
"""Its subject is the booking."""

REMINDER_DUE = Signal("scheduling.follow_up")


async def enqueue_waitlist_check(tx: Transaction, delay: timedelta | None = None) -> None:
    if await has_open_waitlist_entries(tx):
        await TIME_FREED.enqueue(tx, tx.tenant_id, delay)


async def enqueue_hold_expiry_checks(
    tx: Transaction, now: datetime, conversation_id: UUID | None = None
) -> None:
    """Checks the waitlist when one conversation's hold expires, or anyone's: expiry itself runs no code."""
    for until in await list_hold_expiries(tx, now, conversation_id):
        await TIME_FREED.enqueue(tx, tx.tenant_id, until - now + timedelta(seconds=1))


async def enqueue_calendar_sync(tx: Transaction, booking_id: UUID) -> None:
    if await has_external_calendars(tx):
        await BOOKING_CHANGED.enqueue(tx, booking_id)
