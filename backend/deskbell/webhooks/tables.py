"""The tables of webhook endpoints and deliveries."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import ARRAY, Column, Index, Text
from sqlmodel import Field

from deskbell.database.tables import TenantRecord, belongs_to
from deskbell.webhooks.schemas import DeliveryStatus


class WebhookEndpoint(TenantRecord, table=True):
    __tablename__ = "webhook_endpoints"

    url: str
    events: list[str] = Field(sa_column=Column(ARRAY(Text), nullable=False))
    sealed_secret: bytes
    active: bool = True


class WebhookDelivery(TenantRecord, table=True):
    """One event for one endpoint. Its id is the `webhook-id` of every attempt."""

    __tablename__ = "webhook_deliveries"
    __table_args__ = (
        belongs_to("endpoint_id", "webhook_endpoints"),
        Index(None, "tenant_id", "endpoint_id", "created_at", "id"),
        Index(None, "tenant_id", "subject"),
    )

    endpoint_id: UUID
    type: str
    subject: UUID
    """The booking, conversation, ticket or contact that `body` describes."""
    body: str
    status: DeliveryStatus = Field(default="pending", sa_type=Text)
    attempts: int = 0
    attempted_at: datetime | None = None
    outcome: str | None = None
    """What came of the latest attempt."""
