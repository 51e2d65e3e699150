import asyncio
import dataclasses
from datetime import date

import pytest

from deskbell.infra.errors import NotFound
from deskbell.knowledge import index_cache
from deskbell.knowledge.error_codes import ErrorCodeIndex
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.ranking.index import RankingIndex
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.schemas import KnowledgeScope
from deskbell.knowledge.search import search_knowledge
from deskbell.knowledge.service import delete_entry, get_visible_entry
from tests.support.knowledge import DOGS, PARKING, VOUCHERS, Knowledge

TODAY = date(2027, 3, 8)
HIDDEN = [
    {"status": "draft"},
    {"status": "unpublished"},
    {"audience": "internal"},
    {"effective_on": "2027-03-09"},
]


async def test_a_saved_entry_answers_at_once(kb):
    entry = await kb.add(**PARKING, source="https://example.com/parking")
    await kb.add(**DOGS)
    found = await kb.search("Where can I park?")
    assert (found.outcome, found.tier) == ("answer", "curated")
    hit = found.hits[0]
    assert (hit.id, hit.key, hit.passage) == (entry.id, str(entry.id), PARKING["body"])
    assert hit.url == "https://example.com/parking"
    assert (await kb.search("Who won the football?")).outcome == "unknown"


@pytest.mark.parametrize("hiding", HIDDEN)
async def test_hidden_text_is_neither_found_nor_shown(kb, shop, hiding):
    await kb.add(**DOGS)
    born_hidden = await kb.add(**PARKING, **hiding, error_code="P-1")
    hidden_later = await kb.add(**VOUCHERS, error_code="V-2")
    assert VOUCHERS["body"] in await kb.passages("gift vouchers", today=TODAY)
    await kb.edit(hidden_later.id, **hiding)
    for question in (PARKING["title"], VOUCHERS["title"], "P-1", "V-2"):
        assert set(await kb.passages(question, today=TODAY)) == {DOGS["body"]}
    for entry in (born_hidden, hidden_later):
        with pytest.raises(NotFound):
            async with shop.transaction() as tx:
                await get_visible_entry(tx, entry.id, TODAY)


async def test_an_entry_appears_on_its_effective_day_with_no_other_change(kb):
    await kb.add(**PARKING, effective_on="2027-03-09")
    assert await kb.passages("parking", today=TODAY) == []
    assert await kb.passages("parking", today=date(2027, 3, 9)) == [PARKING["body"]]
    assert await kb.passages("parking", today=TODAY) == []


async def test_another_business_finds_nothing(kb, open_shop):
    entry, other = await kb.add(**PARKING), Knowledge(await open_shop())
    await other.add(**DOGS)
    assert await kb.passages("parking") == [PARKING["body"]]
    assert await other.passages("parking") == [DOGS["body"]]
    with pytest.raises(NotFound):
        async with other.shop.transaction() as tx:
            await get_visible_entry(tx, entry.id, TODAY)


async def test_a_deleted_entry_is_gone(kb, shop, runtime):
    entry = await kb.add(**PARKING)
    assert await kb.passages("parking")
    await delete_entry(runtime, await shop.business(), entry.id)
    assert await kb.passages("parking") == []


async def test_a_scope_leaves_out_other_products(kb):
    await kb.add(title="How do I reset it?", body="Hold the red button.", product="Boiler")
    await kb.add(title="How do I reset it?", body="Pull the plug.", product="Pump")
    assert await kb.passages("reset", scope=KnowledgeScope(product="pump")) == ["Pull the plug."]
    assert len(await kb.passages("reset")) == 2


async def test_the_broad_index_is_used_only_without_a_curated_answer(kb, shop, runtime):
    page = (
        "<h2>Where can I park?</h2><p>Use the street.</p><h2>Can I bring my dog?</h2><p>Dogs are welcome.</p>"
    )
    await import_now(runtime, await shop.business(), KnowledgeUpload("guide.html", page.encode()), "Ana")
    await kb.add(**PARKING)
    parking, dogs = await kb.search(PARKING["title"]), await kb.search(DOGS["title"])
    assert (parking.tier, [hit.passage for hit in parking.hits]) == ("curated", [PARKING["body"]])
    assert (dogs.outcome, dogs.tier) == ("answer", "broad")
    assert "Dogs are welcome." in dogs.hits[0].passage


