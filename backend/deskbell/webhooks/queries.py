"""SQL for webhook endpoints and deliveries."""

from collections.abc import Sequence
from uuid import UUID

from sqlmodel import col, delete, select

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.webhooks.schemas import ListedDelivery
from deskbell.webhooks.tables import WebhookDelivery, WebhookEndpoint


async def list_endpoints(tx: Transaction) -> Sequence[WebhookEndpoint]:
    return await tx.all(select(WebhookEndpoint).order_by(col(WebhookEndpoint.id)))


async def get_endpoint(tx: Transaction, endpoint_id: UUID) -> WebhookEndpoint:
    if endpoint := await tx.first(select(WebhookEndpoint).filter_by(id=endpoint_id)):
        return endpoint
    raise NotFound("There is no such webhook.")


async def delete_endpoint(tx: Transaction, endpoint_id: UUID) -> None:
    await get_endpoint(tx, endpoint_id)
    await tx.execute(delete(WebhookEndpoint).filter_by(id=endpoint_id))


async def list_deliveries(
    tx: Transaction, endpoint_id: UUID, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedDelivery]:
    await get_endpoint(tx, endpoint_id)
    query = select(WebhookDelivery).filter_by(endpoint_id=endpoint_id)
    return await paginate(tx, query, ListedDelivery, cursor, limit)
