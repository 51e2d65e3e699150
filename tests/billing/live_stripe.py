"""Run by name only, against Stripe's test mode with LIVE_STRIPE_KEY: see docs/operators/services.md."""

import os

import pytest

from deskbell.billing.schemas import StripeAccessRevoked
from deskbell.billing.stripe_accounts import load_account
from deskbell.billing.stripe_client import get_stripe
from tests.support.billing import SALON, Payer

KEY, ACCOUNT, PRICE = (os.environ.get(f"LIVE_STRIPE_{name}") for name in ("KEY", "ACCOUNT", "PRICE"))
BACK = "https://example.com/back"

pytestmark = pytest.mark.skipif(not KEY, reason="LIVE_STRIPE_KEY is not set")


@pytest.fixture
def gateway(configure):
    assert KEY.startswith(("sk_test_", "rk_test_")), "Only a test-mode key may be used."
    runtime = configure(stripe_key=KEY, stripe_connect_secret="unused", stripe_seconds=30)
    return get_stripe(runtime.settings)


async def test_a_new_account_can_be_onboarded_and_takes_no_cards_yet(gateway):
    account = await gateway.create_account("Deskbell test", "owner@example.com", "DE", "live-test")
    assert (await gateway.create_onboarding_url(account, BACK)).startswith("https://")
    assert not await gateway.can_take_cards(account)


async def test_an_account_that_is_not_ours_counts_as_disconnected(gateway):
    with pytest.raises(StripeAccessRevoked):
        await gateway.can_take_cards("acct_1000000000000000")


@pytest.mark.skipif(not ACCOUNT, reason="LIVE_STRIPE_ACCOUNT is not set")
async def test_a_deposits_page_opens_and_is_closed_when_its_booking_is_cancelled(
    gateway, open_shop, run_jobs
):
    assert await gateway.can_take_cards(ACCOUNT)
    shop = await open_shop(**SALON)
    async with shop.transaction() as tx:
        account = await load_account(tx, shop.runtime.settings)
        account.account_id, account.status = ACCOUNT, "ready"
        await tx.save(account)
    payer = await Payer.at(shop, None)
    assert (await shop.http.get(payer.link)).status_code == 303
    async with shop.transaction() as tx:
        session = await tx.sql.fetchval("SELECT session_id FROM deposits")
    checkout = await gateway.get_checkout(session, ACCOUNT)
    assert (checkout.status, checkout.amount_total, checkout.currency) == ("open", 1000, "eur")
    await payer.act("cancel")
    await run_jobs()
    assert (await gateway.get_checkout(session, ACCOUNT)).status == "expired"


@pytest.mark.skipif(not PRICE, reason="LIVE_STRIPE_PRICE is not set")
async def test_a_plans_page_opens_and_closes(gateway):
    customer = await gateway.create_customer("Deskbell test", "owner@example.com", "live-test")
    items = [{"price": PRICE, "quantity": 1}]
    checkout = await gateway.create_checkout(
        {"mode": "subscription", "customer": customer, "line_items": items, "success_url": BACK}
    )
    assert await gateway.list_open_checkouts(customer) == [checkout.id]
    assert (await gateway.close_checkout(checkout.id)).status == "expired"
    assert await gateway.list_subscriptions(customer) == []
