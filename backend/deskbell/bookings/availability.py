"""Finds free times for a new or existing booking: loads the busy times, then runs the pure pipeline."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.availability.busy_times import BusyTimes
from deskbell.availability.free_times import LOAD_BALANCING_DAYS, free_starts, last_bookable_day, plan_visit
from deskbell.availability.rules import RuleSet
from deskbell.availability.spans import DateRange, to_minute
from deskbell.availability.visits import Visit, VisitPart, VisitPlan, check_staff_does_services
from deskbell.bookings.queries.bookings import get_booking, list_booked_lines
from deskbell.bookings.queries.busy_times import load_busy_times, replace_occupancies
from deskbell.bookings.queries.classes import get_session
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking, TimeNotFree
from deskbell.bookings.tables import BookingLineRow
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.services_and_staff import ProcessingTime, Service

MAX_SEARCH_DAYS = 100


def check_date_range(days: DateRange) -> None:
    if days[0] > days[1]:
        raise BadInput("The first date is after the last.")
    if (days[1] - days[0]).days > MAX_SEARCH_DAYS:
        raise BadInput(f"Ask for at most {MAX_SEARCH_DAYS} days at a time.")


async def list_free_starts(
    tx: Transaction,
    business: Business,
    visit: Visit,
    days: DateRange,
    now: datetime,
    ignoring: UUID | None = None,
) -> list[int]:
    """The minutes on these local dates at which the visit could start, in order."""
    check_date_range(days)
    days = max(days[0], business.today(now)), min(days[1], last_bookable_day(business, now))
    if days[0] > days[1]:
        return []
    busy_times = await load_busy_times(tx, business, visit, days, now, ignoring)
    return free_starts(business, visit, busy_times, days, now)


async def load_busy_times_around(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    ignoring: UUID | None = None,
) -> BusyTimes:
    """Loads what `plan_visit` needs, which includes the days that load balancing compares."""
    day = business.today(start)
    around = timedelta(days=LOAD_BALANCING_DAYS * any(len(part.calendars) > 1 for part in visit.parts))
    return await load_busy_times(tx, business, visit, (day - around, day + around), now, ignoring)


async def find_plan(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    *,
    rules: RuleSet = "all",
    replacing: UUID | None = None,
    offered_at: datetime | None = None,
) -> VisitPlan:
    """Plans the visit at this start, or raises TimeNotFree. To act on the plan, call under the lock.

    Notice counts from `offered_at`, so a held time is never too soon.
    """
    if start.timestamp() % 60 or (rules == "all" and not now < start < now + timedelta(days=1000)):
        raise TimeNotFree
    busy_times = await load_busy_times_around(tx, business, visit, start, now, replacing)
    if plan := plan_visit(business, visit, busy_times, to_minute(start), offered_at or now, rules):
        return plan
    raise TimeNotFree


def _service_with_booked_terms(
    business: Business, booking: Booking, line: BookingLineRow, service: Service
) -> Service:
    pause = line.processing_after, line.processing_minutes
    return replace(
        service,
        minutes=line.minutes,
        price=line.price,
        buffer_before=line.buffer_before,
        buffer_after=line.buffer_after,
        travel_minutes=line.travel_minutes,
        processing=ProcessingTime(after=pause[0], minutes=pause[1]) if pause[0] and pause[1] else None,
        by_staff=(),
        seats=max(service.seats or 0, booking.seats) if booking.session_id else None,
        needs=tuple(need for need in service.needs if need in business.resource_units),
    )


async def load_booked_visit(
    tx: Transaction,
    business: Business,
    booking: Booking,
    staff: str | None = None,
    instead_of: str | None = None,
) -> Visit:
    """The visit on the booking's own terms, for finding other times. It keeps its staff or goes to `staff`.

    With `instead_of`, only that person's services go. A seat, or a service whose person has left, can go to
    anyone.
    """
    parts = []
    for line, current in await list_booked_lines(tx, booking.id):
        service = _service_with_booked_terms(business, booking, line, current)
        same = [each for each in business.calendars if each.id == line.calendar_id and not service.seats]
        parts.append(VisitPart(service, same or business.calendars_for(service)))
    if staff and instead_of:
        parts = [
            VisitPart(part.service, business.calendars_for(part.service, staff))
            if line.staff == instead_of
            else part
            for part, line in zip(parts, booking.lines, strict=True)
        ]
    elif staff:
        parts = _assign_to_staff(business, parts, staff)
    return Visit(parts, booking.seats)


async def load_reassigned_visit(
    tx: Transaction, business: Business, booking: Booking, staff: str | None, leaving: Collection[UUID]
) -> Visit:
    """The booked visit with `staff` or anyone else in place of the people whose calendars are `leaving`."""
    parts = list((await load_booked_visit(tx, business, booking)).parts)
    theirs = {n: parts[n] for n, line in enumerate(booking.lines) if line.calendar_id in leaving}
    old = list(theirs.values())
    new = _assign_to_staff(business, old, staff) if staff else _assign_to_others(business, old)
    for n, part in zip(theirs, new, strict=True):
        parts[n] = part
    return Visit(parts)


def _assign_to_others(business: Business, parts: Sequence[VisitPart]) -> Iterator[VisitPart]:
    for part in parts:
        others = [each for each in business.calendars_for(part.service) if each not in part.calendars]
        yield VisitPart(part.service, others or part.calendars)


def _assign_to_staff(business: Business, parts: Sequence[VisitPart], staff: str) -> list[VisitPart]:
    """Gives this person the parts that they do. If they do none, `calendars_for` raises the error."""
    theirs = [part for part in parts if not part.service.staff or staff in part.service.staff] or parts
    return [
        VisitPart(part.service, business.calendars_for(part.service, staff)) if part in theirs else part
        for part in parts
    ]


async def max_seats(tx: Transaction, business: Business, booking: Booking, now: datetime) -> int:
    """The booking's own seats plus those on sale. To act on the result, call under the lock."""
    if not booking.session_id:
        return booking.seats
    session = await get_session(tx, business, booking.session_id, now)
    one_more = Visit((await load_booked_visit(tx, business, booking)).parts)
    try:
        await find_plan(tx, business, one_more, booking.start, now, rules="ignore_grid_and_notice")
    except TimeNotFree:
        return booking.seats
    return booking.seats + max(session.seats - session.seats_taken, 0)


