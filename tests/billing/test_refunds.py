import asyncio
from datetime import timedelta
from uuid import UUID

import pytest

from deskbell.billing.refunds import sync_refunds
from deskbell.bookings.links import signed_link
from tests.support.billing import CUT, Payer, notices, refunded, words_on
from tests.support.bookings import link_in, mail, opened, times_on
from tests.support.shop import checked

REFUNDED = "cancelled", "refunded"


@pytest.fixture
async def paid(mia):
    await mia.pay_and_return()
    return mia


@pytest.mark.parametrize(("way", "hours"), [("chat", 25), ("chat", 23), ("link", 23), ("owner", 23)])
async def test_only_a_customers_late_cancellation_forfeits(stripe, paid, http, run_jobs, travel, way, hours):
    await paid.shop.change(booking={"refund_hours": 100})  # The terms that were agreed still hold.
    travel(paid.start - timedelta(hours=hours))
    kept = hours < 24 and way != "owner"
    if way == "chat":
        assert ("not be refunded" in (await paid.visitor.tap("cancel:booking")).summary["Deposit"]) == kept
        await paid.visitor.tap("confirm")
    elif way == "link":
        link = signed_link(paid.shop.runtime.settings, await paid.shop.business(), "booking", UUID(paid.id))
        assert ("is not refunded" in (await opened(http, link)).text) == kept
        await opened(http, link, sure="yes")
    else:
        await paid.act("cancel")
    await run_jobs()
    assert (await paid.state(), refunded(stripe)) == (
        (("cancelled", "kept"), []) if kept else (REFUNDED, [1000])
    )
    assert ("not refunded" if kept else "being refunded") in (await mail(paid.shop, "cancellation"))[0][
        "text"
    ]


async def test_a_yes_to_a_refund_does_not_cancel_once_there_is_none(paid, travel):
    await paid.visitor.tap("cancel:booking")
    travel(paid.start - timedelta(hours=23))
    assert "not be refunded" in (await paid.visitor.tap("confirm")).summary["Deposit"]
    assert await paid.state() == ("confirmed", "paid")


async def test_cancelling_before_paying_closes_the_page(stripe, mia, run_jobs):
    session = await mia.press_pay()
    await mia.visitor.tap("cancel:booking", "confirm")
    await run_jobs()
    assert (session["status"], await mia.shop.items("emails")) == ("expired", [])
    assert "let the time go" not in (await mia.chat()).text and await mia.time_is_free()


async def test_a_declined_request_is_refunded(stripe, salon, run_jobs):
    await salon.change(services=[CUT | {"approval": True}])
    payer = await Payer.at(salon, stripe)
    assert "your request is in" in await payer.pay_and_return()
    await run_jobs()
    await payer.act("decline")
    await run_jobs()
    assert (await payer.state(), refunded(stripe)) == (REFUNDED, [1000])
    assert "being refunded" in (await payer.chat()).messages[-1]["text"]


@pytest.mark.parametrize("faults", [[429], [500], ["drop", "drop"], ["hang", "hang"]])
async def test_a_failing_stripe_refunds_once(stripe, paid, run_jobs, configure, faults):
    settings = paid.shop.runtime.settings
    await paid.act("cancel")
    configure(stripe_seconds=0.2 if "hang" in faults else settings.stripe_seconds)
    stripe.faults["create_refund"] = list(faults)
    await run_jobs()
    if "hang" in faults:  # So short a wait may end before its request arrives.
        stripe.faults["create_refund"].clear()
    configure(stripe_seconds=settings.stripe_seconds)
    await run_jobs(retries_too=True)
    assert (await paid.state(), refunded(stripe), await notices(paid.shop)) == (REFUNDED, [1000], [])


async def test_workers_that_race_refund_once(stripe, paid):
    await paid.act("cancel")
    business = await paid.shop.business()
    await asyncio.gather(*(sync_refunds(paid.shop.runtime, business, UUID(paid.id)) for _ in range(4)))
    assert (await paid.state(), refunded(stripe), await notices(paid.shop)) == (REFUNDED, [1000], [])


@pytest.mark.parametrize("part", [300, 1000])
async def test_a_refund_made_in_stripe_counts(stripe, paid, owner_of, run_jobs, part):
    (payment,) = stripe.all("payment_intent")
    stripe.create_refund({"payment_intent": payment["id"], "amount": part}, stripe.owners[payment["id"]])
    await stripe.deliver()
    await run_jobs()
    assert await paid.state() == ("confirmed", "paid" if part < 1000 else "refunded")
    page = await words_on(await owner_of(paid.shop), f"bookings/{paid.id}")
    assert ("€3.00 has been refunded, which leaves €7.00" in page) == (part < 1000)
    await paid.act("cancel")
    await run_jobs()
    assert await paid.state() == REFUNDED and sum(refunded(stripe)) == 1000


