"""Finds upcoming bookings that no longer fit the hours, staff or resources. They are shown to the owner,
never cancelled.
"""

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
from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.queries.busy_times import load_busy_spans
from deskbell.bookings.queries.classes import find_sessions, list_attendees
from deskbell.bookings.resources import find_resource_shortages
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, ClassSession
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

# Weightiest first.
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

# OFFSET 0 keeps each subquery a look-up by key, where a join might read the whole history.
_SELECT_LINES = """
    SELECT b.id, b.session_id, b.overridden, b.accepted_clashes, calendar_id,
           start - travel_minutes * (b.session_id IS NULL)::int, start + minutes
    FROM bookings b, LATERAL (
        SELECT calendar_id, (date_part('epoch', starts_at) / 60)::int AS start, minutes, travel_minutes
        FROM booking_lines WHERE booking_id = b.id OFFSET 0
    ) line
"""
_WHERE_NOT_ENDED = """
    WHERE b.status = ANY($1) AND b.starts_at > $2::timestamptz - interval '1 day'
      AND start + minutes > date_part('epoch', $2) / 60
"""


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


class _LineTimes(Struct, frozen=True):
    """Just enough of a booking's line to tell whether it fits: few do not, and only those are read whole."""

    booking_id: UUID
    session_id: UUID | None
    overridden: bool
    accepted: list[str] | None
    calendar_id: UUID
    start: int
    """Of the work, which includes getting there."""
    end: int

    @property
    def ignores_hours(self) -> bool:
        """Imported, or overridden with no record of what was accepted then."""
        return self.overridden and self.accepted is None


def _check_calendar(
    business: Business, lines: list[_LineTimes], days: DateRange, outside: SpanSet
) -> Iterator[tuple[_LineTimes, CollisionReason]]:
    """For lines of one calendar."""
    calendar = next((each for each in business.calendars if each.id == lines[0].calendar_id), None)
    if not calendar:
        yield from ((line, "staff_left") for line in lines)
        return
    away, working = (
        SpanSet(time_off(business, calendar)),
        working_time(business, staff_hours(calendar), days)[1],
    )
    by_length = defaultdict[int, list[_LineTimes]](list)
    for line in lines:
        by_length[line.end - line.start].append(line)
    for length, alike in by_length.items():
        starts, span = np.array([line.start for line in alike]), (0, length)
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


def _is_closed(business: Business, line: _LineTimes) -> bool:
    return is_closed_for_class(business, business.today(from_minute(line.start)), (line.start, line.end))


def _collision_key(business: Business, line: _LineTimes, reason: CollisionReason) -> str:
    """What is accepted: this clash, at this time, with this person. More time off is a new clash."""
    calendar = next((each for each in business.calendars if each.id == line.calendar_id), None)
    off = time_off(business, calendar) if reason == "time_off" else []
    spans = [span for span in off if overlaps([span], (line.start, line.end))]
    return f"{reason} {line.calendar_id} {line.start} {spans}"


def _drop_accepted(
    business: Business, found: list[tuple[_LineTimes, CollisionReason]]
) -> list[tuple[_LineTimes, CollisionReason]]:
    return [
        (line, reason)
        for line, reason in found
        if not (line.accepted and _collision_key(business, line, reason) in line.accepted)
    ]


async def _find_staff_collisions(
    tx: Transaction, business: Business, lines: list[_LineTimes], now: datetime
) -> list[tuple[_LineTimes, CollisionReason]]:
    last, ids = max(line.end for line in lines), [each.id for each in business.calendars]
    _, outside = await load_busy_spans(tx, ids, (to_minute(now), last), now)
    days = business.today(now), business.today(from_minute(last))
    by_calendar = defaultdict[UUID, list[_LineTimes]](list)
    for line in lines:
        by_calendar[line.calendar_id].append(line)
    return [
        each
        for calendar_id, own in by_calendar.items()
        for each in _check_calendar(business, own, days, outside.get(calendar_id, NO_SPANS))
    ]


