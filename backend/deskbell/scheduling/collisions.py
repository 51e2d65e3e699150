"""Bookings not yet over that no longer fit. They are shown to the owner, and never cancelled for it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Literal
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.infra.database import Transaction
from deskbell.scheduling.availability import load_taken
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.classes import Session, attendees, find_sessions
from deskbell.scheduling.diary import NOTHING, Stretches
from deskbell.scheduling.free_times import last_bookable_day
from deskbell.scheduling.resources import short_of_resources
from deskbell.scheduling.spans import minute_of, moment_of, overlaps
from deskbell.scheduling.timetable import missing_lessons
from deskbell.scheduling.working import (
    Days,
    is_closed_for,
    own_hours,
    time_off,
    timetabled_teacher,
    working_time,
)
from deskbell.tenants.business import Business

Reason = Literal[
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
IN_WORDS: dict[Reason, str] = {
    "staff_left": "its member of staff is no longer listed",
    "time_off": "it falls in time off",
    "hours": "it is outside working hours",
    "outside_calendar": "an outside calendar shows this time as busy",
    "resource_removed": "a room or equipment that it needs is not free, or no longer listed",
    "timetable": "its class is no longer in the timetable at this time, or with this teacher",
    "over_capacity": "its class has fewer seats than are booked",
    "not_placed": "the class is not on offer, because its teacher or room is taken",
}

ACCEPTABLE: tuple[Reason, ...] = ("time_off", "hours", "outside_calendar", "timetable")
"""The business can let a booking stand in spite of these."""
_PERSONAL: tuple[Reason, ...] = ("staff_left", "time_off", "hours", "outside_calendar")

# OFFSET 0 keeps each subquery a look-up by key, where a join might read the whole history.
_LINES = """
    SELECT b.id, b.session_id, b.overridden, b.accepted_clashes, calendar_id,
           start - travel_minutes * (b.session_id IS NULL)::int, start + minutes
    FROM bookings b, LATERAL (
        SELECT calendar_id, (date_part('epoch', starts_at) / 60)::int AS start, minutes, travel_minutes
        FROM booking_lines WHERE booking_id = b.id OFFSET 0
    ) line
"""
_NOT_OVER = """
    WHERE b.status = ANY($1) AND b.starts_at > $2::timestamptz - interval '1 day'
      AND start + minutes > date_part('epoch', $2) / 60
