from datetime import datetime
from typing import Literal, get_args
from uuid import UUID

from sqlalchemy import ARRAY, Column, Index, Text
from sqlmodel import Field

from deskbell.infra.tables import TenantRecord, belongs_to

EventType = Literal[
    "booking.confirmed",
    "booking.moved",
    "booking.updated",
    "booking.cancelled",
    "conversation.escalated",
    "ticket.created",
    "ticket.updated",
    "contact.created",
    "contact.updated",
    "contact.erased",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)
DeliveryStatus = Literal["pending", "delivered", "failed"]


class Endpoint(TenantRecord, table=True):
    __tablename__ = "webhook_endpoints"

    url: str
    events: list[str] = Field(sa_column=Column(ARRAY(Text), nullable=False))
    sealed_secret: bytes
    active: bool = True


class Delivery(TenantRecord, table=True):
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
    """Of the latest attempt."""
