"""The retention period, and the job that deletes a business's records once they are older."""

from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.jobs.queue import Job
from deskbell.privacy.queries import EXPIRY_CONDITIONS, delete_expired_batch
from deskbell.runtime import Runtime
from deskbell.tenants.queries import update_tenant

MAX_RETENTION_MONTHS = 120


async def set_retention_months(tx: Transaction, months: int | None) -> None:
    """Sets the period. Nothing is deleted before the next nightly run, so a mistake can be corrected."""
    if months is not None and not 1 <= months <= MAX_RETENTION_MONTHS:
        raise BadInput(f"Choose from 1 to {MAX_RETENTION_MONTHS} months.")
    await update_tenant(tx, keep_months=months)


async def _delete_expired(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Stops at the first full batch and queues itself again, so that other work gets its turn."""
    for table in EXPIRY_CONDITIONS:
        async with runtime.database.transaction(tenant_id) as tx:
            if await delete_expired_batch(tx, table, clock.now()):
                await DELETE_EXPIRED.enqueue(tx, tenant_id)
                return


DELETE_EXPIRED = Job("retention.delete", _delete_expired, concurrency=1)
