"""The table of tool runs."""

from typing import Any
from uuid import UUID

from sqlalchemy import Index, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from deskbell.database.tables import TenantRecord, belongs_to
from deskbell.tools.policy import Risk, ToolRunStatus


class ToolRun(TenantRecord, table=True):
    """The audit trail, and the queue of calls that wait for approval or for a job."""

    __tablename__ = "tool_runs"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        Index(None, "tenant_id", "conversation_id"),
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "status", "created_at", "id"),
    )

    conversation_id: UUID | None
    tool: str
    risk: Risk = Field(sa_type=Text)
    status: ToolRunStatus = Field(sa_type=Text)
    input: dict[str, Any] = Field(sa_type=JSONB)
    output: Any = Field(default=None, sa_type=JSONB, nullable=True)
    error: str | None = None
    decided_by: str | None = None
    """Who approved or rejected it."""
