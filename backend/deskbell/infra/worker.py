"""Runs jobs and chores, and carries on after losing the database."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import asyncpg
import structlog
from pgqueuer import Queries, QueueManager, RetryRequested, SchedulerManager, models

from deskbell.infra.database import PLANNING
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.sharing import Room

FIRST_DELAY = timedelta(seconds=5)
MAX_DOUBLINGS = 20
RECONNECT_SECONDS = 1
WATCH_SECONDS = 0.25

_NOT_AN_ATTEMPT = "UPDATE pgqueuer SET attempts = attempts - 1 WHERE id = $1"

log = structlog.get_logger()


class GivenUp(Exception):
    """A job's last attempt failed."""


async def work(runtime: Runtime, jobs: Sequence[Job], chores: Sequence[Chore], stop: asyncio.Event) -> None:
    """Once `stop` is set, returns when the running jobs have finished."""
    rooms = {job: Room(job) for job in jobs}
    async with asyncio.TaskGroup() as shifts:
        while not stop.is_set():
            # The next shift does not wait for this one's jobs, of which one may take minutes.
            ending = asyncio.Event()
            shifts.create_task(_shift(runtime, rooms, chores, ending))
            await _either(ending, stop)
            ending.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), RECONNECT_SECONDS)


async def _either(*events: asyncio.Event) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()


async def _shift(
    runtime: Runtime, rooms: Mapping[Job, Room], chores: Sequence[Chore], ending: asyncio.Event
) -> None:
    try:
        await _work_until_lost(runtime, rooms, chores, ending)
    except Exception as error:
        log.warning("jobs lost the database", error=type(error).__name__)
    finally:
        ending.set()


async def _work_until_lost(
    runtime: Runtime, rooms: Mapping[Job, Room], chores: Sequence[Chore], ending: asyncio.Event
) -> None:
    url = runtime.settings.direct_database_url or runtime.database.url
    sql = await asyncpg.connect(url, server_settings=PLANNING | {"application_name": "deskbell-jobs"})
    queries = Queries.from_asyncpg_connection(sql)
    queue, scheduler = QueueManager(queries), SchedulerManager(queries)
    scheduler.shutdown = queue.shutdown = ending
    for job, room in rooms.items():
        _add_job(queue, job, room, runtime)
    for chore in chores:
        _add_chore(scheduler, chore, runtime)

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


def _add_job(queue: QueueManager, job: Job, room: Room, runtime: Runtime) -> None:
    @queue.entrypoint(job.name, concurrency_limit=0 if job.per_tenant else job.at_once, on_failure="hold")
    async def take(queued: models.Job) -> None:
        assert queued.payload
        tenant_id, subject = UUID(bytes=queued.payload[:16]), UUID(bytes=queued.payload[16:])
        async with room.place_for(tenant_id, queued.id):
            if queue.shutdown.is_set():
                await queue.queries.driver.execute(_NOT_AN_ATTEMPT, queued.id)
                raise RetryRequested(timedelta(), "not begun")
            await _attempt(job, runtime, tenant_id, subject, queued.attempts)


async def _attempt(job: Job, runtime: Runtime, tenant_id: UUID, subject: UUID, failures: int) -> None:
    try:
        await job.run(runtime, tenant_id, subject)
    except Exception as error:
        log.warning("job failed", job=job.name, subject=str(subject), exc_info=error)
        # The queue stores what is raised, and an error's message may quote someone.
        if failures < job.retries:
            delay = min(FIRST_DELAY * 2 ** min(failures, MAX_DOUBLINGS), job.max_delay)
            raise RetryRequested(delay, type(error).__name__) from None
        if job.give_up:
            try:
                await job.give_up(runtime, tenant_id, subject, error)
            except Exception as second:
                log.error("a job's failure was not shown", job=job.name, exc_info=second)
        raise GivenUp(type(error).__name__) from None


def _add_chore(scheduler: SchedulerManager, chore: Chore, runtime: Runtime) -> None:
    @scheduler.schedule(chore.name, chore.cron)
    async def run(_: models.Schedule) -> None:
        await chore.run(runtime)


async def _forget_finished_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await tx.sql.execute("DELETE FROM pgqueuer_log WHERE created < now() - interval '7 days'")


FORGET_FINISHED_JOBS = Chore("jobs.forget", "17 3 * * *", _forget_finished_jobs)
