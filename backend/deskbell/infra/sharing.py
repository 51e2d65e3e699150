"""Shares a process's room for one kind of job, so that a business whose service hangs cannot take it all."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager, nullcontext
from uuid import UUID
from weakref import WeakValueDictionary

from deskbell.infra.jobs import Job


class Room:
    """Outlives the queue's connection, as the jobs under way do."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._gates = WeakValueDictionary[Hashable, asyncio.Semaphore]()

    def _gate(self, key: Hashable, places: int | None) -> asyncio.Semaphore | nullcontext[None]:
        return self._gates.setdefault(key, asyncio.Semaphore(places)) if places else nullcontext()

    @asynccontextmanager
    async def place_for(self, tenant_id: UUID, job_id: int) -> AsyncIterator[None]:
        """Waits behind the business's own jobs first, and takes no common place meanwhile."""
        share = self._job.per_tenant
        async with (
            self._gate(job_id, 1),  # After a lost connection, the queue hands out what is still running.
            self._gate(tenant_id, share),
            self._gate("all", share and self._job.at_once),
        ):
            yield
