"""Finds free times for a new or existing booking: loads the busy times, then runs the pure availability
pipeline.

1. Whoever changes bookings, sessions or the waitlist first takes the business's one lock. With a lock for
   each calendar, "anyone" would need them all anyway, and one lock cannot deadlock.
2. What is free is read under that lock, which is what keeps caps and seats.
3. The exclusion constraint has the last word on overlap.
4. New settings take the lock too, so they may be saved while a request waits for it. That request counts as
   having come just before them: it refits the diary to the `reload_business_if_changed`, as their save would have.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace
from sqlmodel import col, select

from deskbell.availability.busy_times import BusyTimes
from deskbell.availability.free_times import LOAD_BALANCING_DAYS, free_starts, last_bookable_day, plan_visit
from deskbell.availability.rules import RuleSet
from deskbell.availability.spans import DateRange, to_minute
from deskbell.availability.visits import Visit, VisitPart, VisitPlan
from deskbell.bookings.queries.busy_times import load_busy_times
from deskbell.bookings.schemas import Booking, TimeNotFree
from deskbell.bookings.tables import BookingLineRow
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.tenants.business import Business
from deskbell.tenants.schemas import ProcessingTime, Service
from deskbell.tenants.tables import ServiceRow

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
    return free_starts(
        business, visit, await load_busy_times(tx, business, visit, days, now, ignoring), days, now
    )


async def load_busy_times_around(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    ignoring: UUID | None = None,
) -> BusyTimes:
    """What `plan_visit` needs, which includes the days over which work is shared out."""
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
    """To act on it, call under the lock. Notice counts from `offered_at`: a held time is never too soon."""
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
    """On the booking's own terms, to find other times for it. It keeps its people, or goes to `staff`.

    With `instead_of`, only that person's services go.
    A seat, or a service whose person has left, can go to anyone.
    """
    query = select(BookingLineRow).filter_by(booking_id=booking.id).order_by(col(BookingLineRow.position))
    parts = []
    for line in await tx.all(query.execution_options(populate_existing=True)):
        row = await tx.first(select(ServiceRow).filter_by(id=line.service_id))
        assert row
        service = _service_with_booked_terms(business, booking, line, row.service)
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
    """With `staff` or anyone else, in place of the people whose calendars are `leaving`."""
    parts = list((await load_booked_visit(tx, business, booking)).parts)
    theirs = {n: parts[n] for n, line in enumerate(booking.lines) if line.calendar_id in leaving}
    old = list(theirs.values())
    new = (
        _assign_to_staff(business, old, staff)
        if staff
        else [_assign_to_others(business, part) for part in old]
    )
    for n, part in zip(theirs, new, strict=True):
        parts[n] = part
    return Visit(parts)


def _assign_to_others(business: Business, part: VisitPart) -> VisitPart:
    others = [each for each in business.calendars_for(part.service) if each not in part.calendars]
    return VisitPart(part.service, others or part.calendars)


def _assign_to_staff(business: Business, parts: Sequence[VisitPart], staff: str) -> list[VisitPart]:
    """The parts that this person does. If that is none, `calendars_for` says so."""
    theirs = [part for part in parts if not part.service.staff or staff in part.service.staff] or parts
    return [
        VisitPart(part.service, business.calendars_for(part.service, staff)) if part in theirs else part
        for part in parts
    ]
