"""Bookings as they appear in the calendar of the person who does them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from uuid import UUID

import msgspec
from icalendar import Calendar, Event
from msgspec import Struct

from deskbell.calendars.ical.splitting import STAMP
from deskbell.calendars.reading import UID_SUFFIX, Reading, Window
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.scheduling.booking import Booking, find_bookings
from deskbell.scheduling.classes import Session, find_sessions
from deskbell.scheduling.spans import Span
from deskbell.tenants.business import Business

# The longest horizon and a month more, so that a calendar which fails for a while still covers it.
AHEAD = timedelta(days=765)


class Entry(Struct, frozen=True, kw_only=True):
    id: UUID
    business_id: UUID
    sequence: int = 0
    start: datetime
    end: datetime
    title: str
    details: str
    location: str = ""

    @property
    def uid(self) -> str:
        """The same as in the emailed invite."""
        return f"{self.id}{UID_SUFFIX}"

    @property
    def span(self) -> Span:
        return int(self.start.timestamp()), int(self.end.timestamp())

    @property
    def stamp(self) -> str:
        return f"{self.business_id.hex}-{digest([self])}"


def digest(entries: list[Entry]) -> str:
    return hashlib.blake2b(msgspec.json.encode(entries), digest_size=10).hexdigest()


def window_of(business: Business, now: datetime, days_back: int = 1) -> Window:
    today = datetime.combine(now.astimezone(UTC), time(), UTC)
    return Window(today - timedelta(days=days_back), today + AHEAD, business.zone)


_BOOKED = """
    b.was_confirmed AND b.status <> 'cancelled' AND b.starts_at > $2::timestamptz - interval '24 hours'
    AND b.starts_at < $3 AND EXISTS (SELECT FROM booking_lines WHERE booking_id = b.id AND calendar_id = $1)
    ORDER BY b.id
"""
_TAUGHT = """
    s.calendar_id = $2 AND NOT s.cancelled
    AND s.starts_at > $3::timestamptz - interval '24 hours' AND s.starts_at < $4
"""


async def entries_for(
    tx: Transaction, settings: Settings, business: Business, calendar_id: UUID, window: Window
) -> list[Entry]:
    """One for the person's part in each visit, and one for each class that they teach."""
    asked = calendar_id, window.start, window.end
    by_session: dict[UUID | None, list[Booking]] = defaultdict(list)
    for booking in await find_bookings(tx, business, _BOOKED, *asked):
        by_session[booking.session_id].append(booking)
    sessions = await find_sessions(tx, business, clock.now(), _TAUGHT, *asked)
    entries = [
        *(_visit(settings, business, booking, calendar_id) for booking in by_session[None]),
        *(_class(business, session, by_session[session.id]) for session in sessions),
    ]
    return sorted((each for each in entries if window.clip(each.span)), key=lambda each: (each.span, each.id))


def _visit(settings: Settings, business: Business, booking: Booking, calendar_id: UUID) -> Entry:
    lines = [line for line in booking.lines if line.calendar_id == calendar_id]
    page = f"{settings.public_url}/dashboard/{business.slug}/bookings/{booking.id}"
    return Entry(
        id=booking.id,
        business_id=business.id,
        sequence=booking.sequence,
        start=lines[0].start.astimezone(UTC),
        end=lines[-1].end.astimezone(UTC),
        title=one_line(f"{' + '.join(line.service_name for line in lines)}: {booking.name}"),
        details="\n".join(filter(None, (booking.phone, booking.email, page))),
        location=one_line(next((each.value for each in booking.answers if each.kind == "address"), "")),
    )


def _class(business: Business, session: Session, bookings: list[Booking]) -> Entry:
    return Entry(
        id=session.id,
        business_id=business.id,
        start=session.start.astimezone(UTC),
        end=session.end.astimezone(UTC),
        title=one_line(f"{session.service_name} ({sum(each.seats for each in bookings)}/{session.seats})"),
        details="\n".join(each.name + f" ({each.seats})" * (each.seats > 1) for each in bookings),
    )


_OURS = """
    SELECT id, status = 'cancelled' FROM bookings WHERE id = ANY($1)
    UNION ALL SELECT id, cancelled FROM class_sessions WHERE id = ANY($1)
"""


async def ours_in(tx: Transaction, reading: Reading) -> dict[UUID, bool]:
    """This business's bookings and sessions in a calendar, and whether each is off."""
    stamps = {each.booking_id: each.stamp or "" for each in reading.occurrences if each.booking_id}
    # Only its stamp still tells whose a copy is once its session has been dropped from the timetable.
    stamped = {key: True for key, stamp in stamps.items() if stamp.startswith(tx.tenant_id.hex)}
    return stamped | {row[0]: row[1] for row in await tx.sql.fetch(_OURS, list(stamps))}


def as_ical(entries: Iterable[Entry], name: str | None = None, *, uid: str | None = None) -> str:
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
            STAMP: entry.stamp,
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
