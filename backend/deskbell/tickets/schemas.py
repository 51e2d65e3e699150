"""Tickets, comments, links and milestones as they go in and out."""

import re
from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType

from deskbell.conversations.schemas import MAX_TICKET_DESCRIPTION_LENGTH, MAX_TICKET_TITLE_LENGTH

MAX_SEARCH_LENGTH = 200
MAX_RESOLUTION_LENGTH = 10_000
MAX_EMBEDDED_LENGTH = 1000
MAX_LABELS = 20
MAX_LABEL_LENGTH = 40
MAX_CRITERIA = 30
MAX_CRITERION_LENGTH = 500
MAX_MILESTONE_NAME_LENGTH = 80
MAX_REPORT_LENGTH = 4000
MAX_REOPEN_NOTE_LENGTH = 1000

TicketOrigin = Literal["visitor", "hand_off", "staff"]
TicketStatus = Literal["open", "in_progress", "resolved", "closed"]
TicketStatusFilter = TicketStatus | Literal["unfinished", "escalated", "overdue", "mirror_failed"]
TicketPriority = Literal["P1", "P2", "P3", "P4"]
MirrorState = Literal["waiting", "mirrored", "failed"]
LinkKind = Literal["related", "duplicate", "blocks"]
TicketRelation = LinkKind | Literal["duplicated_by", "blocked_by"]
"""Read from one ticket to the other: T-2 is a `duplicate` of T-1, which is `duplicated_by` T-2."""

UNFINISHED_STATUSES = ("open", "in_progress")
NOBODY = "nobody"
INVERSE_RELATIONS: dict[LinkKind, TicketRelation] = {
    "related": "related",
    "duplicate": "duplicated_by",
    "blocks": "blocked_by",
}

Title = Annotated[str, Meta(min_length=1, max_length=MAX_TICKET_TITLE_LENGTH)]
Description = Annotated[str, Meta(max_length=MAX_TICKET_DESCRIPTION_LENGTH)]
TicketReference = Annotated[str, Meta(max_length=36)]
Assignee = Annotated[str, Meta(max_length=254)]
MilestoneName = Annotated[str, Meta(max_length=MAX_MILESTONE_NAME_LENGTH)]
Labels = Annotated[tuple[Annotated[str, Meta(max_length=MAX_LABEL_LENGTH)], ...], Meta(max_length=MAX_LABELS)]
Criteria = Annotated[
    tuple[Annotated[str, Meta(max_length=MAX_CRITERION_LENGTH)], ...], Meta(max_length=MAX_CRITERIA)
]


class FixAttempt(Struct, frozen=True):
    step: str
    result: str


class TicketFindings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the assistant found out. It may quote internal entries and tools, so it is for staff only."""

    problem: str = ""
    diagnosis: str = ""
    confidence: float | None = None
    tried: tuple[FixAttempt, ...] = ()
    recommendation: str = ""
    details: tuple[tuple[str, str], ...] = ()


class ListedTicket(Struct, frozen=True):
    id: UUID
    reference: str
    origin: TicketOrigin
    title: str
    description: str
    status: TicketStatus
    priority: TicketPriority
    public: bool
    resolution: str
    conversation_id: UUID | None
    findings: TicketFindings | None
    reply_due_at: datetime | None
    replied_at: datetime | None
    awaits_reply: bool
    overdue: bool
    created_at: datetime
    updated_at: datetime
    parent: str | None
    assignee: str | None
    milestone: str | None
    labels: list[str]
    criteria: list[str]
    affected: int
    """How many people have reported it."""


class TicketFilters(Struct, frozen=True, kw_only=True):
    status: TicketStatusFilter | None = None
    priority: TicketPriority | None = None
    origin: TicketOrigin | None = None
    conversation_id: UUID | None = None
    assignee: str = ""
    """Anything that names one person, or "nobody"."""
    label: str = ""
    milestone: str = ""
    parent: str = ""
    since: datetime | None = None
    before: datetime | None = None
    search: str = ""
    """A reference, or words that must all be in the title, description, problem or resolution."""


def parse_ticket_number(reference: str) -> int | None:
    """Returns 12 for "T-12", "t12" or "12"."""
    found = re.fullmatch(r"(?:T-?)?([0-9]{1,9})", reference.strip(), re.IGNORECASE)
    return int(found[1]) if found else None


class NewTicket(Struct, frozen=True, forbid_unknown_fields=True):
    title: Title
    description: Description = ""
    priority: TicketPriority = "P3"
    public: bool = False
    parent: TicketReference | None = None
    assignee: Assignee | None = None
    milestone: MilestoneName | None = None
    labels: Labels = ()
    criteria: Criteria = ()


class TicketChanges(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is. Null or nothing clears a parent, an assignee or a milestone."""

    title: Title | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    status: TicketStatus | UnsetType = UNSET
    priority: TicketPriority | UnsetType = UNSET
    public: bool | UnsetType = UNSET
    resolution: Annotated[str, Meta(max_length=MAX_RESOLUTION_LENGTH)] | UnsetType = UNSET
    parent: TicketReference | UnsetType | None = UNSET
    assignee: Assignee | UnsetType | None = UNSET
    milestone: MilestoneName | UnsetType | None = UNSET
    labels: Labels | UnsetType = UNSET
    criteria: Criteria | UnsetType = UNSET
    revision: str | None = None
    """Of the ticket as it was read. With it, the change is refused if there has been another since."""


class NewMilestone(Struct, frozen=True, forbid_unknown_fields=True):
    name: MilestoneName
    starts_on: date | None = None
    ends_on: date | None = None


class Milestone(Struct, frozen=True):
    id: UUID
    name: str
    starts_on: date | None
    ends_on: date | None
    tickets: int
    unfinished: int


class Comment(Struct, frozen=True):
    id: UUID
    author: str
    text: str
    created_at: datetime


class TicketReport(Struct, frozen=True):
    """What one visitor has told of a ticket's problem. The name and the email are their chat's."""

    id: UUID
    conversation_id: UUID
    name: str | None
    email: str | None
    text: str
    created_at: datetime
    reopened_at: datetime | None
    reopen_note: str


class RelatedTicket(Struct, frozen=True):
    id: UUID
    reference: str
    title: str
    status: TicketStatus
    finished: bool


class TicketLink(Struct, frozen=True):
    kind: TicketRelation
    ticket: RelatedTicket


class QueryEmbedding(Struct, frozen=True):
    model: str
    vector: list[float]
