"""The jobs that apply retention periods and delete closed accounts."""

from contextlib import suppress
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, NotFound
from deskbell.jobs.queue import CronJob, Job
from deskbell.privacy.account_closure import delete_account_if_due
from deskbell.privacy.queries import EXPIRY_CONDITIONS, RETENTION_BATCH_SIZE, delete_expired_batch, fetch_ids
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business

MAX_RETENTION_MONTHS = 120


async def set_retention_months(tx: Transaction, months: int | None) -> None:
    """Nothing is deleted before the next night's round, so a slip can be put right."""
    if months is not None and not 1 <= months <= MAX_RETENTION_MONTHS:
        raise BadInput(f"Choose from 1 to {MAX_RETENTION_MONTHS} months.")
    await tx.sql.execute("UPDATE tenants SET keep_months = $2 WHERE id = $1", tx.tenant_id, months)


async def _delete_expired(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Stops at the first full batch and queues itself again, so other work gets its turn."""
    limit = "SELECT $2::timestamptz - keep_months * interval '1 month' FROM tenants WHERE id = $1"
    for table in EXPIRY_CONDITIONS:
        async with runtime.database.transaction(tenant_id) as tx:
            if not (before := await tx.sql.fetchval(limit, tenant_id, clock.now())):
                return
            if await delete_expired_batch(tx, table, before) == RETENTION_BATCH_SIZE:
                await DELETE_EXPIRED.enqueue(tx, tenant_id)
                return


DELETE_EXPIRED = Job("retention.delete", _delete_expired, concurrency=1)


async def _delete_account(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    with suppress(NotFound):
        await delete_account_if_due(runtime, await get_business(runtime.database, tenant_id))


async def enqueue_account_deletions(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await fetch_ids(tx, "SELECT id FROM tenants WHERE deleted_from <= $1", clock.now())
    for tenant_id in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await DELETE_ACCOUNT.enqueue(tx, tenant_id)


DELETE_ACCOUNT = Job("closing.delete", _delete_account, retries=3, concurrency=1)
DELETE_CLOSED_ACCOUNTS = CronJob("closing.round", "47 * * * *", enqueue_account_deletions)


async def enqueue_retention_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await fetch_ids(tx, "SELECT id FROM tenants WHERE keep_months IS NOT NULL")
    for tenant_id in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await DELETE_EXPIRED.enqueue(tx, tenant_id)


APPLY_RETENTION = CronJob("retention.round", "29 2 * * *", enqueue_retention_jobs)
