"""Tables for the copilot's exchanges and plans."""

from uuid import UUID

from sqlalchemy import Index

from deskbell.copilot.schemas import CopilotAnswer, CopilotPlan
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, belongs_to, json_field


class ExchangeRow(TenantRecord, table=True):
    """Each person has one thread, which only they see."""

    __tablename__ = "copilot_exchanges"
    __table_args__ = (Index(None, "tenant_id", "person", "created_at", "id"),)
    model_config = ALLOW_STRUCT_FIELDS

    person: str
    message: str
    answer: CopilotAnswer = json_field(CopilotAnswer)
    """Stored without its plans, which change afterwards."""


class PlanRow(TenantRecord, table=True):
    __tablename__ = "copilot_plans"
    __table_args__ = (belongs_to("exchange_id", "copilot_exchanges"), Index(None, "tenant_id", "exchange_id"))
    model_config = ALLOW_STRUCT_FIELDS

    exchange_id: UUID
    plan: CopilotPlan = json_field(CopilotPlan)
