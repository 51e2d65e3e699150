"""Past a cap a booking becomes a request, and then goes to a person. Nobody is turned away."""

import asyncio
import hashlib
import os
from collections import Counter
from datetime import datetime, timedelta

import pytest
from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.bookings import notifications, waitlist
from deskbell.bookings.service import BookingService
from deskbell.flows import booking_limits
from deskbell.infra import clock
from tests.support.billing import SALON, Payer
from tests.support.bookings import STUDIO, act, booked, link_in, mail, opened
from tests.support.shop import Reply, checked
from tests.support.wording import line

OFFICE, HOME = 100, 101


@pytest.fixture(autouse=True)
def cap(configure, monkeypatch, travel):
    configure(rate_limits="on", show_signed_links="on")
    travel("2027-03-08T08:00Z")
    return lambda name, module=booking_limits, **most: monkeypatch.setattr(
        module, name, replace(getattr(module, name), **most)
    )


def slot(start):
    return f"slot:{to_minute(datetime.fromisoformat(start))}"


def come_from(shop, network):
    """Some caps span businesses, so each test has networks of its own."""
    test = hashlib.sha256(os.environ["PYTEST_CURRENT_TEST"].encode()).hexdigest()
    shop.http.headers["X-Forwarded-For"] = f"fd00:{test[:4]}:{test[4:8]}:{network:x}00::1"


async def at_summary(shop, network=OFFICE, email=None, start=None, service="cut"):
    come_from(shop, network)
    visitor = await shop.visitor()
    await visitor.reach_slots(email or f"v{visitor.id[-8:]}@example.com", service)
    day = clock.now().date() + timedelta(days=1)
    start = start or (await shop.slots(str(day), str(day + timedelta(days=9)), service))[0]
    assert (await visitor.tap(slot(start))).step == "confirm"
    return visitor


def outcome(reply):
    if reply.status == "escalated":
        return "handed over"
    (card,) = [each["card"] for each in reply.messages if each.get("card")]
    return {line("booked_title"): "booked", line("requested_title"): "requested"}[card["title"]]


async def book(shop, network=OFFICE, **details):
    return outcome(await (await at_summary(shop, network, **details)).tap("confirm"))


async def requests(shop):
    return await shop.items("bookings?status=awaiting_approval")


async def test_everyone_behind_one_address_is_booked_or_reaches_the_owner_and_little_is_held(shop):
    free = await shop.slots("2027-03-09")
    outcomes = [await book(shop) for _ in range(24)]
    assert outcomes == ["booked"] * 6 + ["requested"] * 6 + ["handed over"] * 12
    assert await shop.slots("2027-03-09") == free[12:]
    assert len(await shop.items("tickets")) == 12
    assert Counter(each["kind"] for each in await mail(shop)) == {
        "confirmation": 6,
        "request": 6,
        "booking_notice": 12,
        "escalation": 10,
    }
    assert await book(shop, HOME) == "booked"


async def test_a_request_is_announced_before_the_yes_and_the_owner_is_told_why(shop, cap, run_jobs):
    cap("VISIT_ALLOWANCE", today=0, requests=1)
    visitor = await at_summary(shop, email="mia@example.com")
    assert visitor.last.says("ask_request")
    assert visitor.last.chips["confirm"]["label"] == line("chip_confirm_request")
    assert (await visitor.tap("confirm")).says("requested")
    (notice,) = await mail(shop, to=shop.owner_email)
    assert notice["subject"].startswith("Booking to approve") and "past the limits" in notice["text"]

    (request,) = await requests(shop)
    assert request["past_cap"] and checked(await act(shop, request, "approve"))["status"] == "confirmed"
    await run_jobs()
    assert Reply(checked(await visitor.request("GET"))).says("request_approved")
    assert [each["kind"] for each in await mail(shop, to="mia@example.com")] == ["request", "confirmation"]


@pytest.mark.parametrize("answer", ["approve", "decline"])
async def test_an_answered_request_makes_room_for_the_next(shop, cap, answer):
    cap("VISIT_ALLOWANCE", today=0, requests=1)
    assert [await book(shop), await book(shop)] == ["requested", "handed over"]
    checked(await act(shop, (await requests(shop))[0], answer))
    assert await book(shop) == "requested"


