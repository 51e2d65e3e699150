"""Class sessions: creating them from the weekly timetables, listing, cancelling and substitute teachers."""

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
from deskbell.bookings.queries import classes as queries
from deskbell.bookings.queries.busy_times import (
    MAX_OCCUPANCY_MINUTES,
    delete_occupancies,
    load_busy_spans,
    replace_occupancies,
)
from deskbell.bookings.queries.classes import list_attendees
from deskbell.bookings.queries.holds import delete_expired_holds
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
from deskbell.tenants.services_and_staff import Service

BEYOND_HORIZON = timedelta(days=14)
"""Sessions are created this far past the horizon, so that no appointment takes a teacher's time first."""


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
    """The sessions that the timetables call for from now on, except where the business is closed."""
    entries = [
        (service, entry.when, business.calendars_for(service, entry.staff)[0])
        for service in business.services.values()
        for entry in service.timetable
    ]
    days = business.today(now), last_bookable_day(business, now) + BEYOND_HORIZON
    if near:
        first = from_minute(near[0] - MAX_OCCUPANCY_MINUTES)
        last = from_minute(near[1] + MAX_OCCUPANCY_MINUTES)
        days = max(days[0], business.today(first)), min(days[1], business.today(last))
    for day in each_day(days) if entries else ():
        for service, when, teacher in entries:
            if day.weekday() in when.weekdays:
                start = local_minute(day, when.minutes, business.zone)
                span = start, start + service.for_staff(teacher.key).minutes
                if start > to_minute(now) and not is_closed_for_class(business, day, span):
                    session_id = uuid5(business.service_ids[service.key], str(start))
                    yield TimetableSlot(session_id, service, teacher, start)


async def list_missing_slots(
    tx: Transaction, business: Business, now: datetime, near: Span | None = None
) -> list[TimetableSlot]:
    if not (wanted := {slot.session_id: slot for slot in timetable_slots(business, now, near)}):
        return []
    starts = [slot.start for slot in wanted.values()]
    existing = set(await queries.list_session_ids(tx, from_minute(min(starts)), from_minute(max(starts))))
    return [slot for id_, slot in wanted.items() if id_ not in existing]


async def rebuild_schedule(
    tx: Transaction, business: Business, now: datetime, *, drop_unbooked: bool = False
) -> None:
    """Gives free time to bookings that lack a room, then to classes. For new settings or freed time.

    An unbooked session is dropped if it has left the timetable or lost its room. With `drop_unbooked`, so is
    any other that has no substitute.
    """
    await lock_bookings(tx)
    business = await reload_business_if_changed(tx, business) or business
    unbooked = await queries.list_unbooked_sessions(tx, now)
    outdated = [
        id_
        for id_, key, start, substituted in unbooked
        if (drop_unbooked and not substituted) or not timetabled_teacher(business, key, to_minute(start))
    ]
    await queries.delete_sessions(tx, outdated, now)
    if await assign_resources(tx, now):
        short = await find_resource_shortages(tx, now)
        if roomless := [id_ for id_, *_ in unbooked if id_ in short]:
            await queries.delete_sessions(tx, roomless, now)
            await assign_resources(tx, now)
    await _create_missing_sessions(tx, business, now)


async def rebuild_schedule_if_needed(
    tx: Transaction, business: Business, freed: Booking, now: datetime
) -> None:
    """Call under the lock. A rebuild reads every booking, so this first looks for something to gain."""
    span = to_minute(freed.start), to_minute(freed.end)
    if (
        (freed.session_id and not timetabled_teacher(business, freed.service, span[0]))
        or await list_missing_slots(tx, business, now, span)
        or await find_resource_shortages(tx, now, span)
    ):
        await rebuild_schedule(tx, business, now)


async def _create_missing_sessions(tx: Transaction, business: Business, now: datetime) -> None:
    """Skips those whose teacher or room is taken."""
    if not (missing := await list_missing_slots(tx, business, now)):
        return
    await delete_expired_holds(tx, now)
    ids = [each.id for each in business.calendars]
    ids += [unit for units in business.resource_units.values() for unit in units]
    span = missing[0].start - 2 * MINUTES_PER_DAY, missing[-1].start + 3 * MINUTES_PER_DAY
    booked, _ = await load_busy_spans(tx, ids, span, now)
    plans = {}
    for slot in missing:
        if plan := plan_visit(
            business, slot.visit, BusyTimes(booked=booked), slot.start, now, "overlap_only"
        ):
            plans[slot.session_id] = plan
            for id_, spans in plan.occupied.items():
                booked[id_] = booked.get(id_, NO_SPANS).union(spans)
    if plans:
        await queries.insert_sessions(tx, business, plans, now)


async def extend_timetables(runtime: Runtime) -> None:
    for tenant_id in await runtime.database.list_tenant_ids():
        async with runtime.database.transaction(tenant_id) as tx:
            if await queries.has_classes_or_resources(tx):
                await rebuild_schedule(tx, await load_business(tx), clock.now())
            await enqueue_waitlist_check(tx)  # The horizon has moved.


async def list_sessions(
    tx: Transaction, business: Business, days: DateRange, now: datetime
) -> list[ClassSession]:
    """The sessions on these local dates, full and cancelled ones too."""
    check_date_range(days)
    if not 1970 < days[0].year < 2200:
        raise BadInput("The year must be between 1971 and 2199.")
    start, end = map(from_minute, days_span(*days, business.zone))
    return await queries.list_sessions_between(tx, business, start, end, now)


async def _list_active_attendees(tx: Transaction, business: Business, session_id: UUID) -> list[Booking]:
    return [each for each in await list_attendees(tx, business, session_id) if each.status in ACTIVE_STATUSES]


async def _lock_session(tx: Transaction, business: Business, session_id: UUID, now: datetime) -> ClassSession:
    await lock_bookings(tx)
    session = await queries.get_session(tx, business, session_id, now)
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
    await queries.mark_cancelled(tx, session_id, [each.id for each in coming])
    await enqueue_waitlist_check(tx)
    return coming


async def change_teacher(
    tx: Transaction, business: Business, session_id: UUID, staff: str, now: datetime
) -> list[Booking]:
    """The substitute must be free and not on time off, whatever their hours. Returns the old bookings."""
    session = await _lock_session(tx, business, session_id, now)
    if not (teacher := next((each for each in business.calendars if each.key == staff), None)):
        raise BadInput(f"Nobody has the key {truncate(staff, 60)!r}.")
    if teacher.id == session.calendar_id:
        return []
    minutes = int(session.end.timestamp() - session.start.timestamp()) // 60
    service = replace(business.service(session.service), seats=None, by_staff=(), minutes=minutes)
    try:
        visit = Visit([VisitPart(service, [teacher])])
        plan = await find_plan(
            tx, business, visit, session.start, now, rules="overlap_only", replacing=session_id
        )
    except TimeNotFree:
        raise Conflict(f"{teacher.name} is busy then.") from None
    if overlaps(time_off(business, teacher), (plan.start, plan.end)):
        raise Conflict(f"{teacher.name} has time off then.")
    await delete_expired_holds(tx, now)
    await replace_occupancies(tx, plan, session_id=session_id)
    before = await _list_active_attendees(tx, business, session_id)
    await queries.update_teacher(tx, session_id, teacher.id)
    await enqueue_waitlist_check(tx)
    return before
