"""Reads class sessions and their attendees."""

from datetime import datetime
from typing import Any
from uuid import UUID

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import Booking, ClassSession
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business

_SELECT_SESSIONS = """
    SELECT s.id, v.key AS service, v.service ->> 'name' AS service_name, c.person ->> 'key' AS staff,
           c.person ->> 'name' AS staff_name, s.calendar_id, s.starts_at AS start,
           s.starts_at + s.minutes * interval '1 minute' AS end, s.cancelled, s.substituted,
           coalesce((v.service ->> 'seats')::int, 0) AS seats,
           (SELECT coalesce(sum(seats), 0) FROM bookings WHERE session_id = s.id
            AND status NOT IN ('cancelled', 'no_show') AND (held_until IS NULL OR held_until > $1)
           ) AS seats_taken
    FROM class_sessions s JOIN services v ON v.id = s.service_id JOIN calendars c ON c.id = s.calendar_id
"""


async def find_sessions(
    tx: Transaction, business: Business, now: datetime, where: str, *arguments: object
) -> list[ClassSession]:
    """`where` is SQL about `s`, a row of class_sessions. `now` is $1."""
    rows = await tx.sql.fetch(
        f"{_SELECT_SESSIONS} WHERE {where} ORDER BY s.starts_at, v.position", now, *arguments
    )
    fields: list[dict[str, Any]] = [
        {**row, **{edge: row[edge].astimezone(business.zone) for edge in ("start", "end")}} for row in rows
    ]
    return [ClassSession(**each) for each in fields]


async def get_session(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> ClassSession:
    if found := await find_sessions(tx, business, now, "s.id = $2", session_id):
        return found[0]
    raise NotFound("There is no such session.")


async def list_upcoming_sessions(
    tx: Transaction, business: Business, calendar_id: UUID, start: datetime, end: datetime, now: datetime
) -> list[ClassSession]:
    """One teacher's sessions that overlap this period and have not begun."""
    where = """NOT s.cancelled AND s.calendar_id = $2 AND s.starts_at > $1 AND s.starts_at < $4
               AND s.starts_at + s.minutes * interval '1 minute' > $3"""
    return await find_sessions(tx, business, now, where, calendar_id, start, end)


async def list_attendees(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    """Of a cancelled session, those who were coming when it was cancelled."""
    where = """b.session_id = $1 AND (b.status NOT IN ('held', 'cancelled')
               OR b.id IN (SELECT unnest(roster) FROM class_sessions WHERE id = $1)) ORDER BY b.id"""
    return await find_bookings(tx, business, where, session_id)
