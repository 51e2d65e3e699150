"""The table of escalations."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, Text
from sqlmodel import Field

from deskbell.database.tables import TenantRecord, belongs_to
from deskbell.escalation.schemas import EscalationPriority, EscalationReason


class Escalation(TenantRecord, table=True):
    __tablename__ = "escalations"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        belongs_to("ticket_id", "tickets", "SET NULL"),
        Index(None, "tenant_id", "ticket_id"),
        Index(None, "tenant_id", "conversation_id"),
    )

    conversation_id: UUID
    reason: EscalationReason = Field(sa_type=Text)
    priority: EscalationPriority = Field(sa_type=Text)
    ticket_id: UUID | None = None
    resolved_at: datetime | None = None
