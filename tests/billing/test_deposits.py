import asyncio

import pytest

from deskbell.billing.jobs import sync_unsettled_deposits
from deskbell.infra.errors import BadInput
from tests.support.billing import CUT, SALON, Payer, later, notices, refunded, subscribe, words_on
from tests.support.bookings import STUDIO, YOGA
from tests.support.stripe import PLANS_SECRET

WAITING, BOOKED = ("awaiting_payment", "due"), ("confirmed", "paid")


@pytest.mark.parametrize("told_by", ["webhook", "return page", "both at once"])
async def test_paying_confirms_once(stripe, mia, run_jobs, told_by):
    assert (
        mia.offer.summary["Deposit"]
        == "€10.00, paid now by card. Refunded if you cancel at least 24 hours before."
    )
    assert not await mia.time_is_free() and not stripe.all("checkout.session")
    session = await mia.press_pay()
    assert (session["amount_total"], session["currency"]) == (1000, "eur")
    assert stripe.owners[session["id"]] == stripe.all("account")[0]["id"]
    assert (await mia.state(), await mia.mail()) == (WAITING, [])

    stripe.pay(session)
    if told_by != "return page":
        await stripe.deliver()
    pages = [mia.page("/back") for _ in range(0 if told_by == "webhook" else 3)]
    *shown, _ = await asyncio.gather(*pages, run_jobs())
    await run_jobs()
    assert all("you're booked" in page for page in shown)
    assert (await mia.state(), await mia.mail()) == (BOOKED, ["confirmation"])
    chat = await mia.chat()
    assert chat.text.count("your deposit is paid") == 1 and chat.summary["Deposit"].startswith(
        "€10.00, paid."
    )
    assert "you're booked" in await mia.page() and len(stripe.all("checkout.session")) == 1


async def test_closing_checkout_and_picking_the_same_time_again_leaves_one_of_everything(stripe, mia, salon):
    first, second = await asyncio.gather(mia.press_pay(), mia.press_pay())
    assert "isn't paid yet" in await mia.page("/back")
    for again in (
        {"chip": "book"},
        {"text": f"Book a haircut on {mia.day.day} {mia.day:%B} at 10:00"},
        {"text": "yes"},
        {"text": "actually Friday"},
        {"text": "Is the deposit refundable?"},
    ):
        reply = await mia.visitor.send(**again)
        assert reply.chips["pay"]["url"] == mia.link and "isn't booked until" in reply.text
    assert "pay" in (await mia.visitor.tap("human")).chips
    assert first is second is await mia.press_pay() and stripe.all("checkout.session") == [first]
    assert len(await salon.items("bookings?status=awaiting_payment")) == 1
    assert (await salon.items("bookings"), await mia.mail()) == ([], [])


@pytest.mark.parametrize("pressed", [False, True])
async def test_an_unpaid_hold_ends_with_its_page_closed(stripe, mia, run_jobs, travel, pressed):
    session = pressed and await mia.press_pay()
    later(travel, minutes=16)
    await run_jobs(retries_too=True)
    assert await mia.state() == ("cancelled", "unpaid") and await mia.time_is_free()
    assert not session or session["status"] == "expired"
    assert "no longer held" in await mia.page() and "let the time go" in (await mia.chat()).text
    assert await mia.mail() == [] and len(stripe.all("checkout.session")) == pressed


async def test_a_payment_with_no_webhook_is_found_when_the_hold_ends(stripe, mia, run_jobs, travel):
    stripe.pay(await mia.press_pay())
    later(travel, minutes=16)
    await run_jobs(retries_too=True)
    assert (await mia.state(), await mia.mail(), refunded(stripe)) == (BOOKED, ["confirmation"], [])


@pytest.mark.parametrize("gone_by", ["cancelling", "passing", "settling late"])
async def test_a_payment_for_a_time_that_has_gone_is_refunded_once(stripe, mia, run_jobs, travel, gone_by):
    stripe.pay(session := await mia.press_pay(), settled=gone_by != "settling late")
    if gone_by == "cancelling":
        await mia.act("cancel")
    elif gone_by == "passing":
        later(travel, days=6)
    else:
        assert "isn't paid yet" in await mia.page("/back")
        later(travel, minutes=16)
        await run_jobs(retries_too=True)
        assert await mia.time_is_free()
        stripe.update(session, "checkout.session.async_payment_succeeded", payment_status="paid")
    for _ in range(2):
        await stripe.deliver()
        await run_jobs(retries_too=True)
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunded"), [1000])
    assert (await mia.mail()).count("paid_in_vain") == 1 and "confirmation" not in await mia.mail()
    assert await notices(mia.shop) == ["A deposit is being refunded"]


