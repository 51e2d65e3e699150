"""Structs that the flow's queries and surfaces share."""

from datetime import date, datetime
from uuid import UUID

from msgspec import Struct

from deskbell.conversations.schemas import Chip
from deskbell.flows.template import FlowTemplate


class TemplateDraft(Struct, frozen=True, kw_only=True):
    template: FlowTemplate
    """The published one, if nothing has been changed."""
    revision: str
    published_version: int
    changes: list[str]


class TemplateVersion(Struct, frozen=True, kw_only=True):
    number: int
    author: str | None
    created_at: datetime
    changes: list[str]


class ProposedWording(Struct, frozen=True):
    wording_id: UUID
    service_id: UUID
    text: str
    """As it was last typed."""
    chats: int
    last_booked_at: datetime
    last_conversation_id: UUID


class BookingUsage(Struct, frozen=True, kw_only=True):
    """Counts of visits, or of class seats. The first three are one visitor's, the rest the business's."""

    today: int
    month: int
    """Booked in the last 30 days or still to come, and not marked as attended."""
    requests: int
    """Made past a limit, and still awaiting approval or payment."""
    visitors: int
    """Visitors who have booked today. Each counts once, so that a few cannot use it up."""
    repeats: int
    """Today's, beyond each visitor's first."""
    all_requests: int
    same_email: int
    """Today's bookings for this email address."""


class PickerDay(Struct, frozen=True):
    date: date
    weekday: str
    day: str
    label: str
    times: list[Chip]


class PickerWeek(Struct, frozen=True, kw_only=True):
    title: str
    zone: str | None
    previous: date | None
    next: date | None
    days: list[PickerDay]
