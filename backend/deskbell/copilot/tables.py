from uuid import UUID

from sqlalchemy import Index

from deskbell.copilot.exchanges import Answer
from deskbell.copilot.plans import Plan
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, belongs_to, stored_as_json


class ExchangeRow(TenantRecord, table=True):
    """Each person has one thread, which only they see."""

    __tablename__ = "copilot_exchanges"
    __table_args__ = (Index(None, "tenant_id", "person", "created_at", "id"),)
    model_config = HOLDS_STRUCTS

    person: str
    message: str
    answer: Answer = stored_as_json(Answer)
    """Without its plans, which change afterwards."""


class PlanRow(TenantRecord, table=True):
    __tablename__ = "copilot_plans"
    __table_args__ = (belongs_to("exchange_id", "copilot_exchanges"), Index(None, "tenant_id", "exchange_id"))
    model_config = HOLDS_STRUCTS

    exchange_id: UUID
    plan: Plan = stored_as_json(Plan)
