"""Structs for connecting, reading and writing external calendars. Their spans are seconds since 1970."""

import hashlib
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Literal
from uuid import UUID

import msgspec
from msgspec import Struct

from deskbell.availability.spans import Span
from deskbell.infra.errors import TooLarge

MAX_CALENDAR_BYTES = 20_000_000
MAX_OCCURRENCES = 50_000
UID_SUFFIX = "@deskbell"

CalendarKind = Literal["feed", "caldav", "google"]


class SyncWindow(Struct, frozen=True):
    start: datetime
    end: datetime
    zone: tzinfo
    """Where all-day events and times without a zone are."""

    def to_timestamp(self, moment: date | datetime) -> int:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return int((moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp())

    def clip(self, span: Span) -> Span | None:
        start, end = max(span[0], self.to_timestamp(self.start)), min(span[1], self.to_timestamp(self.end))
        return (start, end) if start < end else None


class Occurrence(Struct, frozen=True, kw_only=True):
    span: Span
    free: bool = False
    all_day: bool = False
    booking_id: UUID | None = None
    """Set if some Deskbell made the event, not necessarily for this business."""
    stamp: str | None = None
    """Set on the copies that syncing wrote: a digest of what they said."""
    remote_id: str = ""
    """The event's URL in CalDAV, or its id at Google."""


class CalendarSnapshot(Struct):
    window: SyncWindow
    occurrences: list[Occurrence] = []
    unreadable: int = 0
    """Events that could not be read in full. What could be made out of them is among the occurrences."""

    def add(self, occurrence: Occurrence) -> None:
        if self.window.clip(occurrence.span):
            self.occurrences.append(occurrence)
        if len(self.occurrences) > MAX_OCCURRENCES:
            raise TooLarge(f"The calendar has more than {MAX_OCCURRENCES:,} events, counting repeats.")


def parse_booking_id(uid: str) -> UUID | None:
    """The id may be followed by a dot and a calendar's own mark."""
    if uid.endswith(UID_SUFFIX):
        with suppress(ValueError):
            return UUID(uid.removesuffix(UID_SUFFIX).partition(".")[0])
    return None


class SyncFindings(Struct, frozen=True, omit_defaults=True):
    """What the last successful sync found, beyond busy time."""

    free_days: tuple[date, ...] = ()
    """When the next all-day events that are marked free begin. They block nothing, which surprises people."""
    unreadable: int = 0
    collisions: tuple[UUID, ...] = ()
    """Bookings that the owner has been notified of."""


class CalendarEvent(Struct, frozen=True, kw_only=True):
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
        return f"{self.business_id.hex}-{events_digest([self])}"


def events_digest(events: list[CalendarEvent]) -> str:
    return hashlib.blake2b(msgspec.json.encode(events), digest_size=10).hexdigest()


class CalendarCredentials(Struct, frozen=True):
    address: str
    """For Google, the account's id."""
    username: str = ""
    secret: str = ""


class DiscoveredCalendar(Struct, frozen=True):
    """A calendar that has answered, ready to be connected."""

    name: str
    credentials: CalendarCredentials


class FeedAddress(Struct, frozen=True):
    address: str = ""
    name: str = ""


class CalDavAccount(Struct, frozen=True):
    address: str = ""
    username: str = ""
    password: str = ""
    calendar: str = ""
    """Its name, if the account has several."""


class GoogleConsent(Struct, frozen=True):
    code: str
    state: str


CalendarSource = FeedAddress | CalDavAccount | GoogleConsent


class OverlappingBooking(Struct, frozen=True):
    booking_id: UUID
    name: str
    start: datetime


class ConnectedCalendar(Struct, frozen=True, kw_only=True):
    id: UUID
    kind: CalendarKind
    name: str
    state: Literal["checking", "working", "failing"]
    problem: str | None
    fetched_at: datetime | None
    receives_bookings: bool
    free_all_day: tuple[date, ...]
    unreadable_events: int
    collisions: list[OverlappingBooking]


class StaffCalendar(Struct, frozen=True, kw_only=True):
    id: UUID
    staff: str | None
    staff_name: str | None
    has_left: bool
    connected: list[ConnectedCalendar]
    feed_url: str | None
