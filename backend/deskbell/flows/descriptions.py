"""Describes visits, times and the chat's bookings in the visitor's language."""

from datetime import datetime

from deskbell.availability.spans import to_minute
from deskbell.bookings.schemas import Booking
from deskbell.conversations.wording import Wording
from deskbell.flows.state import Flow
from deskbell.tenants.business import Business
from deskbell.tenants.services_and_staff import Service

MAX_LISTED_STAFF = 8


def describe_visit(words: Wording, visit: str, staff: str | None, seats: int, attendee: str | None) -> str:
    visit = words("visit_with", service=visit, staff=staff) if staff else visit
    if seats > 1:
        return words("visit_seats", visit=visit, seats=seats)
    return words("visit_for", visit=visit, name=attendee) if attendee else visit


def attendee_name(flow: Flow, booking: Booking) -> str | None:
    return booking.name if booking.name != flow.state.contact.name else None


def describe_time(flow: Flow, minute: int, window: int | None = None) -> str:
    latest = flow.local_time(minute + window) if window else None
    return _describe_time_range(flow, flow.local_time(minute), latest)


def _describe_time_range(flow: Flow, start: datetime, latest: datetime | None) -> str:
    labels = flow.labels
    when = flow.labels.moment(start)
    if latest:
        when = flow.words(
            "when_between", day=labels.day(start), first=labels.time(start), last=labels.time(latest)
        )
    return f"{when}, {labels.zone(start)}" if flow.zones_differ(to_minute(start)) else when


def displayed_start(flow: Flow, booking: Booking) -> datetime:
    """A booking's start, in the zone that the visitor sees it in."""
    return booking.customer_start.astimezone(flow.visitor_zone) if booking.remote else booking.customer_start


def booking_placeholders(flow: Flow, booking: Booking) -> dict[str, str]:
    """Values for a line's {visit} and {when}."""
    start = displayed_start(flow, booking)
    latest = booking.arrives_by and booking.arrives_by.astimezone(start.tzinfo)
    attendee = attendee_name(flow, booking)
    return {
        "visit": describe_visit(
            flow.words, booking.service_name, booking.staff_name, booking.seats, attendee
        ),
        "when": _describe_time_range(flow, start, latest),
    }


def describe_bookings(flow: Flow) -> str:
    """A sentence for each of the chat's bookings. Only a confirmed one is called booked."""
    lines = {"confirmed": "stands", "awaiting_payment": "stands_unpaid"}
    return " ".join(
        flow.words(lines.get(each.status, "stands_requested"), **booking_placeholders(flow, each))
        for each in flow.bookings
    )


def describe_staff_terms(business: Business, words: Wording, service: Service) -> str:
    """Each person's length and price for a service. Empty unless they differ."""
    labels = business.labels_in(words.language)
    currency = business.profile.currency
    own = [(each.name, service.for_staff(each.key)) for each in business.calendars_for(service)]
    if len({(terms.minutes, terms.price) for _, terms in own}) < 2:
        return ""
    people = []
    for name, terms in own[:MAX_LISTED_STAFF]:
        price = labels.price(terms.price, currency)
        people.append(words("terms_with", staff=name, duration=labels.duration(terms.minutes), price=price))
    return words("terms_by_person", service=service.name, people="; ".join(people))
