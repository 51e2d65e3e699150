"""Cron jobs that delete finished jobs and expired rate limit counts."""

from deskbell.infra import clock
from deskbell.jobs.queue import CronJob
from deskbell.runtime import Runtime


async def _delete_finished_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await tx.sql.execute("DELETE FROM pgqueuer_log WHERE created < now() - interval '7 days'")


DELETE_FINISHED_JOBS = CronJob("jobs.forget", "17 3 * * *", _delete_finished_jobs)


async def _delete_expired_rate_counts(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await tx.sql.execute("DELETE FROM rate_counts WHERE resets_at < $1", clock.now())


DELETE_EXPIRED_RATE_COUNTS = CronJob("limits.forget", "7 * * * *", _delete_expired_rate_counts)