async def _find_line_collisions(
    tx: Transaction, business: Business, now: datetime, booking_id: UUID | None = None
) -> list[tuple[_LineTimes, CollisionReason]]:
    """Of one booking or of all, accepted or not, the weightiest last."""
    where, arguments = ("AND b.id = $3", [booking_id]) if booking_id else ("", [])
    rows = await tx.sql.fetch(f"{_SELECT_LINES} {_WHERE_NOT_ENDED} {where}", ACTIVE_STATUSES, now, *arguments)
    if not (lines := [_LineTimes(*row) for row in rows]):
        return []
    found = await _find_staff_collisions(tx, business, lines, now)
    span = min(line.start for line in lines), max(line.end for line in lines)
    unitless = await find_resource_shortages(tx, now, span)
    session_ids = list({line.session_id for line in lines if line.session_id})
    sessions = await find_sessions(tx, business, now, "s.id = ANY($2)", session_ids) if session_ids else []
    dropped = {
        each.id for each in sessions if each.start > now and _is_missing_from_timetable(business, each)
    }
    seatless = {id_ for each in sessions for id_ in await _list_overbooked(tx, business, each)}
    found += [
        (line, "resource_removed") for line in lines if (line.session_id or line.booking_id) in unitless
    ]
    found += [(line, "timetable") for line in lines if line.session_id in dropped]
    found += [(line, "over_capacity") for line in lines if line.booking_id in seatless]
    return sorted(found, key=lambda each: list(REASON_DESCRIPTIONS).index(each[1]), reverse=True)


async def _collisions_by_booking(
    tx: Transaction, business: Business, now: datetime
) -> dict[UUID, tuple[_LineTimes, CollisionReason]]:
    found = _drop_accepted(business, await _find_line_collisions(tx, business, now))
    return {line.booking_id: (line, reason) for line, reason in found}


async def describe_collisions(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime
) -> str | None:
    """None if it fits, or the business has accepted that it does not."""
    found = _drop_accepted(business, await _find_line_collisions(tx, business, now, booking_id))
    return ", and ".join(dict.fromkeys(REASON_DESCRIPTIONS[reason] for _, reason in reversed(found))) or None


async def find_unavailable_staff(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime
) -> set[UUID]:
    """The calendars of those who cannot do their part of it."""
    found = _drop_accepted(business, await _find_line_collisions(tx, business, now, booking_id))
    return {line.calendar_id for line, reason in found if reason in _STAFF_REASONS}


async def accept_collisions(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """Those that it has now, and that can be accepted, are no longer listed."""
    record = "UPDATE bookings SET accepted_clashes = $2 WHERE id = $1"
    await tx.sql.execute(record, booking_id, [])  # With no record it would ignore hours, and miss that clash.
    found = await _find_line_collisions(tx, business, now, booking_id)
    keys = [_collision_key(business, line, reason) for line, reason in found if reason in ACCEPTABLE_REASONS]
    await tx.sql.execute(record, booking_id, keys)


def _is_missing_from_timetable(business: Business, session: ClassSession) -> bool:
    teacher = timetabled_teacher(business, session.service, to_minute(session.start))
    return not teacher or (teacher.id != session.calendar_id and not session.substituted)


async def _list_overbooked(tx: Transaction, business: Business, session: ClassSession) -> list[UUID]:
    """The seats that a class has left go to those who booked first."""
    left, seatless = session.seats, []
    for booking in (
        await list_attendees(tx, business, session.id) if session.seats_taken > session.seats else ()
    ):
        if booking.status == "no_show":
            continue
        if booking.seats > left:
            seatless.append(booking.id)
        else:
            left -= booking.seats
    return seatless


async def _list_unplaced_classes(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    return [
        Collision(reason="not_placed", start=start, what=lesson.service.name, booking=None)
        for lesson in await list_missing_slots(tx, business, now)
        if (start := from_minute(lesson.start, business.zone)).date() <= last_bookable_day(business, now)
    ]


def _build_collision(booking: Booking, line: _LineTimes, reason: CollisionReason) -> Collision:
    staff = next((own.staff for own in booking.lines if own.calendar_id == line.calendar_id), None)
    what = f"{booking.name}, {booking.visit}"
    return Collision(reason=reason, start=booking.start, what=what, booking=booking, staff=staff)


async def find_collision(
    tx: Transaction, business: Business, booking: Booking, now: datetime
) -> Collision | None:
    found = _drop_accepted(business, await _find_line_collisions(tx, business, now, booking.id))
    return _build_collision(booking, *found[-1]) if found else None


async def count_collisions(tx: Transaction, business: Business, now: datetime) -> int:
    return len(await _list_unplaced_classes(tx, business, now)) + len(
        await _collisions_by_booking(tx, business, now)
    )


async def list_collisions(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    """By start, with the weightiest reason for each. What the business has accepted is no collision."""
    found = await _list_unplaced_classes(tx, business, now)
    if misfits := await _collisions_by_booking(tx, business, now):
        bookings = await find_bookings(tx, business, "b.id = ANY($1) ORDER BY b.id", list(misfits))
        found += [_build_collision(each, *misfits[each.id]) for each in bookings]
    return sorted(found, key=lambda collision: collision.start.timestamp())


async def list_collision_keys(tx: Transaction, business: Business) -> set[object]:
    found = await list_collisions(tx, business, clock.now())
    return {each.booking.id if each.booking else (each.what, each.start) for each in found}
