"""The sessions of classes as an owner sees them: who is coming, a substitute, calling one off."""

from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.text import shortened
from deskbell.scheduling.availability import check_days
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.freeing import wake_waitlist
from deskbell.scheduling.needs import Part, Visit
from deskbell.scheduling.occupying import (
    TimeNotFree,
    find_plan,
    forget_lapsed_holds,
    lock_calendars,
    occupy,
    vacate,
)
from deskbell.scheduling.spans import moment_of, overlaps, whole_days
from deskbell.scheduling.working import Days, time_off
from deskbell.tenants.business import Business


class Session(Struct, frozen=True, kw_only=True):
    id: UUID
    service: str
    service_name: str
    staff: str | None
    staff_name: str | None
    calendar_id: UUID
    start: datetime
    end: datetime
    seats: int
    seats_taken: int
    """Held ones too."""
    cancelled: bool
    substituted: bool


_SESSIONS = """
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
) -> list[Session]:
    """`where` is SQL about `s`, a row of class_sessions. `now` is $1."""
    rows = await tx.sql.fetch(f"{_SESSIONS} WHERE {where} ORDER BY s.starts_at, v.position", now, *arguments)
    fields: list[dict[str, Any]] = [
        {**row, **{edge: row[edge].astimezone(business.zone) for edge in ("start", "end")}} for row in rows
    ]
    return [Session(**each) for each in fields]


async def list_sessions(tx: Transaction, business: Business, days: Days, now: datetime) -> list[Session]:
    """On these local dates, full and cancelled ones too."""
    check_days(days)
    if not 1970 < days[0].year < 2200:
        raise BadInput("The year must be between 1971 and 2199.")
    span = map(moment_of, whole_days(*days, business.zone))
    return await find_sessions(tx, business, now, "s.starts_at >= $2 AND s.starts_at < $3", *span)


async def get_session(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> Session:
    if found := await find_sessions(tx, business, now, "s.id = $2", session_id):
        return found[0]
    raise NotFound("There is no such session.")


async def attendees(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    """Of a cancelled session, those who were coming when it was cancelled."""
    where = """b.session_id = $1 AND (b.status NOT IN ('held', 'cancelled')
               OR b.id IN (SELECT unnest(roster) FROM class_sessions WHERE id = $1)) ORDER BY b.id"""
    return await find_bookings(tx, business, where, session_id)


async def _coming(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    return [each for each in await attendees(tx, business, session_id) if each.status in STANDING]


async def _lock(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> Session:
    await lock_calendars(tx)
    session = await get_session(tx, business, session_id, now)
    if session.cancelled or session.end <= now:
        raise Conflict(f"This session is {'cancelled' if session.cancelled else 'over'}.")
    tx.announce(business.id)
    return session


async def cancel_session(
    tx: Transaction, business: Business, session_id: UUID, now: datetime
) -> list[Booking]:
    """Frees the teacher and the room. Returns the bookings that are still to be cancelled."""
    await _lock(tx, business, session_id, now)
    await vacate(tx, session_id)
    coming = await _coming(tx, business, session_id)
    change = "UPDATE class_sessions SET cancelled = true, roster = $2 WHERE id = $1"
    await tx.sql.execute(change, session_id, [each.id for each in coming])
    await tx.sql.execute("DELETE FROM bookings WHERE session_id = $1 AND status = 'held'", session_id)
    await wake_waitlist(tx)
    return coming


async def change_teacher(
    tx: Transaction, business: Business, session_id: UUID, staff: str, now: datetime
) -> list[Booking]:
    """Anyone who is free and not on time off, whatever their hours. Returns its bookings as they were."""
    session = await _lock(tx, business, session_id, now)
    if not (teacher := next((each for each in business.calendars if each.key == staff), None)):
        raise BadInput(f"Nobody has the key {shortened(staff, 60)!r}.")
    if teacher.id == session.calendar_id:
        return []
    minutes = int(session.end.timestamp() - session.start.timestamp()) // 60
    service = replace(business.service(session.service), seats=None, by_staff=(), minutes=minutes)
    try:
        visit = Visit([Part(service, [teacher])])
        plan = await find_plan(tx, business, visit, session.start, now, rules="overlap", replacing=session_id)
    except TimeNotFree:
        raise Conflict(f"{teacher.name} is busy then.") from None
    if overlaps(time_off(business, teacher), (plan.start, plan.end)):
        raise Conflict(f"{teacher.name} has time off then.")
    async with tx.all_or_nothing():
        await forget_lapsed_holds(tx, now)
        await vacate(tx, session_id)
        await occupy(tx, plan.occupied, session_id=session_id)
    before = await _coming(tx, business, session_id)
    await tx.sql.execute(_SUBSTITUTE, session_id, teacher.id)
    await wake_waitlist(tx)
    return before


_SUBSTITUTE = """
    WITH session AS (UPDATE class_sessions SET calendar_id = $2, substituted = true WHERE id = $1),
         seats AS (UPDATE bookings SET sequence = sequence + was_confirmed::int
                   WHERE session_id = $1 AND status <> 'cancelled' RETURNING id)
    UPDATE booking_lines SET calendar_id = $2 WHERE booking_id IN (SELECT id FROM seats)
"""
