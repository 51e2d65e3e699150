"""What the Today page and the task list show."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.bookings.schemas import Booking
from deskbell.contacts.schemas import ListedContact
from deskbell.escalation.schemas import EscalationPriority, EscalationReason


class ListedTask(Struct, frozen=True, kw_only=True):
    id: UUID
    created_at: datetime
    done_at: datetime | None
    title: str
    detail: str | None
    name: str | None
    phone: str | None
    email: str | None
    booking: Booking | None
    contact_id: UUID | None
    conversation_id: UUID | None
    page: str | None
    """Where in the dashboard to deal with it."""
    unsent_email_id: UUID | None
    """An email that can be sent again."""


class EscalatedConversation(Struct, frozen=True):
    conversation_id: UUID
    visitor: str | None
    reason: EscalationReason
    priority: EscalationPriority
    since: datetime
    reply_due_at: datetime | None
    """None once someone has replied."""
    staffed_by: str | None


class PendingCounts(Struct, frozen=True, kw_only=True):
    """How many of each thing need a person."""

    tasks: int
    escalations: int
    approvals: int
    requests: int
    clashes: int
    failing_calendars: int
    unanswered_questions: int
    proposed_wordings: int
    """Customers' words for a service, to add or dismiss."""
    draft_entries: int
    template_changes: int
    """Saved in the draft, and not yet published."""


class TodaySummary(Struct, frozen=True, kw_only=True):
    visits: list[Booking]
    next_visit: Booking | None
    """The first after today, when today has none."""
    waiting: PendingCounts
    escalated: list[EscalatedConversation]
    """The most pressing: emergencies, then by deadline, then those already replied to."""
    tasks: list[ListedTask]
    """The most pressing."""
    tasks_done: int
    """In the last day."""
    new_leads: list[ListedContact]
    has_had_chats: bool