async def undo_no_show(tx: Transaction, business: Business, booking: Booking, now: datetime) -> None:
    """Takes back its seats, or else its staff's time (even if they have left since) and any free units."""
    gone = Conflict("Its time has gone to someone else since, so it stays a no-show.")
    if booking.session_id:
        session = await get_session(tx, business, booking.session_id, now)
        if session.cancelled:
            raise Conflict("This session is cancelled.")
        if session.seats_taken + booking.seats > session.seats:
            raise gone
        return
    parts = zip((await load_booked_visit(tx, business, booking)).parts, booking.lines, strict=True)
    visit = Visit([VisitPart(part.service, [Calendar(line.calendar_id, None)]) for part, line in parts])
    try:
        plan = await find_plan(tx, business, visit, booking.start, now, rules="overlap_only")
    except TimeNotFree:
        raise gone from None
    await replace_occupancies(tx, plan, booking_id=booking.id)


async def list_public_starts(
    tx: Transaction, business: Business, visit: Visit, days: DateRange, now: datetime
) -> Sequence[int]:
    """Lists the free starts that visitors may see: none until the business is set up."""
    return await list_free_starts(tx, business, visit, days, now) if business.is_set_up else []


def position_stamp(booking: Booking) -> str:
    """Where a booking is, as a page last showed it."""
    return f"{booking.start.isoformat()} {booking.lines[0].calendar_id}"


async def load_visit_with_staff(
    tx: Transaction, business: Business, booking: Booking, staff: str | None, instead_of: str | None = None
) -> Visit:
    """The booking's visit as it would be with `staff`, who must do the services that they take over."""
    own = await load_booked_visit(tx, business, booking)
    parts = zip(own.parts, booking.lines, strict=True)
    check_staff_does_services(
        business, [part.service for part, line in parts if instead_of in (None, line.staff)], staff
    )
    return await load_booked_visit(tx, business, booking, staff, instead_of) if staff else own


async def check_move(
    tx: Transaction,
    business: Business,
    booking_id: UUID,
    stamp: str | None,
    staff: str | None,
    instead_of: str | None,
) -> None:
    """Locks the bookings. Refuses if this one has moved since `stamp`, or `staff` cannot take it."""
    await lock_bookings(tx)
    old = await get_booking(tx, business, booking_id)
    if stamp not in (None, position_stamp(old)):
        raise Conflict(f"Someone has just moved this booking to {business.labels.moment(old.start)}.")
    await load_visit_with_staff(tx, business, old, staff, instead_of)