async def test_what_is_handed_over_keeps_no_time_and_tells_the_team_what_was_wanted(shop, cap):
    cap("VISIT_ALLOWANCE", today=0, requests=0)
    free = await shop.slots("2027-03-09")
    visitor = await at_summary(shop, email="mia@example.com")
    assert visitor.last.chips["confirm"]["label"] == line("chip_confirm_request")
    assert await shop.slots("2027-03-09") == free
    assert (await visitor.tap("confirm")).says("escalated", "escalated_closed")
    assert (await shop.slots("2027-03-09"), await requests(shop)) == (free, [])

    (ticket,), (alert,) = await shop.items("tickets"), await mail(shop)
    assert all(each in ticket["title"] for each in ("Haircut", "9 March", "09:00")), ticket["title"]
    assert alert["to"] == shop.owner_email
    assert all(each in alert["text"] for each in ("wants a booking", "mia@example.com", "Haircut", "9 March"))


@pytest.mark.parametrize("language", ["en", "de", "es", "fr"])
async def test_the_visitor_hears_that_nothing_is_booked_in_their_language(open_shop, cap, language):
    cap("VISIT_ALLOWANCE", today=0, requests=0)
    visitor = await at_summary(await open_shop(locale=language))
    assert visitor.last.says("ask_hand_over", language=language)
    assert (await visitor.tap("confirm")).says("not_booked_yet", language=language)


async def test_a_cancelled_booking_is_given_back(shop, cap):
    cap("VISIT_ALLOWANCE", today=1, month=1, visitors=1, same_email=1)
    cap("BOOKING_CHANGES_LIMIT", per_client=3)
    cap("BOOKING_CHANGES_LIMIT", notifications, per_client=0)
    visitor = await at_summary(shop, email="mia@example.com")
    await visitor.tap("confirm", "cancel:booking", "confirm")
    assert await book(shop, email="mia@example.com") == "booked"
    checked(await act(shop, (await shop.items("bookings"))[0], "cancel"))
    assert await book(shop, email="mia@example.com") == "booked"
    await opened(shop.http, link_in((await mail(shop, "confirmation"))[-1]), sure="yes")
    assert await shop.items("bookings") == []


async def test_a_time_that_was_lost_uses_nothing_up(shop, cap, travel):
    cap("VISIT_ALLOWANCE", today=1)
    cap("INSTALLATION_BOOKING_LIMIT", per_client=1)
    visitor = await at_summary(shop)
    travel("2027-03-08T08:20Z")
    await booked(shop, "09:00")
    assert (await visitor.tap("confirm")).says("time_lost")
    assert await book(shop) == "booked"


async def test_those_past_a_cap_do_not_use_up_the_month(shop, cap, travel):
    cap("VISIT_ALLOWANCE", today=1, month=2, requests=1)
    assert [await book(shop) for _ in range(3)] == ["booked", "requested", "handed over"]
    travel("2027-03-09T08:10Z")
    assert await book(shop) == "booked"


async def test_one_address_cannot_fill_a_calendar_day_after_day(shop, cap, travel):
    cap("VISIT_ALLOWANCE", month=2, requests=0)
    assert [await book(shop), await book(shop, start="2027-09-01T09:00+02:00")] == ["booked"] * 2
    travel("2027-03-20T08:00Z")
    assert await book(shop) == "handed over"
    travel("2027-05-01T08:00Z")
    assert [await book(shop), await book(shop)] == ["booked", "handed over"]


async def test_a_customer_who_came_is_given_back(shop, cap, travel):
    cap("VISIT_ALLOWANCE", month=1)
    await book(shop)
    travel("2027-03-10T08:00Z")
    async with shop.transaction() as tx:
        service = BookingService.silent(tx, await shop.business())
        await service.record_attendance(await tx.sql.fetchval("SELECT id FROM bookings"), came=True)
    assert [await book(shop), await book(shop)] == ["booked", "requested"]


async def test_seven_addresses_cannot_close_a_business_of_one(shop):
    outcomes = Counter([await book(shop, n) for n in range(7) for _ in range(6)])
    assert outcomes == {"booked": 17, "requested": 10, "handed over": 15}
    assert await book(shop, HOME) == "booked"


@pytest.mark.parametrize(("most", "email"), [({"visitors": 2}, None), ({"same_email": 2}, "mia@example.com")])
async def test_many_addresses_together_are_bounded_too(shop, cap, most, email):
    cap("VISIT_ALLOWANCE", all_requests=1, **most)
    outcomes = [await book(shop, n, email=email) for n in range(4)]
    assert outcomes == ["booked", "booked", "requested", "handed over"]


async def test_yeses_at_the_same_moment_cannot_pass_a_cap_together(shop, cap):
    cap("VISIT_ALLOWANCE", today=1, requests=1)
    visitors = [await at_summary(shop, start=start) for start in (await shop.slots("2027-03-09"))[:4]]
    replies = await asyncio.gather(*(each.tap("confirm") for each in visitors))
    assert Counter(map(outcome, replies)) == {"booked": 1, "requested": 1, "handed over": 2}
    assert len(await shop.slots("2027-03-09")) == 14