@pytest.mark.parametrize("faults", [[429], [500], ["drop", "drop"], ["hang", "hang"]])
async def test_when_checkout_cannot_be_made_the_time_is_freed_and_both_are_told(
    stripe, mia, run_jobs, configure, faults
):
    if "hang" in faults:
        configure(stripe_seconds=0.2)
    stripe.faults["create_checkout"] = list(faults)
    assert "You haven't been charged" in await mia.page()
    await run_jobs()
    assert await mia.state() == ("cancelled", "failed") and await mia.time_is_free()
    assert await notices(mia.shop) == ["A customer could not pay"]
    assert "couldn't be opened" in (await mia.chat()).text


@pytest.mark.parametrize("faults", [["drop"], [409, 409]])
async def test_a_lost_answer_or_a_clash_still_makes_one_checkout(stripe, mia, faults):
    stripe.faults["create_checkout"] = list(faults)
    await mia.shop.http.get(mia.link)
    assert [await mia.press_pay()] == stripe.all("checkout.session")


async def test_a_checkout_made_as_the_booking_is_cancelled_is_never_shown(stripe, mia, run_jobs):
    stripe.faults["create_checkout"] = [lambda: mia.act("cancel")]
    assert "no longer held" in await mia.page()
    await run_jobs()
    assert stripe.all("checkout.session")[0]["status"] == "expired"


async def test_nothing_is_released_while_stripe_does_not_answer(stripe, mia, run_jobs, travel):
    stripe.pay(await mia.press_pay())
    stripe.faults = {"read_checkout": [500] * 99, "expire_checkout": [429] * 99}
    assert "checking your payment" in await mia.page("/back")
    later(travel, minutes=16)
    await mia.shop.runtime.database.fetch_global_row("UPDATE pgqueuer SET attempts = 99")
    await run_jobs(retries_too=True)
    assert await mia.state() == WAITING and await notices(mia.shop) == ["A deposit can’t be checked yet"]
    stripe.faults = {}
    await sync_unsettled_deposits(mia.shop.runtime)
    await mia.shop.runtime.database.fetch_global_row(
        "DELETE FROM pgqueuer WHERE position($1 IN payload) = 0", mia.shop.id.bytes
    )
    await run_jobs()
    assert await mia.state() == BOOKED


async def test_webhooks_are_not_taken_at_their_word(stripe, mia, open_shop, run_jobs):
    other = await stripe.connect(await open_shop(**SALON))
    stripe.emit("checkout.session.completed", await mia.press_pay() | {"payment_status": "paid"})
    claim = stripe.events.pop()
    stripe.calls.clear()
    assert (await stripe.send(claim, secret=PLANS_SECRET)).status_code == 400
    await stripe.send(claim, secret=PLANS_SECRET, path="/stripe/plans")
    for wrong in ({"livemode": True}, {"account": other["id"]}, {"account": "acct_\0"}):
        assert (await stripe.send(claim | wrong)).status_code == 204
    await run_jobs()
    assert not stripe.calls
    await stripe.send(claim)
    await run_jobs()
    assert await mia.state() == WAITING

    await mia.pay_and_return()
    for kind in (
        "checkout.session.expired",
        "checkout.session.completed",
        "account.application.deauthorized",
    ):
        await stripe.send(claim | {"id": f"evt_{kind}", "type": kind})
    await run_jobs()
    assert (await mia.state(), await mia.mail(), await notices(mia.shop)) == (BOOKED, ["confirmation"], [])


@pytest.mark.parametrize("change", [{"amount_total": 100}, {"currency": "huf"}, {"livemode": True}])
async def test_a_payment_other_than_the_one_asked_for_books_nothing(stripe, mia, run_jobs, change):
    (session := await mia.press_pay()).update(change)
    await mia.pay_and_return()
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunded"), [session["amount_total"]])


@pytest.mark.parametrize(
    ("currency", "deposit", "units"),
    [("JPY", "1500", 1500), ("KWD", "2.75", 2750),
     ("UGX", "20000", 2_000_000), ("ISK", "900", 90_000),
     ("USD", "19.99", 1999)],
)  # fmt: skip
async def test_each_currency_is_charged_in_stripes_units(stripe, salon, currency, deposit, units):
    await salon.change(currency=currency, services=[CUT | {"price": "50000", "deposit": deposit}])
    payer = await Payer.at(salon, stripe)
    await payer.pay_and_return()
    (session,) = stripe.all("checkout.session")
    assert (session["amount_total"], session["currency"]) == (units, currency.lower())
    assert await payer.state() == BOOKED


