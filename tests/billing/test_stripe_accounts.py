"""Connected accounts of both of Stripe's versions, and keys that may not do everything."""

import pytest

from deskbell.billing.jobs import sync_unsettled_deposits
from tests.support.billing import SALON, Payer, choose_plan, later, notices, refunded, words_on
from tests.support.dashboard import texts
from tests.support.stripe import DEPOSITS_SECRET


async def test_a_new_account_is_made_in_version_2_in_the_chosen_country(stripe, open_shop, owner_of):
    owner = await owner_of(await open_shop(**SALON))
    assert texts(await owner.read("deposits"), "option[selected]") == ["Germany"]
    for country, cause in (("Narnia", "Choose the country"), ("AQ", "cannot be made in this country")):
        assert cause in (await owner.post("deposits/connect", {"country": country})).text
    await owner.client.post((await owner.post("deposits/connect", {"country": "AT"})).url)
    (account,) = stripe.all("account")
    assert stripe.asked[account["id"]]["identity"] == {"country": "at"}
    assert "Connected" in await words_on(owner, "deposits")
    assert not any(stripe.calls[name] for name in ("create_account", "read_account", "create_account_link"))


async def test_an_account_begun_in_the_wrong_country_is_started_again(stripe, open_shop, owner_of):
    owner, again = await owner_of(await open_shop(**SALON)), {"country": "CH", "start_over": "true"}
    await owner.post("deposits/connect", {"country": "AT"})
    assert "Start again" in await words_on(owner, "deposits")
    await owner.client.post((await owner.post("deposits/connect", again)).url)
    assert "Connected" in await words_on(owner, "deposits")
    await owner.post("deposits/connect", again)  # From a tab left open: a working account stays.
    countries = [stripe.asked[each["id"]]["identity"]["country"] for each in stripe.all("account")]
    assert sorted(countries) == ["at", "ch"] and "Connected" in await words_on(owner, "deposits")


@pytest.mark.parametrize("platform_version", [1, 2])
async def test_an_account_of_version_1_keeps_working(stripe, open_shop, owner_of, run_jobs, platform_version):
    stripe.accounts_version = 1
    owner = await owner_of(shop := await open_shop(**SALON))
    await owner.post("deposits/connect")
    stripe.accounts_version = platform_version
    await owner.client.post((await owner.post("deposits/connect")).url)
    payer = await Payer.at(shop, stripe)
    await payer.pay_and_return()
    assert await payer.state() == ("confirmed", "paid")
    (account,) = stripe.all("account")
    stripe.set_card_payments(account, "inactive")
    await stripe.deliver()
    await run_jobs()
    assert await notices(shop) == ["Deposits have stopped"]


async def test_thin_events_keep_an_account_up_to_date(stripe, salon, owner_of, run_jobs):
    async def page():
        await stripe.deliver()
        await run_jobs()
        return await words_on(owner, "deposits")

    owner, (account,) = await owner_of(salon), stripe.all("account")
    stripe.set_card_payments(account, "restricted")
    event = stripe.events.pop()
    assert (await stripe.send(event, DEPOSITS_SECRET)).status_code == 400
    for ignored in ({"livemode": True}, {"type": "v2.core.event_destination.ping"}, {"related_object": None}):
        assert (await stripe.send(event | ignored)).status_code == 204
    assert "Connected" in await page()
    stripe.events += [event, event]
    assert "Not finished" in await page() and await notices(salon) == ["Deposits have stopped"]
    stripe.set_card_payments(account, "active")
    assert "Connected" in await page()
    account["closed"] = True
    stripe.emit_thin("v2.core.account.closed", account)
    assert "Disconnected" in await page()


async def test_no_checkout_leaves_managed_payments_to_the_default(stripe, mia, owner_of):
    sessions = await mia.press_pay(), await choose_plan(await owner_of(mia.shop), stripe, "team")
    assert [stripe.asked[each["id"]]["managed_payments[enabled]"] for each in sessions] == ["false", "false"]


async def test_a_restricted_key_disconnects_nobody(stripe, salon, owner_of, run_jobs):
    owner = await owner_of(salon)
    stripe.forbidden = {"read_v2_account", "read_account"}
    assert "installation’s key" in (await owner.post("deposits/connect")).text
    assert "Connected" in await words_on(owner, "deposits?back=1")
    assert await notices(salon) == [] and len(stripe.all("account")) == 1


async def test_a_restricted_key_loses_no_payment_and_no_refund(stripe, mia, run_jobs, travel):
    stripe.pay(await mia.press_pay())
    stripe.forbidden = {"read_checkout", "expire_checkout"}
    later(travel, minutes=16)
    await run_jobs()
    assert await mia.state() == ("awaiting_payment", "due")
    stripe.forbidden = {"create_refund", "list_disputes"}
    await mia.page("/back")
    assert await mia.state() == ("confirmed", "paid")
    await mia.act("cancel")
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunding"), [])
    call, task = await mia.shop.items("tasks")
    assert task["title"] == "A refund is waiting" and "installation’s key" in task["detail"]
    stripe.forbidden = {"list_disputes"}
    await sync_unsettled_deposits(mia.shop.runtime)
    await run_jobs(retries_too=True)
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunded"), [1000])
    assert [each["id"] for each in await mia.shop.items("tasks")] == [call["id"]]
    assert (await notices(mia.shop)).count("A refund is waiting") == 1


async def test_the_owner_hears_that_the_key_is_why_a_deposit_waits(stripe, mia, run_jobs, travel):
    stripe.pay(await mia.press_pay())
    stripe.forbidden = {"read_checkout", "expire_checkout"}
    later(travel, minutes=16)
    await run_jobs(retries_too=True)
    (notice,) = [each for each in await mia.shop.items("emails") if each["kind"] == "billing_notice"]
    assert "installation’s key" in notice["text"]
