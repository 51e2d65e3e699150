"""Billing's jobs, and the cron jobs that make up for missed webhooks."""

from datetime import timedelta

from deskbell.billing.deposit_payments import notify_owner_of_delay, sync_deposit
from deskbell.billing.plans import plans_enabled
from deskbell.billing.stripe_accounts import REFRESH_ACCOUNT, deposits_enabled
from deskbell.billing.subscriptions import REFRESH_SUBSCRIPTION
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.infra import clock
from deskbell.jobs.queue import CronJob, Job
from deskbell.runtime import Runtime

EVENT_KEY_RETENTION = timedelta(days=30)
MAX_SETTLEMENT_TIME = timedelta(days=30)

_SELECT_UNSETTLED_DEPOSITS = """
    SELECT booking_id FROM deposits
    WHERE status = 'refunding' OR status = 'due' AND pay_by < $1 OR watching AND pay_by BETWEEN $2 AND $1
       OR dispute = 'open'
"""

SYNC_DEPOSIT = Job(DEPOSIT_CHANGED.name, sync_deposit, retries=9, give_up=notify_owner_of_delay)


async def sync_unsettled_deposits(runtime: Runtime) -> None:
    now = clock.now()
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT DISTINCT tenant_id FROM stripe_ids WHERE id LIKE 'acct%'")
    for (tenant_id,) in tenants if runtime.settings.stripe_key else ():
        async with runtime.database.transaction(tenant_id) as tx:
            for (booking_id,) in await tx.sql.fetch(
                _SELECT_UNSETTLED_DEPOSITS, now, now - MAX_SETTLEMENT_TIME
            ):
                await SYNC_DEPOSIT.enqueue(tx, booking_id)


async def refresh_all_businesses(runtime: Runtime) -> None:
    settings, old = runtime.settings, clock.now() - EVENT_KEY_RETENTION
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants if settings.stripe_key else ():
        async with runtime.database.transaction(tenant_id) as tx:
            await tx.sql.execute(
                "DELETE FROM billing_marks WHERE key LIKE 'event %' AND created_at < $1", old
            )
            if plans_enabled(settings):
                await REFRESH_SUBSCRIPTION.enqueue(tx, tenant_id)
            if deposits_enabled(settings):
                await REFRESH_ACCOUNT.enqueue(tx, tenant_id)


BILLING_JOBS = (SYNC_DEPOSIT, REFRESH_ACCOUNT, REFRESH_SUBSCRIPTION)
BILLING_CRON_JOBS = (
    CronJob("billing.deposits", "23 * * * *", sync_unsettled_deposits),
    CronJob("billing.review", "41 7 * * *", refresh_all_businesses),
)