@pytest.mark.parametrize(
    ("currency", "deposit", "cause"),
    [
        ("KWD", "1.005", "steps of 0.01"),
        ("ISK", "9.50", "steps of 1"),
        ("EUR", "2000001", "more than the price"),
        ("EUR", "1000000", "at most 999,999 EUR"),
        ("EUR", "0.49", "at least 0.50 EUR"),
        ("HUF", "100", "at least 175.00 HUF"),
        ("JPY", "49", "at least 50 JPY"),
        ("EUR", "-1", "from 0"),
        ("EUR", "NaN", "from 0"),
    ],
)
async def test_a_deposit_that_cannot_be_charged_is_refused(shop, currency, deposit, cause):
    with pytest.raises(BadInput, match=cause):
        await shop.change(currency=currency, services=[CUT | {"price": "2000000", "deposit": deposit}])


async def test_each_seat_has_a_deposit(stripe, salon):
    timetable = STUDIO["services"][0]["timetable"]
    await salon.change(**STUDIO | {"services": [YOGA | {"timetable": timetable, "deposit": "5"}]})
    await (visitor := await salon.visitor()).reach_confirm(service="yoga")
    assert (await visitor.tap("seats:more")).summary["Deposit"].startswith("€10.00")
    await salon.http.get((await visitor.tap("confirm")).chips["pay"]["url"])
    assert stripe.all("checkout.session")[0]["amount_total"] == 1000


async def test_a_deposit_that_appears_after_the_summary_needs_a_new_yes(stripe, open_shop, owner_of):
    shop = await open_shop(**SALON)
    first, second = await shop.visitor(), await shop.visitor()
    assert "Deposit" not in (await first.reach_confirm()).summary
    assert "pay" not in (await first.tap("confirm")).chips and len(await shop.items("bookings")) == 1
    assert "Deposits aren’t being taken" in await words_on(await owner_of(shop), "bookings")
    await second.reach_confirm()
    await stripe.connect(shop)
    reply = await second.tap("confirm")
    assert reply.step == "confirm" and "Deposit" in reply.summary


async def test_connecting_pausing_and_losing_the_account(stripe, open_shop, owner_of, run_jobs, travel):
    shop = await open_shop(**SALON)
    owner = await owner_of(shop)
    await owner.post("deposits/connect")
    assert "Not finished" in await words_on(owner, "deposits?back=1")
    await owner.client.post((await owner.post("deposits/connect")).url)
    assert "Connected" in await words_on(owner, "deposits") and len(stripe.all("account")) == 1
    for action, asked in (("pause", False), ("resume", True)):
        await owner.post(f"deposits/{action}")
        assert ("Deposit" in (await (await shop.visitor()).reach_confirm()).summary) == asked

    await (payer := await Payer.at(shop, stripe)).press_pay()
    stripe.revoke(stripe.all("account")[0]["id"])
    await stripe.deliver()
    later(travel, minutes=16)
    await run_jobs(retries_too=True)
    assert set(await notices(shop)) == {"Deposits have stopped", "A deposit could not be checked"}
    assert await payer.state() == ("cancelled", "unknown")
    assert "Deposit" not in (await (await shop.visitor()).reach_confirm()).summary
    await owner.client.post((await owner.post("deposits/connect")).url)
    assert "Connected" in await words_on(owner, "deposits") and len(stripe.all("account")) == 2


async def test_the_months_last_booking_goes_to_one_visitor(stripe, shop, owner):
    await subscribe(owner, stripe, "solo")
    visitors = [await shop.visitor() for _ in range(4)]
    for visitor in visitors:
        await visitor.reach_confirm()
    replies = await asyncio.gather(*(visitor.tap("confirm") for visitor in visitors))
    turned_away = [reply for reply in replies if "can't take new bookings" in reply.text]
    assert len(await shop.items("bookings")) == len(turned_away) == 2
    assert all("human" in reply.chips for reply in turned_away)
    assert await notices(shop) == ["A customer could not book"]


async def test_a_lapsed_plan_stops_new_bookings_and_no_old_one(stripe, mia, run_jobs, travel):
    async with mia.shop.transaction() as tx:
        await tx.sql.execute("UPDATE subscriptions SET trial_ends_at = now()")
    visitor = await mia.shop.visitor()
    for attempt in ({"chip": "service:cut"}, {"text": "I'd like a haircut tomorrow"}):
        reply = await visitor.send(**attempt)
        assert (reply.step, reply.text) == (None, "I'm sorry, I can't take new bookings here at the moment.")
    assert "17:00" in (await visitor.say("What are your opening hours?")).text
    await mia.pay_and_return()
    await run_jobs()
    await mia.visitor.tap("cancel:booking", "confirm")
    await run_jobs()
    assert await mia.state() == ("cancelled", "refunded")
