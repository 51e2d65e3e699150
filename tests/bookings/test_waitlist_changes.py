"""What becomes of a place on the waitlist when the business's plans change."""

import pytest

from tests.support.bookings import (
    ANA_AND_BEN,
    STUDIO,
    TUESDAY,
    YOGA,
    act,
    at,
    booked,
    link_in,
    mail,
    offered_to,
    opened,
    wait,
)
from tests.support.dashboard import texts
from tests.support.forms import notice, open_form, refusal, submit
from tests.support.shop import checked

pytestmark = pytest.mark.usefixtures("readable_links")


async def statuses(shop):
    return [each["status"] for each in await shop.items("waitlist")]


async def test_an_offer_of_a_named_person_ends_when_they_are_archived(open_shop, http, run_jobs):
    shop = await open_shop(staff=ANA_AND_BEN)
    await wait(shop, "a", "cut", staff="ana")
    await run_jobs()
    (offer,) = await mail(shop, "offer")
    checked(await shop.admin("DELETE", "settings/staff/ana"))
    await opened(http, link_in(offer), wanted="yes")
    await run_jobs()
    assert (await shop.items("bookings"), await statuses(shop)) == ([], [])
    assert "can no longer offer" in (await mail(shop, "waitlist_closed"))[0]["text"]


async def test_an_offer_overtaken_by_time_off_is_withdrawn_and_costs_no_place(shop, http, run_jobs):
    await wait(shop, "a", "cut")
    await run_jobs()
    checked(await shop.admin("POST", "time-off", {"when": TUESDAY, "staff": "ana"}))
    assert await statuses(shop) == ["waiting"]
    await run_jobs()
    assert "You keep your place" in (await mail(shop, "offer_withdrawn"))[0]["text"]
    assert (await shop.admin("DELETE", f"time-off?staff=ana&when={TUESDAY}")).is_success
    await run_jobs()
    assert await offered_to(shop) == ["a", "a"]
    assert (
        await opened(http, link_in((await mail(shop, "offer"))[1]), wanted="yes")
    ).h1.text == "Your booking"


async def test_only_the_hours_that_were_asked_for_are_offered(open_shop, run_jobs):
    shop = await open_shop(hours={"tue-wed": ["11:00-12:00", "15:00-16:00"]}, booking={"horizon_days": 4})
    times = [at(clock, day) for day in (TUESDAY, "2027-03-10") for clock in ("11:00", "11:30")]
    mornings = [checked(await shop.book(start)) for start in times]
    visitor = await shop.visitor()
    await visitor.reach_slots()
    await visitor.say("Tuesday or Wednesday morning")
    assert "the times you asked for" in (await visitor.tap("waitlist")).text
    await run_jobs()
    assert await statuses(shop) == ["waiting"]  # Tuesday afternoon is free, and lies between.
    (joined,) = await mail(shop, "waitlist_joined")
    assert "Tue 9 Mar, 11:00 – 11:30; Wed 10 Mar, 11:00 – 11:30" in joined["text"]
    await act(shop, mornings[-1], "cancel")
    await run_jobs()
    assert "Wed 10 Mar, 11:30" in (await mail(shop, "offer"))[0]["subject"]


async def test_a_cancelled_class_tells_those_who_have_nothing_left_to_wait_for(open_shop, run_jobs):
    studio = await open_shop(**STUDIO, booking={"horizon_days": 7})
    morning, _ = [await booked(studio, clock, "yoga", seats=3) for clock in ("10:00", "19:00")]
    await wait(studio, "a")
    await wait(studio, "b", last="19:00")
    checked(await studio.admin("POST", f"sessions/{morning['session_id']}/cancel"))
    await run_jobs()
    (told,) = await mail(studio, "waitlist_closed")
    assert told["to"] == "a@example.com" and "is cancelled" in told["subject"] and "Yoga" in told["text"]
    assert await statuses(studio) == ["waiting"]


