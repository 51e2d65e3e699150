"""Runs jobs and cron jobs, with retries and concurrency limits, and reconnects to the database."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from datetime import timedelta
from uuid import UUID
from weakref import WeakValueDictionary

import asyncpg
import structlog
from pgqueuer import Queries, QueueManager, RetryRequested, SchedulerManager, models

from deskbell.database.pool import PLANNER_SETTINGS
from deskbell.jobs.queries import uncount_attempt
from deskbell.jobs.queue import CronJob, Job
from deskbell.runtime import Runtime

FIRST_RETRY_DELAY = timedelta(seconds=5)
MAX_DOUBLINGS = 20
RECONNECT_SECONDS = 1
WATCH_SECONDS = 0.25

log = structlog.get_logger()


class ConcurrencyLimiter:
    """Limits how many of one job run at once. It outlives the queue's connection, as running jobs do."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._semaphores = WeakValueDictionary[Hashable, asyncio.Semaphore]()

    def _semaphore(self, key: Hashable, limit: int | None) -> asyncio.Semaphore | nullcontext[None]:
        return self._semaphores.setdefault(key, asyncio.Semaphore(limit)) if limit else nullcontext()

    @asynccontextmanager
    async def acquire(self, tenant_id: UUID, job_id: int) -> AsyncIterator[None]:
        """Waits behind the business's own jobs first, and takes no shared slot meanwhile."""
        per_tenant = self._job.per_tenant
        async with (
            self._semaphore(job_id, 1),  # After a lost connection, the queue hands out what is still running.
            self._semaphore(tenant_id, per_tenant),
            self._semaphore("all", per_tenant and self._job.concurrency),
        ):
            yield


class RetriesExhausted(Exception):
    """A job's last attempt failed."""


async def run_worker(
    runtime: Runtime, jobs: Sequence[Job], cron_jobs: Sequence[CronJob], stop: asyncio.Event
) -> None:
    """Runs until `stop` is set and the running jobs have finished."""
    limiters = {job: ConcurrencyLimiter(job) for job in jobs}

    async def run_session(ending: asyncio.Event) -> None:
        try:
            await _run_until_disconnected(runtime, limiters, cron_jobs, ending)
        except Exception as error:
            log.warning("jobs lost the database", error=type(error).__name__)
        finally:
            ending.set()

    async with asyncio.TaskGroup() as sessions:
        while not stop.is_set():
            # The next session does not wait for this one's jobs, of which one may take minutes.
            ending = asyncio.Event()
            sessions.create_task(run_session(ending))
            await _wait_for_any(ending, stop)
            ending.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), RECONNECT_SECONDS)


async def _wait_for_any(*events: asyncio.Event) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()


async def _run_until_disconnected(
    runtime: Runtime,
    limiters: Mapping[Job, ConcurrencyLimiter],
    cron_jobs: Sequence[CronJob],
    ending: asyncio.Event,
) -> None:
    url = runtime.settings.direct_database_url or runtime.database.url
    sql = await asyncpg.connect(url, server_settings=PLANNER_SETTINGS | {"application_name": "deskbell-jobs"})
    queries = Queries.from_asyncpg_connection(sql)
    queue, scheduler = QueueManager(queries), SchedulerManager(queries)
    scheduler.shutdown = queue.shutdown = ending
    for job, limiter in limiters.items():
        _register_job(queue, job, limiter, runtime)
    for cron_job in cron_jobs:
        _register_cron_job(scheduler, cron_job, runtime)

    lease = timedelta(seconds=runtime.settings.job_lease_seconds)
    taking_jobs = queue.run(
        batch_size=1,  # Otherwise a finished job keeps its place until a timer fires.
        heartbeat_timeout=lease,
        dequeue_timeout=lease / 3,  # Nothing announces that a dead process's lease has ended.
        shutdown_on_listener_failure=True,
        log_aggregation_interval=timedelta(),
    )
    tasks = [asyncio.create_task(taking_jobs), asyncio.create_task(scheduler.run())]
    try:
        # asyncpg tells no listener of a connection that it gave up itself, in the middle of a query.
        while not sql.is_closed() and not any(task.done() for task in tasks):
            await asyncio.wait(tasks, timeout=WATCH_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        ending.set()  # Never cancelled: pgqueuer drops a job whose task is cancelled.
        await asyncio.wait(tasks)
        await asyncio.gather(*tasks)
    finally:
        sql.terminate()


def _register_job(queue: QueueManager, job: Job, limiter: ConcurrencyLimiter, runtime: Runtime) -> None:
    @queue.entrypoint(job.name, concurrency_limit=0 if job.per_tenant else job.concurrency, on_failure="hold")
    async def take(queued: models.Job) -> None:
        assert queued.payload
        tenant_id, subject = UUID(bytes=queued.payload[:16]), UUID(bytes=queued.payload[16:])
        async with limiter.acquire(tenant_id, queued.id):
            if queue.shutdown.is_set():
                await uncount_attempt(queue.queries.driver, queued.id)
                raise RetryRequested(timedelta(), "not begun")
            await _run_attempt(job, runtime, tenant_id, subject, queued.attempts)


def _register_cron_job(scheduler: SchedulerManager, cron_job: CronJob, runtime: Runtime) -> None:
    @scheduler.schedule(cron_job.name, cron_job.cron)
    async def run(_: models.Schedule) -> None:
        await cron_job.run(runtime)


async def _run_attempt(job: Job, runtime: Runtime, tenant_id: UUID, subject: UUID, failures: int) -> None:
    try:
        await job.run(runtime, tenant_id, subject)
    except Exception as error:
        log.warning("job failed", job=job.name, subject=str(subject), exc_info=error)
        # The queue stores what is raised, and an error's message may quote someone.
        if failures < job.retries:
            delay = min(FIRST_RETRY_DELAY * 2 ** min(failures, MAX_DOUBLINGS), job.max_delay)
            raise RetryRequested(delay, type(error).__name__) from None
        if job.give_up:
            try:
                await job.give_up(runtime, tenant_id, subject, error)
            except Exception as second:
                log.error("a job's failure was not shown", job=job.name, exc_info=second)
        raise RetriesExhausted(type(error).__name__) from None
