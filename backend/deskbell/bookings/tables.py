"""Tables for bookings, class sessions, occupied time and the waitlist."""

from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import ARRAY, Column, Index, Text, Uuid, text
from sqlalchemy.dialects.postgresql import INT4MULTIRANGE, ExcludeConstraint
from sqlmodel import Field

import deskbell.contacts.tables
import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.bookings.schemas import (
    BookingAnswer,
    BookingStatus,
    Customer,
    WaitlistPreferences,
    WaitlistStatus,
)
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, belongs_to, json_field


class ClassSessionRow(TenantRecord, table=True):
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
    model_config = ALLOW_STRUCT_FIELDS

    status: BookingStatus = Field(sa_type=Text)
    starts_at: datetime
    ends_at: datetime
    arrives_from: datetime | None
    arrives_by: datetime | None
    session_id: UUID | None
    seats: int
    held_until: datetime | None
    was_confirmed: bool
    """It has been confirmed at some time, so it may be in someone's calendar."""
    overridden: bool
    accepted_clashes: list[str] | None = Field(default=None, sa_column=Column(ARRAY(Text)))
    """The collisions that the business has accepted: see collisions.py."""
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
    answers: tuple[BookingAnswer, ...] = json_field(tuple[BookingAnswer, ...])
    contact_id: UUID | None
    conversation_id: UUID | None
    client_hash: str | None = None
    """A keyed hash of the visitor's network address, for the caps on visitors."""
    past_cap: bool | None = None
    """True or null."""


class BookingLineRow(TenantTable, table=True):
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
    model_config = ALLOW_STRUCT_FIELDS

    status: WaitlistStatus = Field(sa_type=Text)
    wish: WaitlistPreferences = json_field(WaitlistPreferences)
    customer: Customer = json_field(Customer)
    contact_id: UUID
    latest: datetime
    booking_id: UUID | None = None
    """The hold while it is offered, and then the booking."""
    offered_until: datetime | None = None
    readdressed: bool | None = None
    """Its email address has been corrected: see links.py."""


class ExternalBusyTime(TenantTable, table=True):
    """The time that one external calendar blocks for one staff member."""

    __tablename__ = "outside_busy"
    __table_args__ = (belongs_to("calendar_id", "calendars"),)

    calendar_id: UUID = Field(primary_key=True)
    source_id: UUID = Field(primary_key=True)
    minutes: Any = Field(sa_type=INT4MULTIRANGE)
    """Since 1970."""