async def test_an_exact_error_code_comes_first_with_its_remedy(kb):
    await kb.add(title="The display shows an error code", body="Switch it off and on.")
    await kb.add(title="Low pressure", error_code="F-22", symptoms="No heat", remedy="Top up the water.")
    found = await kb.search("The display shows an error code f22")
    assert (found.outcome, found.tier, found.hits[0].passage) == ("answer", "error_code", "Top up the water.")
    await kb.add(title="Blocked pump", error_code="F22", remedy="Call us.")
    assert (await kb.search("f22")).outcome == "suggest"


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("it says e-42!", "E42"),
        ("error E 42", "E42"),
        ("(E42/beeping)", "E42"),
        ("E421", None),
        ("E4", None),
        ("404", "404"),
        ("I get a 404 error", "404"),
        ("I live at 404 Mill Lane", None),
        ("a 1 hour visit", None),
        ("I got ERR_TIMEOUT", "err-timeout"),
    ],
)
def test_error_codes_match_whole(question, code):
    codes = ("E42", "404", "A1", "err-timeout")
    assert ErrorCodeIndex(zip(codes, codes, strict=True)).find_quoted(question) == ([code] if code else [])


async def test_a_warm_search_needs_no_database_and_an_empty_one_no_model(kb, shop, runtime, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(runtime.embedder, "embed_blocking", None)
        assert (await kb.search("parking")).outcome == "unknown"
    await kb.add(**PARKING)
    await kb.search("parking", today=TODAY)
    offline = dataclasses.replace(runtime, database=None)
    assert (await search_knowledge(offline, await shop.business(), "parking", TODAY)).hits


async def test_an_index_is_built_once_for_all_who_wait_and_not_for_a_draft(kb, monkeypatch):
    built = []
    monkeypatch.setattr(
        "deskbell.knowledge.index_cache.RankingIndex",
        lambda entries: built.append(entries) or RankingIndex(entries),
    )
    await kb.add(**PARKING)
    assert all(await asyncio.gather(*(kb.passages("parking") for _ in range(8))))
    await kb.add(**DOGS, status="draft")
    assert await kb.passages("dog") == [PARKING["body"]]
    assert len(built) == 1


async def test_memory_is_bounded_across_businesses(kb, open_shop, monkeypatch):
    monkeypatch.setattr(
        "deskbell.knowledge.index_cache.MAX_CACHED_UNITS", index_cache.INDEX_OVERHEAD_UNITS + 50
    )
    other = Knowledge(await open_shop())
    await kb.add(**PARKING)
    await other.add(**DOGS)
    for each in (kb, other, kb):
        assert await each.passages("parking")
        assert [key[0] for key in index_cache._cache] == [each.shop.id]


async def age_the_vectors(shop):
    async with shop.transaction() as tx:
        await tx.sql.execute(
            "UPDATE entries SET model = 'an/older-model'; UPDATE entry_units SET vector = '[1,0]'"
        )


async def test_another_models_vectors_are_never_compared_and_are_made_again(kb, shop, run_jobs):
    await kb.add(**PARKING)
    await age_the_vectors(shop)
    assert await kb.passages("parking") == []
    await run_jobs()
    assert await kb.passages("parking") == [PARKING["body"]]


async def test_embedding_again_does_not_bring_old_text_back(kb, shop, runtime, run_jobs, embeddings):
    edited, deleted = await kb.add(**PARKING), await kb.add(**DOGS)
    await age_the_vectors(shop)
    await kb.search("parking")
    embeddings.hold(PARKING["title"])
    working = asyncio.create_task(run_jobs())
    await embeddings.waiting.wait()
    await kb.edit(edited.id, body="Parking costs six euros.")
    await delete_entry(runtime, await shop.business(), deleted.id)
    embeddings.released.set()
    await working
    assert await kb.passages("parking") == ["Parking costs six euros."]
