"""SQL for billing: local copies of Stripe's objects, deposits, usage and idempotency keys.

Raw are the statements that chat turns run, the look-up outside any transaction, and two filters of deposits
that are shorter that way.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select

from deskbell.billing.tables import BillingIdempotencyKey, DepositRow, StripeId, StripeMirror, Subscription
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.infra import clock

M = TypeVar("M", bound=StripeMirror)


async def get_or_create_mirror(tx: Transaction, blank: M, *, locked: bool = False) -> M:
    """The business's row, which is created from `blank` if there is none."""
    query = select(type(blank)).filter_by(live=blank.live).execution_options(populate_existing=True)
    query = query.with_for_update() if locked else query
    if not (row := await tx.first(query)):
        await tx.execute(insert(type(blank)).values(blank.model_dump()).on_conflict_do_nothing())
        row = await tx.first(query)
    assert row
    return row


async def find_subscription(tx: Transaction, *, live: bool) -> Subscription | None:
    return await tx.first(select(Subscription).filter_by(live=live))


async def find_ready_account_id(tx: Transaction, *, live: bool) -> str | None:
    query = "SELECT account_id FROM stripe_accounts WHERE live = $1 AND status = 'ready' AND NOT paused"
    account_id: str | None = await tx.sql.fetchval(query, live)
    return account_id


async def count_chat_bookings(tx: Transaction, since: datetime) -> int:
    query = """SELECT count(*) FROM bookings WHERE created_at >= $1 AND conversation_id IS NOT NULL
               AND status <> 'held' AND (was_confirmed OR status <> 'cancelled')"""
    return int(await tx.sql.fetchval(query, since))


async def find_deposit(tx: Transaction, booking_id: UUID) -> DepositRow | None:
    return await tx.first(select(DepositRow).filter_by(booking_id=booking_id))


async def find_deposit_booking_id(
    tx: Transaction, account_id: str, session_id: str | None, payment_id: str | None
) -> UUID | None:
    query = "SELECT booking_id FROM deposits WHERE account_id = $1 AND (session_id = $2 OR payment_id = $3)"
    booking_id: UUID | None = await tx.sql.fetchval(query, account_id, session_id, payment_id)
    return booking_id


async def list_unsettled_booking_ids(tx: Transaction, since: datetime, now: datetime) -> list[UUID]:
    query = """SELECT booking_id FROM deposits WHERE status = 'refunding' OR dispute = 'open'
               OR status = 'due' AND pay_by < $2 OR watching AND pay_by BETWEEN $1 AND $2"""
    return [booking_id for (booking_id,) in await tx.sql.fetch(query, since, now)]


async def find_tenant_id(database: Database, stripe_id: str | None) -> UUID | None:
    row = await database.fetch_global_row("SELECT tenant_id FROM stripe_ids WHERE id = $1", stripe_id)
    return row[0] if row else None


async def list_tenants_with_accounts(database: Database) -> Sequence[UUID]:
    async with database.transaction(None) as tx:
        return await tx.all(select(StripeId.tenant_id).where(col(StripeId.id).like("acct%")).distinct())


async def register_stripe_id(tx: Transaction, stripe_id: str) -> None:
    await tx.save(StripeId(id=stripe_id, tenant_id=tx.tenant_id))


async def claim_idempotency_key(tx: Transaction, key: str) -> bool:
    mark = insert(BillingIdempotencyKey).values(tenant_id=tx.tenant_id, key=key, created_at=clock.now())
    return bool(await tx.execute(mark.on_conflict_do_nothing()))


async def delete_event_keys(tx: Transaction, before: datetime) -> None:
    old = delete(BillingIdempotencyKey).where(col(BillingIdempotencyKey.created_at) < before)
    await tx.execute(old.where(col(BillingIdempotencyKey.key).like("event %")))
