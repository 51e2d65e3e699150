"""Finds upcoming bookings that no longer fit the hours, staff or resources. None is ever cancelled."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Literal
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.availability.busy_times import NO_SPANS, SpanSet
from deskbell.availability.free_times import last_bookable_day
from deskbell.availability.spans import DateRange, from_minute, overlaps, to_minute
from deskbell.availability.working_hours import (
    is_closed_for_class,
    staff_hours,
    time_off,
    timetabled_teacher,
    working_time,
)
from deskbell.bookings.classes import list_missing_slots
from deskbell.bookings.queries.bookings import list_bookings_by_id, list_line_times, set_accepted_collisions
from deskbell.bookings.queries.busy_times import load_busy_spans
from deskbell.bookings.queries.classes import list_attendees, list_sessions_by_id
from deskbell.bookings.resources import find_resource_shortages
from deskbell.bookings.schemas import Booking, ClassSession, LineTimes
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.tenants.business import Business

CollisionReason = Literal[
    "staff_left",
    "time_off",
    "hours",
    "outside_calendar",
    "resource_removed",
    "timetable",
    "over_capacity",
    "not_placed",
]

# Most serious first.
REASON_DESCRIPTIONS: dict[CollisionReason, str] = {
    "staff_left": "its member of staff is no longer listed",
    "time_off": "it falls in time off",
    "hours": "it is outside working hours",
    "outside_calendar": "an outside calendar shows this time as busy",
    "resource_removed": "a room or equipment that it needs is not free, or no longer listed",
    "timetable": "its class is no longer in the timetable at this time, or with this teacher",
    "over_capacity": "its class has fewer seats than are booked",
    "not_placed": "the class is not on offer, because its teacher or room is taken",
}

ACCEPTABLE_REASONS: tuple[CollisionReason, ...] = ("time_off", "hours", "outside_calendar", "timetable")
"""The business can let a booking stand in spite of these."""
_STAFF_REASONS: tuple[CollisionReason, ...] = ("staff_left", "time_off", "hours", "outside_calendar")

LineCollision = tuple[LineTimes, CollisionReason]


class Collision(Struct, frozen=True, kw_only=True):
    reason: CollisionReason
    start: datetime
    what: str
    booking: Booking | None
    """None for a class that could not be placed."""
    staff: str | None = None
    """The key of the person whose part of the booking does not fit."""

    @property
    def can_be_accepted(self) -> bool:
        return self.reason in ACCEPTABLE_REASONS


def _check_calendar(
    business: Business, lines: list[LineTimes], days: DateRange, outside: SpanSet
) -> Iterator[LineCollision]:
    """Checks the lines of one staff member against their time off, hours and external calendars."""
    calendar = next((each for each in business.calendars if each.id == lines[0].calendar_id), None)
    if not calendar:
        yield from ((line, "staff_left") for line in lines)
        return
    away = SpanSet(time_off(business, calendar))
    working = working_time(business, staff_hours(calendar), days)[1]
    by_length = defaultdict[int, list[LineTimes]](list)
    for line in lines:
        by_length[line.end - line.start].append(line)
    for length, alike in by_length.items():
        starts = np.array([line.start for line in alike])
        span = (0, length)
        checks = (
            away.is_clear(starts, [span]),
            working.contains(starts, span),
            outside.is_clear(starts, [span]),
        )
        for line, is_there, is_working, is_free in zip(alike, *checks, strict=True):
            if not is_there:
                yield line, "time_off"
            if _is_closed(business, line) if line.session_id else not (is_working or line.ignores_hours):
                yield line, "hours"
            if not is_free:
                yield line, "outside_calendar"


def _is_closed(business: Business, line: LineTimes) -> bool:
    return is_closed_for_class(business, business.today(from_minute(line.start)), (line.start, line.end))


def _collision_key(business: Business, line: LineTimes, reason: CollisionReason) -> str:
    """Identifies a collision by reason, person and time. More time off makes a new one. Keys are stored."""
    calendar = next((each for each in business.calendars if each.id == line.calendar_id), None)
    off = time_off(business, calendar) if reason == "time_off" else []
    spans = [span for span in off if overlaps([span], (line.start, line.end))]
    return f"{reason} {line.calendar_id} {line.start} {spans}"


async def _find_staff_collisions(
    tx: Transaction, business: Business, lines: list[LineTimes], now: datetime
) -> list[LineCollision]:
    last = max(line.end for line in lines)
    ids = [each.id for each in business.calendars]
    _, outside = await load_busy_spans(tx, ids, (to_minute(now), last), now)
    days = business.today(now), business.today(from_minute(last))
    by_calendar = defaultdict[UUID, list[LineTimes]](list)
    for line in lines:
        by_calendar[line.calendar_id].append(line)
    return [
        each
        for calendar_id, own in by_calendar.items()
        for each in _check_calendar(business, own, days, outside.get(calendar_id, NO_SPANS))
    ]


async def _find_all_collisions(
    tx: Transaction, business: Business, now: datetime, booking_id: UUID | None = None
) -> list[LineCollision]:
    """The collisions of one booking or of all, accepted or not, the most serious last."""
    if not (lines := await list_line_times(tx, now, booking_id)):
        return []
    found = await _find_staff_collisions(tx, business, lines, now)
    span = min(line.start for line in lines), max(line.end for line in lines)
    short_of_units = await find_resource_shortages(tx, now, span)
    session_ids = list({line.session_id for line in lines if line.session_id})
    sessions = await list_sessions_by_id(tx, business, session_ids, now)
    dropped = {
        each.id for each in sessions if each.start > now and _is_missing_from_timetable(business, each)
    }
    seatless = {id_ for each in sessions for id_ in await _list_overbooked(tx, business, each)}
    found += [
        (line, "resource_removed") for line in lines if (line.session_id or line.booking_id) in short_of_units
    ]
    found += [(line, "timetable") for line in lines if line.session_id in dropped]
    found += [(line, "over_capacity") for line in lines if line.booking_id in seatless]
    return sorted(found, key=lambda each: list(REASON_DESCRIPTIONS).index(each[1]), reverse=True)


async def _find_collisions(
    tx: Transaction, business: Business, now: datetime, booking_id: UUID | None = None
) -> list[LineCollision]:
    """Leaves out those that the business has accepted."""
    return [
        (line, reason)
        for line, reason in await _find_all_collisions(tx, business, now, booking_id)
        if not (line.accepted and _collision_key(business, line, reason) in line.accepted)
    ]


async def describe_collisions(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime
) -> str | None:
    """Why the booking does not fit. None if it does, or if the business has accepted that it does not."""
    found = await _find_collisions(tx, business, now, booking_id)
    return ", and ".join(dict.fromkeys(REASON_DESCRIPTIONS[reason] for _, reason in reversed(found))) or None


async def find_unavailable_staff(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime
) -> set[UUID]:
    """The calendar ids of the staff who cannot do their part of the booking."""
    found = await _find_collisions(tx, business, now, booking_id)
    return {line.calendar_id for line, reason in found if reason in _STAFF_REASONS}


async def accept_collisions(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """Records its current collisions as accepted, where they can be, so that they are no longer listed."""
    # With no record at all it would ignore working hours, and miss that collision.
    await set_accepted_collisions(tx, booking_id, [])
    found = await _find_all_collisions(tx, business, now, booking_id)
    keys = [_collision_key(business, line, reason) for line, reason in found if reason in ACCEPTABLE_REASONS]
    await set_accepted_collisions(tx, booking_id, keys)


def _is_missing_from_timetable(business: Business, session: ClassSession) -> bool:
    teacher = timetabled_teacher(business, session.service, to_minute(session.start))
    return not teacher or (teacher.id != session.calendar_id and not session.substituted)


async def _list_overbooked(tx: Transaction, business: Business, session: ClassSession) -> list[UUID]:
    """The bookings without a seat, once those who booked first have theirs."""
    if session.seats_taken <= session.seats:
        return []
    left = session.seats
    seatless = []
    for booking in await list_attendees(tx, business, session.id):
        if booking.status == "no_show":
            continue
        if booking.seats > left:
            seatless.append(booking.id)
        else:
            left -= booking.seats
    return seatless


async def _list_unplaced_classes(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    return [
        Collision(reason="not_placed", start=start, what=slot.service.name, booking=None)
        for slot in await list_missing_slots(tx, business, now)
        if (start := from_minute(slot.start, business.zone)).date() <= last_bookable_day(business, now)
    ]


def _build_collision(booking: Booking, line: LineTimes, reason: CollisionReason) -> Collision:
    staff = next((own.staff for own in booking.lines if own.calendar_id == line.calendar_id), None)
    what = f"{booking.name}, {booking.visit}"
    return Collision(reason=reason, start=booking.start, what=what, booking=booking, staff=staff)


async def find_collision(
    tx: Transaction, business: Business, booking: Booking, now: datetime
) -> Collision | None:
    found = await _find_collisions(tx, business, now, booking.id)
    return _build_collision(booking, *found[-1]) if found else None


async def count_collisions(tx: Transaction, business: Business, now: datetime) -> int:
    unplaced = await _list_unplaced_classes(tx, business, now)
    return len(unplaced) + len({line.booking_id for line, _ in await _find_collisions(tx, business, now)})


async def list_collisions(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    """By start, with the most serious reason for each. Accepted collisions are left out."""
    found = await _list_unplaced_classes(tx, business, now)
    worst = {line.booking_id: (line, reason) for line, reason in await _find_collisions(tx, business, now)}
    for booking in await list_bookings_by_id(tx, business, list(worst)):
        found.append(_build_collision(booking, *worst[booking.id]))
    return sorted(found, key=lambda collision: collision.start.timestamp())


async def list_collision_keys(tx: Transaction, business: Business) -> set[object]:
    found = await list_collisions(tx, business, clock.now())
    return {each.booking.id if each.booking else (each.what, each.start) for each in found}
