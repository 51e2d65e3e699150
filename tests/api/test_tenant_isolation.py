"""Walks every table and route, so that a new one cannot be left open."""

import re
import uuid

import asyncpg
import pytest
from litestar.routes import HTTPRoute

from deskbell.infra.errors import Unavailable
from deskbell.runtime import open_runtime
from tests.support.databases import tenant_tables

OPEN_ROUTES = {"GET /widget", "GET /slots", "POST /conversations"}
BASE = "/api/v1/{slug:str}"


async def test_every_tenant_table_is_closed_and_keyed_by_its_tenant(shop):
    async with shop.transaction() as tx:
        tables = await tenant_tables(tx)
        forced = "SELECT relname FROM pg_class WHERE relrowsecurity AND relforcerowsecurity"
        assert {name for (name,) in await tx.sql.fetch(forced)} == set(tables)
        keys = await tx.sql.fetch(
            """SELECT pg_get_constraintdef(oid) FROM pg_constraint
               WHERE contype IN ('p', 'u', 'f', 'x') AND conrelid::regclass::text = ANY($1)
               UNION SELECT indexdef FROM pg_indexes
               WHERE tablename = ANY($1) AND indexdef LIKE '%UNIQUE%'""",
            tables,
        )
    assert len(tables) >= 14
    assert [key for (key,) in keys if not key.partition("(")[2].startswith("tenant_id")] == []


async def test_a_transaction_sees_and_writes_its_own_rows_only(shop, visitor, open_shop, runtime):
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    other = await open_shop()
    for tenant_id in (other.id, None):
        async with runtime.database.transaction(tenant_id) as tx:
            for table in await tenant_tables(tx):
                assert not await tx.sql.fetch(f"SELECT FROM {table} WHERE tenant_id = $1", shop.id), table
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with other.transaction() as tx:
            await tx.sql.execute("UPDATE api_keys SET tenant_id = $1", shop.id)


async def test_every_route_refuses_whoever_is_not_its_own(app, http, shop, visitor, open_shop):
    other = await open_shop()
    outsiders = [None, other.key, (await shop.visitor()).headers["Authorization"].split()[1]]
    bodies = {
        "PUT": {"rating": "up", "mode": "ask", "last_id": "1"},
        "POST": {"client_id": "a", "text": "hi"},
    }
    routes = [
        (method, route.path.removeprefix(BASE))
        for route in app.routes
        if isinstance(route, HTTPRoute) and route.path.startswith(BASE)
        for method in route.methods - {"OPTIONS"}
    ]
    assert len(routes) > 15
    for method, path in routes:
        if f"{method} {path}" not in OPEN_ROUTES:
            filled = re.sub(r"\{\w+:int\}", "1", path.replace("{id:uuid}", visitor.id))
            filled = re.sub(r"\{\w+:\w+\}", str(uuid.uuid4()), filled)
            for token in outsiders:
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                url, body = f"{shop.base}{filled}?client_id=a", bodies.get(method)
                response = await http.request(method, url, headers=headers, json=body)
                assert response.status_code in (401, 404), (method, path)


async def test_anothers_conversation_looks_like_a_missing_one(visitor, open_shop):
    other = await open_shop()
    theirs, missing = [await other.admin("GET", f"conversations/{id_}") for id_ in (visitor.id, uuid.uuid4())]
    assert (theirs.status_code, theirs.text) == (404, missing.text)


async def test_two_businesses_share_no_contact_and_no_wording(open_shop):
    shops = [await open_shop(template=template) for template in ("general", "salon")]
    questions = []
    for shop in shops:
        visitor = await shop.visitor()
        questions.append((await visitor.tap("book")).text)
        await visitor.reach_slots()
    assert questions == ["What would you like to book?", "What would you like to have done?"]
    assert len({contact["id"] for shop in shops for contact in await shop.items("contacts")}) == 2


async def test_a_role_that_bypasses_row_security_is_refused(runtime, database_urls):
    with pytest.raises(Unavailable, match="bypasses row-level security"):
        async with open_runtime(runtime.settings, database_urls.owner):
            pass
