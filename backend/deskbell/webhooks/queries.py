"""SQL for webhook endpoints and deliveries. The lookup of subscribers is raw, as every booking runs it."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, delete, select, update

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.webhooks.schemas import DeliveryStatus, ListedDelivery
from deskbell.webhooks.tables import WebhookDelivery, WebhookEndpoint


async def list_endpoints(tx: Transaction) -> Sequence[WebhookEndpoint]:
    return await tx.all(select(WebhookEndpoint).order_by(col(WebhookEndpoint.id)))


async def list_subscriber_ids(tx: Transaction, event: str) -> list[UUID]:
    rows = await tx.sql.fetch("SELECT id FROM webhook_endpoints WHERE active AND $1 = ANY(events)", event)
    return [row["id"] for row in rows]


async def find_endpoint(tx: Transaction, endpoint_id: UUID, *, lock: bool = False) -> WebhookEndpoint | None:
    query = select(WebhookEndpoint).filter_by(id=endpoint_id)
    return await tx.first(query.with_for_update(key_share=True) if lock else query)


async def get_endpoint(tx: Transaction, endpoint_id: UUID, *, lock: bool = False) -> WebhookEndpoint:
    if endpoint := await find_endpoint(tx, endpoint_id, lock=lock):
        return endpoint
    raise NotFound("There is no such webhook.")


async def pause_endpoint(tx: Transaction, endpoint_id: UUID) -> None:
    await tx.execute(update(WebhookEndpoint).filter_by(id=endpoint_id).values(active=False))


async def delete_endpoint(tx: Transaction, endpoint_id: UUID) -> None:
    await get_endpoint(tx, endpoint_id)
    await tx.execute(delete(WebhookEndpoint).filter_by(id=endpoint_id))


async def list_deliveries(
    tx: Transaction, endpoint_id: UUID, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedDelivery]:
    await get_endpoint(tx, endpoint_id)
    query = select(WebhookDelivery).filter_by(endpoint_id=endpoint_id)
    return await paginate(tx, query, ListedDelivery, cursor, limit)


async def find_delivery(tx: Transaction, delivery_id: UUID, status: DeliveryStatus) -> WebhookDelivery | None:
    return await tx.first(select(WebhookDelivery).filter_by(id=delivery_id, status=status))


async def record_attempt(tx: Transaction, delivery_id: UUID, status: DeliveryStatus, outcome: str) -> None:
    pending = update(WebhookDelivery).filter_by(id=delivery_id, status="pending")
    attempts = WebhookDelivery.attempts + 1
    await tx.execute(
        pending.values(status=status, outcome=outcome, attempts=attempts, attempted_at=clock.now())
    )
    tx.notify(tx.tenant_id)


async def fail_delivery(tx: Transaction, delivery_id: UUID, outcome: str | None = None) -> None:
    """Gives up a pending delivery. Without `outcome`, it keeps that of its last attempt."""
    pending = update(WebhookDelivery).filter_by(id=delivery_id, status="pending")
    await tx.execute(pending.values(status="failed", outcome=outcome or WebhookDelivery.outcome))
    tx.notify(tx.tenant_id)


async def reopen_delivery(tx: Transaction, endpoint_id: UUID, delivery_id: UUID) -> None:
    delivery = update(WebhookDelivery).filter_by(id=delivery_id, endpoint_id=endpoint_id)
    if not await tx.execute(delivery.values(status="pending")):
        raise NotFound("There is no such delivery.")


async def delete_deliveries_before(tx: Transaction, moment: datetime) -> None:
    await tx.execute(delete(WebhookDelivery).where(col(WebhookDelivery.created_at) < moment))
