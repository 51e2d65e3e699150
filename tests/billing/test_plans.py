import asyncio
import subprocess
import sys
from datetime import date, timedelta

import pytest

from deskbell.billing.jobs import refresh_all_businesses
from deskbell.billing.plans import get_plan_catalog
from deskbell.billing.subscriptions import refresh_subscription
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings, load_settings
from tests.support.billing import choose_plan, later, notices, subscribe, words_on
from tests.support.forms import submit
from tests.support.shop import USUAL, checked
from tests.support.stripe import DEPOSITS_SECRET, KEY, PLANS

UPDATED = "customer.subscription.updated"
TEAM = [{"key": key, "name": key.title()} for key in ("ana", "ben", "cem")]


async def test_without_stripe_there_are_no_pages_and_no_limits(shop, owner, http):
    assert not (await owner.read("bookings")).select("a[href$=billing], a[href$=deposits]")
    for path in ("billing", "deposits"):
        assert (await owner.client.get(owner.address(path))).status_code == 404
    for path in ("/stripe/plans", "/stripe/deposits"):
        assert (await http.post(path, content="{}")).status_code == 404
    checked(await shop.admin("PATCH", "settings", {"staff": TEAM}))


@pytest.mark.slow
def test_without_stripe_its_sdk_is_not_imported():
    code = """import sys, deskbell.app as app, deskbell.infra.settings as s
app.start_billing(s.Settings()); sys.exit('stripe' in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_half_a_set_up_is_refused():
    with pytest.raises(BadInput, match="DESKBELL_PLANS needs DESKBELL_STRIPE_WEBHOOK_SECRET"):
        load_settings({"DESKBELL_PLANS": "plans.yaml", "DESKBELL_STRIPE_KEY": KEY})
    with pytest.raises(BadInput, match="DESKBELL_STRIPE_KEY"):
        load_settings({"DESKBELL_STRIPE_KEY": "pk_test_publishable"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("key: team", "key: solo", "line 9: key: solo is given twice"),
        ("[price_team]", "[price_solo]", "line 12: stripe_prices: price_solo belongs to solo"),
        ("staff: 10", "seats: 10", "line 13: seats: there is no such setting"),
    ],
)
def test_a_bad_plans_file_names_its_line(tmp_path, old, new, message):
    (path := tmp_path / "plans.yaml").write_text(PLANS.read_text().replace(old, new))
    with pytest.raises(BadInput, match=message):
        get_plan_catalog(Settings(plans=str(path), stripe_key=KEY, stripe_webhook_secret="s"))


async def test_a_plan_chosen_in_the_trial_is_charged_after_it(stripe, shop, owner):
    ends = f"{(await shop.business()).today(clock.now() + timedelta(days=14)):%B %Y}"
    assert "Free trial" in await words_on(owner, "billing")
    assert (await subscribe(owner, stripe, "solo"))["status"] == "trialing"
    page = await words_on(owner, "billing")
    assert "Solo Active" in page and ends in page and "1 of 1" in page and "Choose" not in page
    portal = await owner.post("billing/portal")
    assert stripe.asked[portal.url.path.rpartition("/")[2]]["customer"] == stripe.all("customer")[0]["id"]


@pytest.mark.parametrize(("days", "status"), [(13, "trialing"), (15, "active")])
async def test_a_plan_can_be_chosen_at_the_end_of_the_trial(stripe, shop, owner_of, travel, days, status):
    await owner_of(shop)
    later(travel, days=days)
    assert (await subscribe(await owner_of(shop), stripe, "team"))["status"] == status


async def test_two_tabs_cannot_subscribe_twice(stripe, owner):
    first, second = [await choose_plan(owner, stripe, plan) for plan in ("solo", "team")]
    assert (first["status"], second["status"]) == ("expired", "open")
    stripe.pay(second)
    refused = await owner.post("billing/checkout", {"plan": "solo"})
    assert refused.status_code == 409 and "subscription already" in refused.text
    assert "open" not in {each["status"] for each in stripe.all("checkout.session")}
    assert (await owner.post("billing/checkout", {"plan": "gold"})).status_code == 422
    assert len(stripe.all("customer")) == 1


@pytest.mark.parametrize("faults", [[429], [500], ["drop", "drop"]])
async def test_a_failing_stripe_gets_a_clear_message_and_another_try(stripe, owner, faults):
    stripe.faults["create_checkout"] = list(faults)
    refused = await owner.post("billing/checkout", {"plan": "solo"})
    assert refused.status_code == 503 and "try again" in refused.text
    await choose_plan(owner, stripe, "solo")
    assert [each["status"] for each in stripe.all("checkout.session")].count("open") == 1


async def test_limits_refuse_growth_and_take_nothing_away(stripe, open_shop, owner_of):
    shop = await open_shop(staff=TEAM[:2])
    await subscribe(await owner_of(shop), stripe, "solo")
    refused = await shop.admin("PATCH", "settings", {"staff": TEAM})
    assert refused.status_code == 402
    assert refused.json()["detail"].startswith("The Solo plan includes 1 team member.")
    more = [{"key": f"s{n}", "name": f"S{n}", "minutes": 30} for n in range(2)]
    assert (await shop.admin("PATCH", "settings", {"services": USUAL["services"] + more})).status_code == 402
    checked(await shop.admin("PATCH", "settings", {"services": USUAL["services"] + more[:1]}))
    assert len((await shop.business()).calendars) == 2


async def test_the_first_steps_are_no_way_round_a_limit(stripe, shop, owner_of):
    owner = await owner_of(shop)
    await subscribe(owner, stripe, "solo")
    rows = {f"services.{n}.{field}": f"{n}" for n in (20, 30) for field in ("name", "minutes")}
    assert (await submit(owner, "welcome/services", rows)).status_code == 402
    assert len((await shop.business()).services) == len(USUAL["services"])


async def test_a_failed_payment_is_told_once_and_stops_nothing(stripe, shop, owner_of, run_jobs, travel):
    subscription = await subscribe(await owner_of(shop), stripe, "team")
    later(travel, days=15)
    owner = await owner_of(shop)
    stripe.update(subscription, UPDATED, status="past_due")
    stripe.emit("invoice.payment_failed", {"id": "in_1", "customer": subscription["customer"]})
    await stripe.deliver()
    await run_jobs()
    assert await notices(shop) == ["Your last payment failed"]
    assert "Your last payment failed" in await words_on(owner, "bookings")
    checked(await shop.admin("PATCH", "settings", {"staff": TEAM}))

    stripe.update(subscription, UPDATED, status="unpaid")
    await stripe.deliver()
    await run_jobs()
    assert (await notices(shop))[1:] == ["Your plan has ended"]
    assert "until you pay what is due" in await words_on(owner, "billing")


async def test_late_repeated_and_reordered_events_leave_the_truth(stripe, shop, owner, run_jobs):
    old = await subscribe(owner, stripe, "solo")
    stripe.update(old, UPDATED, status="past_due")
    stripe.update(old, "customer.subscription.deleted", status="canceled")
    await owner.read("billing?back=1")
    await subscribe(owner, stripe, "team")
    stripe.calls.clear()
    for event in [*reversed(stripe.events), *stripe.events]:
        assert (await stripe.send(event)).status_code == 204
    await run_jobs()
    assert "Team Active" in await words_on(owner, "billing")
    assert await notices(shop) == []


async def test_a_slow_answer_does_not_overwrite_a_newer_one(stripe, shop, owner):
    subscription, business = await subscribe(owner, stripe, "solo"), await shop.business()
    subscription["status"] = "past_due"

    async def overtake():
        subscription["status"] = "active"
        await refresh_subscription(shop.runtime, business)

    stripe.faults["list_subscriptions"] = [overtake]
    await asyncio.wait_for(refresh_subscription(shop.runtime, business), 20)
    assert "Solo Active" in await words_on(owner, "billing")


async def test_events_that_are_not_stripes_or_not_ours_cause_nothing(stripe, shop, owner, http, run_jobs):
    await subscribe(owner, stripe, "solo")
    event, _ = stripe.events
    stripe.calls.clear()
    for forged in ({"secret": "whsec_other"}, {"secret": DEPOSITS_SECRET}, {"age": 310}):
        assert (await stripe.send(event, **forged)).status_code == 400
    assert (await stripe.send({"not": "an event"})).status_code == 400
    for body, header in ((b"{}", b""), (b"\xff", b"t=1,v1=a"), (b"{}", b"t=x"), (b"{}", b"t=1,v1=\xe9")):
        response = await http.post("/stripe/plans", content=body, headers={b"Stripe-Signature": header})
        assert response.status_code == 400
    stranger = {"data": {"object": {"id": "sub_1", "customer": "cus_other"}}}
    for other in ({"livemode": True}, stranger, {"account": "acct_other"}, {"type": "payout.paid"}):
        assert (await stripe.send(event | other)).status_code == 204
    await run_jobs()
    assert not stripe.calls
    for _ in range(2):
        await stripe.send(event)
    await run_jobs()
    assert stripe.calls == {"list_subscriptions": 1}


async def test_a_cancelled_plan_runs_out_even_with_no_webhook(stripe, shop, owner, run_jobs, travel):
    subscription = await subscribe(owner, stripe, "solo")
    subscription["cancel_at_period_end"] = True
    assert "Cancelled. It runs until" in await words_on(owner, "billing?back=1")
    later(travel, days=15)
    subscription["status"] = "canceled"
    await refresh_all_businesses(shop.runtime)
    await shop.runtime.database.fetch_global_row(
        "DELETE FROM pgqueuer WHERE position($1 IN payload) = 0", shop.id.bytes
    )
    await run_jobs()
    assert await notices(shop) == ["Your plan has ended"]


async def test_the_end_of_a_trial_is_announced_and_loses_nothing(stripe, shop, owner_of, travel):
    await owner_of(shop)
    first, second = (await shop.slots(str(date.today() + timedelta(days=30))))[:2]
    booking = checked(await shop.book(first))
    for days in (12, 1, 2, 1):
        later(travel, days=days)
        await refresh_subscription(shop.runtime, await shop.business())
    soon, ended = await notices(shop)
    assert soon.startswith("Your trial ends on") and ended == "Your trial has ended"
    assert "Your trial has ended" in await words_on(await owner_of(shop), "bookings")
    assert (await shop.admin("PATCH", "settings", {"staff": TEAM})).status_code == 402
    checked(await shop.admin("PATCH", "settings", {"hours": {"mon-sun": ["08:00-18:00"]}}))
    checked(await shop.admin("POST", f"bookings/{booking['id']}/move", {"start": second}))
    checked(await shop.book(first))


async def test_an_exempt_business_and_an_unlisted_price_have_no_limits(
    stripe, shop, owner, configure, tmp_path
):
    subscription = await subscribe(owner, stripe, "solo")
    subscription["items"]["data"][0]["price"]["id"] = "price_bespoke"
    assert "Your own plan" in await words_on(owner, "billing?back=1")
    checked(await shop.admin("PATCH", "settings", {"staff": TEAM}))
    (path := tmp_path / "plans.yaml").write_text(f"{PLANS.read_text()}exempt: [{shop.slug}]")
    configure(plans=str(path))
    assert "No plan needed" in await words_on(owner, "billing")


async def test_a_test_mode_subscription_does_not_count_in_live_mode(stripe, owner, configure):
    await subscribe(owner, stripe, "solo")
    configure(stripe_key="sk_live_loopback")
    assert "Free trial" in await words_on(owner, "billing")


async def test_a_plan_that_is_used_up_already_warns_before_payment(stripe, shop, owner):
    assert "outgrown" not in await words_on(owner, "billing")
    for _ in range(2):
        await (visitor := await shop.visitor()).reach_confirm()
        await visitor.tap("confirm")
    refused = await owner.post("billing/checkout", {"plan": "solo"})
    assert ("take no more until next month" in refused.text, stripe.all("checkout.session")) == (True, [])
    page = await words_on(owner, "billing")
    assert (page.count("outgrown"), "you have had 2 this month" in page) == (1, True)
    assert "Choose Solo anyway" in page
    await owner.post("billing/checkout", {"plan": "solo", "anyway": "true"})
    assert len(stripe.all("checkout.session")) == 1
