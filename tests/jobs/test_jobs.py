from contextlib import suppress
from datetime import timedelta

import asyncpg
import pytest
from pgqueuer import Queries
from pgqueuer.ports.repository import EntrypointExecutionParameter

from deskbell.infra.ids import new_id
from deskbell.jobs.queue import Job


@pytest.fixture
def calls():
    return []


@pytest.fixture
def job(monkeypatch, calls):
    async def fail(runtime, tenant_id, subject):
        calls.append((tenant_id, subject))
        raise OSError("down")

    async def give_up(runtime, tenant_id, subject, error):
        calls.append(str(error))

    job = Job("test.fail", fail, retries=1, give_up=give_up)
    monkeypatch.setattr("deskbell.app.JOBS", [job])
    return job


async def test_a_job_that_is_a_transactions_first_statement_is_rolled_back_with_it(
    shop, job, calls, run_jobs
):
    with suppress(ZeroDivisionError):
        async with shop.transaction() as tx:
            await job.enqueue(tx, new_id())
            raise ZeroDivisionError
    await run_jobs()
    assert calls == []


async def test_a_failing_job_is_retried_and_then_given_up(shop, job, calls, run_jobs):
    async with shop.transaction() as tx:
        await job.enqueue(tx, subject := new_id())
    for _ in range(3):
        await run_jobs(retries_too=True)
    assert calls == [(shop.id, subject), (shop.id, subject), "down"]
    kept = "SELECT string_agg(traceback::text, '') FROM pgqueuer_log WHERE entrypoint = 'test.fail'"
    [recorded] = await shop.runtime.database.fetch_global_row(kept)
    assert ("OSError" in recorded, "OSError: down" in recorded) == (True, False)


async def test_looking_for_work_does_not_read_the_jobs_that_are_not_due(app, database_urls):
    sql = await asyncpg.connect(database_urls.owner, server_settings={"enable_seqscan": "off"})
    read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'pgqueuer'"
    try:
        await sql.execute("BEGIN; DELETE FROM pgqueuer")
        queries = Queries.from_asyncpg_connection(sql)
        for name, count, delay in (("later", 2000, timedelta(days=1)), ("due", 300, timedelta(days=-1))):
            await queries.enqueue([name] * count, [None] * count, [0] * count, [delay] * count)
        await sql.execute("ANALYZE pgqueuer")
        before = await sql.fetchval(read)
        wanted = {"later": EntrypointExecutionParameter(concurrency_limit=4)}
        assert await queries.dequeue(10, wanted, new_id(), None, timedelta(seconds=30)) == []
        assert await sql.fetchval(read) - before < 50
    finally:
        await sql.close()
