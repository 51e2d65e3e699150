"""Jobs that hang, and jobs that lose the database."""

import asyncio

import asyncpg
import pytest

from deskbell import app as wiring
from deskbell.infra.ids import new_id
from deskbell.jobs import worker
from deskbell.jobs.queue import Job
from deskbell.mail import providers
from deskbell.webhooks.jobs import DELIVER_WEBHOOK
from tests.faults.proxy import proxy_for
from tests.support.calendars import at
from tests.support.servers import eventually
from tests.support.shop import checked

_CUT_OFF = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'deskbell-jobs'"
)


async def until(condition):
    async def probe():
        return condition()

    await eventually(probe)


async def test_one_businesss_hanging_webhook_holds_up_nobody_elses(shop, open_shop, hook, monkeypatch):
    monkeypatch.setattr("deskbell.webhooks.deliveries.TIMEOUT_SECONDS", 600)
    stuck, backlog = await open_shop(), DELIVER_WEBHOOK.concurrency + 4
    async with proxy_for(hook.url) as proxy:
        proxy.spoil("hang", b"POST ")
        endpoint = checked(await stuck.admin("POST", "webhooks", {"url": proxy.url}))["id"]
        for _ in range(backlog):
            assert (await stuck.admin("POST", f"webhooks/{endpoint}/test")).is_success
        async with wiring.background_worker(shop.runtime):
            try:
                await shop.admin("POST", f"{hook.path}/test")
                await until(lambda: hook.events and proxy.spoilt >= DELIVER_WEBHOOK.per_tenant)
                assert proxy.spoilt == DELIVER_WEBHOOK.per_tenant
            finally:
                proxy.spoil(500)
                proxy.hang_up()
    waiting = "SELECT count(*) FROM pgqueuer WHERE status = 'queued' AND position($1 IN payload) = 1"
    assert (await shop.runtime.database.fetch_global_row(waiting, stuck.id.bytes))[0] == backlog


@pytest.fixture
def slow(monkeypatch, run_jobs):
    """A job that ends when the event of its subject is set."""
    ends, begun = {}, []

    async def wait(runtime, tenant_id, subject):
        begun.append(subject)
        await ends[subject].wait()

    async def enqueue(shop):
        async with shop.transaction() as tx:
            ends[subject := new_id()] = asyncio.Event()
            await job.enqueue(tx, subject)
        return subject

    job = Job("test.slow", wait, per_tenant=1)
    monkeypatch.setattr("deskbell.app.JOBS", [job])
    return enqueue, ends, begun


@pytest.mark.parametrize("is_reported", [True, False])
async def test_a_long_job_does_not_keep_its_worker_from_reconnecting(
    shop, open_shop, runtime, slow, monkeypatch, is_reported
):
    enqueue, ends, begun = slow
    if not is_reported:  # As when a query is begun between the server's last words and its hanging up.
        monkeypatch.setattr(asyncpg.Connection, "_call_termination_listeners", lambda _: None)
    async with wiring.background_worker(runtime):
        try:
            await enqueue(shop)
            await until(lambda: begun)
            await runtime.database.fetch_global_row(_CUT_OFF)
            later = await enqueue(await open_shop())
            await until(lambda: later in begun)
        finally:
            for end in ends.values():
                end.set()


async def test_stopping_hands_back_the_jobs_that_wait_their_turn(shop, runtime, slow, monkeypatch):
    enqueue, ends, begun = slow
    first, _ = await enqueue(shop), await enqueue(shop)
    until_stopped = worker._wait_for_any

    async def end_the_first_on_stopping(*events):
        await until_stopped(*events)
        ends[first].set()

    monkeypatch.setattr("deskbell.jobs.worker._wait_for_any", end_the_first_on_stopping)
    async with wiring.background_worker(runtime):
        await eventually(
            lambda: runtime.database.fetch_global_row(
                "SELECT 1 FROM pgqueuer HAVING every(status = 'picked')"
            )
        )
        await until(lambda: begun)
    left = await runtime.database.fetch_global_row("SELECT status, attempts FROM pgqueuer")
    assert (begun, tuple(left)) == ([first], ("queued", 0))


async def test_mail_that_has_left_is_not_sent_again_for_a_lost_database(
    shop, smtp, run_jobs, database_urls, monkeypatch
):
    owner, deliver = await asyncpg.connect(database_urls.owner), providers.send_with_provider
    blocked = (
        "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE relation = 'emails'::regclass AND NOT granted"
    )
    sent = asyncio.Event()

    async def deliver_and_block(*arguments):
        await deliver(*arguments)
        if not sent.is_set():
            await owner.execute("BEGIN; LOCK emails")
        sent.set()

    async def cut_off_the_record():
        try:
            await until(sent.is_set)
            await eventually(lambda: owner.fetchval(blocked))
        finally:
            await owner.close()

    monkeypatch.setattr("deskbell.mail.providers.send_with_provider", deliver_and_block)
    checked(await shop.book(at("10:00").isoformat(), email="kim@example.com"))
    await asyncio.gather(run_jobs(), cut_off_the_record())
    await run_jobs(retries_too=True)
    assert (len(smtp.messages), [each["status"] for each in await shop.items("emails")]) == (1, ["sent"])
