"""Turns a staff member's bookings and classes into calendar events."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from uuid import UUID

from icalendar import Calendar, Event

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.queries.classes import find_sessions
from deskbell.bookings.schemas import Booking, ClassSession
from deskbell.calendars.ical.parser import STAMP_PROPERTY
from deskbell.calendars.schemas import CalendarEvent, SyncWindow
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.tenants.business import Business

# The longest horizon and a month more, so that a calendar which fails for a while still covers it.
SYNC_HORIZON = timedelta(days=765)


def sync_window(business: Business, now: datetime, days_back: int = 1) -> SyncWindow:
    today = datetime.combine(now.astimezone(UTC), time(), UTC)
    return SyncWindow(today - timedelta(days=days_back), today + SYNC_HORIZON, business.zone)


_WHERE_BOOKED = """
    b.was_confirmed AND b.status <> 'cancelled' AND b.starts_at > $2::timestamptz - interval '24 hours'
    AND b.starts_at < $3 AND EXISTS (SELECT FROM booking_lines WHERE booking_id = b.id AND calendar_id = $1)
    ORDER BY b.id
"""
_WHERE_TAUGHT = """
    s.calendar_id = $2 AND NOT s.cancelled
    AND s.starts_at > $3::timestamptz - interval '24 hours' AND s.starts_at < $4
"""


async def list_staff_events(
    tx: Transaction, settings: Settings, business: Business, calendar_id: UUID, window: SyncWindow
) -> list[CalendarEvent]:
    """One for the person's part in each visit, and one for each class that they teach."""
    asked = calendar_id, window.start, window.end
    by_session: dict[UUID | None, list[Booking]] = defaultdict(list)
    for booking in await find_bookings(tx, business, _WHERE_BOOKED, *asked):
        by_session[booking.session_id].append(booking)
    sessions = await find_sessions(tx, business, clock.now(), _WHERE_TAUGHT, *asked)
    entries = [
        *(_booking_event(settings, business, booking, calendar_id) for booking in by_session[None]),
        *(_session_event(business, session, by_session[session.id]) for session in sessions),
    ]
    return sorted((each for each in entries if window.clip(each.span)), key=lambda each: (each.span, each.id))


def _booking_event(
    settings: Settings, business: Business, booking: Booking, calendar_id: UUID
) -> CalendarEvent:
    lines = [line for line in booking.lines if line.calendar_id == calendar_id]
    page = f"{settings.public_url}/dashboard/{business.slug}/bookings/{booking.id}"
    return CalendarEvent(
        id=booking.id,
        business_id=business.id,
        sequence=booking.sequence,
        start=lines[0].start.astimezone(UTC),
        end=lines[-1].end.astimezone(UTC),
        title=one_line(f"{' + '.join(line.service_name for line in lines)}: {booking.name}"),
        details="\n".join(filter(None, (booking.phone, booking.email, page))),
        location=one_line(next((each.value for each in booking.answers if each.kind == "address"), "")),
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


def render_ical(entries: Iterable[CalendarEvent], name: str | None = None, *, uid: str | None = None) -> str:
    """With no organizer or attendee, so that no calendar server mails anyone."""
    calendar, now = Calendar(prodid="-//Deskbell//EN", version="2.0"), clock.now()
    if name:
        calendar.add("x-wr-calname", one_line(name))
        calendar.add("x-published-ttl", "PT15M")
    for entry in entries:
        event = Event()
        fields = {
            "uid": uid or entry.uid,
            "sequence": entry.sequence,
            "dtstamp": now,
            STAMP_PROPERTY: entry.stamp,
            "dtstart": entry.start,
            "dtend": entry.end,
            "status": "CONFIRMED",
            "summary": entry.title,
            "description": entry.details,
            "location": entry.location,
        }
        for field, value in fields.items():
            if value != "":
                event.add(field, value)
        calendar.add_component(event)
    text: str = calendar.to_ical().decode()
    return text
