import re
from datetime import timedelta
from io import BytesIO
from uuid import UUID

import pytest
from PIL import Image

from deskbell.infra import clock
from deskbell.knowledge.queries import record_unanswered
from deskbell.knowledge.unanswered import list_unanswered
from deskbell.privacy.personal_data import _phone_pattern
from deskbell.webhooks.schemas import EVENT_TYPES
from deskbell.webhooks.service import create_endpoint
from tests.support.billing import later, refunded
from tests.support.calendars import book, connect
from tests.support.dashboard import SOON, TRADES, book_a_repair, texts
from tests.support.data import contact_id, erase, tables_with, whole_database
from tests.support.shop import checked

NAME, EMAIL, PHONE = "Zorabelle O'Quillfeather", "zqwrenna@wrenmail.example.com", "+49 151 29876543"
PLANTED = r"Zorabelle|Quillfeather|zqwrenna|2987 ?6543|Larkspur"


async def live_a_full_life(shop):
    """Books with an address and a photo, asks for a person, waits for a time, and is talked about."""
    async with shop.transaction() as tx:
        await create_endpoint(tx, shop.runtime.settings, "https://hooks.invalid/in", EVENT_TYPES)
    visitor, photo = await shop.visitor(), BytesIO()
    Image.linear_gradient("L").save(photo, "PNG")
    offer = await visitor.tap("service:leak")
    await visitor.tap(next(chip for chip in offer.chips if chip.endswith("flexible")))
    await visitor.say("9 Larkspur Road, Kiel 24103")
    checked(await visitor.request("POST", "/photos", params={"client_id": "p"}, content=photo.getvalue()))
    offer = await visitor.say(f"{NAME}, {EMAIL}, {PHONE}")
    assert (await visitor.tap(offer.times[-1]["id"], "confirm")).step == "done"
    await visitor.say("Do you sell Larkspur flavoured gaskets?", "Can I talk to a person?")
    checked(await shop.admin("POST", f"conversations/{visitor.id}/notes", {"text": "Zorabelle is nice"}))
    checked(await shop.admin("POST", "tickets/T-1/comments", {"text": "Ring Zorabelle"}))
    start = (await shop.slots(str(SOON + timedelta(days=20)), service="drain"))[0]
    checked(await shop.book(start, "drain", name="Pip Quillfeather", email=EMAIL.upper()))
    by_hand = (await shop.slots(str(SOON + timedelta(days=21)), service="drain"))[0]
    checked(await shop.book(by_hand, "drain", name=NAME, phone="0151 29876543"))
    wish = {"service": "drain", "earliest": start, "latest": start, "name": NAME, "email": EMAIL}
    checked(await shop.admin("POST", "waitlist", wish))
    await (await shop.visitor()).say(f"Zorabelle here, send my booking link to {EMAIL}")
    checked(await shop.admin("POST", "tickets", {"title": f"Ring {NAME.lower()} on 0151 2987 6543"}))
    for text in ("show T-1", "show T-2", f"show bookings on {start[:10]}"):
        checked(await shop.admin("POST", "copilot/messages", {"text": text}))


async def test_nothing_of_them_is_left_in_any_table(open_shop, database_urls, owner_of):
    shop = await open_shop(**TRADES)
    await live_a_full_life(shop)
    other = await book_a_repair(shop)
    await other.tap("human")
    assert (await shop.admin("POST", f"conversations/{other.id}/take-over")).is_success
    await other.say(f"My neighbour sent me: {EMAIL}")
    async with shop.transaction() as tx:
        await record_unanswered(tx, UUID(other.id), f"Is {PHONE} yours?")
        await tx.sql.execute("UPDATE emails SET status = 'bounced', error = \"to\" || ' is unknown'")
    await list_unanswered(shop.runtime, await shop.business())
    assert await tables_with(database_urls, PLANTED) >= {
        *("contacts", "conversations", "messages", "bookings", "waitlist", "emails", "tickets"),
        *("comments", "unanswered_questions", "webhook_deliveries", "search_words", "copilot_exchanges"),
    }
    owner, key = await owner_of(shop), await contact_id(shop, EMAIL)
    checked(await shop.admin("PATCH", f"contacts/{key}", {"email": "zqwrenna@moved.example.com"}))
    assert "3 bookings will be cancelled" in texts(await owner.read(f"contacts/{key}/erase"), "h2")

    assert (await owner.post(f"contacts/{key}/erase")).is_success
    assert await tables_with(database_urls, PLANTED) == set()
    rows = await whole_database(database_urls, shop.id)
    assert (len(rows["photos"]), len(rows["conversations"])) == (1, 1)
    assert any("contact.erased" in each and key in each for each in rows["webhook_deliveries"])
    async with shop.transaction() as tx:
        blotted = "SELECT vector IS NULL FROM unanswered_questions WHERE text = 'Is [erased] yours?'"
        assert await tx.sql.fetchval(blotted)
    assert [each["name"] for each in await shop.items("bookings")] == ["Mia Roy"]
    assert [each["name"] for each in await shop.items("bookings?status=cancelled")] == ["Erased customer"] * 3
    assert "Ring [erased] on [erased]" in [each["title"] for each in await shop.items("tickets")]
    assert "My neighbour sent me: [erased]" in (await other.request("GET")).text
    assert (await shop.items(f"audit?record={key}"))[0]["action"] == "Erase a contact"


