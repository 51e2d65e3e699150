"""Tables for conversations, messages, photos, hosted chats and saved replies."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index, Text, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

import deskbell.contacts.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.conversations.schemas import (
    Attachments,
    CaseWait,
    ConversationMode,
    ConversationSnapshot,
    ConversationStatus,
    Feedback,
    InputKind,
    MessageRole,
    TurnTrace,
)
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, belongs_to, json_field


class ConversationRow(TenantRecord, table=True):
    __tablename__ = "conversations"
    __table_args__ = (
        belongs_to("contact_id", "contacts", "SET NULL"),
        Index(None, "tenant_id", "contact_id", postgresql_where=text("contact_id IS NOT NULL")),
        Index(None, "tenant_id", "updated_at", "id"),
        Index(
            "conversations_tenant_id_created_at_rehearsal_idx",
            "tenant_id",
            "created_at",
            postgresql_where=text("rehearses IS NOT NULL"),
        ),
        Index(None, "tenant_id", "status", "updated_at", "id"),
        Index(
            None, "tenant_id", "assignee", "updated_at", "id", postgresql_where=text("assignee IS NOT NULL")
        ),
        Index(None, "tenant_id", "staffed_by", postgresql_where=text("staffed_by IS NOT NULL")),
    )

    fingerprint: bytes
    timezone: str | None
    language: str | None
    flow_version: int
    state: dict[str, Any] = Field(sa_type=JSONB)
    """The chat's memory, which only the chat reads."""
    mode: ConversationMode = Field(sa_type=Text)
    status: ConversationStatus = Field(sa_type=Text)
    step: str | None
    question_id: str | None
    input: InputKind = Field(sa_type=Text)
    last_number: int
    version: int
    """Raised by every change, so that a turn worked out from an older state is not stored."""
    contact_id: UUID | None
    name: str | None
    """As typed in this chat, like `email` and `phone`. Unverified."""
    email: str | None
    phone: str | None
    preview: str | None
    """The start of the visitor's latest message. None until there is one."""
    updated_at: datetime
    customer_id: str | None
    """From a signed identity, at the start. Nothing said in the chat can set it."""
    staffed_by: str | None
    """Who has taken it over."""
    staff_name: str | None = None
    """What the visitor is told that they are called."""
    assignee: str | None = None
    """Who is responsible for it, named as on a ticket. Only `set_assignee` changes it, never a turn."""
    assignee_untold: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """The assignee has yet to be notified."""
    seen_number: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """The newest message that the visitor has had on screen, or been emailed."""
    rehearses: str | None = None
    """In a preview chat, the draft template as JSON."""
    case_id: UUID | None
    """The helpdesk case under way, which `case_title` and `case_waits_for` describe."""
    case_title: str | None
    case_waits_for: CaseWait | None = Field(sa_type=Text)


class MessageRow(TenantTable, table=True):
    __tablename__ = "messages"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        Index(
            None,
            "tenant_id",
            "conversation_id",
            "client_id",
            unique=True,
            postgresql_where=text("client_id IS NOT NULL"),
        ),
        Index("messages_rated_down", "tenant_id", "created_at", postgresql_where=text("feedback = 'down'")),
    )
    model_config = ALLOW_STRUCT_FIELDS

    tenant_id: UUID = Field(primary_key=True)
    """Tied to `tenants` only by its conversation, or every turn would lock the tenant's one row."""
    conversation_id: UUID = Field(primary_key=True)
    number: int = Field(primary_key=True)
    role: MessageRole = Field(sa_type=Text)
    text: str
    attachments: Attachments = json_field(Attachments)
    client_id: str | None
    outcome: ConversationSnapshot | None = json_field(ConversationSnapshot)
    """On a visitor's message, like `trace`: what it led to, for when it is sent again."""
    trace: TurnTrace | None = json_field(TurnTrace)
    feedback: Feedback | None = Field(sa_type=Text)
    feedback_comment: str | None
    created_at: datetime


class Photo(TenantRecord, table=True):
    __tablename__ = "photos"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        Index(None, "tenant_id", "conversation_id"),
    )

    conversation_id: UUID
    jpeg: bytes


class HostedChat(TenantTable, table=True):
    """The chat that a browser has open on the business's own chat page."""

    __tablename__ = "hosted_chats"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        UniqueConstraint("tenant_id", "conversation_id"),
    )

    browser_fingerprint: bytes = Field(primary_key=True)
    conversation_id: UUID
    sealed_token: bytes


class SavedReplyRow(TenantRecord, table=True):
    __tablename__ = "saved_replies"

    title: str
    text: str