async def test_a_yes_books_only_the_offer_that_was_shown(open_shop, http, run_jobs):
    shop = await open_shop(staff=ANA_AND_BEN)
    await wait(shop, "a", "cut")
    await run_jobs()
    link = link_in((await mail(shop, "offer"))[0])
    page = await opened(http, link)
    assert "Ana" in page.dl.text
    checked(await shop.admin("DELETE", "settings/staff/ana"))
    page = await opened(http, link + page.form["action"], wanted="yes")
    assert "nothing was booked" in page.text and "Ben" in page.dl.text
    assert await shop.items("bookings") == []
    assert (await opened(http, link + page.form["action"], wanted="yes")).h1.text == "Your booking"


async def test_joining_sends_one_link_to_leave_by(shop, http, run_jobs):
    booking = await booked(shop, "10:00")
    for _ in range(2):
        await wait(shop, "a", "cut")
        await run_jobs()
    (joined,) = await mail(shop, "waitlist_joined")
    page = await opened(http, link := link_in(joined))
    assert page.h1.text == "You're on the waitlist" and "Haircut" in page.dl.text
    assert "Tick the box" in (await opened(http, link, wanted="")).text
    assert "nothing was booked" in (await opened(http, link, wanted="yes")).text
    assert await statuses(shop) == ["waiting"]
    for _ in range(2):
        assert "off the waitlist" in (await opened(http, link, wanted="no")).h1.text
    await act(shop, booking, "cancel")
    await run_jobs()
    assert await offered_to(shop) == []


@pytest.mark.parametrize("way", ["api", "dashboard"])
@pytest.mark.parametrize("service", ["yoga", "hire"])
async def test_staff_give_what_is_held_to_its_owner(open_shop, owner_of, http, run_jobs, way, service):
    owner = await owner_of(studio := await open_shop(**STUDIO, booking={"horizon_days": 7}))
    clock = "10:00" if service == "yoga" else "13:00"
    if service == "yoga":
        await booked(studio, clock, service, seats=2)
    entry = await wait(studio, "a", service, clock, clock)
    await run_jobs()
    by_hand = await submit(owner, "bookings/new", name="a", service=service, date=TUESDAY, start=clock)
    assert "being held for a" in refusal(by_hand, 409)

    if way == "api":
        (offered,) = await studio.items("waitlist")
        assert offered["offer"]["start"] == at(clock)
        path, body = f"waitlist/{entry['id']}/book", {"offer": offered["offer"]["id"]}
        assert checked(await studio.admin("POST", path, body))["status"] == "confirmed"
        again = await studio.admin("POST", path, body)
    else:
        action = f"book?offer={(await studio.items('waitlist'))[0]['offer']['id']}"
        first, second = [await open_form(owner, "bookings/waitlist", action) for _ in range(2)]
        assert notice(await first()).startswith(f"Booked for Tuesday 9 March at {clock}.")
        again = await second()
    assert "no longer open" in refusal(again, 409)
    assert await statuses(studio) == []
    assert len(await mail(studio, "confirmation", "a@example.com")) == 1
    assert texts(await owner.read("bookings/waitlist"), "#waiting li") == []
    assert (await opened(http, link_in((await mail(studio, "offer"))[0]))).h1.text == "Your booking"


async def test_a_session_that_is_dropped_and_then_emptied_tells_its_waitlist(open_shop, run_jobs):
    studio = await open_shop(**STUDIO, booking={"horizon_days": 7})
    seats = await booked(studio, "10:00", "yoga", seats=3)
    await wait(studio, "a", "yoga", "10:00", "10:00")
    await studio.change(services=[YOGA | {"timetable": [{"when": "tue 19:00", "staff": "ana"}]}])
    await run_jobs()
    assert await statuses(studio) == ["waiting"]  # The owner may yet put it back.
    await act(studio, seats, "cancel")
    await run_jobs()
    (told,) = await mail(studio, "waitlist_closed")
    assert "is cancelled" in told["subject"] and await offered_to(studio) == []


async def test_a_class_that_took_place_is_not_called_cancelled(open_shop, run_jobs, travel):
    studio = await open_shop(**STUDIO, booking={"horizon_days": 7})
    await booked(studio, "10:00", "yoga", seats=3)
    await wait(studio, "a", "yoga", "09:00", "17:00")
    travel(at("12:00"))
    await studio.change(phone="+49 30 123456")
    await run_jobs()
    assert await mail(studio, "waitlist_closed") == []
