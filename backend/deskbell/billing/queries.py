"""SQL for billing: local copies of Stripe's objects, and idempotency keys."""

from typing import TypeVar

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import select

from deskbell.billing.tables import BillingIdempotencyKey, StripeId, StripeMirror
from deskbell.database.transaction import Transaction
from deskbell.infra import clock

M = TypeVar("M", bound=StripeMirror)


async def get_or_create_mirror(tx: Transaction, blank: M, *, locked: bool = False) -> M:
    """The business's row, which begins as `blank`."""
    query = select(type(blank)).filter_by(live=blank.live).execution_options(populate_existing=True)
    query = query.with_for_update() if locked else query
    if not (row := await tx.first(query)):
        await tx.execute(insert(type(blank)).values(blank.model_dump()).on_conflict_do_nothing())
        row = await tx.first(query)
    assert row
    return row


async def register_stripe_id(tx: Transaction, stripe_id: str) -> None:
    await tx.save(StripeId(id=stripe_id, tenant_id=tx.tenant_id))


async def claim_idempotency_key(tx: Transaction, key: str) -> bool:
    mark = insert(BillingIdempotencyKey).values(tenant_id=tx.tenant_id, key=key, created_at=clock.now())
    return bool(await tx.execute(mark.on_conflict_do_nothing()))
