"""A visit (services booked back to back), the time it needs, and a plan of staff and resources for it."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from uuid import UUID

from msgspec import Struct

from deskbell.availability.spans import Span, from_minute, merge_spans, to_minute
from deskbell.infra.errors import BadInput
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES, Service

MAX_SERVICES = 5


class VisitPart(Struct, frozen=True):
    service: Service
    calendars: Sequence[Calendar]
    """Any one of these may do it."""


class Visit(Struct, frozen=True):
    """What someone wants, whenever that may be."""

    parts: Sequence[VisitPart]
    seats: int = 1

    def __post_init__(self) -> None:
        services = [part.service for part in self.parts]
        if not 1 <= len(services) <= MAX_SERVICES:
            raise BadInput(f"A visit has from 1 to {MAX_SERVICES} services.")
        if len(services) > 1 and any(service.seats for service in services):
            raise BadInput("A class is booked by itself, without other services.")
        if not 1 <= self.seats <= (self.first.seats or 1):
            most = f"{self.first.seats} seats" if self.first.seats else "no seats: book once for each person"
            raise BadInput(f"{self.first.name} has {most}.")
        if sum(service.max_minutes for service in services) > MAX_VISIT_MINUTES:
            raise BadInput("A visit can last 24 hours at most.")

    @property
    def first(self) -> Service:
        return self.parts[0].service


def build_visit(business: Business, wanted: Sequence[tuple[str, str | None]], seats: int = 1) -> Visit:
    """`wanted` holds the keys of each service and of its staff member, which is None for anyone."""
    services = [(business.service(key), staff) for key, staff in wanted]
    return Visit([VisitPart(each, business.calendars_for(each, staff)) for each, staff in services], seats)


def padded_span(service: Service, start: int) -> Span:
    """The service's time with its travel and buffers."""
    first = start - service.travel_minutes - service.buffer_before
    return first, start + service.minutes + service.buffer_after


def person_spans(service: Service, start: int) -> list[Span]:
    first, last = padded_span(service, start)
    if not service.processing:
        return [(first, last)]
    pause = start + service.processing.after
    resumes = pause + service.processing.minutes
    return [(first, pause), (resumes, last)] if resumes < last else [(first, pause)]


def resource_spans(timed: Sequence[tuple[Service, int]]) -> dict[str, list[Span]]:
    """One unit serves the whole visit, and stays taken while a service is processing."""
    needs = dict.fromkeys(need for service, _ in timed for need in service.needs)
    return {
        need: merge_spans(padded_span(service, start) for service, start in timed if need in service.needs)
        for need in needs
    }


def total_price(prices: Sequence[Decimal | None], seats: int) -> Decimal | None:
    """None, meaning on request, if any part's price is."""
    known = [price for price in prices if price is not None]
    return sum(known, Decimal()) * seats if len(known) == len(prices) else None


class PlannedService(Struct, frozen=True):
    service: Service
    """With this person's length and price."""
    calendar: Calendar
    start: int


class VisitPlan(Struct, frozen=True):
    """Who and what would serve a visit at one time."""

    lines: Sequence[PlannedService]
    units: Sequence[tuple[UUID, list[Span]]] = ()
    arrival: Span | None = None
    """The window that the customer is told, within which the visit starts."""
    session_id: UUID | None = None
    seats: int = 1

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].start + self.lines[-1].service.minutes

    @property
    def price(self) -> Decimal | None:
        return total_price([line.service.price for line in self.lines], self.seats)

    @property
    def occupied(self) -> dict[UUID, list[Span]]:
        """A visit never blocks itself: its own spans are joined. A seat's time is held by its session."""
        spans = dict(self.units)
        for line in () if self.session_id else self.lines:
            own = person_spans(line.service, line.start)
            spans[line.calendar.id] = merge_spans([*spans.get(line.calendar.id, ()), *own])
        return spans


def check_staff_does_services(business: Business, services: list[Service], staff: str | None) -> None:
    """Raises an error that uses names, where `calendars_for` would raise one that uses keys."""
    if staff and all(each.staff and staff not in each.staff for each in services):
        name = next((each.name for each in business.calendars if each.key == staff), "That person")
        raise BadInput(f"{name} doesn’t do {' or '.join(each.name for each in services)}.")


def resolve_local_time(business: Business, day: date, wall_time: time, fold: int = 0) -> datetime:
    """A `fold` of 1 is the second time that the clock shows this, on the night that it goes back."""
    exact = from_minute(to_minute(datetime.combine(day, wall_time, business.zone).replace(fold=fold)))
    if exact.astimezone(business.zone).time() != wall_time:
        raise BadInput("The clocks go forward that night, and skip that time.")
    return exact
