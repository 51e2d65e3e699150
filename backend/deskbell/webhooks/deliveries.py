"""Sending events, and the log of how that went."""

from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, delete, select, update

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound, Refusal, Unavailable
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.limits import Limit, spend
from deskbell.infra.outbound import Outbound
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.infra.runtime import Runtime
from deskbell.infra.sealing import unseal
from deskbell.infra.text import shortened
from deskbell.infra.webhooks import signed_headers
from deskbell.tasks.service import add_task
from deskbell.tenants.tables import Tenant
from deskbell.webhooks.endpoints import get_endpoint
from deskbell.webhooks.events import DELIVERY_DUE, queue_delivery
from deskbell.webhooks.tables import Delivery, DeliveryStatus, Endpoint

SECONDS = 10
GONE = 410
KEPT_FOR = timedelta(days=30)
BY_HAND = Limit(what="tests and resends", window=timedelta(hours=1), per_client=120, per_business=120)


class ListedDelivery(Struct, frozen=True):
    id: UUID
    type: str
    status: DeliveryStatus
    attempts: int
    attempted_at: datetime | None
    outcome: str | None
    body: str
    created_at: datetime


async def list_deliveries(
    tx: Transaction, endpoint_id: UUID, *, cursor: str | None = None, limit: int = DEFAULT_SIZE
) -> Page[ListedDelivery]:
    await get_endpoint(tx, endpoint_id)
    query = select(Delivery).filter_by(endpoint_id=endpoint_id)
    return await newest_first(tx, query, ListedDelivery, cursor, limit)


async def _allow_by_hand(tx: Transaction, endpoint_id: UUID, client: str | None) -> None:
    if not (await get_endpoint(tx, endpoint_id)).active:
        raise Conflict("This webhook is paused. Resume it first.")
    await spend(tx, BY_HAND, client)


async def send_test(tx: Transaction, endpoint_id: UUID, client: str | None) -> None:
    await _allow_by_hand(tx, endpoint_id, client)
    await queue_delivery(tx, endpoint_id, "webhook.test", endpoint_id, {"id": endpoint_id})


async def resend(tx: Transaction, endpoint_id: UUID, delivery_id: UUID, client: str | None) -> None:
    await _allow_by_hand(tx, endpoint_id, client)
    delivery = update(Delivery).filter_by(id=delivery_id, endpoint_id=endpoint_id)
    if not await tx.execute(delivery.values(status="pending")):
        raise NotFound("There is no such delivery.")
    await DELIVERY_DUE.enqueue(tx, delivery_id)


async def _note(runtime: Runtime, tenant_id: UUID, delivery_id: UUID, **values: object) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.execute(update(Delivery).filter_by(id=delivery_id, status="pending").values(**values))
        tx.announce(tenant_id)


async def _attempt(runtime: Runtime, endpoint: Endpoint, delivery: Delivery) -> tuple[int, str]:
    """The answer's status, or 0, and the same in words. Its body is never kept."""
    try:
        headers = signed_headers(
            unseal(runtime.settings, endpoint.sealed_secret), str(delivery.id), delivery.body
        )
        answer = await Outbound(runtime.settings.allowed_networks).fetch(
            endpoint.url, method="POST", headers=headers, content=delivery.body.encode(), seconds=SECONDS
        )
    except Refusal as refusal:
        return 0, shortened(str(refusal), 300)
    return answer.status, f"Answered {answer.status}."


async def _report(tx: Transaction, endpoint_id: UUID, cause: str | None) -> None:
    title = "A webhook didn’t get its events"
    await add_task(tx, f"webhook {endpoint_id}", title, cause, page="webhooks", for_admins=True)


async def _deliver(runtime: Runtime, tenant_id: UUID, delivery_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        delivery = await tx.first(select(Delivery).filter_by(id=delivery_id, status="pending"))
        endpoint = await tx.first(select(Endpoint).filter_by(id=delivery.endpoint_id)) if delivery else None
    if not delivery or not endpoint:
        return
    if not endpoint.active:
        await _note(runtime, tenant_id, delivery_id, status="failed", outcome="The webhook was paused.")
        return
    code, outcome = await _attempt(runtime, endpoint, delivery)
    status = "delivered" if 200 <= code < 300 else "failed" if code == GONE else "pending"
    if code == GONE:
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.execute(update(Endpoint).filter_by(id=endpoint.id).values(active=False))
            await _report(tx, endpoint.id, "Its address answered that it is gone, so we paused it.")
    tried = {"attempts": Delivery.attempts + 1, "attempted_at": clock.now(), "outcome": outcome}
    await _note(runtime, tenant_id, delivery_id, status=status, **tried)
    if status == "pending":
        raise Unavailable(outcome)


async def _give_up(runtime: Runtime, tenant_id: UUID, delivery_id: UUID, _: Exception) -> None:
    await _note(runtime, tenant_id, delivery_id, status="failed")
    async with runtime.database.transaction(tenant_id) as tx:
        if delivery := await tx.first(select(Delivery).filter_by(id=delivery_id, status="failed")):
            await _report(tx, delivery.endpoint_id, delivery.outcome)


async def _forget_old_deliveries(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenant_ids = await tx.all(select(Tenant.id))
    for tenant_id in tenant_ids:
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.execute(delete(Delivery).where(col(Delivery.created_at) < clock.now() - KEPT_FOR))


DELIVER_EVENT = Job(DELIVERY_DUE.name, _deliver, retries=32, at_once=16, per_tenant=4, give_up=_give_up)
FORGET_OLD_DELIVERIES = Chore("webhooks.forget", "41 3 * * *", _forget_old_deliveries)
