import asyncio

import asyncpg
import pytest
from msgspec.structs import replace
from sqlmodel import select

from deskbell.database.migrations import migrate
from deskbell.database.notifier import LiveListener
from deskbell.database.pool import Database
from deskbell.database.transaction import SET_TENANT
from deskbell.infra.ids import new_id
from deskbell.jobs.worker import run_worker
from deskbell.runtime import open_runtime
from deskbell.tenants.tables import ServiceRow, Tenant
from tests.support.databases import ask
from tests.support.servers import eventually


@pytest.fixture
async def database(app, database_urls):
    yield (database := Database(database_urls.app, 2))
    await database.close()


async def test_many_users_share_few_connections_and_no_tenant_stays_behind(database, shop):
    in_pairs, processes = asyncio.Barrier(2), set()

    async def use(number):
        async with database.transaction(shop.id) as tx:
            processes.add(tx.sql.get_server_pid())
            await in_pairs.wait()  # So both connections are needed, however slowly the second opens.
            if number % 3 == 0:
                await tx.first(select(Tenant))
        return (await database.fetch_global_row("SELECT count(*) FROM profiles"))[0]

    rows_seen = await asyncio.gather(*map(use, range(30)))
    assert (len(processes), set(rows_seen)) == (2, {0})


async def test_connections_that_were_cut_off_or_cancelled_are_replaced(database, runtime):
    for _ in range(3):
        async with database.transaction(None) as tx:
            sql = tx.sql
        await runtime.database.fetch_global_row("SELECT pg_terminate_backend($1)", sql.get_server_pid())
        await eventually(lambda sql=sql: asyncio.sleep(0, sql.is_closed()))
        with pytest.raises(TimeoutError):
            async with database.transaction(None) as tx, asyncio.timeout(0.02):
                await tx.sql.execute("SELECT pg_sleep(60)")
    assert (await database.fetch_global_row("SELECT 1"))[0] == 1


COUNT_ALONE = f"SELECT count(*) FROM profiles WHERE {SET_TENANT}"


async def test_a_statement_alone_sees_its_own_tenant_and_leaves_nothing_behind(runtime, shop, open_shop):
    await open_shop()
    async with runtime.database.transaction(shop.id, lazy=True) as tx:
        assert (await tx.fetch_autocommit(COUNT_ALONE))[0][0] == 1
        assert not tx.has_begun
        assert (await tx.fetch_autocommit("SELECT count(*) FROM profiles WHERE $1::uuid IS NOT NULL"))[0][
            0
        ] == 0


async def test_a_lazy_transaction_undoes_all_from_its_first_ordinary_statement_on(runtime, shop):
    with pytest.raises(ZeroDivisionError):
        async with runtime.database.transaction(shop.id, lazy=True) as tx:
            await tx.sql.execute("UPDATE profiles SET flow_version = 77")
            await tx.fetch_autocommit(
                f"UPDATE profiles SET flow_version = flow_version + 1 WHERE {SET_TENANT}"
            )
            assert await tx.sql.fetchval("SELECT flow_version FROM profiles") == 78
            raise ZeroDivisionError
    async with runtime.database.transaction(shop.id) as tx:
        assert await tx.sql.fetchval("SELECT flow_version FROM profiles") == 1


async def test_more_news_than_one_notification_holds_wakes_every_watcher(runtime, shop):
    subjects = [new_id() for _ in range(500)]
    watchers = [runtime.live.watch(each) for each in subjects]
    assert all([await anext(each) for each in watchers])
    async with runtime.database.transaction(shop.id) as tx:
        tx.notify(*subjects)
    async with asyncio.timeout(10):
        assert all([await anext(each) for each in watchers])
    for each in watchers:
        await each.aclose()


async def test_the_listener_outlives_a_query_that_meets_a_closing_connection(database_urls, monkeypatch):
    attempts = []

    async def refuse(*_, **__):
        attempts.append(True)
        raise asyncpg.InternalClientError("cannot switch to state 15")

    monkeypatch.setattr("deskbell.database.notifier.RECONNECT_SECONDS", 0)
    monkeypatch.setattr(asyncpg.Connection, "add_listener", refuse)
    listening = asyncio.create_task(LiveListener(database_urls.app).listen())
    try:
        await eventually(lambda: asyncio.sleep(0, len(attempts) > 1 or listening.done()))
        assert not listening.done()
    finally:
        listening.cancel()


async def test_behind_a_pooler_nothing_is_left_in_a_session(shop, database_urls):
    database = Database(database_urls.app, 1, pooled=True)
    async with database.transaction(shop.id) as tx:
        assert len(await tx.all(select(ServiceRow))) == 2
        assert await tx.sql.fetchval("SELECT count(*) FROM services WHERE tenant_id = $1", shop.id) == 2
        assert await tx.sql.fetchval("SHOW enable_seqscan") == "off"
    left = """SELECT (SELECT count(*) FROM pg_prepared_statements), current_setting('deskbell.tenant'),
                     (SELECT source FROM pg_settings WHERE name = 'jit')"""
    assert tuple(await database.fetch_global_row(left)) == (0, "", "default")
    await database.close()


async def test_jobs_and_live_events_go_past_a_pooler(runtime, database_urls):
    """Here the direct address differs by its role."""
    settings = replace(
        runtime.settings, database_url=database_urls.app, direct_database_url=database_urls.owner
    )
    direct = """SELECT count(*) = 2 FROM pg_stat_activity
                WHERE usename = 'deskbell_owner' AND application_name IN ('deskbell-jobs', 'deskbell-live')"""
    async with open_runtime(settings, database_urls.app) as pooled:
        listening = asyncio.create_task(pooled.live.listen())
        working = asyncio.create_task(run_worker(pooled, [], [], stop := asyncio.Event()))
        try:
            assert await eventually(lambda: ask(database_urls.owner, direct))
        finally:
            listening.cancel()
            stop.set()
            await working


async def test_a_new_database_finds_a_row_by_its_key_and_not_among_its_tenants(new_database):
    settings, urls = await new_database("unanalysed")
    await migrate(urls)
    async with open_runtime(settings, urls.app) as runtime, runtime.database.transaction(new_id()) as tx:
        for table in ("conversations", "bookings", "contacts", "tickets", "emails"):
            plan = await tx.sql.fetchval(
                f"EXPLAIN (FORMAT JSON) SELECT * FROM {table} WHERE id = $1", new_id()
            )
            assert f"{table}_pkey" in str(plan)
