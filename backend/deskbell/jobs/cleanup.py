"""Cron jobs that delete finished jobs and expired rate limit counts."""

from deskbell.jobs.queries import delete_old_job_logs
from deskbell.jobs.queue import CronJob
from deskbell.rate_limits import delete_expired_counts
from deskbell.runtime import Runtime


async def _delete_finished_jobs(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await delete_old_job_logs(tx)


async def _delete_expired_rate_counts(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await delete_expired_counts(tx)


DELETE_FINISHED_JOBS = CronJob("jobs.forget", "17 3 * * *", _delete_finished_jobs)
DELETE_EXPIRED_RATE_COUNTS = CronJob("limits.forget", "7 * * * *", _delete_expired_rate_counts)
