"""SQL for reminders and recalls. Raw are the filters on bookings, the self-join and the bulk update."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, select

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.bookings.tables import BookingRow
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business

_IS_PAST = "b.status IN ('confirmed', 'completed') AND b.starts_at <= $1 AND b.email IS NOT NULL"
_SELECT_LATER_BOOKING = """
    SELECT true FROM bookings old
    JOIN bookings new ON new.contact_id = old.contact_id AND lower(new.name) = lower(old.name)
    JOIN booking_lines line ON line.booking_id = new.id
    WHERE old.id = $1 AND new.starts_at > old.starts_at AND new.status = ANY($2) AND line.service_id = ANY($3)
"""


async def list_bookings_to_remind(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    """Leaves out those whose reminder is due already."""
    where = """b.status = 'confirmed' AND b.starts_at > $1 AND b.email IS NOT NULL
               AND (b.follow_up_at IS NULL OR b.follow_up_at > $1)"""
    return await find_bookings(tx, business, where, now)


async def list_scheduled_recalls(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    return await find_bookings(tx, business, f"{_IS_PAST} AND b.follow_up_at > $1 ORDER BY b.starts_at", now)


async def list_unscheduled_recalls(
    tx: Transaction, business: Business, since: datetime, now: datetime
) -> list[Booking]:
    """Recent visits whose recall is neither scheduled nor sent."""
    where = f"""{_IS_PAST} AND b.follow_up_at IS NULL AND b.ends_at > $2
                AND NOT EXISTS (SELECT FROM emails WHERE about = b.id AND kind = 'recall')"""
    return await find_bookings(tx, business, where, now, since)


async def has_later_booking(tx: Transaction, booking_id: UUID, service_ids: Sequence[UUID]) -> bool:
    """Matches by name as well as contact: one child's visit is not their sister's."""
    statuses = [*ACTIVE_STATUSES, "completed"]
    return bool(await tx.sql.fetchval(_SELECT_LATER_BOOKING, booking_id, statuses, service_ids))


async def lock_due_time(tx: Transaction, booking_id: UUID, now: datetime) -> datetime | None:
    """Locks the booking and returns its due time, if that has come."""
    query = select(col(BookingRow.follow_up_at)).filter_by(id=booking_id)
    return await tx.first(query.where(col(BookingRow.follow_up_at) <= now).with_for_update(key_share=True))


async def set_due_times(tx: Transaction, due: Mapping[UUID, datetime | None]) -> None:
    await tx.sql.executemany("UPDATE bookings SET follow_up_at = $2 WHERE id = $1", due.items())
