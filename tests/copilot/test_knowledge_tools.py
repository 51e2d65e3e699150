import pytest

from deskbell.infra.errors import AppError
from deskbell.knowledge.schemas import EntryContent
from deskbell.knowledge.service import create_entry, edit_entry
from tests.copilot.cards import accept, card_text, github_of
from tests.copilot.support import use

PAGES = {
    "Exporter": "The exporter writes reports as CSV files. Large exports time out. Excel export is planned.",
    "Billing": "Billing charges customers' cards each month through Stripe.",
}
ANALYSIS = {"kind": "bug", "size": "small", "approach": "Stream the rows.", "risks": ["Memory"]}


@pytest.fixture
async def wiki(shop):
    for title, body in PAGES.items():
        page = EntryContent(title=title, body=body, kind="component", audience="internal")
        await create_entry(shop.runtime, await shop.business(), page, "Ana")


async def test_knowledge_is_found_with_confidence_and_sources(shop, wiki):
    entry = EntryContent(title="Is there parking?", body="Behind the shop.", source="https://example.com/faq")
    await create_entry(shop.runtime, await shop.business(), entry, "Ana")
    found = await use(shop, "search_knowledge", "staff", query="is there parking")
    assert found.data.confidence > 0.5
    assert "sure Behind the shop. From https://example.com/faq" in await card_text(shop, found)
    internal = await use(shop, "search_knowledge", "staff", query="how does billing charge cards?")
    assert internal.data.items[0].title == "Billing" and "Team only" in await card_text(shop, internal)
    assert (await use(shop, "search_knowledge", query="who won the world cup")).data.items == []


async def test_an_entry_is_drafted_by_an_admin_and_not_published(shop, model):
    model.reply = {"title": "Do you sell\ngift cards?", "body": "Yes, at the desk.\0"}
    drafted = await use(shop, "draft_entry", "admin", notes="gift cards at desk")
    for refused in (use(shop, "draft_entry", "staff", notes="x"), accept(shop, drafted, "staff")):
        with pytest.raises(AppError, match="not allowed"):
            await refused
    saved = await accept(shop, drafted, "admin")
    assert await card_text(shop, saved) == "Do you sell gift cards?"
    assert (await use(shop, "search_knowledge", query="Do you sell gift cards?")).data.items == []
    await edit_entry(shop.runtime, await shop.business(), saved.data.id, {"status": "published"}, "Ana")
    (found,) = (await use(shop, "search_knowledge", query="Do you sell gift cards?")).data.items
    assert found.text == "Yes, at the desk."
    await use(shop, "create_ticket", title="Gift cards")
    assert (await use(shop, "draft_entry", ticket="T-1")).proposal.internal


async def test_a_design_names_real_components_and_code(shop, wiki, model, configure):
    await use(shop, "create_ticket", title="CSV export times out")
    terms = ["x repo:acme/other", "mia@example.com", "exporter"]
    model.reply = ANALYSIS | {"pages": [0, 7, -1], "code_terms": terms}
    alone = await use(shop, "analyse_design", ticket="T-1")
    assert "Components Exporter Code it may touch GitHub is not connected" in await card_text(shop, alone)
    assert "Stripe" not in model.seen
    async with github_of(shop, configure) as github:
        github.files = {"app/export.py": "class Exporter:", "app/billing.py": "import stripe"}
        assert (await use(shop, "analyse_design", ticket="T-1")).data.files == ["app/export.py"]
        assert github.searches == ['"exporter" repo:acme/support']
        for answer, note in (
            ((403, {"retry-after": "60"}, "Slow down"), "rate limit"),
            ((403, {}, "Resource not accessible"), "read the repository’s contents"),
            ((200, {}, {"items": [], "incomplete_results": True}), "did not finish"),
        ):
            github.search_answer = answer
            text = await card_text(shop, await use(shop, "analyse_design", request="Faster exports"))
            assert note in text and "Stream the rows." in text


async def test_stories_need_a_page_and_skip_what_has_a_ticket(shop, wiki, model):
    await use(shop, "create_ticket", title="Large exports time out")
    model.reply = {
        "stories": [
            {"title": "Stop large exports timing out", "description": "", "page": 0},
            {"title": "Support Excel workbooks", "description": "It is planned.", "page": 0},
            {"title": "Made up", "description": "", "page": 9},
        ]
    }
    suggested = await use(shop, "suggest_stories", "staff", topic="exports")
    assert "From Exporter · Left out, because it looks like T-1" in await card_text(shop, suggested)
    assert [each.title for each in (await accept(shop, suggested)).data.items] == ["Support Excel workbooks"]
    assert (await use(shop, "suggest_stories", topic="llama grooming")).proposal is None
    assert len(model.requests) == 1
