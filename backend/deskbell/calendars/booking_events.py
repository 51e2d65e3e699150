"""Turns a staff member's bookings and classes into calendar events."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from uuid import UUID

from icalendar import Calendar, Event

from deskbell.bookings.queries.bookings import list_staff_bookings
from deskbell.bookings.queries.classes import list_staff_sessions
from deskbell.bookings.schemas import Booking, ClassSession, booking_address
from deskbell.calendars.ical.parser import STAMP_PROPERTY
from deskbell.calendars.schemas import CalendarEvent, SyncWindow
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.tenants.business import Business, dashboard_url

# The longest horizon and a month more, so that a calendar which fails for a while still covers it.
SYNC_HORIZON = timedelta(days=765)


def sync_window(business: Business, now: datetime, days_back: int = 1) -> SyncWindow:
    today = datetime.combine(now.astimezone(UTC), time(), UTC)
    return SyncWindow(today - timedelta(days=days_back), today + SYNC_HORIZON, business.zone)


async def list_staff_events(
    tx: Transaction, settings: Settings, business: Business, calendar_id: UUID, window: SyncWindow
) -> list[CalendarEvent]:
    """One event for the person's part in each visit, and one for each class that they teach."""
    by_session: dict[UUID | None, list[Booking]] = defaultdict(list)
    for booking in await list_staff_bookings(tx, business, calendar_id, window.start, window.end):
        by_session[booking.session_id].append(booking)
    sessions = await list_staff_sessions(tx, business, calendar_id, window.start, window.end, clock.now())
    events = [
        *(_booking_event(settings, business, booking, calendar_id) for booking in by_session[None]),
        *(_session_event(business, session, by_session[session.id]) for session in sessions),
    ]
    return sorted((each for each in events if window.clip(each.span)), key=lambda each: (each.span, each.id))


def _booking_event(
    settings: Settings, business: Business, booking: Booking, calendar_id: UUID
) -> CalendarEvent:
    lines = [line for line in booking.lines if line.calendar_id == calendar_id]
    page = dashboard_url(settings, business, f"bookings/{booking.id}")
    return CalendarEvent(
        id=booking.id,
        business_id=business.id,
        sequence=booking.sequence,
        start=lines[0].start.astimezone(UTC),
        end=lines[-1].end.astimezone(UTC),
        title=one_line(f"{' + '.join(line.service_name for line in lines)}: {booking.name}"),
        details="\n".join(filter(None, (booking.phone, booking.email, page))),
        location=one_line(booking_address(booking) or ""),
    )


def _session_event(business: Business, session: ClassSession, bookings: list[Booking]) -> CalendarEvent:
    return CalendarEvent(
        id=session.id,
        business_id=business.id,
        start=session.start.astimezone(UTC),
        end=session.end.astimezone(UTC),
        title=one_line(f"{session.service_name} ({sum(each.seats for each in bookings)}/{session.seats})"),
        details="\n".join(each.name + f" ({each.seats})" * (each.seats > 1) for each in bookings),
    )


def render_ical(events: Iterable[CalendarEvent], name: str | None = None, *, uid: str | None = None) -> str:
    """Names no organizer or attendee, so that no calendar server mails anyone."""
    calendar = Calendar(prodid="-//Deskbell//EN", version="2.0")
    now = clock.now()
    if name:
        calendar.add("x-wr-calname", one_line(name))
        calendar.add("x-published-ttl", "PT15M")
    for event in events:
        component = Event()
        fields = {
            "uid": uid or event.uid,
            "sequence": event.sequence,
            "dtstamp": now,
            STAMP_PROPERTY: event.stamp,
            "dtstart": event.start,
            "dtend": event.end,
            "status": "CONFIRMED",
            "summary": event.title,
            "description": event.details,
            "location": event.location,
        }
        for field, value in fields.items():
            if value != "":
                component.add(field, value)
        calendar.add_component(component)
    text: str = calendar.to_ical().decode()
    return text
