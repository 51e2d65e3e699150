from contextlib import suppress

import pytest

from deskbell import app as wiring
from deskbell.infra.ids import new_id
from deskbell.infra.jobs import Job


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
    monkeypatch.setattr(wiring, "JOBS", [job])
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
    [recorded] = await shop.runtime.database.lookup(kept)
    assert ("OSError" in recorded, "OSError: down" in recorded) == (True, False)
