from tests.support.dashboard import SOON, texts
from tests.support.shop import checked


async def test_a_lead_that_was_followed_up_leaves_today_and_can_still_book(shop, visitor, owner):
    await visitor.reach_confirm()
    (lead,) = await shop.items("contacts")
    await owner.post(f"contacts/{lead['id']}", {"standing": "contacted", "name": "Mia Roy-Lund"})
    assert checked(await shop.admin("GET", "today"))["new_leads"] == []
    assert texts(await owner.read("contacts?status=contacted"), "#contacts strong") == ["Mia Roy-Lund"]
    await visitor.tap("confirm")
    assert texts(await owner.read("inbox"), f"#chat-{visitor.id} .badge") == ["Confirmed"]
    (booking,) = await shop.items("bookings")
    await owner.post(f"bookings/{booking['id']}/cancel")
    assert texts(await owner.read("inbox"), f"#chat-{visitor.id} .badge") == ["Cancelled"]
    dossier = checked(await shop.admin("GET", f"contacts/{lead['id']}"))
    assert (dossier["contact"]["status"], dossier["contact"]["name"]) == ("customer", "Mia Roy-Lund")
    assert (len(dossier["bookings"]), len(dossier["chats"]), dossier["bounced"]) == (1, 1, None)


async def test_a_reply_follows_a_lead_up_but_leaves_a_customer_a_customer(shop, visitor, owner):
    await visitor.reach_confirm()
    await owner.post(f"inbox/{visitor.id}/reply", {"text": "Can I help?"})
    assert [each["status"] for each in await shop.items("contacts")] == ["contacted"]
    (lead,) = await shop.items("contacts")
    await owner.post(f"contacts/{lead['id']}", {"standing": "customer"})
    await owner.post(f"inbox/{visitor.id}/reply", {"text": "See you then"})
    assert [each["status"] for each in await shop.items("contacts")] == ["customer"]


async def test_a_corrected_address_reaches_coming_bookings_and_search(shop, owner):
    first, second, *_ = await shop.slots(str(SOON))
    booking = checked(await shop.book(first, email="kim@exmaple.com"))
    (kim,) = await shop.items("contacts")
    checked(await shop.book(second, name="Lee", email="lee@example.com"))
    path = f"contacts/{kim['id']}"
    for changes, status in (
        ({"email": "LEE@example.com"}, 409),
        ({"email": "kim"}, 422),
        ({"email": ""}, 422),
        ({"name": "x" * 201}, 422),
    ):
        assert (await owner.post(path, {"phone": "1234567"} | changes)).status_code == status
    assert checked(await shop.admin("GET", path))["contact"] == kim

    checked(await shop.admin("PATCH", path, {"email": "kim@example.com"}))
    assert checked(await shop.admin("GET", f"bookings/{booking['id']}"))["email"] == "kim@example.com"
    assert await shop.items("contacts?search=exmaple") == []
    assert texts(await owner.read("contacts?search=kim@example"), "#contacts strong") == ["Kim"]


async def test_a_corrected_address_gets_the_chats_replies_and_the_waitlists_offers(shop, visitor):
    await visitor.reach_slots("mia@wrong.example.com")
    start = (await shop.slots(str(SOON)))[0]
    wish = {"service": "cut", "earliest": start, "latest": start, "name": "Mia"}
    checked(await shop.admin("POST", "waitlist", wish | {"email": "MIA@wrong.example.com"}))
    (mia,) = await shop.items("contacts")
    checked(await shop.admin("PATCH", f"contacts/{mia['id']}", {"email": "mia@example.com"}))
    await visitor.say("When are you open?")
    assert (await shop.items("waitlist"))[0]["customer"]["attendee"]["email"] == "mia@example.com"
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT email FROM conversations") == "mia@example.com"
