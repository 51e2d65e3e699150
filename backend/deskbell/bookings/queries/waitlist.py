"""SQL for the waitlist. Raw are the check that every change to a booking runs, and the offers' filter."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, select, update

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import Booking
from deskbell.bookings.tables import WaitlistRow
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.mail.tables import OutboxEmail
from deskbell.tenants.business import Business

# Oldest first, and read afresh: raw SQL may have changed a row that the session has loaded.
_ENTRIES = select(WaitlistRow).order_by(col(WaitlistRow.id)).execution_options(populate_existing=True)


async def list_open_waitlist_rows(tx: Transaction) -> list[WaitlistRow]:
    return list(await tx.all(_ENTRIES.where(col(WaitlistRow.status).in_(["waiting", "offered"]))))


async def find_waitlist_rows(tx: Transaction, entry_ids: Sequence[UUID]) -> Sequence[WaitlistRow]:
    """Those that still exist, open or not."""
    return await tx.all(_ENTRIES.where(col(WaitlistRow.id).in_(entry_ids)))


async def get_waitlist_row(tx: Transaction, entry_id: UUID) -> WaitlistRow:
    if row := await tx.first(_ENTRIES.filter_by(id=entry_id)):
        return row
    raise NotFound("There is no such place on the waitlist.")


async def has_open_waitlist_entries(tx: Transaction) -> bool:
    query = "SELECT true FROM waitlist WHERE status IN ('waiting', 'offered') LIMIT 1"
    return bool(await tx.sql.fetchval(query))


async def list_offers_near(
    tx: Transaction, business: Business, start: datetime, now: datetime
) -> list[Booking]:
    """The holds of open offers that could overlap a visit with this start."""
    where = """b.id IN (SELECT booking_id FROM waitlist WHERE status = 'offered' AND offered_until > $1)
               AND b.starts_at < $2::timestamptz + interval '1 day' AND b.ends_at > $2 ORDER BY b.id"""
    return await find_bookings(tx, business, where, now, start)


async def was_emailed(tx: Transaction, entry_id: UUID, kind: str) -> bool:
    return bool(await tx.first(select(OutboxEmail.id).filter_by(about=entry_id, kind=kind)))


async def detach_emails(tx: Transaction, entry_id: UUID) -> None:
    """Makes `was_emailed` false again."""
    await tx.execute(update(OutboxEmail).filter_by(about=entry_id).values(about=None))
