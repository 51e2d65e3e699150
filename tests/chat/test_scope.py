import pytest
from playwright.async_api import expect

from deskbell.knowledge import index_cache
from tests.support.knowledge import Knowledge
from tests.support.widget import Chat

PRODUCTS = [{"key": "tally", "name": "Tallyboard"}, {"key": "ledger", "name": "Ledgerly"}]
QUESTION = "How do I export my data?"


@pytest.fixture
async def maker(open_shop):
    shop = await open_shop(helpdesk={"products": PRODUCTS})
    for body, scope in (
        ("Press Download on the board.", {"product": "Tallyboard", "feature": "Boards"}),
        ("Open Archive in the settings.", {"product": "Tallyboard", "feature": "Account"}),
        ("Choose Save as CSV.", {"product": "Ledgerly", "feature": "Books"}),
    ):
        await Knowledge(shop).add(title=QUESTION, body=body, **scope)
    return shop


@pytest.mark.parametrize(
    ("text", "scope", "answer"),
    [
        (QUESTION, {"product": "ledger"}, "Save as CSV"),
        (QUESTION, {"product": "Tallyboard", "feature": "account"}, "Open Archive"),
        ("How do I export my data in Ledgerly?", {}, "Save as CSV"),
        ("How do I export my data in Ledgerly?", {"product": "tally", "feature": "Boards"}, "Save as CSV"),
    ],
)
async def test_the_answer_is_from_the_product_that_is_named_or_else_from_the_pages(
    maker, text, scope, answer
):
    assert answer in (await (await maker.visitor()).send(text=text, scope=scope)).text


async def test_a_case_takes_its_product_from_the_page(maker):
    visitor = await maker.visitor()
    await visitor.tap("agent", "get_help")
    reply = await visitor.send(text="I can't export my data", scope={"product": "Ledgerly"})
    assert "Save as CSV" in str(reply.messages) and "Download" not in str(reply.messages)


async def test_made_up_scopes_find_nothing_and_share_one_shelf(maker):
    visitor = await maker.visitor()
    for name in "abc":
        assert not (await visitor.send(text=QUESTION, scope={"feature": name, "category": name})).sources
    assert len([key for key in index_cache._cache if key[0] == maker.id]) == 2
    assert (await visitor.post(text=QUESTION, scope={"product": "x" * 201})).status_code == 400


async def test_the_widget_says_what_its_tag_says_now(maker, page, host_page):
    chat = await Chat.open(page, host_page(maker))
    await page.evaluate("document.querySelector('[data-business]').dataset.product = 'Ledgerly'")
    await chat.send(QUESTION)
    await expect(chat.log.get_by_text("Choose Save as CSV.")).to_be_visible()
