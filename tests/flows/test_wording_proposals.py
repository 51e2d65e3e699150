"""From a visitor's words, through a shortlist and a booking, to the owner's Add or Dismiss."""

import asyncio
import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.async_api import expect

from deskbell.flows import wording_proposals
from deskbell.flows.calls import (
    ChangeServices,
    DropBooking,
    ReviseDetail,
    SelectService,
    ShowAllServices,
    StartBooking,
)
from deskbell.flows.wording_proposals import MAX_WORDING_LENGTH
from deskbell.privacy.jobs import enqueue_retention_jobs
from deskbell.tenants.schemas import MAX_PHRASES
from tests.support.billing import later
from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in, texts
from tests.support.data import erase, whole_database
from tests.support.forms import notice, open_form, refusal, submit
from tests.support.previews import preview_chat
from tests.support.shop import checked
from tests.support.tool_calls import proposer

WORDS = "My roots are showing"
SERVICES = [
    {"key": "cut", "name": "Haircut", "minutes": 30, "aliases": ["trim"]},
    {"key": "colour", "name": "Colour", "minutes": 30},
    {"key": "perm", "name": "Perm", "minutes": 30},
]
COLOUR, PERM = SelectService(("colour",)), SelectService(("perm",))


@pytest.fixture
async def shop(open_shop):
    return await open_shop(services=SERVICES)


@pytest.fixture
def book_after(shop, monkeypatch):
    """`await book_after(words, *calls)`: a shortlist for the words, a turn for each call, then Mia books."""
    propose = proposer(monkeypatch)

    async def book(words=WORDS, *calls, email="mia@example.com", visitor=None):
        visitor = visitor or await shop.visitor()
        await propose(visitor, StartBooking(), SelectService(("cut", "colour"), wording=words))
        for call in calls or [COLOUR]:
            await propose(visitor, call)
        await finish_booking(visitor, email)
        return visitor

    return book


async def finish_booking(visitor, email="mia@example.com"):
    offer = await visitor.say(f"Mia Roy, {email}")
    reply = await visitor.tap(offer.times[-1]["id"], "confirm")
    assert reply.step == "done", reply.text


async def proposed(shop):
    business = await shop.business()
    keys = {id_: key for key, id_ in business.service_ids.items()}
    async with shop.transaction() as tx:
        found = await wording_proposals.list_proposals(tx, business)
    return [(keys[each.service_id], each.text, each.chats) for each in found]


async def page_of(shop, key="colour"):
    return f"services/{(await shop.business()).service_ids[key]}"


async def asked_as(shop, key="colour"):
    return (await shop.business()).services[key].asked_as


@pytest.mark.parametrize(
    "message",
    [
        "My crown fell out, can someone stick it back on this week",
        "I'd like to book a crown repair for next week please",
    ],
)
async def test_once_added_the_same_words_choose_the_service(open_shop, owner_of, message):
    """With the real reader. Nothing in the message tells these two apart."""
    alike = {"minutes": 30, "description": "For a crown that is loose or has fallen out."}
    shop = await open_shop(
        services=[
            {"key": "north", "name": "Crown repair (north)"} | alike,
            {"key": "south", "name": "Crown repair (south)"} | alike,
            {"key": "white", "name": "Whitening", "minutes": 30},
        ]
    )
    first = await shop.visitor()
    shortlist = await first.say(message)
    assert shortlist.step == "service" and {"service:north", "service:south"} <= shortlist.chips.keys()
    await first.tap("service:south")
    await finish_booking(first)

    await submit(await owner_of(shop), await page_of(shop, "south"), action="/add")

    second = await shop.visitor()
    assert (await second.say(message)).step == "contact"
    await finish_booking(second, "kim@example.com")
    assert [each["service"] for each in await shop.items("bookings")] == ["south", "south"]
    assert await proposed(shop) == []


@pytest.mark.parametrize(
    ("calls", "service"),
    [
        pytest.param([COLOUR], "colour", id="from the shortlist"),
        pytest.param([SelectService(("colour",), together=True)], "colour", id="typed from the shortlist"),
        pytest.param([ShowAllServices(), PERM], "perm", id="from the whole menu"),
        pytest.param([COLOUR, ChangeServices(add=("perm",))], "colour", id="another added"),
        pytest.param([COLOUR, PERM], None, id="changed"),
        pytest.param([COLOUR, PERM, COLOUR], None, id="changed and changed back"),
        pytest.param([COLOUR, ReviseDetail("service"), PERM], None, id="taken back"),
        pytest.param([SelectService(("perm",), together=True)], None, id="another typed"),
        pytest.param([SelectService(("cut", "colour"), together=True)], None, id="both"),
        pytest.param([DropBooking(), StartBooking(), COLOUR], None, id="dropped"),
    ],
)
async def test_words_are_proposed_only_for_the_service_that_they_led_to(shop, book_after, calls, service):
    await book_after(WORDS, *calls)
    assert await proposed(shop) == ([(service, WORDS, 1)] if service else [])


@pytest.mark.parametrize("words", ["Trim!", "colour", "🙂", "a" * (MAX_WORDING_LENGTH + 1)])
async def test_known_empty_and_long_words_are_not_stored(shop, book_after, database_urls, words):
    await book_after(words)
    assert "wording_proposals" not in await whole_database(database_urls, shop.id)


