from datetime import datetime
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct
from sqlalchemy import ARRAY, Column, Index, Text, Uuid, text
from sqlalchemy.dialects.postgresql import INT4MULTIRANGE, ExcludeConstraint
from sqlmodel import Field

import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.contacts.contacts import ContactDetails
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, TenantTable, belongs_to, stored_as_json

BookingStatus = Literal[
    "held", "awaiting_approval", "awaiting_payment", "confirmed", "cancelled", "completed", "no_show"
]
WaitStatus = Literal["waiting", "offered", "booked", "lapsed", "left"]


class Answer(Struct, frozen=True, omit_defaults=True):
    """What the customer said at one of the template's own steps."""

    label: str
    value: str
    kind: str = "text"
    """The step's kind. For a photo, `value` is its id."""


class Customer(Struct, frozen=True, kw_only=True):
    attendee: ContactDetails
    timezone: str | None = None
    language: str | None = None
    answers: tuple[Answer, ...] = ()


class Wish(Struct, frozen=True, kw_only=True):
    """What someone on the waitlist would take."""

    services: tuple[tuple[str, str | None], ...]
    """The keys of each service and of its person, who is None for anyone."""
    seats: int = 1
    earliest: datetime
    latest: datetime
    """The last start that would do. For one session of a class, the same as `earliest`."""
    periods: tuple[tuple[datetime, datetime], ...] = ()
    """The first and last start of each period between the two that would do. With none, any time would."""

    def suits(self, start: datetime) -> bool:
        periods = self.periods or ((self.earliest, self.latest),)
        return any(first.timestamp() <= start.timestamp() <= last.timestamp() for first, last in periods)

    @property
    def ends_with_one_start(self) -> bool:
        """Whether `latest` names a time, such as a session's, rather than the end of a period."""
        return (self.periods[-1][0] if self.periods else self.earliest) == self.latest


class ClassSession(TenantRecord, table=True):
    """One date of a class. It occupies the teacher and the room, and bookings take its seats."""

    __tablename__ = "class_sessions"
    __table_args__ = (
        belongs_to("service_id", "services", None),
        belongs_to("calendar_id", "calendars", None),
        Index(None, "tenant_id", "starts_at"),
    )

    service_id: UUID
    calendar_id: UUID
    starts_at: datetime
    minutes: int
    cancelled: bool
    substituted: bool
    roster: list[UUID] | None = Field(default=None, sa_column=Column(ARRAY(Uuid)))
    """The bookings that were cancelled with it."""


class BookingRow(TenantRecord, table=True):
    """Keeps its own copy of who is coming, since one contact may book for several people."""

    __tablename__ = "bookings"
    __table_args__ = (
        belongs_to("contact_id", "contacts", "SET NULL"),
        belongs_to("conversation_id", "conversations", "SET NULL"),
        belongs_to("session_id", "class_sessions", "SET NULL"),
        Index(None, "tenant_id", "status", "starts_at", "id"),
        Index(None, "tenant_id", "session_id", postgresql_where=text("session_id IS NOT NULL")),
        Index(None, "tenant_id", "contact_id"),
        Index(None, "tenant_id", "created_at"),
        Index(None, "tenant_id", "conversation_id"),
        Index(
            "bookings_by_client", "tenant_id", "client_hash", postgresql_where=text("client_hash IS NOT NULL")
        ),
    )
    model_config = HOLDS_STRUCTS

    status: BookingStatus = Field(sa_type=Text)
    starts_at: datetime
    ends_at: datetime
    arrives_from: datetime | None
    arrives_by: datetime | None
    session_id: UUID | None
    seats: int
    held_until: datetime | None
    was_confirmed: bool
    """So it may be in someone's calendar."""
    overridden: bool
    accepted_clashes: list[str] | None = Field(default=None, sa_column=Column(ARRAY(Text)))
    """Those that the business knows of and has let stand: see collisions.py."""
    readdressed: bool | None = None
    """Its email address has been corrected: see links.py."""
    follow_up_at: datetime | None
    """When its next reminder, or its recall, is due."""
    language: str | None
    sequence: int
    """Counts changes, for calendar invites."""
    name: str
    email: str | None
    phone: str | None
    timezone: str | None
    """The customer's, when the visit is remote."""
    answers: tuple[Answer, ...] = stored_as_json(tuple[Answer, ...])
    contact_id: UUID | None
    conversation_id: UUID | None
    client_hash: str | None = None
    """A keyed hash of the visitor's network address, for the caps on visitors."""
    past_cap: bool | None = None
    """True or null."""


