"""The jobs that apply retention periods and delete closed accounts."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.jobs.queue import CronJob, Job
from deskbell.privacy.account_closure import delete_account_if_due
from deskbell.privacy.queries import list_tenants_to_delete, list_tenants_with_retention
from deskbell.privacy.retention import DELETE_EXPIRED
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business


async def _delete_account(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    with suppress(NotFound):
        await delete_account_if_due(runtime, await get_business(runtime.database, tenant_id))


async def _enqueue_for_each(runtime: Runtime, job: Job, tenant_ids: Sequence[UUID]) -> None:
    for tenant_id in tenant_ids:
        async with runtime.database.transaction(tenant_id) as tx:
            await job.enqueue(tx, tenant_id)


async def enqueue_account_deletions(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenant_ids = await list_tenants_to_delete(tx, clock.now())
    await _enqueue_for_each(runtime, DELETE_ACCOUNT, tenant_ids)


async def enqueue_retention_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenant_ids = await list_tenants_with_retention(tx)
    await _enqueue_for_each(runtime, DELETE_EXPIRED, tenant_ids)


DELETE_ACCOUNT = Job("closing.delete", _delete_account, retries=3, concurrency=1)
DELETE_CLOSED_ACCOUNTS = CronJob("closing.round", "47 * * * *", enqueue_account_deletions)
APPLY_RETENTION = CronJob("retention.round", "29 2 * * *", enqueue_retention_jobs)
