"""Webhook event types, and endpoints and deliveries as they are listed."""

from datetime import datetime
from typing import Literal, get_args
from uuid import UUID

from msgspec import Struct

WebhookEventType = Literal[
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
EVENT_TYPES: tuple[WebhookEventType, ...] = get_args(WebhookEventType)
DeliveryStatus = Literal["pending", "delivered", "failed"]


class ListedEndpoint(Struct, frozen=True):
    id: UUID
    url: str
    events: list[str]
    active: bool
    created_at: datetime


class ListedDelivery(Struct, frozen=True):
    id: UUID
    type: str
    status: DeliveryStatus
    attempts: int
    attempted_at: datetime | None
    outcome: str | None
    body: str
    created_at: datetime
