"""The cron job that deletes old form submissions."""

from datetime import timedelta

from deskbell.form_submissions import queries
from deskbell.infra import clock
from deskbell.jobs.queue import CronJob
from deskbell.runtime import Runtime

RETENTION = timedelta(days=1)


async def _delete_old_submissions(runtime: Runtime) -> None:
    await queries.delete_submissions_before(runtime.database, clock.now() - RETENTION)


DELETE_OLD_SUBMISSIONS = CronJob("dashboard.forget_submissions", "11 * * * *", _delete_old_submissions)