"""


class Collision(Struct, frozen=True, kw_only=True):
    reason: Reason
    start: datetime
    what: str
    booking: Booking | None
    """None for a class that could not be placed."""
    staff: str | None = None
    """The key of the person whose part of the booking does not fit."""

    @property
    def can_be_accepted(self) -> bool:
        return self.reason in ACCEPTABLE


class _Line(Struct, frozen=True):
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


def _reasons(
    business: Business, lines: list[_Line], days: Days, outside: Stretches
) -> Iterator[tuple[_Line, Reason]]:
    """For lines of one calendar."""
    calendar = next((each for each in business.calendars if each.id == lines[0].calendar_id), None)
    if not calendar:
        yield from ((line, "staff_left") for line in lines)
        return
    away, working = (
        Stretches(time_off(business, calendar)),
        working_time(business, own_hours(calendar), days)[1],
    )
    by_length = defaultdict[int, list[_Line]](list)
    for line in lines:
        by_length[line.end - line.start].append(line)
    for length, alike in by_length.items():
        starts, span = np.array([line.start for line in alike]), (0, length)
        checks = away.clear(starts, [span]), working.contain(starts, span), outside.clear(starts, [span])
        for line, is_there, is_working, is_free in zip(alike, *checks, strict=True):
            if not is_there:
                yield line, "time_off"
            if _is_closed(business, line) if line.session_id else not (is_working or line.ignores_hours):
                yield line, "hours"
            if not is_free:
                yield line, "outside_calendar"


def _is_closed(business: Business, line: _Line) -> bool:
    return is_closed_for(business, business.today(moment_of(line.start)), (line.start, line.end))


def _clash_key(business: Business, line: _Line, reason: Reason) -> str:
    """What is accepted: this clash, at this time, with this person. More time off is a new clash."""
    calendar = next((each for each in business.calendars if each.id == line.calendar_id), None)
    off = time_off(business, calendar) if reason == "time_off" else []
    spans = [span for span in off if overlaps([span], (line.start, line.end))]
    return f"{reason} {line.calendar_id} {line.start} {spans}"


def _not_accepted(business: Business, found: list[tuple[_Line, Reason]]) -> list[tuple[_Line, Reason]]:
    return [
        (line, reason)
        for line, reason in found
        if not (line.accepted and _clash_key(business, line, reason) in line.accepted)
    ]


async def _staff_clashes(
    tx: Transaction, business: Business, lines: list[_Line], now: datetime
) -> list[tuple[_Line, Reason]]:
    last, ids = max(line.end for line in lines), [each.id for each in business.calendars]
    _, outside = await load_taken(tx, ids, (minute_of(now), last), now)
    days = business.today(now), business.today(moment_of(last))
    by_calendar = defaultdict[UUID, list[_Line]](list)
    for line in lines:
        by_calendar[line.calendar_id].append(line)
    return [
        each
        for calendar_id, own in by_calendar.items()
        for each in _reasons(business, own, days, outside.get(calendar_id, NOTHING))
    ]


async def _clashes(
    tx: Transaction, business: Business, now: datetime, booking_id: UUID | None = None
) -> list[tuple[_Line, Reason]]:
    """Of one booking or of all, accepted or not, the weightiest last."""
    where, arguments = ("AND b.id = $3", [booking_id]) if booking_id else ("", [])
    rows = await tx.sql.fetch(f"{_LINES} {_NOT_OVER} {where}", STANDING, now, *arguments)
    if not (lines := [_Line(*row) for row in rows]):
        return []
    found = await _staff_clashes(tx, business, lines, now)
    span = min(line.start for line in lines), max(line.end for line in lines)
    unitless = await short_of_resources(tx, now, span)
    session_ids = list({line.session_id for line in lines if line.session_id})
    sessions = await find_sessions(tx, business, now, "s.id = ANY($2)", session_ids) if session_ids else []
    dropped = {each.id for each in sessions if each.start > now and _is_off_the_timetable(business, each)}
    seatless = {id_ for each in sessions for id_ in await _without_a_seat(tx, business, each)}
    found += [
        (line, "resource_removed") for line in lines if (line.session_id or line.booking_id) in unitless
    ]
    found += [(line, "timetable") for line in lines if line.session_id in dropped]
    found += [(line, "over_capacity") for line in lines if line.booking_id in seatless]
    return sorted(found, key=lambda each: list(IN_WORDS).index(each[1]), reverse=True)


async def _misfits(tx: Transaction, business: Business, now: datetime) -> dict[UUID, tuple[_Line, Reason]]:
    found = _not_accepted(business, await _clashes(tx, business, now))
    return {line.booking_id: (line, reason) for line, reason in found}


async def why_it_clashes(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> str | None:
    """None if it fits, or the business has accepted that it does not."""
    found = _not_accepted(business, await _clashes(tx, business, now, booking_id))
    return ", and ".join(dict.fromkeys(IN_WORDS[reason] for _, reason in reversed(found))) or None


async def unavailable_staff(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime
) -> set[UUID]:
    """The calendars of those who cannot do their part of it."""
    found = _not_accepted(business, await _clashes(tx, business, now, booking_id))
    return {line.calendar_id for line, reason in found if reason in _PERSONAL}


async def accept_clashes(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """Those that it has now, and that can be accepted, are no longer listed."""
    record = "UPDATE bookings SET accepted_clashes = $2 WHERE id = $1"
    await tx.sql.execute(record, booking_id, [])  # With no record it would ignore hours, and miss that clash.
    found = await _clashes(tx, business, now, booking_id)
    keys = [_clash_key(business, line, reason) for line, reason in found if reason in ACCEPTABLE]
    await tx.sql.execute(record, booking_id, keys)


def _is_off_the_timetable(business: Business, session: Session) -> bool:
    teacher = timetabled_teacher(business, session.service, minute_of(session.start))
    return not teacher or (teacher.id != session.calendar_id and not session.substituted)


async def _without_a_seat(tx: Transaction, business: Business, session: Session) -> list[UUID]:
    """The seats that a class has left go to those who booked first."""
    left, seatless = session.seats, []
    for booking in await attendees(tx, business, session.id) if session.seats_taken > session.seats else ():
        if booking.status == "no_show":
            continue
        if booking.seats > left:
            seatless.append(booking.id)
        else:
            left -= booking.seats
    return seatless


async def _not_placed(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    return [
        Collision(reason="not_placed", start=start, what=lesson.service.name, booking=None)
        for lesson in await missing_lessons(tx, business, now)
        if (start := moment_of(lesson.start, business.zone)).date() <= last_bookable_day(business, now)
    ]


def _collision(booking: Booking, line: _Line, reason: Reason) -> Collision:
    staff = next((own.staff for own in booking.lines if own.calendar_id == line.calendar_id), None)
    what = f"{booking.name}, {booking.visit}"
    return Collision(reason=reason, start=booking.start, what=what, booking=booking, staff=staff)


async def collision_of(
    tx: Transaction, business: Business, booking: Booking, now: datetime
) -> Collision | None:
    found = _not_accepted(business, await _clashes(tx, business, now, booking.id))
    return _collision(booking, *found[-1]) if found else None


async def count_collisions(tx: Transaction, business: Business, now: datetime) -> int:
    return len(await _not_placed(tx, business, now)) + len(await _misfits(tx, business, now))


async def list_collisions(tx: Transaction, business: Business, now: datetime) -> list[Collision]:
    """By start, with the weightiest reason for each. What the business has accepted is no collision."""
    found = await _not_placed(tx, business, now)
    if misfits := await _misfits(tx, business, now):
        bookings = await find_bookings(tx, business, "b.id = ANY($1) ORDER BY b.id", list(misfits))
        found += [_collision(each, *misfits[each.id]) for each in bookings]
    return sorted(found, key=lambda collision: collision.start.timestamp())
