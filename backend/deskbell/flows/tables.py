"""Tables for template versions and drafts, and for wording proposals."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.database.tables import TenantRecord, TenantTable, belongs_to
from deskbell.infra import clock


class FlowVersion(TenantTable, table=True):
    """A business's template as it once was. Never changed: a chat ends on the version it began with."""

    __tablename__ = "flow_versions"

    version: int = Field(primary_key=True)
    stock: str | None
    """The name of the stock template, if it is an unedited copy of one."""
    template: dict[str, Any] = Field(sa_type=JSONB)
    created_at: datetime = Field(default_factory=clock.now)
    author: str | None = None
    """Who published it. None when it came from the business's file."""


class FlowDraft(TenantTable, table=True):
    """Changes to the template that visitors do not see yet."""

    __tablename__ = "flow_drafts"

    template: dict[str, Any] = Field(sa_type=JSONB)


class WordingProposal(TenantRecord, table=True):
    """The words with which one chat asked for a service that it went on to book."""

    __tablename__ = "wording_proposals"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        belongs_to("service_id", "services"),
        UniqueConstraint("tenant_id", "conversation_id", "wording_id"),
    )

    conversation_id: UUID
    service_id: UUID
    wording_id: UUID
    """A hash of the service and the normalized words, so the same in every chat that used them."""
    text: str


class ReviewedWording(TenantTable, table=True):
    """A proposal that was added or dismissed. It outlives its chats, so it holds none of their words."""

    __tablename__ = "reviewed_wordings"

    wording_id: UUID = Field(primary_key=True)
