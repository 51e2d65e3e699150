"""Class sessions: creating them from the weekly timetables, listing, cancelling and substitute teachers.

time is freed.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID, uuid5

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.busy_times import NO_SPANS, BusyTimes
from deskbell.availability.free_times import last_bookable_day, plan_visit
from deskbell.availability.spans import (
    DateRange,
    Span,
    days_span,
    each_day,
    from_minute,
    local_minute,
    overlaps,
    to_minute,
)
from deskbell.availability.visits import Visit, VisitPart
from deskbell.availability.working_hours import is_closed_for_class, time_off, timetabled_teacher
from deskbell.bookings.availability import check_date_range, find_plan
from deskbell.bookings.queries.bookings import delete_expired_holds
from deskbell.bookings.queries.busy_times import (
    MAX_OCCUPANCY_MINUTES,
    delete_occupancies,
    insert_occupancies,
    load_busy_spans,
)
from deskbell.bookings.queries.classes import find_sessions, get_session, list_attendees
from deskbell.bookings.queries.locks import lock_bookings, reload_business_if_changed
from deskbell.bookings.resources import assign_resources, find_resource_shortages
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, ClassSession, TimeNotFree
from deskbell.bookings.signals import enqueue_waitlist_check
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import truncate
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.hours import MINUTES_PER_DAY
from deskbell.tenants.queries import load_business
from deskbell.tenants.schemas import Service

BEYOND_HORIZON = timedelta(days=14)
"""So that no appointment can take a teacher's time before the session is there."""

