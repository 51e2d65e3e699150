import pytest

from tests.support.bookings import STUDIO, TUESDAY, act, at, booked, link_in, mail, offered_to, opened, wait
from tests.support.shop import checked

pytestmark = pytest.mark.usefixtures("readable_links")


async def test_a_freed_seat_goes_down_the_list_until_someone_takes_it(open_shop, http, run_jobs, travel):
    studio = await open_shop(**STUDIO, booking={"horizon_days": 7})
    seat, _ = [await booked(studio, "10:00", "yoga", seats=seats) for seats in (1, 2)]
    await wait(studio, "pair", seats=2)
    for name in "abca":
        await wait(studio, name)
    await act(studio, seat, "cancel")
    await run_jobs()
    assert await offered_to(studio) == ["a"]
    assert (await studio.book(at("10:00"), "yoga")).status_code == 409

    travel("2027-03-08T09:05+01:00")
    await run_jobs(retries_too=True)
    late, second = map(link_in, await mail(studio, "offer"))
    assert "run out" in (await opened(http, late, wanted="yes")).h1.text
    assert "Choose yes or no" in (await opened(http, second, wanted="")).text
    assert "off the waitlist" in (await opened(http, second, wanted="no")).h1.text
    await run_jobs()

    assert await offered_to(studio) == ["a", "b", "c"]
    for _ in range(2):
        assert (
            await opened(http, link_in((await mail(studio, "offer"))[2]), wanted="yes")
        ).h1.text == "Your booking"
    assert [each["name"] for each in await studio.items("bookings")] == ["Kim", "c"]
    assert len(await mail(studio, "confirmation", "c@example.com")) == 1
    assert [each["customer"]["attendee"]["name"] for each in await studio.items("waitlist")] == ["pair"]


async def test_time_freed_by_a_move_or_by_new_hours_is_offered_to_whom_it_suits(shop, run_jobs):
    booking = await booked(shop, "09:00")
    await wait(shop, "evening", "cut", "17:00", "20:00")
    await wait(shop, "morning", "cut", "08:00", "09:00")
    await act(shop, booking, "move", start=at("12:00"))
    await run_jobs()
    assert await offered_to(shop) == ["m"]
    assert at("09:00") not in await shop.slots(TUESDAY)
    await shop.change(hours={"tue": ["09:00-18:00"]})
    await run_jobs()
    assert await offered_to(shop) == ["m", "e"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"email": None}, "email"),
        ({"earliest": at("12:00")}, "before"),
        ({"latest": at("10:00", "2020-01-01")}, "next"),
    ],
)
async def test_a_wish_that_cannot_be_met_is_refused(shop, more, cause):
    usual = {
        "service": "cut",
        "earliest": at("09:00"),
        "latest": at("10:00"),
        "name": "A",
        "email": "a@example.com",
    }
    assert cause in (await shop.admin("POST", "waitlist", usual | more)).json()["detail"]
    assert await shop.items("waitlist") == []


async def test_an_offer_is_booked_at_the_price_that_it_named(open_shop, http, run_jobs):
    cut = {"key": "cut", "name": "Cut", "minutes": 30, "price": "35.00"}
    shop = await open_shop(services=[cut | {"by_staff": [{"staff": "ana", "price": "50.00"}]}])
    await wait(shop, "a", "cut")
    await run_jobs()
    await shop.change(services=[cut])
    (offer,) = await mail(shop, "offer")
    await opened(http, link_in(offer), wanted="yes")
    assert "€50.00" in offer["text"]
    assert (await shop.items("bookings"))[0]["price"] == "50.00"


@pytest.mark.parametrize("way", ["cancel", "move", "hours", "passed on", "run out"])
async def test_a_freed_time_is_never_public_before_the_waitlist_has_it(shop, run_jobs, travel, way):
    clock = "17:00" if way == "hours" else "10:00"
    booking = await booked(shop, "10:00")
    first, _ = [await wait(shop, name, "cut", clock, clock) for name in "ab"]
    await run_jobs()
    if way == "hours":
        await shop.change(hours={"tue": ["09:00-18:00"]})
    elif way == "move":
        checked(await act(shop, booking, "move", start=at("12:00")))
    else:
        checked(await act(shop, booking, "cancel"))
    if way in ("passed on", "run out"):
        await run_jobs()
        if way == "run out":
            travel("2027-03-08T09:02+01:00")
        else:
            assert (await shop.admin("DELETE", f"waitlist/{first['id']}")).is_success
    assert (await shop.book(at(clock))).status_code == 409
    for _ in range(2):
        await run_jobs(retries_too=True)
    assert await offered_to(shop) == (["a", "b"] if way in ("passed on", "run out") else ["a"])


@pytest.mark.parametrize("way", ["dropped", "another time", "lapsed"])
async def test_what_a_chat_was_holding_goes_to_the_waitlist_first(shop, run_jobs, travel, way):
    holder, rival = await shop.visitor(), await shop.visitor()
    await holder.reach_confirm("Tuesday at 10:00")
    await wait(shop, "a", "cut")
    await run_jobs()
    if way == "lapsed":
        travel("2027-03-08T08:20+01:00")
    else:
        await (holder.tap("cancel") if way == "dropped" else holder.say("actually at 14:00"))
    await rival.reach_slots("kim@example.com")
    assert (await rival.say("Tuesday at 10:00")).step == "slots"
    await run_jobs()
    assert await offered_to(shop) == ["a"]


@pytest.mark.parametrize("way", ["book", "move"])
async def test_a_lapsed_hold_is_not_open_to_the_owner_before_the_job_has_run(shop, run_jobs, travel, way):
    other = await booked(shop, "12:00")
    await (await shop.visitor()).reach_confirm("Tuesday at 10:00")
    await wait(shop, "a", "cut")
    await run_jobs()
    travel("2027-03-08T08:20+01:00")
    attempt = shop.book(at("10:00")) if way == "book" else act(shop, other, "move", start=at("10:00"))
    assert (await attempt).status_code == 409
    await run_jobs(retries_too=True)
    assert await offered_to(shop) == ["a"]


async def test_an_offer_whose_class_is_called_off_costs_no_place(open_shop, run_jobs):
    studio = await open_shop(**STUDIO, booking={"horizon_days": 7})
    seat, _ = [await booked(studio, "10:00", "yoga", seats=seats) for seats in (1, 2)]
    evening, _ = [await booked(studio, "19:00", "yoga", seats=seats) for seats in (1, 2)]
    for name in "ab":
        await wait(studio, name, last="19:00")
    await act(studio, seat, "cancel")
    await run_jobs()
    checked(await studio.admin("POST", f"sessions/{seat['session_id']}/cancel"))
    await run_jobs()
    assert [each["status"] for each in await studio.items("waitlist")] == ["waiting", "waiting"]
    await act(studio, evening, "cancel")
    await run_jobs()
    assert await offered_to(studio) == ["a", "a"]