class BookingLine(TenantTable, table=True):
    """One service of a visit, on the terms that held when it was booked."""

    __tablename__ = "booking_lines"
    __table_args__ = (
        belongs_to("booking_id", "bookings"),
        belongs_to("service_id", "services", None),
        belongs_to("calendar_id", "calendars", None),
    )

    booking_id: UUID = Field(primary_key=True)
    position: int = Field(primary_key=True)
    service_id: UUID
    service_name: str
    calendar_id: UUID
    starts_at: datetime
    minutes: int
    buffer_before: int
    buffer_after: int
    travel_minutes: int
    processing_after: int | None
    processing_minutes: int | None
    remote: bool
    price: Decimal | None
    currency: str


class IdempotencyKey(TenantTable, table=True):
    """A request that has changed this booking. Fingerprints only, so it holds nothing about the customer."""

    __tablename__ = "idempotency_keys"
    __table_args__ = (belongs_to("booking_id", "bookings"), Index(None, "tenant_id", "booking_id"))

    key: bytes = Field(primary_key=True)
    request: bytes
    booking_id: UUID


class Occupancy(TenantTable, table=True):
    """Minutes since 1970, buffers included, for which a booking or a session takes a person or a unit."""

    __tablename__ = "occupancies"
    __table_args__ = (
        belongs_to("booking_id", "bookings"),
        belongs_to("session_id", "class_sessions"),
        belongs_to("calendar_id", "calendars", None),
        ExcludeConstraint(
            ("tenant_id", "="),
            ("calendar_id", "="),
            (text("int4range(starts, ends)"), "&&"),
            name="no_double_booking",
            # Always true. It keeps queries off this index, in which they would read a person's whole history.
            where=text("starts < ends"),
        ),
        Index(None, "tenant_id", "booking_id"),
        Index(None, "tenant_id", "session_id", postgresql_where=text("session_id IS NOT NULL")),
    )

    calendar_id: UUID = Field(primary_key=True)
    starts: int = Field(primary_key=True)
    ends: int
    booking_id: UUID | None
    session_id: UUID | None
    held_until: datetime | None


class WaitlistRow(TenantRecord, table=True):
    __tablename__ = "waitlist"
    __table_args__ = (
        belongs_to("contact_id", "contacts"),
        belongs_to("booking_id", "bookings", "SET NULL"),
        Index(None, "tenant_id", "status"),
        Index(None, "tenant_id", "contact_id"),
        Index(None, "tenant_id", "booking_id"),
    )
    model_config = HOLDS_STRUCTS

    status: WaitStatus = Field(sa_type=Text)
    wish: Wish = stored_as_json(Wish)
    customer: Customer = stored_as_json(Customer)
    contact_id: UUID
    latest: datetime
    booking_id: UUID | None = None
    """The hold while it is offered, and then the booking."""
    offered_until: datetime | None = None
    readdressed: bool | None = None
    """Its email address has been corrected: see links.py."""


class OutsideBusy(TenantTable, table=True):
    """What one outside calendar says of one person."""

    __tablename__ = "outside_busy"
    __table_args__ = (belongs_to("calendar_id", "calendars"),)

    calendar_id: UUID = Field(primary_key=True)
    source_id: UUID = Field(primary_key=True)
    minutes: Any = Field(sa_type=INT4MULTIRANGE)
    """Since 1970."""