_INSERT_SESSIONS = """
    INSERT INTO class_sessions (tenant_id, id, created_at, service_id, calendar_id, starts_at, minutes,
                                cancelled, substituted)
    SELECT $1, id, $2, service_id, calendar_id, starts_at, minutes, false, false
    FROM unnest($3::uuid[], $4::uuid[], $5::uuid[], $6::timestamptz[], $7::int[])
         new (id, service_id, calendar_id, starts_at, minutes)
"""
_INSERT_SESSION_OCCUPANCIES = """
    INSERT INTO occupancies (tenant_id, session_id, calendar_id, starts, ends)
    SELECT $1, * FROM unnest($2::uuid[], $3::uuid[], $4::int[], $5::int[])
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


class TimetableSlot(Struct, frozen=True):
    session_id: UUID
    service: Service
    teacher: Calendar
    start: int

    @property
    def visit(self) -> Visit:
        """What the session itself needs."""
        return Visit([VisitPart(replace(self.service, seats=None), [self.teacher])])


def timetable_slots(business: Business, now: datetime, near: Span | None = None) -> Iterator[TimetableSlot]:
    """What the timetables ask for from now on, except where the business is closed."""
    entries = [
        (service, entry.when, business.calendars_for(service, entry.staff)[0])
        for service in business.services.values()
        for entry in service.timetable
    ]
    days = business.today(now), last_bookable_day(business, now) + BEYOND_HORIZON
    if near:
        first, last = (
            from_minute(near[0] - MAX_OCCUPANCY_MINUTES),
            from_minute(near[1] + MAX_OCCUPANCY_MINUTES),
        )
        days = max(days[0], business.today(first)), min(days[1], business.today(last))
    for day in each_day(days) if entries else ():
        for service, when, teacher in entries:
            if day.weekday() in when.weekdays:
                start = local_minute(day, when.minutes, business.zone)
                span = start, start + service.for_staff(teacher.key).minutes
                if start > to_minute(now) and not is_closed_for_class(business, day, span):
                    yield TimetableSlot(
                        uuid5(business.service_ids[service.key], str(start)), service, teacher, start
                    )


async def list_missing_slots(
    tx: Transaction, business: Business, now: datetime, near: Span | None = None
) -> list[TimetableSlot]:
    if not (wanted := {slot.session_id: slot for slot in timetable_slots(business, now, near)}):
        return []
    starts = [slot.start for slot in wanted.values()]
    query = "SELECT id FROM class_sessions WHERE starts_at BETWEEN $1 AND $2"
    there = {id_ for (id_,) in await tx.sql.fetch(query, from_minute(min(starts)), from_minute(max(starts)))}
    return [slot for id_, slot in wanted.items() if id_ not in there]


async def rebuild_schedule(
    tx: Transaction, business: Business, now: datetime, *, afresh: bool = False
) -> None:
    """After new settings, or when time is freed. That goes to bookings that lack a room, then to classes.

    An unbooked session is dropped if it has left the timetable or lost its room, and with `afresh` also if it
    has no substitute.
    """
    await lock_bookings(tx)
    business = await reload_business_if_changed(tx, business) or business
    unbooked = await tx.sql.fetch(_SELECT_UNBOOKED_SESSIONS, now)
    await _delete_sessions(
        tx,
        now,
        [
            id_
            for id_, key, start, substituted in unbooked
            if (afresh and not substituted) or not timetabled_teacher(business, key, to_minute(start))
        ],
    )
    if await assign_resources(tx, now):
        short = await find_resource_shortages(tx, now)
        if roomless := [id_ for id_, *_ in unbooked if id_ in short]:
            await _delete_sessions(tx, now, roomless)
            await assign_resources(tx, now)
    await _create_missing_sessions(tx, business, now)


async def rebuild_schedule_if_needed(
    tx: Transaction, business: Business, freed: Booking, now: datetime
) -> None:
    """Call under the lock. Refitting reads the whole diary, so this first looks for something to gain."""
    span = to_minute(freed.start), to_minute(freed.end)
    if (
        (freed.session_id and not timetabled_teacher(business, freed.service, span[0]))
        or await list_missing_slots(tx, business, now, span)
        or await find_resource_shortages(tx, now, span)
    ):
        await rebuild_schedule(tx, business, now)


async def _delete_sessions(tx: Transaction, now: datetime, session_ids: list[UUID]) -> None:
    if session_ids:
        await delete_expired_holds(tx, now)
        await tx.sql.execute("DELETE FROM class_sessions WHERE id = ANY($1)", session_ids)


async def _create_missing_sessions(tx: Transaction, business: Business, now: datetime) -> None:
    """Adds those that are missing and fit."""
    if not (missing := await list_missing_slots(tx, business, now)):
        return
    await delete_expired_holds(tx, now)
    ids = [each.id for each in business.calendars]
    ids += [unit for units in business.resource_units.values() for unit in units]
    booked, _ = await load_busy_spans(
        tx, ids, (missing[0].start - 2 * MINUTES_PER_DAY, missing[-1].start + 3 * MINUTES_PER_DAY), now
    )
    sessions, taken = [], []
    for slot in missing:
        if plan := plan_visit(business, slot.visit, BusyTimes(booked=booked), slot.start, now, "overlap"):
            service_id, minutes = business.service_ids[slot.service.key], plan.end - plan.start
            sessions.append((slot.session_id, service_id, slot.teacher.id, from_minute(plan.start), minutes))
            for id_, spans in plan.occupied.items():
                taken += [(slot.session_id, id_, *span) for span in spans]
                booked[id_] = booked.get(id_, NO_SPANS).union(spans)
    if sessions:
        await tx.sql.execute(_INSERT_SESSIONS, tx.tenant_id, now, *zip(*sessions, strict=True))
        await tx.sql.execute(_INSERT_SESSION_OCCUPANCIES, tx.tenant_id, *zip(*taken, strict=True))


async def extend_timetables(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            if await tx.sql.fetchval("SELECT true FROM services WHERE service ?| '{timetable, needs}'"):
                await rebuild_schedule(tx, await load_business(tx), clock.now())
            await enqueue_waitlist_check(tx)  # the horizon has moved


async def list_sessions(
    tx: Transaction, business: Business, days: DateRange, now: datetime
) -> list[ClassSession]:
    """On these local dates, full and cancelled ones too."""
    check_date_range(days)
    if not 1970 < days[0].year < 2200:
        raise BadInput("The year must be between 1971 and 2199.")
    span = map(from_minute, days_span(*days, business.zone))
    return await find_sessions(tx, business, now, "s.starts_at >= $2 AND s.starts_at < $3", *span)


async def _list_active_attendees(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    return [each for each in await list_attendees(tx, business, session_id) if each.status in ACTIVE_STATUSES]


async def _lock_session(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> ClassSession:
    await lock_bookings(tx)
    session = await get_session(tx, business, session_id, now)
    if session.cancelled or session.end <= now:
        raise Conflict(f"This session is {'cancelled' if session.cancelled else 'over'}.")
    tx.notify(business.id)
    return session


async def cancel_session(
    tx: Transaction, business: Business, session_id: UUID, now: datetime
) -> list[Booking]:
    """Frees the teacher and the room. Returns the bookings that are still to be cancelled."""
    await _lock_session(tx, business, session_id, now)
    await delete_occupancies(tx, session_id)
    coming = await _list_active_attendees(tx, business, session_id)
    change = "UPDATE class_sessions SET cancelled = true, roster = $2 WHERE id = $1"
    await tx.sql.execute(change, session_id, [each.id for each in coming])
    await tx.sql.execute("DELETE FROM bookings WHERE session_id = $1 AND status = 'held'", session_id)
    await enqueue_waitlist_check(tx)
    return coming


async def change_teacher(
    tx: Transaction, business: Business, session_id: UUID, staff: str, now: datetime
) -> list[Booking]:
    """Anyone who is free and not on time off, whatever their hours. Returns its bookings as they were."""
    session = await _lock_session(tx, business, session_id, now)
    if not (teacher := next((each for each in business.calendars if each.key == staff), None)):
        raise BadInput(f"Nobody has the key {truncate(staff, 60)!r}.")
    if teacher.id == session.calendar_id:
        return []
    minutes = int(session.end.timestamp() - session.start.timestamp()) // 60
    service = replace(business.service(session.service), seats=None, by_staff=(), minutes=minutes)
    try:
        visit = Visit([VisitPart(service, [teacher])])
        plan = await find_plan(tx, business, visit, session.start, now, rules="overlap", replacing=session_id)
    except TimeNotFree:
        raise Conflict(f"{teacher.name} is busy then.") from None
    if overlaps(time_off(business, teacher), (plan.start, plan.end)):
        raise Conflict(f"{teacher.name} has time off then.")
    async with tx.savepoint():
        await delete_expired_holds(tx, now)
        await delete_occupancies(tx, session_id)
        await insert_occupancies(tx, plan.occupied, session_id=session_id)
    before = await _list_active_attendees(tx, business, session_id)
    await tx.sql.execute(_UPDATE_TEACHER, session_id, teacher.id)
    await enqueue_waitlist_check(tx)
    return before
