"""Customers whom nobody could email, as tasks on Today."""

from uuid import UUID

import pytest

from deskbell.infra import clock
from deskbell.privacy.erasure import erase_contact
from tests.support.bookings import STUDIO, TUESDAY, act, at, booked
from tests.support.dashboard import parsed, texts
from tests.support.shop import checked

PHONE = "+49 151 23456789"


@pytest.fixture(autouse=True)
def the_day_before(travel):
    travel("2027-03-08T08:00+01:00")


async def titles(shop):
    return [each["title"] for each in await shop.items("tasks")]


async def test_a_cancelled_class_keeps_its_roster_and_leaves_calls_to_make(open_shop, owner_of, smtp):
    shop = await open_shop(**STUDIO)
    owner = await owner_of(shop)
    checked(await act(shop, await booked(shop, "10:00", "yoga", name="Gone"), "cancel", notify=False))
    await booked(shop, "10:00", "yoga", name="Ida", phone=PHONE)
    await booked(shop, "10:00", "yoga", name="Tom", email="tom@example.com")
    session, _ = await shop.items(f"sessions?from={TUESDAY}&to={TUESDAY}")
    page = parsed(await owner.post(f"bookings/classes/{session['id']}/cancel"))
    assert texts(page, "#attendees a") == ["Ida", PHONE, "Tom", "tom@example.com"]

    (task,) = await shop.items("tasks")
    today = await owner.read("today")
    assert texts(today, "#needs-you li a") == ["Ida", PHONE]
    assert task["title"] == "Tell them that their class is cancelled"
    assert texts(parsed(await owner.post(f"tasks/{task['id']}/done")), "#needs-you a") == ["1 ticked off"]
    assert PHONE in texts(await owner.read("tasks"), "#done a")
    parsed(await owner.post(f"tasks/{task['id']}/reopen"))
    assert await titles(shop) == [task["title"]]


@pytest.mark.parametrize("email", [None, "kim@example.com"])
async def test_without_mail_the_latest_news_is_the_one_to_tell(shop, email):
    booking = await booked(shop, "09:00", email=email, phone=PHONE)
    assert await titles(shop) == []
    checked(await act(shop, booking, "move", start=at("10:00")))
    (seen,) = await shop.items("tasks")
    checked(await act(shop, booking, "move", start=at("11:00")))
    assert (await shop.admin("POST", f"tasks/{seen['id']}/done")).status_code == 404
    assert await titles(shop) == ["Tell them that their booking has moved"]
    checked(await act(shop, booking, "cancel"))
    assert await titles(shop) == ["Tell them that their booking is cancelled"]


async def test_clearing_the_box_leaves_no_call_to_make(shop, owner):
    booking = await booked(shop, "09:00", phone=PHONE)
    checked(await act(shop, booking, "move", start=at("10:00")))
    assert "Add a task on Today" in (await owner.read(f"bookings/{booking['id']}")).text
    parsed(await owner.post(f"bookings/{booking['id']}/cancel", {"notify": "off"}))
    assert await titles(shop) == []


async def test_today_has_the_five_soonest_and_leads_to_the_rest(shop, owner):
    for hour in range(16, 9, -1):
        checked(await act(shop, await booked(shop, f"{hour}:00", name=f"At {hour}"), "cancel"))
    assert texts(await owner.read("today"), "#needs-you li a") == [
        *(f"At {hour}" for hour in range(10, 15)),
        "2 more tasks",
    ]
    assert len((await owner.read("tasks")).select("#to-do li")) == 7


async def test_without_mail_a_waitlist_offer_is_a_call_until_it_lapses(shop, run_jobs, travel):
    booking = await booked(shop, "09:00")
    wish = {"service": "cut", "earliest": at("09:00"), "latest": at("09:00")}
    checked(
        await shop.admin("POST", "waitlist", wish | {"name": "Ida", "email": "i@example.com", "phone": PHONE})
    )
    checked(await act(shop, booking, "cancel", notify=False))
    await run_jobs()
    assert [(each["name"], each["phone"]) for each in await shop.items("tasks")] == [("Ida", PHONE)]
    travel("2027-03-08T12:00+01:00")
    await run_jobs(retries_too=True)
    assert await titles(shop) == []


async def test_erasing_someone_takes_their_tasks(shop):
    checked(await act(shop, await booked(shop, "09:00", email="kim@example.com", phone=PHONE), "cancel"))
    (contact,) = await shop.items("contacts")
    assert len(await titles(shop)) == 1
    async with shop.transaction() as tx:
        await erase_contact(tx, await shop.business(), UUID(contact["id"]), clock.now())
    assert await titles(shop) == []
