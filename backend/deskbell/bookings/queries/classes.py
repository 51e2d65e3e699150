"""SQL for class sessions and their attendees. Raw where one statement spans several tables or many rows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from asyncpg import Record
from msgspec.structs import replace
from sqlmodel import col, delete, select, update

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import VisitPlan
from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.queries.busy_times import INSERT_OCCUPANCIES, occupancy_rows
from deskbell.bookings.queries.holds import delete_expired_holds
from deskbell.bookings.schemas import Booking, ClassSession
from deskbell.bookings.tables import BookingRow, ClassSessionRow
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_json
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
_INSERT_SESSIONS = """
    INSERT INTO class_sessions (tenant_id, id, created_at, service_id, calendar_id, starts_at, minutes,
                                cancelled, substituted)
    SELECT $1, id, $2, service_id, calendar_id, starts_at, minutes, false, false
    FROM unnest($3::uuid[], $4::uuid[], $5::uuid[], $6::timestamptz[], $7::int[])
         new (id, service_id, calendar_id, starts_at, minutes)
"""
_SELECT_UNBOOKED_SESSIONS = """
    SELECT s.id, v.key, s.starts_at, s.substituted
    FROM class_sessions s JOIN services v ON v.id = s.service_id
    WHERE s.starts_at > $1 AND NOT s.cancelled AND NOT EXISTS (
        SELECT FROM bookings WHERE session_id = s.id AND status <> 'cancelled'
        AND (held_until IS NULL OR held_until > $1)
    )
"""
_UPDATE_TEACHER = """
    WITH session AS (UPDATE class_sessions SET calendar_id = $2, substituted = true WHERE id = $1),
         seats AS (UPDATE bookings SET sequence = sequence + was_confirmed::int
                   WHERE session_id = $1 AND status <> 'cancelled' RETURNING id)
    UPDATE booking_lines SET calendar_id = $2 WHERE booking_id IN (SELECT id FROM seats)
"""


async def _find_sessions(
    tx: Transaction, business: Business, now: datetime, where: str, *arguments: object
) -> list[ClassSession]:
    """`where` is SQL about `s`, a row of class_sessions. `now` is $1."""
    query = f"{_SELECT_SESSIONS} WHERE {where} ORDER BY s.starts_at, v.position"
    sessions = [ClassSession(**row) for row in await tx.sql.fetch(query, now, *arguments)]
    zone = business.zone
    return [
        replace(each, start=each.start.astimezone(zone), end=each.end.astimezone(zone)) for each in sessions
    ]


async def get_session(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> ClassSession:
    if found := await _find_sessions(tx, business, now, "s.id = $2", session_id):
        return found[0]
    raise NotFound("There is no such session.")


async def list_sessions_by_id(
    tx: Transaction, business: Business, ids: Sequence[UUID], now: datetime
) -> list[ClassSession]:
    return await _find_sessions(tx, business, now, "s.id = ANY($2)", ids) if ids else []


async def list_sessions_between(
    tx: Transaction, business: Business, start: datetime, end: datetime, now: datetime
) -> list[ClassSession]:
    return await _find_sessions(tx, business, now, "s.starts_at >= $2 AND s.starts_at < $3", start, end)


async def list_staff_sessions(
    tx: Transaction, business: Business, calendar_id: UUID, start: datetime, end: datetime, now: datetime
) -> list[ClassSession]:
    """One teacher's sessions that overlap this period, except for cancelled ones."""
    where = """s.calendar_id = $2 AND NOT s.cancelled AND s.starts_at > $3::timestamptz - interval '24 hours'
               AND s.starts_at < $4 AND s.starts_at + s.minutes * interval '1 minute' > $3"""
    return await _find_sessions(tx, business, now, where, calendar_id, start, end)


async def list_upcoming_sessions(
    tx: Transaction, business: Business, calendar_id: UUID, start: datetime, end: datetime, now: datetime
) -> list[ClassSession]:
    sessions = await list_staff_sessions(tx, business, calendar_id, start, end, now)
    return [each for each in sessions if each.start.timestamp() > now.timestamp()]


async def list_attendees(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    """For a cancelled session, this includes the bookings that were cancelled with it."""
    where = """b.session_id = $1 AND (b.status NOT IN ('held', 'cancelled')
               OR b.id IN (SELECT unnest(roster) FROM class_sessions WHERE id = $1)) ORDER BY b.id"""
    return await find_bookings(tx, business, where, session_id)


async def list_session_ids(tx: Transaction, first: datetime, last: datetime) -> Sequence[UUID]:
    return await tx.all(select(ClassSessionRow.id).where(col(ClassSessionRow.starts_at).between(first, last)))


async def list_session_starts(tx: Transaction, after: datetime, last: datetime) -> list[Record]:
    query = """SELECT service_id, starts_at, cancelled FROM class_sessions
               WHERE starts_at > $1 AND starts_at <= $2"""
    return await tx.sql.fetch(query, after, last)


async def list_unbooked_sessions(tx: Transaction, now: datetime) -> list[Record]:
    """The id, the service's key, the start, and whether it has a substitute."""
    return await tx.sql.fetch(_SELECT_UNBOOKED_SESSIONS, now)


async def has_classes_or_resources(tx: Transaction) -> bool:
    return bool(await tx.sql.fetchval("SELECT true FROM services WHERE service ?| '{timetable, needs}'"))


async def insert_sessions(
    tx: Transaction, business: Business, plans: Mapping[UUID, VisitPlan], now: datetime
) -> None:
    sessions = []
    occupancies = []
    for id_, plan in plans.items():
        [line] = plan.lines
        service_id = business.service_ids[line.service.key]
        sessions.append((id_, service_id, line.calendar.id, from_minute(line.start), line.service.minutes))
        occupancies += occupancy_rows(tx, plan.occupied, session_id=id_)
    await tx.sql.execute(_INSERT_SESSIONS, tx.tenant_id, now, *zip(*sessions, strict=True))
    await tx.sql.execute(INSERT_OCCUPANCIES, to_json(occupancies))


async def update_teacher(tx: Transaction, session_id: UUID, calendar_id: UUID) -> None:
    await tx.sql.execute(_UPDATE_TEACHER, session_id, calendar_id)


async def mark_cancelled(tx: Transaction, session_id: UUID, roster: list[UUID]) -> None:
    """Also deletes the holds on its seats."""
    await tx.execute(update(ClassSessionRow).filter_by(id=session_id).values(cancelled=True, roster=roster))
    await tx.execute(delete(BookingRow).filter_by(session_id=session_id, status="held"))


async def delete_sessions(tx: Transaction, ids: Sequence[UUID], now: datetime) -> None:
    if ids:
        await delete_expired_holds(tx, now)
        await tx.sql.execute("DELETE FROM class_sessions WHERE id = ANY($1)", ids)
