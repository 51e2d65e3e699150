from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy import Index, Text
from sqlmodel import Field

from deskbell.infra.tables import TenantRecord, belongs_to

Reason = Literal[
    "safety",
    "urgent",
    "critical",
    "needs_a_person",
    "past_cap",
    "frustrated",
    "asked",
    "unsafe",
    "tool_failed",
    "cannot_do",
    "defect",
    "runbook_exhausted",
    "no_knowledge",
    "low_confidence",
    "unidentified",
    "not_understood",
]
Priority = Literal["normal", "high", "urgent"]


class Escalation(TenantRecord, table=True):
    __tablename__ = "escalations"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        belongs_to("ticket_id", "tickets", "SET NULL"),
        Index(None, "tenant_id", "ticket_id"),
        Index(None, "tenant_id", "conversation_id"),
    )

    conversation_id: UUID
    reason: Reason = Field(sa_type=Text)
    priority: Priority = Field(sa_type=Text)
    ticket_id: UUID | None = None
    resolved_at: datetime | None = None
