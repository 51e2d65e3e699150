"""A booking as a visit again, on its own terms, to find other times or people for it."""

from collections.abc import Collection, Sequence
from uuid import UUID

from msgspec.structs import replace
from sqlmodel import col, select

from deskbell.infra.database import Transaction
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.needs import Part, Visit
from deskbell.scheduling.tables import BookingLine
from deskbell.tenants.business import Business
from deskbell.tenants.profile import Processing, Service
from deskbell.tenants.tables import ServiceRow


def _as_booked(business: Business, booking: Booking, line: BookingLine, service: Service) -> Service:
    pause = line.processing_after, line.processing_minutes
    return replace(
        service,
        minutes=line.minutes,
        price=line.price,
        buffer_before=line.buffer_before,
        buffer_after=line.buffer_after,
        travel_minutes=line.travel_minutes,
        processing=Processing(after=pause[0], minutes=pause[1]) if pause[0] and pause[1] else None,
        by_staff=(),
        seats=max(service.seats or 0, booking.seats) if booking.session_id else None,
        needs=tuple(need for need in service.needs if need in business.resource_units),
    )


async def booked_visit(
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
    query = select(BookingLine).filter_by(booking_id=booking.id).order_by(col(BookingLine.position))
    parts = []
    for line in await tx.all(query.execution_options(populate_existing=True)):
        row = await tx.first(select(ServiceRow).filter_by(id=line.service_id))
        assert row
        service = _as_booked(business, booking, line, row.service)
        same = [each for each in business.calendars if each.id == line.calendar_id and not service.seats]
        parts.append(Part(service, same or business.calendars_for(service)))
    if staff and instead_of:
        parts = [
            Part(part.service, business.calendars_for(part.service, staff))
            if line.staff == instead_of
            else part
            for part, line in zip(parts, booking.lines, strict=True)
        ]
    elif staff:
        parts = _given_to(business, parts, staff)
    return Visit(parts, booking.seats)


async def reassigned_visit(
    tx: Transaction, business: Business, booking: Booking, staff: str | None, leaving: Collection[UUID]
) -> Visit:
    """With `staff` or anyone else, in place of the people whose calendars are `leaving`."""
    parts = list((await booked_visit(tx, business, booking)).parts)
    theirs = {n: parts[n] for n, line in enumerate(booking.lines) if line.calendar_id in leaving}
    old = list(theirs.values())
    new = _given_to(business, old, staff) if staff else [_with_others(business, part) for part in old]
    for n, part in zip(theirs, new, strict=True):
        parts[n] = part
    return Visit(parts)


def _with_others(business: Business, part: Part) -> Part:
    others = [each for each in business.calendars_for(part.service) if each not in part.calendars]
    return Part(part.service, others or part.calendars)


def _given_to(business: Business, parts: Sequence[Part], staff: str) -> list[Part]:
    """The parts that this person does. If that is none, `calendars_for` says so."""
    theirs = [part for part in parts if not part.service.staff or staff in part.service.staff] or parts
    return [
        Part(part.service, business.calendars_for(part.service, staff)) if part in theirs else part
        for part in parts
    ]
