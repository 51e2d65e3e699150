"""What the dashboard does, through the owner API."""

from tests.support.billing import SALON, Payer, refunded
from tests.support.dashboard import SOON
from tests.support.shop import checked


async def test_a_key_manages_staff_and_admins_but_no_owner(shop, colleague, smtp):
    staff = f"team/{(await colleague(shop, 'staff')).user.id}"
    (owner,) = [f"team/{each['id']}" for each in await shop.items("team") if each["role"] == "owner"]
    for method, path, body in (
        ("PATCH", staff, {"role": "owner"}),
        ("PATCH", owner, {"role": "staff"}),
        ("DELETE", owner, None),
        ("POST", "team/invitations", {"email": "kim@example.com", "role": "owner"}),
    ):
        assert (await shop.admin(method, path, body)).status_code == 403
    await shop.admin("PATCH", staff, {"role": "admin"})
    assert sorted(each["role"] for each in await shop.items("team")) == ["admin", "owner"]
    await shop.admin("DELETE", staff)
    assert [each["role"] for each in await shop.items("team")] == ["owner"]


async def test_a_keys_invitations_can_be_withdrawn_and_end_with_it(shop, owner, smtp):
    kim, lee = [
        checked(await shop.admin("POST", "team/invitations", {"email": email, "role": "admin"}))
        for email in ("kim@example.com", "lee@example.com")
    ]
    await shop.admin("DELETE", f"team/invitations/{kim['id']}")
    assert await shop.items("team/invitations") == [lee]
    assert "lee@example.com" in (await owner.read("team")).text
    await owner.post((await owner.read("keys")).select_one("form[action$=revoke]")["action"])
    assert "lee@example.com" not in (await owner.read("team")).text


async def test_deposits_are_refunded_once_and_paused(stripe, open_shop, run_jobs):
    shop = await open_shop(**SALON)
    await stripe.connect(shop)
    mia = await Payer.at(shop, stripe)
    await mia.pay_and_return()
    assert (await mia.act("refund"))["deposit"]["status"] == "refunding"
    assert (await shop.admin("POST", f"bookings/{mia.id}/refund")).status_code == 409
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("confirmed", "refunded"), [1000])

    checked(await shop.admin("PATCH", "deposits", {"paused": True}))
    assert checked(await shop.admin("GET", "deposits")) == {"account": "ready", "paused": True}
    plan = checked(await shop.admin("GET", "plan"))
    assert (plan["state"], plan["used"]["bookings_per_month"]) == ("trial", 1)


async def test_without_stripe_there_is_no_plan_and_no_deposits(shop):
    assert [(await shop.admin("GET", path)).status_code for path in ("plan", "deposits")] == [404, 404]


async def test_a_booking_is_kept_outside_new_hours(shop):
    booking = checked(await shop.book((await shop.slots(str(SOON)))[0]))
    checked(await shop.admin("PATCH", "settings", {"overrides": {str(SOON): []}}))
    assert len(await shop.items("collisions")) == 1
    checked(await shop.admin("POST", f"bookings/{booking['id']}/keep"))
    assert await shop.items("collisions") == []


async def test_a_question_is_tried_without_leaving_a_chat(shop):
    checked(await shop.admin("POST", "entries", {"title": "Where can I park?", "body": "Behind the shop."}))
    trial = checked(await shop.admin("POST", "try", {"question": "Where can I park?"}))
    assert (trial["outcome"], trial["text"]) == ("answer", "Behind the shop.")
    assert await shop.items("conversations") == []


async def test_a_website_is_read_again(shop):
    site = checked(await shop.admin("POST", "imports/website", {"url": "https://site.invalid"}))
    again = await shop.admin("POST", f"imports/{site['id']}/refresh")
    assert (again.status_code, again.json()["id"]) == (202, site["id"])