async def test_one_address_cannot_mail_strangers_through_many_businesses(open_shop, cap):
    cap("INSTALLATION_BOOKING_LIMIT", per_client=1)
    first, second = await open_shop(), await open_shop()
    early, late = await at_summary(second), await at_summary(first)
    assert outcome(await late.tap("confirm")) == "booked"
    assert (await at_summary(second)).last.says("ask_hand_over")
    assert outcome(await early.tap("confirm")) == "handed over"
    assert [each["to"] for each in await mail(second)] == [second.owner_email]


async def test_booking_and_cancelling_over_and_over_mails_only_so_much(shop, cap):
    cap("BOOKING_CHANGES_LIMIT", per_client=2)
    for _ in range(2):
        await (await at_summary(shop, email="mia@example.com")).tap("confirm", "cancel:booking", "confirm")
    visitor = await at_summary(shop, email="mia@example.com")
    assert visitor.last.says("ask_hand_over")
    assert outcome(await visitor.tap("confirm")) == "handed over"
    assert (len(await mail(shop, to="mia@example.com")), await shop.items("bookings")) == (4, [])


@pytest.mark.parametrize("change", ["move", "amend"])
async def test_a_change_past_the_cap_on_mail_is_offered_a_person_at_once(shop, cap, change):
    cap("BOOKING_CHANGES_LIMIT", per_client=1)
    reply = await (await at_summary(shop)).tap("confirm", f"{change}:booking")
    assert reply.says("change_needs_person", "correction_needs_person") and "human" in reply.chips


async def test_the_owner_hears_of_a_hand_over_in_a_chat_that_was_escalated_already(shop, cap):
    cap("VISIT_ALLOWANCE", today=0, requests=0)
    visitor = await at_summary(shop)
    await visitor.tap("confirm", "book", "service:colour", slot("2027-03-10T09:00+01:00"), "confirm")
    first, second = await mail(shop, to=shop.owner_email)
    assert "Colour" not in first["text"] and "Colour" in second["text"]
    assert len(await shop.items("tickets")) == 1


async def at_a_full_class(shop, email):
    come_from(shop, OFFICE)
    visitor = await shop.visitor()
    await visitor.reach_slots(email, "yoga")
    await visitor.say("Tuesday morning")
    return visitor


async def test_past_its_cap_the_waitlist_offers_a_person_and_its_offers_can_always_be_taken(
    open_shop, cap, run_jobs
):
    cap("WAITLIST_JOINS_LIMIT", waitlist, per_client=1)
    cap("BOOKING_CHANGES_LIMIT", notifications, per_client=0)
    studio = await open_shop(**STUDIO)
    group = await booked(studio, "10:00", "yoga", seats=3)
    first, second = [await at_a_full_class(studio, f"{name}@example.com") for name in ("mia", "tom")]
    assert "waitlist:leave" in (await first.tap("waitlist")).chips
    assert "human" in (await second.tap("waitlist")).chips

    checked(await act(studio, group, "cancel"))
    await run_jobs()
    await opened(studio.http, link_in((await mail(studio, "offer"))[0]), wanted="yes")
    assert [each["email"] for each in await studio.items("bookings")] == ["mia@example.com"]


async def test_seats_count_apart_from_visits_and_so_do_seats_added_later(open_shop, cap):
    cap("SEAT_ALLOWANCE", today=2, requests=1)
    cap("VISIT_ALLOWANCE", today=1)
    studio = await open_shop(**STUDIO | {"staff": [{"key": "ana", "name": "Ana"}]})
    visitor = await at_summary(studio, service="yoga")
    await visitor.tap("confirm", "amend:booking", "seats:more", "confirm")
    assert "human" in (await visitor.tap("amend:booking", "seats:more", "confirm")).chips
    assert [each["seats"] for each in await studio.items("bookings")] == [2]

    asking = await at_summary(studio, service="yoga", start="2027-03-11T10:00+01:00")
    await asking.tap("confirm", "amend:booking", "seats:more", "confirm")
    assert [each["seats"] for each in await requests(studio)] == [1]
    assert await book(studio) == "booked"


async def test_past_a_cap_a_paid_deposit_needs_no_approval(stripe, open_shop, cap):
    cap("VISIT_ALLOWANCE", today=0, requests=1)
    await stripe.connect(salon := await open_shop(**SALON))
    come_from(salon, OFFICE)
    mia = await Payer.at(salon, stripe)
    assert "approve" not in mia.offer.text
    assert "Deposit" not in (await at_summary(salon)).last.summary
    await mia.pay_and_return()
    assert await mia.state() == ("confirmed", "paid")
    assert "Deposit" in (await at_summary(salon)).last.summary
