"""Lists the businesses, for cron jobs that visit each."""

from collections.abc import Sequence
from uuid import UUID

from sqlmodel import select

from deskbell.database.pool import Database
from deskbell.tenants.tables import Tenant


async def list_tenant_ids(database: Database) -> Sequence[UUID]:
    async with database.transaction(None) as tx:
        return await tx.all(select(Tenant.id))