async def test_a_preview_proposes_nothing(shop, book_after):
    await book_after(visitor=await preview_chat(shop, checked(await shop.admin("GET", "template"))))
    assert await shop.items("bookings") == []
    assert await proposed(shop) == []


async def test_the_same_words_are_counted_and_the_oldest_make_way(shop, book_after, owner, monkeypatch):
    monkeypatch.setattr("deskbell.flows.wording_proposals.MAX_PROPOSALS", 3)
    for number, words in enumerate(["going grey", "my roots are showing!", WORDS, "a new look"]):
        await book_after(words, email=f"mia{number}@example.com")
    assert await proposed(shop) == [("colour", WORDS, 2), ("colour", "a new look", 1)]
    assert texts(await owner.read("today"), "#open-wordings") == [
        "2 new ways that customers asked for a service"
    ]
    assert texts(await owner.read("services"), "main .badge") == ["2 new ways of asking"]
    assert not (await owner.read(await page_of(shop, "cut"))).select("#proposals")


async def test_edited_words_are_added_once_and_the_original_is_not_proposed_again(shop, book_after, owner):
    await book_after()
    add = await open_form(owner, await page_of(shop), "/add")
    for response in await asyncio.gather(add(text="roots showing"), add(text="roots showing")):
        assert response.is_success
    assert notice(await add(text="Roots showing.")).startswith("Added")
    assert await asked_as(shop) == ("roots showing",)
    await book_after()
    assert await proposed(shop) == []


async def test_dismissed_words_stay_dismissed_for_that_service(shop, book_after, owner):
    await book_after()
    dismiss = await open_form(owner, await page_of(shop), "/dismiss")
    assert notice(await dismiss()) == notice(await dismiss())
    await erase(shop, "mia@example.com")
    await book_after()
    await book_after(WORDS, SelectService(("cut",)))
    assert await proposed(shop) == [("cut", WORDS, 1)]
    assert await asked_as(shop) == ()


async def test_a_refused_add_keeps_the_proposal(shop, book_after, owner):
    await book_after()
    add = await open_form(owner, await page_of(shop), "/add")
    assert "Please fill in" in refusal(await add(text=" ?"))
    assert "already choose “Haircut”" in refusal(await add(text="Trim"))
    assert "How customers ask for it" in refusal(await add(text="a" * 301))
    full = SERVICES[1] | {"asked_as": [f"way {number}" for number in range(MAX_PHRASES)]}
    await shop.change(services=[full])
    assert "First remove one" in refusal(await add())
    assert await proposed(shop) == [("colour", WORDS, 1)]


async def test_proposals_are_hidden_once_known_or_archived(shop, book_after):
    await book_after()
    await shop.change(services=[SERVICES[0]])
    assert await proposed(shop) == []
    await shop.change(services=[SERVICES[0] | {"asked_as": [WORDS]}, SERVICES[1]])
    assert await proposed(shop) == []


async def test_admins_review_proposals_and_staff_do_not(shop, book_after, owner, colleague):
    await book_after()
    actions = [form["action"] for form in (await owner.read(await page_of(shop))).select("#proposals form")]
    staff, admin = await colleague(shop, "staff"), await colleague(shop, "admin")
    assert [(await staff.post(each, {"text": WORDS})).status_code for each in actions] == [403, 403]
    assert not (await staff.read("today")).select("#open-wordings")
    await submit(admin, await page_of(shop), action="/add")
    assert await asked_as(shop) == (WORDS,)


async def test_proposals_are_exported_and_go_with_their_chats(shop, book_after, owner, travel, run_jobs):
    await book_after()
    await book_after("going grey", email="kim@example.com")
    archive = ZipFile(BytesIO((await owner.client.get(owner.address("data/everything"))).content))
    rows = archive.read("tables/wording_proposals.jsonl").splitlines()
    assert [json.loads(row)["text"] for row in rows] == [WORDS, "going grey"]

    await erase(shop, "mia@example.com")
    assert await proposed(shop) == [("colour", "going grey", 1)]

    checked(await shop.admin("PUT", "data/retention", {"months": 1}))
    later(travel, days=60)
    await enqueue_retention_jobs(shop.runtime)
    await run_jobs()
    assert await proposed(shop) == []


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
async def test_adding_and_dismissing_in_a_browser(shop, book_after, new_page, screen):
    await book_after("going grey")
    await book_after(f"{WORDS}, says my sister Ann", email="kim@example.com")
    page = await new_page(**screen)
    await sign_in(page, shop, "today")
    await page.get_by_role("link", name="2 new ways").click()
    await page.get_by_role("link", name="2 new ways of asking").click()
    await page.get_by_role("button", name="Add", exact=True).first.click()
    await page.get_by_role("textbox", name="Words that mean Colour").fill(WORDS)
    assert await accessibility_faults(page) == []
    await page.get_by_role("dialog").get_by_role("button", name="Add").click()
    await expect(page.locator("#proposals strong")).to_have_text(["going grey"])
    await expect(page.locator("#asked_as")).to_have_value(WORDS)
    assert await accessibility_faults(page) == []
    await page.get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#proposals")).to_have_count(0)
