"""Turns the classes' weekly timetables into sessions, which occupy their teachers and rooms."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID, uuid5

from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Chore
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.availability import LONGEST_OCCUPANCY, load_taken
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.diary import NOTHING, Diary
from deskbell.scheduling.free_times import last_bookable_day, plan_at
from deskbell.scheduling.freeing import wake_waitlist
from deskbell.scheduling.needs import Part, Visit
from deskbell.scheduling.occupying import forget_lapsed_holds, lock_calendars, newer_settings
from deskbell.scheduling.resources import assign_resources, short_of_resources
from deskbell.scheduling.spans import Span, minute_of, moment_of, wall_clock
from deskbell.scheduling.working import each_day, is_closed_for, timetabled_teacher
from deskbell.tenants.business import Business, Calendar, load_business
from deskbell.tenants.hours import DAY
from deskbell.tenants.profile import Service

BEYOND_HORIZON = timedelta(days=14)
"""So that no appointment can take a teacher's time before the session is there."""


class Lesson(Struct, frozen=True):
    session_id: UUID
    service: Service
    teacher: Calendar
    start: int

    @property
    def visit(self) -> Visit:
        """What the session itself needs."""
        return Visit([Part(replace(self.service, seats=None), [self.teacher])])


def lessons(business: Business, now: datetime, near: Span | None = None) -> Iterator[Lesson]:
    """What the timetables ask for from now on, except where the business is closed."""
    entries = [
        (service, entry.when, business.calendars_for(service, entry.staff)[0])
        for service in business.services.values()
        for entry in service.timetable
    ]
    days = business.today(now), last_bookable_day(business, now) + BEYOND_HORIZON
    if near:
        first, last = moment_of(near[0] - LONGEST_OCCUPANCY), moment_of(near[1] + LONGEST_OCCUPANCY)
        days = max(days[0], business.today(first)), min(days[1], business.today(last))
    for day in each_day(days) if entries else ():
        for service, when, teacher in entries:
            if day.weekday() in when.weekdays:
                start = wall_clock(day, when.minutes, business.zone)
                span = start, start + service.by(teacher.key).minutes
                if start > minute_of(now) and not is_closed_for(business, day, span):
                    yield Lesson(
                        uuid5(business.service_ids[service.key], str(start)), service, teacher, start
                    )


async def missing_lessons(
    tx: Transaction, business: Business, now: datetime, near: Span | None = None
) -> list[Lesson]:
    if not (wanted := {lesson.session_id: lesson for lesson in lessons(business, now, near)}):
        return []
    starts = [lesson.start for lesson in wanted.values()]
    query = "SELECT id FROM class_sessions WHERE starts_at BETWEEN $1 AND $2"
    there = {id_ for (id_,) in await tx.sql.fetch(query, moment_of(min(starts)), moment_of(max(starts)))}
    return [lesson for id_, lesson in wanted.items() if id_ not in there]


_INSERT = """
    INSERT INTO class_sessions (tenant_id, id, created_at, service_id, calendar_id, starts_at, minutes,
                                cancelled, substituted)
    SELECT $1, id, $2, service_id, calendar_id, starts_at, minutes, false, false
    FROM unnest($3::uuid[], $4::uuid[], $5::uuid[], $6::timestamptz[], $7::int[])
         new (id, service_id, calendar_id, starts_at, minutes)
"""
_OCCUPY = """
    INSERT INTO occupancies (tenant_id, session_id, calendar_id, starts, ends)
    SELECT $1, * FROM unnest($2::uuid[], $3::uuid[], $4::int[], $5::int[])
"""
_UNBOOKED = """
    SELECT s.id, v.key, s.starts_at, s.substituted
    FROM class_sessions s JOIN services v ON v.id = s.service_id
    WHERE s.starts_at > $1 AND NOT s.cancelled AND NOT EXISTS (
        SELECT FROM bookings WHERE session_id = s.id AND status <> 'cancelled'
        AND (held_until IS NULL OR held_until > $1)
    )
"""


async def refit_diary(tx: Transaction, business: Business, now: datetime, *, afresh: bool = False) -> None:
    """After new settings, or when time is freed. That goes to bookings that lack a room, then to classes.

    An unbooked session is dropped if it has left the timetable or lost its room, and with `afresh` also if it
    has no substitute.
    """
    await lock_calendars(tx)
    business = await newer_settings(tx, business) or business
    unbooked = await tx.sql.fetch(_UNBOOKED, now)
    await _drop_sessions(
        tx,
        now,
        [
            id_
            for id_, key, start, substituted in unbooked
            if (afresh and not substituted) or not timetabled_teacher(business, key, minute_of(start))
        ],
    )
    if await assign_resources(tx, now):
        short = await short_of_resources(tx, now)
        if roomless := [id_ for id_, *_ in unbooked if id_ in short]:
            await _drop_sessions(tx, now, roomless)
            await assign_resources(tx, now)
    await _lay_sessions(tx, business, now)


async def refit_after(tx: Transaction, business: Business, freed: Booking, now: datetime) -> None:
    """Call under the lock. Refitting reads the whole diary, so this first looks for something to gain."""
    span = minute_of(freed.start), minute_of(freed.end)
    if (
        (freed.session_id and not timetabled_teacher(business, freed.service, span[0]))
        or await missing_lessons(tx, business, now, span)
        or await short_of_resources(tx, now, span)
    ):
        await refit_diary(tx, business, now)


async def _drop_sessions(tx: Transaction, now: datetime, session_ids: list[UUID]) -> None:
    if session_ids:
        await forget_lapsed_holds(tx, now)
        await tx.sql.execute("DELETE FROM class_sessions WHERE id = ANY($1)", session_ids)


async def _lay_sessions(tx: Transaction, business: Business, now: datetime) -> None:
    """Adds those that are missing and fit."""
    if not (missing := await missing_lessons(tx, business, now)):
        return
    await forget_lapsed_holds(tx, now)
    ids = [each.id for each in business.calendars]
    ids += [unit for units in business.resource_units.values() for unit in units]
    booked, _ = await load_taken(tx, ids, (missing[0].start - 2 * DAY, missing[-1].start + 3 * DAY), now)
    sessions, taken = [], []
    for lesson in missing:
        if plan := plan_at(business, lesson.visit, Diary(booked=booked), lesson.start, now, "overlap"):
            service_id, minutes = business.service_ids[lesson.service.key], plan.end - plan.start
            sessions.append(
                (lesson.session_id, service_id, lesson.teacher.id, moment_of(plan.start), minutes)
            )
            for id_, spans in plan.occupied.items():
                taken += [(lesson.session_id, id_, *span) for span in spans]
                booked[id_] = booked.get(id_, NOTHING).plus(spans)
    if sessions:
        await tx.sql.execute(_INSERT, tx.tenant_id, now, *zip(*sessions, strict=True))
        await tx.sql.execute(_OCCUPY, tx.tenant_id, *zip(*taken, strict=True))


async def _extend_timetables(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            if await tx.sql.fetchval("SELECT true FROM services WHERE service ?| '{timetable, needs}'"):
                await refit_diary(tx, await load_business(tx), clock.now())
            await wake_waitlist(tx)  # the horizon has moved


EXTEND_TIMETABLES = Chore("scheduling.timetables", "47 2 * * *", _extend_timetables)
