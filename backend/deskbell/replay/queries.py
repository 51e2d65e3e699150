"""SQL for what a replay checks and runs."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, select

from deskbell.bookings.tables import BookingRow
from deskbell.database.transaction import Transaction
from deskbell.mail.tables import OutboxEmail


async def list_all_emails(tx: Transaction) -> Sequence[OutboxEmail]:
    return await tx.all(select(OutboxEmail))


async def find_due_reminder(tx: Transaction, now: datetime) -> UUID | None:
    """Returns the id of a booking whose reminder or recall email is due."""
    query = select(BookingRow.id).where(col(BookingRow.follow_up_at) <= now)
    return await tx.first(query.where(col(BookingRow.email).is_not(None)))