async def test_cases_tool_runs_and_requests_for_approval_go_too(company, database_urls):
    shop, visitor = company.shop, await company.reach_approval()
    await visitor.tap("human")
    checked(await shop.book((await shop.slots(str(SOON)))[0], email="mia@example.com"))
    assert {"cases", "tool_runs", "emails"} <= (await whole_database(database_urls, shop.id)).keys()
    await erase(shop, "mia@example.com")
    await company.run_jobs()
    rows = await whole_database(database_urls, shop.id)
    assert not {"cases", "tool_runs", "emails", "escalations"} & rows.keys()
    assert not re.search("Mia|EX-7", str(rows))
    assert checked(await shop.admin("POST", "tickets", {"title": "Next"}))["reference"] == "T-2"


async def test_what_is_also_someone_elses_is_left_to_them(shop, visitor):
    first, second, *_ = await shop.slots(str(SOON))
    for start, email in ((first, shop.owner_email), (second, "twin@example.com")):
        checked(await shop.book(start, name="Kim Lee", email=email, phone="+49 151 11112222"))
    await visitor.reach_confirm()
    await visitor.tap("confirm")
    await erase(shop, shop.owner_email)
    twin = next(each for each in await shop.items("bookings") if each["email"] == "twin@example.com")
    assert (twin["name"], twin["phone"]) == ("Kim Lee", "+49 151 11112222")
    assert "booking_notice" in [each["kind"] for each in await shop.items("emails")]


async def test_a_paid_deposit_is_refunded_once(mia, stripe, run_jobs):
    await mia.pay_and_return()
    await erase(mia.shop, "mia@example.com")
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunded"), [1000])
    assert await mia.mail() == [] and await mia.time_is_free()


async def test_a_payment_that_crosses_the_erasure_is_refunded(mia, stripe, run_jobs):
    session = await mia.press_pay()
    await erase(mia.shop, "mia@example.com")
    stripe.pay(session)
    await run_jobs()
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunded"), [1000])


async def test_calendar_copies_lose_the_name_however_old(
    shop, configure, new_account, quick_reading, run_jobs, travel
):
    configure(allowed_networks="127.0.0.1/32")
    account = await new_account().make()
    checked(await connect(shop, "caldav", **account.login))
    await book(shop, "13:00", name="Una Past", email="una@example.com")
    far = (await shop.slots(str((clock.now() + timedelta(days=90)).date())))[0]
    checked(await shop.book(far, name="Una Past", email="una@example.com"))
    await run_jobs()
    assert [str(each["SUMMARY"]) for each in await account.events()] == ["Haircut: Una Past"] * 2
    later(travel, days=40)
    await erase(shop, "una@example.com")
    await run_jobs()
    (event,) = await account.events()
    assert event["SUMMARY"] == "Haircut: Erased customer" and b"una@" not in event.to_ical()
    async with shop.transaction() as tx:
        await tx.sql.execute("DELETE FROM calendar_links")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("+4915129876543", True),
        ("(0151) 298-765 43", True),
        ("015129876543210", False),
        ("a15129876543", False),
    ],
)
def test_a_phone_is_known_however_it_is_spaced(text, found):
    assert bool(re.fullmatch(_phone_pattern(PHONE, "en-GB").exact, text)) == found


@pytest.mark.parametrize("bob_is_known", [True, False])
async def test_a_chat_stays_with_whoever_booked_in_it(shop, visitor, bob_is_known):
    if bob_is_known:
        checked(await shop.book((await shop.slots(str(SOON)))[0], name="Bob Ng", email="bob@example.com"))
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    await visitor.say("my email is bob@example.com")
    assert [each["name"] for each in await shop.items("contacts")] == ["Mia Roy", "Bob Ng"][
        : 1 + bob_is_known
    ]
    if bob_is_known:
        await erase(shop, "bob@example.com")
    async with shop.transaction() as tx:
        replies_go_to = await tx.sql.fetchval("SELECT email FROM conversations")
    assert replies_go_to == ("mia@example.com" if bob_is_known else "bob@example.com")
    mia = checked(await shop.admin("GET", f"contacts/{await contact_id(shop, 'mia@example.com')}"))
    assert len(mia["chats"]) == 1
    await erase(shop, "mia@example.com")
    assert await shop.items("conversations") == await shop.items("contacts") == []


