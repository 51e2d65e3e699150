"""Declares and enqueues jobs. A job may run more than once, so it must be idempotent."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.jobs.queries import insert_jobs
from deskbell.runtime import Runtime

JobHandler = Callable[[Runtime, UUID, UUID], Awaitable[None]]
"""Takes the tenant's id and the id of the row to work on."""
NO_TENANT = UUID(int=0)


@dataclass(frozen=True)
class Signal:
    """The name of a job that a higher layer defines, so that a lower one can enqueue it."""

    name: str

    async def enqueue(self, tx: Transaction, subject: UUID, delay: timedelta | None = None) -> None:
        """Enqueues the job in the transaction of its cause: both happen, or neither."""
        await self.enqueue_many(tx, {subject: delay})

    async def enqueue_many(self, tx: Transaction, delays: Mapping[UUID, timedelta | None]) -> None:
        """Enqueues a job for each subject, in one statement."""
        by_payload = {tx.tenant_id.bytes + subject.bytes: delay for subject, delay in delays.items()}
        await insert_jobs(tx, self.name, by_payload, priority=0)

    async def enqueue_global(self, tx: Transaction, subject: UUID) -> None:
        """Enqueues the installation's own work, which gets `NO_TENANT` and goes ahead of businesses'."""
        await insert_jobs(tx, self.name, {NO_TENANT.bytes + subject.bytes: None}, priority=1)


@dataclass(frozen=True)
class Job(Signal):
    """Listed in app.py. Retried with a delay that doubles from five seconds up to `max_delay`."""

    run: JobHandler
    retries: int = 12
    max_delay: timedelta = timedelta(hours=1)
    concurrency: int = 4
    """Across all processes, unless `per_tenant` is given."""
    per_tenant: int | None = None
    """For work that waits on a business's own service. This and `concurrency` then count in each process."""
    give_up: Callable[[Runtime, UUID, UUID, Exception], Awaitable[None]] | None = None
    """Shows the owner that the last attempt failed too."""


@dataclass(frozen=True)
class CronJob:
    """Listed in app.py. One process runs it at each time that the cron expression names."""

    name: str
    cron: str
    run: Callable[[Runtime], Awaitable[None]]
