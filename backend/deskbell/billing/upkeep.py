"""Billing's start, its jobs, and the rounds that make up for webhooks that never came."""

from datetime import timedelta

from deskbell.billing.accounts import REFRESH_ACCOUNT, offers_deposits
from deskbell.billing.plans import catalog_of, sells_plans
from deskbell.billing.remote import stripe_for
from deskbell.billing.settling import FOLLOW_DEPOSIT
from deskbell.billing.subscribing import REFRESH_SUBSCRIPTION
from deskbell.infra import clock
from deskbell.infra.jobs import Chore
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings

EVENTS_REPEAT_FOR = timedelta(days=30)
PAYMENTS_SETTLE_WITHIN = timedelta(days=30)

_UNSETTLED = """
    SELECT booking_id FROM deposits
    WHERE status = 'refunding' OR status = 'due' AND pay_by < $1 OR watching AND pay_by BETWEEN $2 AND $1
       OR dispute = 'open'
"""


def start_billing(settings: Settings) -> None:
    """Refuses a bad plans file, and loads the SDK now rather than while someone waits."""
    catalog_of(settings)
    if settings.stripe_key:
        stripe_for(settings)


async def chase_deposits(runtime: Runtime) -> None:
    now = clock.now()
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT DISTINCT tenant_id FROM stripe_ids WHERE id LIKE 'acct%'")
    for (tenant_id,) in tenants if runtime.settings.stripe_key else ():
        async with runtime.database.transaction(tenant_id) as tx:
            for (booking_id,) in await tx.sql.fetch(_UNSETTLED, now, now - PAYMENTS_SETTLE_WITHIN):
                await FOLLOW_DEPOSIT.enqueue(tx, booking_id)


async def review_businesses(runtime: Runtime) -> None:
    settings, old = runtime.settings, clock.now() - EVENTS_REPEAT_FOR
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants if settings.stripe_key else ():
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.sql.execute(
                "DELETE FROM billing_marks WHERE key LIKE 'event %' AND created_at < $1", old
            )
            if sells_plans(settings):
                await REFRESH_SUBSCRIPTION.enqueue(tx, tenant_id)
            if offers_deposits(settings):
                await REFRESH_ACCOUNT.enqueue(tx, tenant_id)


BILLING_JOBS = (FOLLOW_DEPOSIT, REFRESH_ACCOUNT, REFRESH_SUBSCRIPTION)
BILLING_CHORES = (
    Chore("billing.deposits", "23 * * * *", chase_deposits),
    Chore("billing.review", "41 7 * * *", review_businesses),
)