async def test_the_owner_says_which_bookings_with_only_their_name_are_theirs(shop, owner):
    people = [
        {"email": "kim@example.com"},
        {"name": "kim"},
        {},
        {"name": "Kim Other"},
        {"email": "twin@example.com"},
    ]
    _, theirs, namesakes, unrelated, twins = [
        checked(await shop.book(start, **{"name": "Kim Lee"} | person))["id"]
        for start, person in zip((await shop.slots(str(SOON)))[::2], people, strict=False)
    ]
    key = await contact_id(shop, "kim@example.com")
    page = await owner.read(f"contacts/{key}/erase")
    assert [each["value"] for each in page.select("[name=namesakes]")] == [theirs, namesakes]
    for wrong in (unrelated, twins):
        assert (await shop.admin("DELETE", f"contacts/{key}?namesakes={wrong}")).status_code == 409
    assert len(await shop.items("bookings")) == 5

    assert (await owner.post(f"contacts/{key}/erase", {"namesakes": theirs})).is_success
    left = {each["id"]: each["name"] for each in await shop.items("bookings")}
    assert left == {namesakes: "Kim Lee", unrelated: "Kim Other", twins: "Kim Lee"}
    assert [each["name"] for each in await shop.items("bookings?status=cancelled")] == ["Erased customer"] * 2


async def leave_details(shop, details):
    visitor = await shop.visitor()
    await visitor.tap("human")
    await visitor.say(details)
    return visitor


async def test_other_chats_are_found_by_phone_and_offered_by_name(shop, owner, database_urls):
    first, second, third, *_ = await shop.slots(str(SOON))
    checked(await shop.book(first, name="Ysolde Marrowby", email="ym@example.com", phone="+49 151 27654321"))
    checked(await shop.book(second, name="Tobin Marrowby", email="ym@example.com"))
    by_hand = checked(await shop.book(third, name="Wren", phone="+49 151 27654321"))
    await leave_details(shop, "I'm Ysolde Marrowby, call me on +49 151 2765 4321")
    by_name = await leave_details(shop, "My name is Ysolde Marrowby")
    stranger = await leave_details(shop, "I'm Kim Lee, call me on +49 151 11112222")
    key = await contact_id(shop, "ym@example.com")

    page = await owner.read(f"contacts/{key}/erase")
    assert texts(page, "main .row strong") == ["Ysolde Marrowby Haircut", "Tobin Marrowby Haircut"]
    ticks = {each["name"]: each["value"] for each in page.select("main [type=checkbox]")}
    assert ticks == {"namesakes": by_hand["id"], "chats": by_name.id} and len(page.select("main .check")) == 2
    assert (await shop.admin("DELETE", f"contacts/{key}?chats={stranger.id}")).status_code == 409

    assert (await owner.post(f"contacts/{key}/erase", ticks)).is_success
    assert await tables_with(database_urls, "Ysolde|Marrowby|2765 ?4321") == set()
    assert [each["id"] for each in await shop.items("conversations")] == [stranger.id]


async def test_a_number_that_a_family_shares_proves_nothing(shop):
    people = {"kim@example.com": "Kim Lee", "jo@example.com": "Jo Lee"}
    for start, (email, name) in zip(await shop.slots(str(SOON)), people.items(), strict=False):
        checked(await shop.book(start, name=name, email=email, phone="+49 151 11112222"))
    chat = await leave_details(shop, "+49 151 11112222")
    key = await contact_id(shop, "kim@example.com")
    preview = checked(await shop.admin("GET", f"contacts/{key}/erasure"))
    assert [each["id"] for each in preview["possible_chats"]] == [chat.id]
    assert [each["email"] for each in preview["possible_contacts"]] == ["jo@example.com"]
    await erase(shop, "kim@example.com")
    assert [each["id"] for each in await shop.items("conversations")] == [chat.id]


async def test_a_chat_or_a_booking_of_no_contact_can_be_erased_by_itself(shop, owner, database_urls):
    async with shop.transaction() as tx:
        await create_endpoint(tx, shop.runtime.settings, "https://hooks.invalid/in", EVENT_TYPES)
    start = (await shop.slots(str(SOON)))[0]
    booking = checked(await shop.book(start, name="Perpetua Oakhollow", phone="+49 151 23450987"))
    chat = await leave_details(shop, "I'm Isambard Fernwhistle, call me on +49 151 23456701")
    for text in ("show T-1", f"show bookings on {SOON}"):
        checked(await shop.admin("POST", "copilot/messages", {"text": text}))

    assert (await owner.post(f"inbox/{chat.id}/erase")).is_success
    assert await tables_with(database_urls, "Fernwhistle|23456701") == set()
    assert (await shop.admin("DELETE", f"conversations/{chat.id}")).status_code == 404
    assert (await shop.admin("DELETE", f"bookings/{booking['id']}")).status_code == 204
    assert await tables_with(database_urls, "Oakhollow|23450987") == set()
    assert start in await shop.slots(str(SOON))


async def test_erasing_a_chat_keeps_its_booking_and_frees_its_held_time(shop, visitor):
    await visitor.reach_confirm()
    offer = await visitor.tap("confirm", "service:cut")
    held = offer.times[0]
    await visitor.tap(held["id"])
    assert (await shop.admin("DELETE", f"conversations/{visitor.id}")).status_code == 204
    assert [each["name"] for each in await shop.items("bookings")] == ["Mia Roy"]
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(*) FROM bookings") == 1
