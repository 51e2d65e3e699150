"""Runs jobs and chores, and carries on after losing the database."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import asyncpg
import structlog
from pgqueuer import Queries, QueueManager, RetryRequested, SchedulerManager, models

from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime

FIRST_DELAY = timedelta(seconds=5)
LONGEST_DELAY = timedelta(hours=1)
RECONNECT_SECONDS = 1

log = structlog.get_logger()


class GivenUp(Exception):
    """A job's last attempt failed."""


async def work(runtime: Runtime, jobs: Sequence[Job], chores: Sequence[Chore], stop: asyncio.Event) -> None:
    """Once `stop` is set, returns when the running jobs have finished."""
    while not stop.is_set():
        try:
            await _work_until_lost(runtime, jobs, chores, stop)
        except Exception as error:
            log.warning("jobs lost the database", error=type(error).__name__)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), RECONNECT_SECONDS)


async def _work_until_lost(
    runtime: Runtime, jobs: Sequence[Job], chores: Sequence[Chore], stop: asyncio.Event
) -> None:
    url = runtime.settings.direct_database_url or runtime.database.url
    sql = await asyncpg.connect(url, server_settings={"application_name": "deskbell-jobs"})
    queries = Queries.from_asyncpg_connection(sql)
    queue, scheduler = QueueManager(queries), SchedulerManager(queries)
    ending = scheduler.shutdown = queue.shutdown
    for job in jobs:
        _add_job(queue, job, runtime)
    for chore in chores:
        _add_chore(scheduler, chore, runtime)

    # Ended by their event, never cancelled: pgqueuer drops a job whose task is cancelled.
    sql.add_termination_listener(lambda _: ending.set())
    tasks = [
        asyncio.create_task(
            queue.run(shutdown_on_listener_failure=True, log_aggregation_interval=timedelta())
        ),
        asyncio.create_task(scheduler.run()),
    ]
    stopped = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([*tasks, stopped], return_when=asyncio.FIRST_COMPLETED)
        ending.set()
        await asyncio.wait(tasks)
        await asyncio.gather(*tasks)
    finally:
        stopped.cancel()
        sql.terminate()


def _add_job(queue: QueueManager, job: Job, runtime: Runtime) -> None:
    @queue.entrypoint(job.name, concurrency_limit=job.at_once, on_failure="hold")
    async def attempt(queued: models.Job) -> None:
        assert queued.payload
        tenant_id, subject = UUID(bytes=queued.payload[:16]), UUID(bytes=queued.payload[16:])
        try:
            await job.run(runtime, tenant_id, subject)
        except Exception as error:
            log.warning("job failed", job=job.name, subject=str(subject), exc_info=error)
            # The queue stores what is raised, and an error's message may quote someone.
            if queued.attempts < job.retries:
                delay = min(FIRST_DELAY * 2**queued.attempts, LONGEST_DELAY)
                raise RetryRequested(delay, type(error).__name__) from None
            if job.give_up:
                await job.give_up(runtime, tenant_id, subject, error)
            raise GivenUp(type(error).__name__) from None


def _add_chore(scheduler: SchedulerManager, chore: Chore, runtime: Runtime) -> None:
    @scheduler.schedule(chore.name, chore.cron)
    async def run(_: models.Schedule) -> None:
        await chore.run(runtime)


async def _forget_finished_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await tx.sql.execute("DELETE FROM pgqueuer_log WHERE created < now() - interval '7 days'")


FORGET_FINISHED_JOBS = Chore("jobs.forget", "17 3 * * *", _forget_finished_jobs)
