"""Queues a signed event for each endpoint that subscribes to it, posts it, and records how that went."""

from datetime import timedelta
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.crypto import decrypt
from deskbell.infra.errors import AppError, Unavailable
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Signal
from deskbell.runtime import Runtime
from deskbell.tasks.queries import add_task
from deskbell.web.safe_client import SafeHttpClient
from deskbell.web.signatures import webhook_headers
from deskbell.webhooks import queries
from deskbell.webhooks.schemas import DeliveryStatus, WebhookEventType
from deskbell.webhooks.tables import WebhookDelivery, WebhookEndpoint

DELIVERY_DUE = Signal("webhooks.deliver")

TIMEOUT_SECONDS = 10
GONE = 410
RETENTION = timedelta(days=30)


async def emit_webhook_event(tx: Transaction, event: WebhookEventType, subject: UUID, data: object) -> None:
    """Queues the event, in the transaction of its cause. `data` is the record as the owner API shows it."""
    for endpoint_id in await queries.list_subscriber_ids(tx, event):
        await queue_delivery(tx, endpoint_id, event, subject, data)


async def queue_delivery(tx: Transaction, endpoint_id: UUID, event: str, subject: UUID, data: object) -> UUID:
    body = to_json({"type": event, "timestamp": clock.now(), "data": data})
    delivery = WebhookDelivery(
        tenant_id=tx.tenant_id, endpoint_id=endpoint_id, type=event, subject=subject, body=body
    )
    await tx.save(delivery)
    await DELIVERY_DUE.enqueue(tx, delivery.id)
    return delivery.id


async def _post_event(
    runtime: Runtime, endpoint: WebhookEndpoint, delivery: WebhookDelivery
) -> tuple[int, str]:
    """Returns the response's status code, or 0, and the outcome in words. Its body is never kept."""
    try:
        secret = decrypt(runtime.settings, endpoint.sealed_secret)
        response = await SafeHttpClient(runtime.settings.allowed_networks).fetch(
            endpoint.url,
            method="POST",
            headers=webhook_headers(secret, str(delivery.id), delivery.body),
            content=delivery.body.encode(),
            seconds=TIMEOUT_SECONDS,
        )
    except AppError as error:
        return 0, truncate(str(error), 300)
    return response.status, f"Answered {response.status}."


async def _add_failure_task(tx: Transaction, endpoint_id: UUID, cause: str | None) -> None:
    title = "A webhook didn’t get its events"
    await add_task(tx, f"webhook {endpoint_id}", title, cause, page="webhooks", for_admins=True)


async def deliver_event(runtime: Runtime, tenant_id: UUID, delivery_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        delivery = await queries.find_delivery(tx, delivery_id, "pending")
        if not delivery or not (endpoint := await queries.find_endpoint(tx, delivery.endpoint_id)):
            return
        if not endpoint.active:
            await queries.fail_delivery(tx, delivery_id, "The webhook was paused.")
            return
    code, outcome = await _post_event(runtime, endpoint, delivery)
    status: DeliveryStatus = "delivered" if 200 <= code < 300 else "failed" if code == GONE else "pending"
    async with runtime.database.transaction(tenant_id) as tx:
        if code == GONE:
            await queries.pause_endpoint(tx, endpoint.id)
            await _add_failure_task(tx, endpoint.id, "Its address answered that it is gone, so we paused it.")
        await queries.record_attempt(tx, delivery_id, status, outcome)
    if status == "pending":
        raise Unavailable(outcome)


async def mark_delivery_failed(runtime: Runtime, tenant_id: UUID, delivery_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await queries.fail_delivery(tx, delivery_id)
    async with runtime.database.transaction(tenant_id) as tx:
        if delivery := await queries.find_delivery(tx, delivery_id, "failed"):
            await _add_failure_task(tx, delivery.endpoint_id, delivery.outcome)


async def delete_old_deliveries(runtime: Runtime) -> None:
    for tenant_id in await runtime.database.list_tenant_ids():
        async with runtime.database.transaction(tenant_id) as tx:
            await queries.delete_deliveries_before(tx, clock.now() - RETENTION)
