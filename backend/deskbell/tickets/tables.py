"""Tables for tickets and what is kept beside them."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import ARRAY, CheckConstraint, Column, ForeignKeyConstraint, Index, Text, UniqueConstraint
from sqlmodel import Field

import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, belongs_to, json_field
from deskbell.infra import clock
from deskbell.tickets.schemas import (
    UNFINISHED_STATUSES,
    LinkKind,
    MirrorState,
    TicketFindings,
    TicketOrigin,
    TicketPriority,
    TicketStatus,
)


class MilestoneRow(TenantRecord, table=True):
    __tablename__ = "milestones"
    __table_args__ = (UniqueConstraint("tenant_id", "name"),)

    name: str
    starts_on: date | None = None
    ends_on: date | None = None


def _text_array() -> Any:
    return Field(default_factory=list, sa_column=Column(ARRAY(Text), nullable=False, server_default="{}"))


class Ticket(TenantRecord, table=True):
    __tablename__ = "tickets"
    __table_args__ = (
        UniqueConstraint("tenant_id", "number"),
        belongs_to("conversation_id", "conversations", "SET NULL"),
        belongs_to("entry_id", "entries", "SET NULL"),
        ForeignKeyConstraint(
            ["tenant_id", "parent_number"],
            ["tickets.tenant_id", "tickets.number"],
            ondelete="SET NULL (parent_number)",
        ),
        ForeignKeyConstraint(
            ["tenant_id", "milestone"],
            ["milestones.tenant_id", "milestones.name"],
            ondelete="SET NULL (milestone)",
            onupdate="CASCADE",
        ),
        Index(None, "tenant_id", "parent_number"),
        Index(None, "tenant_id", "milestone"),
        Index(None, "tenant_id", "assignee"),
        Index(None, "tenant_id", "embedded_with"),
        CheckConstraint("NOT (public AND origin = 'hand_off')", name="hand_offs_are_private"),
        Index(None, "tenant_id", "conversation_id"),
        Index(None, "tenant_id", "entry_id"),
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "status", "created_at", "id"),
    )
    model_config = ALLOW_STRUCT_FIELDS

    number: int = 0
    origin: TicketOrigin = Field(sa_type=Text)
    title: str
    description: str = ""
    status: TicketStatus = Field(default="open", sa_type=Text)
    priority: TicketPriority = Field(default="P3", sa_type=Text)
    public: bool = False
    """Its title and status may be shown to visitors who have the same problem."""
    conversation_id: UUID | None = None
    findings: TicketFindings | None = json_field(TicketFindings, default=None)
    reply_due_at: datetime | None = None
    replied_at: datetime | None = None
    reminded_at: datetime | None = None
    resolution: str = ""
    checked_by: str | None = None
    """Who on the team saw that the fix works."""
    entry_id: UUID | None = None
    """The knowledge entry that was drafted from it."""
    updated_at: datetime = Field(default_factory=clock.now)
    parent_number: int | None = None
    assignee: str | None = None
    """A team member's address, or a staff member's name."""
    assignee_untold: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """The assignee has yet to be notified."""
    milestone: str | None = None
    labels: list[str] = _text_array()
    criteria: list[str] = _text_array()
    embedded_with: str = Field(default="", sa_column_kwargs={"server_default": ""})
    """The embedding model that made the vector of its present text, if any."""
    affected: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """How many people have reported it."""

    @property
    def reference(self) -> str:
        return f"T-{self.number}"

    @property
    def parent(self) -> str | None:
        return f"T-{self.parent_number}" if self.parent_number else None

    @property
    def problem(self) -> str:
        return self.findings.problem if self.findings else ""

    @property
    def finished(self) -> bool:
        return self.status not in UNFINISHED_STATUSES

    @property
    def awaits_reply(self) -> bool:
        return bool(self.reply_due_at and not self.replied_at and not self.finished)

    @property
    def overdue(self) -> bool:
        return bool(self.awaits_reply and self.reply_due_at and self.reply_due_at < clock.now())


class TicketReportRow(TenantRecord, table=True):
    """A chat whose visitor filed the ticket or has the same problem, and so hears what becomes of it."""

    __tablename__ = "ticket_reports"
    __table_args__ = (
        UniqueConstraint("tenant_id", "ticket_id", "conversation_id"),
        belongs_to("ticket_id", "tickets"),
        belongs_to("conversation_id", "conversations"),
        Index(None, "tenant_id", "conversation_id"),
    )

    ticket_id: UUID
    conversation_id: UUID
    text: str = ""
    """In the visitor's own words, so it may be quoted back to them."""
    told_finished: bool = False
    """The last that they heard is that the ticket is resolved or closed."""
    reopened_at: datetime | None = None
    reopen_note: str = ""


class TicketLinkRow(TenantTable, table=True):
    __tablename__ = "ticket_links"
    __table_args__ = (
        belongs_to("ticket_id", "tickets"),
        belongs_to("other_id", "tickets"),
        Index(None, "tenant_id", "other_id"),
    )

    ticket_id: UUID = Field(primary_key=True)
    other_id: UUID = Field(primary_key=True)
    kind: LinkKind = Field(sa_type=Text)


class TicketVector(TenantTable, table=True):
    __tablename__ = "ticket_vectors"
    __table_args__ = (belongs_to("ticket_id", "tickets"),)

    ticket_id: UUID = Field(primary_key=True)
    model: str
    vector: Any = Field(sa_type=HALFVEC)


class CommentRow(TenantRecord, table=True):
    __tablename__ = "comments"
    __table_args__ = (
        belongs_to("ticket_id", "tickets"),
        belongs_to("conversation_id", "conversations"),
        CheckConstraint("num_nonnulls(ticket_id, conversation_id) = 1", name="on_one_thing"),
        Index(None, "tenant_id", "ticket_id"),
        Index(None, "tenant_id", "conversation_id"),
    )

    ticket_id: UUID | None = None
    conversation_id: UUID | None = None
    author: str
    text: str


class RepositoryRow(TenantTable, table=True):
    """Where a business's tickets are mirrored. Its token is among the secrets."""

    __tablename__ = "github_repositories"

    name: str
    public: bool
    """Whether it was public when the owner connected it."""
    paused_until: datetime | None = None
    """GitHub's rate limit is the token's, so it holds for every ticket."""


class MirrorRow(TenantTable, table=True):
    __tablename__ = "ticket_mirrors"
    __table_args__ = (belongs_to("ticket_id", "tickets"),)

    ticket_id: UUID = Field(primary_key=True)
    state: MirrorState = Field(default="waiting", sa_type=Text)
    repository: str
    attempts: int = 0
    first_tried_at: datetime | None = None
    """Once this is set, GitHub may have the issue already."""
    not_before: datetime = Field(default_factory=clock.now)
    number: int | None = None
    url: str | None = None
    error: str | None = None
    """Once mirrored, why a later change did not follow."""
