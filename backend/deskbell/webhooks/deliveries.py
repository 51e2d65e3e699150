"""Queues a signed event for each endpoint that subscribes to it, posts it, and records how that went."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import col, delete, select, update

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.crypto import decrypt
from deskbell.infra.errors import AppError, Unavailable
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Signal
from deskbell.runtime import Runtime
from deskbell.tasks.service import add_task
from deskbell.tenants.tables import Tenant
from deskbell.web.client import SafeHttpClient
from deskbell.web.signatures import webhook_headers
from deskbell.webhooks.schemas import WebhookEventType
from deskbell.webhooks.tables import WebhookDelivery, WebhookEndpoint

DELIVERY_DUE = Signal("webhooks.deliver")

TIMEOUT_SECONDS = 10
GONE = 410
RETENTION = timedelta(days=30)


async def emit_webhook_event(tx: Transaction, event: WebhookEventType, subject: UUID, data: object) -> None:
    """Call in the transaction of the cause. `data` is the record as the owner API shows it."""
    listening = await tx.sql.fetch(
        "SELECT id FROM webhook_endpoints WHERE active AND $1 = ANY(events)", event
    )
    for (endpoint_id,) in listening:
        await queue_delivery(tx, endpoint_id, event, subject, data)


async def queue_delivery(tx: Transaction, endpoint_id: UUID, event: str, subject: UUID, data: object) -> UUID:
    body = to_json({"type": event, "timestamp": clock.now(), "data": data})
    delivery = WebhookDelivery(
        tenant_id=tx.tenant_id, endpoint_id=endpoint_id, type=event, subject=subject, body=body
    )
    await tx.save(delivery)
    await DELIVERY_DUE.enqueue(tx, delivery.id)
    return delivery.id


async def _update_pending_delivery(
    runtime: Runtime, tenant_id: UUID, delivery_id: UUID, **values: object
) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.execute(update(WebhookDelivery).filter_by(id=delivery_id, status="pending").values(**values))
        tx.notify(tenant_id)


async def _post_event(
    runtime: Runtime, endpoint: WebhookEndpoint, delivery: WebhookDelivery
) -> tuple[int, str]:
    """The answer's status, or 0, and the same in words. Its body is never kept."""
    try:
        headers = webhook_headers(
            decrypt(runtime.settings, endpoint.sealed_secret), str(delivery.id), delivery.body
        )
        answer = await SafeHttpClient(runtime.settings.allowed_networks).fetch(
            endpoint.url,
            method="POST",
            headers=headers,
            content=delivery.body.encode(),
            seconds=TIMEOUT_SECONDS,
        )
    except AppError as error:
        return 0, truncate(str(error), 300)
    return answer.status, f"Answered {answer.status}."


async def _add_failure_task(tx: Transaction, endpoint_id: UUID, cause: str | None) -> None:
    title = "A webhook didn’t get its events"
    await add_task(tx, f"webhook {endpoint_id}", title, cause, page="webhooks", for_admins=True)


async def deliver_event(runtime: Runtime, tenant_id: UUID, delivery_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        delivery = await tx.first(select(WebhookDelivery).filter_by(id=delivery_id, status="pending"))
        endpoint = (
            await tx.first(select(WebhookEndpoint).filter_by(id=delivery.endpoint_id)) if delivery else None
        )
    if not delivery or not endpoint:
        return
    if not endpoint.active:
        await _update_pending_delivery(
            runtime, tenant_id, delivery_id, status="failed", outcome="The webhook was paused."
        )
        return
    code, outcome = await _post_event(runtime, endpoint, delivery)
    status = "delivered" if 200 <= code < 300 else "failed" if code == GONE else "pending"
    if code == GONE:
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.execute(update(WebhookEndpoint).filter_by(id=endpoint.id).values(active=False))
            await _add_failure_task(tx, endpoint.id, "Its address answered that it is gone, so we paused it.")
    tried = {"attempts": WebhookDelivery.attempts + 1, "attempted_at": clock.now(), "outcome": outcome}
    await _update_pending_delivery(runtime, tenant_id, delivery_id, status=status, **tried)
    if status == "pending":
        raise Unavailable(outcome)


async def mark_delivery_failed(runtime: Runtime, tenant_id: UUID, delivery_id: UUID, _: Exception) -> None:
    await _update_pending_delivery(runtime, tenant_id, delivery_id, status="failed")
    async with runtime.database.transaction(tenant_id) as tx:
        if delivery := await tx.first(select(WebhookDelivery).filter_by(id=delivery_id, status="failed")):
            await _add_failure_task(tx, delivery.endpoint_id, delivery.outcome)


async def delete_old_deliveries(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenant_ids = await tx.all(select(Tenant.id))
    for tenant_id in tenant_ids:
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.execute(
                delete(WebhookDelivery).where(col(WebhookDelivery.created_at) < clock.now() - RETENTION)
            )
