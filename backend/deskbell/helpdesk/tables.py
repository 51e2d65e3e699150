"""Tables for helpdesk settings, cases and product events."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

import deskbell.knowledge.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, belongs_to, json_field
from deskbell.helpdesk.schemas import Case, CaseOutcome, FixEvidence
from deskbell.helpdesk.settings import Helpdesk


class HelpdeskRow(TenantTable, table=True):
    __tablename__ = "helpdesks"
    model_config = ALLOW_STRUCT_FIELDS

    helpdesk: Helpdesk = json_field(Helpdesk)


class CaseRow(TenantRecord, table=True):
    __tablename__ = "cases"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        belongs_to("ticket_id", "tickets", "SET NULL"),
        Index(None, "tenant_id", "conversation_id"),
        Index(None, "tenant_id", "customer_id"),
        Index(None, "tenant_id", "ticket_id"),
        Index(None, "tenant_id", "created_at"),
    )
    model_config = ALLOW_STRUCT_FIELDS

    conversation_id: UUID
    customer_id: str | None
    state: Case = json_field(Case)
    outcome: CaseOutcome | None = Field(sa_type=Text)
    evidence: FixEvidence | None = Field(sa_type=Text)
    """May grow stronger after the case has ended, and then differs from the state's."""
    ticket_id: UUID | None
    updated_at: datetime


class ProductEventRow(TenantTable, table=True):
    """A signed event from the business's product, kept for each case that it could be evidence for."""

    __tablename__ = "product_events"
    __table_args__ = (belongs_to("case_id", "cases"), Index(None, "tenant_id", "case_id"))

    key: str = Field(primary_key=True)
    case_id: UUID = Field(primary_key=True)
    type: str
    data: dict[str, str] = Field(sa_type=JSONB)
    received_at: datetime
