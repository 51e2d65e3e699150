"""Billing's jobs, and the cron jobs that make up for missed webhooks."""

from datetime import timedelta

from deskbell.billing import queries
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

SYNC_DEPOSIT = Job(DEPOSIT_CHANGED.name, sync_deposit, retries=9, give_up=notify_owner_of_delay)


async def sync_unsettled_deposits(runtime: Runtime) -> None:
    if not runtime.settings.stripe_key:
        return
    now = clock.now()
    for tenant_id in await queries.list_tenants_with_accounts(runtime.database):
        async with runtime.database.transaction(tenant_id) as tx:
            for booking_id in await queries.list_unsettled_booking_ids(tx, now - MAX_SETTLEMENT_TIME, now):
                await SYNC_DEPOSIT.enqueue(tx, booking_id)


async def refresh_all_businesses(runtime: Runtime) -> None:
    if not runtime.settings.stripe_key:
        return
    for tenant_id in await runtime.database.list_tenant_ids():
        async with runtime.database.transaction(tenant_id) as tx:
            await queries.delete_event_keys(tx, clock.now() - EVENT_KEY_RETENTION)
            if plans_enabled(runtime.settings):
                await REFRESH_SUBSCRIPTION.enqueue(tx, tenant_id)
            if deposits_enabled(runtime.settings):
                await REFRESH_ACCOUNT.enqueue(tx, tenant_id)


BILLING_JOBS = (SYNC_DEPOSIT, REFRESH_ACCOUNT, REFRESH_SUBSCRIPTION)
BILLING_CRON_JOBS = (
    CronJob("billing.deposits", "23 * * * *", sync_unsettled_deposits),
    CronJob("billing.review", "41 7 * * *", refresh_all_businesses),
)
