import asyncio

import pytest

from deskbell.infra.errors import Conflict, TooLarge
from deskbell.knowledge import queries
from tests.support.knowledge import DOGS, PARKING, VOUCHERS
from tests.support.servers import eventually
from tests.support.shop import checked


async def test_an_older_edit_that_finishes_last_never_wins(kb, shop, embeddings):
    entry = await kb.add(**PARKING)
    embeddings.hold("Parking costs five euros.")
    older = asyncio.create_task(kb.edit(entry.id, body="Parking costs five euros."))
    await embeddings.waiting.wait()
    await kb.edit(entry.id, body="Parking costs six euros.")
    embeddings.released.set()
    with pytest.raises(Conflict):
        await older
    assert await kb.passages("parking") == ["Parking costs six euros."]
    assert (await shop.admin("DELETE", f"entries/{entry.id}")).status_code == 204
    assert await kb.passages("parking") == []


async def test_no_transaction_is_open_while_embedding(kb, shop, embeddings):
    embeddings.hold(PARKING["title"])
    adding = asyncio.create_task(kb.add(**PARKING))
    await embeddings.waiting.wait()
    # Another task may be between two statements, but one that waits for the embedding would stay.
    none_open = "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' HAVING count(*) = 0"
    try:
        await eventually(lambda: shop.runtime.database.fetch_global_row(none_open))
    finally:
        embeddings.released.set()
        await adding


async def test_hiding_an_entry_embeds_nothing(kb, embeddings):
    entry = await kb.add(**PARKING)
    embeddings.texts.clear()
    await kb.edit(entry.id, status="unpublished")
    assert embeddings.texts == []


async def test_versions_keep_who_and_why_and_roll_back(kb, shop):
    entry = await kb.add(**PARKING)
    path = f"entries/{entry.id}"
    checked(
        await shop.admin("PATCH", f"{path}?version=1&reason=New+prices", {"body": "Parking costs six euros."})
    )
    assert (await shop.admin("PATCH", f"{path}?version=1", {"body": "From a stale tab."})).status_code == 409
    assert checked(await shop.admin("POST", f"{path}/roll-back", {"version": 1}))["version"] == 3
    trail = [
        (each["number"], each["author"], each["reason"]) for each in await shop.items(f"{path}/versions")
    ]
    assert trail == [(3, "API", "Rolled back to version 1"), (2, "API", "New prices"), (1, "Ana", "Created")]
    assert await kb.passages("parking") == [PARKING["body"]]
    assert (await shop.admin("POST", f"{path}/roll-back", {"version": 9})).status_code == 404


async def test_lists_filter_search_and_page(kb, shop, travel):
    travel("2027-03-08T12:00Z")
    await kb.add(**PARKING, reviewed_on="2026-03-01")
    await kb.add(**DOGS, status="draft", reviewed_on="2020-01-01")
    await kb.add(**VOUCHERS, kind="feature", audience="internal")

    async def titles(query):
        return [each["title"] for each in await shop.items(f"entries?{query}")]

    assert await titles("status=draft") == await titles("search=leads") == [DOGS["title"]]
    assert await titles("kind=feature") == await titles("search=vouch") == [VOUCHERS["title"]]
    assert await titles("stale=true") == [PARKING["title"]]
    assert await titles("search=%25") == await titles("search=x%00'") == []
    first = checked(await shop.admin("GET", "entries?limit=2"))
    assert await titles(f"cursor={first['next']}") == [PARKING["title"]]
    travel("2028-03-08T12:00Z")
    assert [each["stale"] for each in await shop.items("entries")] == [True, False, True]


@pytest.mark.parametrize(
    "fields",
    [
        {"title": " "},
        {"status": "live"},
        {"audiance": "internal"},
        {"body": "x" * 100_001},
        {"questions": [[1]]},
    ],
)
async def test_bad_fields_are_refused_by_name(kb, shop, fields):
    entry = await kb.add(**PARKING)
    for method, path in (("POST", "entries"), ("PATCH", f"entries/{entry.id}")):
        response = await shop.admin(method, path, DOGS | fields)
        assert response.is_client_error
        assert next(iter(fields)) in response.json()["detail"]
    assert [each["version"] for each in await shop.items("entries")] == [1]


async def test_another_business_cannot_touch_an_entry(kb, open_shop):
    path, other = f"entries/{(await kb.add(**PARKING)).id}", await open_shop()
    for method, end, body in (
        ("GET", "", None),
        ("GET", "/versions", None),
        ("PATCH", "", DOGS),
        ("POST", "/roll-back", {"version": 1}),
        ("DELETE", "", None),
    ):
        assert (await other.admin(method, path + end, body)).status_code == 404


@pytest.mark.parametrize(
    ("limit", "most"), [("MAX_ENTRIES", 1), ("MAX_TOTAL_CHARACTERS", 80), ("MAX_UNITS", 5)]
)
async def test_a_full_base_refuses_more(kb, monkeypatch, limit, most):
    monkeypatch.setattr(queries, limit, most)
    await kb.add(**PARKING)
    with pytest.raises(TooLarge, match=f"at most {most} "):
        await kb.add(**DOGS)
    with pytest.raises(TooLarge, match=f"at most {most} "):
        await kb.learn(DOGS)
    assert await kb.passages("dog") == [PARKING["body"]]
