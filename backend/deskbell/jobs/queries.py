"""SQL on pgqueuer's tables. It is raw, as they have no SQLModel classes."""

from datetime import timedelta
from typing import TYPE_CHECKING

import asyncpg

if TYPE_CHECKING:
    from pgqueuer.db import Driver

    from deskbell.database.transaction import Transaction


_COUNT_JOBS = "SELECT entrypoint, count(*) FROM pgqueuer WHERE {} GROUP BY 1 ORDER BY 1"


async def insert_jobs(
    tx: "Transaction", name: str, delays: dict[bytes, timedelta | None], priority: int
) -> None:
    """Adds a job for each payload in `delays`."""
    from pgqueuer import Queries  # slow to import, and most commands enqueue nothing

    if delays:
        await Queries.from_asyncpg_connection(tx.sql).enqueue(
            [name] * len(delays), [*delays], [priority] * len(delays), [*delays.values()]
        )


async def uncount_attempt(driver: "Driver", job_id: int) -> None:
    await driver.execute("UPDATE pgqueuer SET attempts = attempts - 1 WHERE id = $1", job_id)


async def delete_old_job_logs(tx: "Transaction") -> None:
    await tx.sql.execute("DELETE FROM pgqueuer_log WHERE created < now() - interval '7 days'")


async def count_overdue_jobs(sql: asyncpg.Connection, minutes: int) -> dict[str, int]:
    query = _COUNT_JOBS.format("status = 'queued' AND execute_after < now() - make_interval(mins => $1)")
    return {row[0]: row[1] for row in await sql.fetch(query, minutes)}


async def count_failed_jobs_this_week(sql: asyncpg.Connection) -> dict[str, int]:
    query = _COUNT_JOBS.format("status = 'failed' AND updated > now() - interval '7 days'")
    return {row[0]: row[1] for row in await sql.fetch(query)}