@pytest.mark.parametrize("outcome", ["won", "lost"])
async def test_a_disputed_deposit_is_never_paid_back_twice(stripe, paid, owner_of, run_jobs, outcome):
    owner, dispute = await owner_of(paid.shop), stripe.dispute(*stripe.all("payment_intent"))
    await stripe.deliver()
    await run_jobs()
    assert "Disputed" in await words_on(owner, f"bookings/{paid.id}")
    await paid.act("cancel")
    await run_jobs()
    assert await notices(paid.shop) == ["A deposit is disputed", "A refund failed"]
    assert "Do not pay it back another way" in (await mail(paid.shop, "billing_notice"))[1]["text"]

    stripe.update(dispute, "charge.dispute.closed", status=outcome)
    await stripe.deliver()
    await run_jobs()
    assert ("Taken back" in await words_on(owner, f"bookings/{paid.id}")) == (outcome == "lost")
    await owner.post(f"bookings/{paid.id}/refund")
    await run_jobs()
    assert (await paid.state(), refunded(stripe)) == (REFUNDED, [1000] if outcome == "won" else [])


async def test_a_refund_that_fails_later_is_told_and_can_be_tried_again(stripe, paid, owner_of, run_jobs):
    owner, stripe.refund_status = await owner_of(paid.shop), "pending"
    await paid.act("cancel")
    await run_jobs()
    assert "Being refunded" in await words_on(owner, f"bookings/{paid.id}")
    stripe.update(stripe.all("refund")[0], "refund.failed", status="failed")
    await stripe.deliver()
    await run_jobs()
    assert "Refund failed" in await words_on(owner, f"bookings/{paid.id}")
    assert (await notices(paid.shop), refunded(stripe)) == (["A refund failed"], [])
    assert "A refund failed" in await words_on(owner, "today")

    stripe.refund_status = "succeeded"
    assert [(await owner.post(f"bookings/{paid.id}/refund")).status_code for _ in range(2)] == [200, 409]
    await run_jobs()
    assert (await paid.state(), refunded(stripe)) == (REFUNDED, [1000])
    assert "A refund failed" not in await words_on(owner, "today")


async def test_a_refund_from_a_disconnected_account_is_left_to_the_owner(stripe, paid, run_jobs):
    stripe.revoke(stripe.all("account")[0]["id"])
    await paid.act("cancel")
    await run_jobs()
    assert (await paid.state(), await notices(paid.shop)) == (
        ("cancelled", "refund_failed"),
        ["A refund failed"],
    )


async def test_a_time_offered_from_the_waitlist_needs_its_deposit_too(
    stripe, paid, http, run_jobs, configure
):
    configure(show_signed_links="on")
    wish = {"service": "cut", "earliest": paid.start.isoformat(), "latest": paid.start.isoformat()}
    checked(await paid.shop.admin("POST", "waitlist", wish | {"name": "Kim", "email": "kim@example.com"}))
    await paid.act("cancel")
    await run_jobs(retries_too=True)
    page = await opened(http, link_in((await mail(paid.shop, "offer"))[0]), wanted="yes")
    assert page.h1.text == "Your booking is waiting for payment"
    await http.post(
        (await http.get(page.select_one("a.button")["href"])).headers["location"], follow_redirects=True
    )
    assert [(each["name"], each["deposit"]["status"]) for each in await paid.shop.items("bookings")] == [
        ("Kim", "paid")
    ]


async def test_a_booking_from_a_recall_needs_its_deposit_too(paid, http, travel):
    await paid.shop.change(services=[CUT | {"recall_days": 30}])
    travel(paid.start + timedelta(days=31))
    link = signed_link(paid.shop.runtime.settings, await paid.shop.business(), "recall", UUID(paid.id))
    page = await opened(http, link, start=list(times_on(await opened(http, link)).values())[-1])
    assert page.h1.text == "Your booking is waiting for payment" and "€10.00, to be paid by" in page.text


@pytest.mark.parametrize(("way", "hours"), [("link", 23), ("chat", 23), ("link", 25), ("owner", 23)])
async def test_a_late_move_does_not_win_the_refund_back(stripe, paid, http, run_jobs, travel, way, hours):
    travel(paid.start - timedelta(hours=hours))
    kept, later = hours < 24 and way != "owner", paid.start + timedelta(days=3)
    link = signed_link(paid.shop.runtime.settings, await paid.shop.business(), "booking", UUID(paid.id))
    if way == "link":
        page = await opened(http, f"{link}/move?day={later.date()}")
        assert ("not refunded" in page.text) == kept
        await opened(http, f"{link}/move", start=next(iter(times_on(page).values())))
    elif way == "chat":
        asked = await paid.visitor.say(f"move it to {later.day} {later:%B} at 10:00")
        assert "not refunded" in asked.summary["Deposit"]
        await paid.visitor.tap("confirm")
    else:
        checked(await paid.shop.admin("POST", f"bookings/{paid.id}/move", {"start": later.isoformat()}))
    assert (await paid.booking())["start"][:10] == str(later.date())
    assert ("was moved less than" in (await mail(paid.shop, "change"))[0]["text"]) == kept
    await opened(http, link, sure="yes")
    await run_jobs()
    assert await paid.state() == (("cancelled", "kept") if kept else REFUNDED)


async def test_a_booking_that_the_business_brings_forward_stays_refundable(
    stripe, paid, http, run_jobs, travel
):
    travel(paid.start - timedelta(hours=30))
    sooner = {"start": (paid.start - timedelta(hours=24)).isoformat(), "override": True}
    checked(await paid.shop.admin("POST", f"bookings/{paid.id}/move", sooner))
    link = signed_link(paid.shop.runtime.settings, await paid.shop.business(), "booking", UUID(paid.id))
    await opened(http, link, sure="yes")
    await run_jobs()
    assert await paid.state() == REFUNDED
