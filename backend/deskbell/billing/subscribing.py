"""Choosing and managing a plan on Stripe's pages, and keeping our copy of the subscription true."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from sqlmodel import select

from deskbell.billing.limits import usage_of, used_up
from deskbell.billing.mirroring import claim, until_stored
from deskbell.billing.notices import page_address, tell_owner
from deskbell.billing.plans import catalog_of, sells_plans
from deskbell.billing.remote import RemoteSubscription, is_live, stripe_for
from deskbell.billing.standing import SERVED, UNFINISHED, load_subscription, news_of, standing_of
from deskbell.billing.tables import Subscription
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import listed
from deskbell.tenants.business import Business, find_business

if TYPE_CHECKING:
    from stripe.params.checkout import SessionCreateParams

SHORTEST_TRIAL = timedelta(hours=49)
"""Stripe refuses a trial that ends within 48 hours."""


async def _stored(runtime: Runtime, business: Business) -> Subscription:
    async with runtime.database.transaction(business.id) as tx:
        return await load_subscription(tx, runtime.settings)


def _copy(found: list[RemoteSubscription], row: Subscription) -> None:
    """The newest that counts for most: an old one's cancellation says nothing of its successor."""
    if best := max(found, key=lambda each: (each.status in SERVED, each.status in UNFINISHED), default=None):
        row.status, row.price_id = best.status, best.price_id
        row.renews_at = datetime.fromtimestamp(best.period_end, UTC)
        row.ends_at = datetime.fromtimestamp(best.ends, UTC) if best.ends else None


async def refresh_subscription(runtime: Runtime, business: Business) -> None:
    settings = runtime.settings

    async def attempt() -> bool:
        seen = await _stored(runtime, business)
        found = await stripe_for(settings).subscriptions(seen.customer_id) if seen.customer_id else []
        async with runtime.database.transaction(business.id) as tx:
            row = await load_subscription(tx, settings, locked=True)
            if row.version != seen.version:
                return False
            _copy(found, row)
            row.version += 1
            await tx.save(row)
            standing = await standing_of(tx, settings, business)
            if standing and not business.deleted_from and (news := news_of(standing, business, clock.now())):
                await tell_owner(tx, settings, business, news.about, news.heading, news.text, "billing")
            tx.announce(business.id)
        return True

    await until_stored(attempt)


async def _customer_of(runtime: Runtime, business: Business) -> str:
    if known := (await _stored(runtime, business)).customer_id:
        return known
    profile = business.profile
    made = await stripe_for(runtime.settings).create_customer(
        profile.name, profile.owner_email, business.slug
    )
    async with runtime.database.transaction(business.id) as tx:
        row = await load_subscription(tx, runtime.settings, locked=True)
        if not row.customer_id:
            row.customer_id = made
            await tx.save(row)
            await claim(tx, made)
        return row.customer_id


async def checkout_address(
    runtime: Runtime, business: Business, plan_key: str, *, anyway: bool = False
) -> str:
    """Leaves one page payable, and none for a business that has a subscription.

    A plan that the business has used up already is sold only `anyway`.
    """
    if business.deleted_from:
        raise Conflict("This account is closed. Reopen it before you choose a plan.")
    settings, catalog = runtime.settings, catalog_of(runtime.settings)
    plans = {str(plan.key): plan for plan in catalog.plans} if catalog else {}
    if plan_key not in plans:
        raise BadInput(f"There is no such plan: choose {listed(list(plans), 'or')}.")
    async with runtime.database.transaction(business.id) as tx:
        warnings = used_up(plans[plan_key].limits, await usage_of(tx, business))
    if warnings and not anyway:
        raise Conflict(
            f"You have outgrown this plan. {' '.join(warnings)} Reload this page to choose it anyway."
        )
    stripe, customer = stripe_for(settings), await _customer_of(runtime, business)
    back, trial_end = (
        page_address(settings, business, "billing"),
        (await _stored(runtime, business)).trial_ends_at,
    )
    params: SessionCreateParams = {
        "mode": "subscription",
        "customer": customer,
        "line_items": [{"price": plans[plan_key].stripe_prices[0], "quantity": 1}],
        "success_url": f"{back}?back=1",
        "cancel_url": back,
    }
    if (now := clock.now()) < trial_end:
        params["subscription_data"] = {"trial_end": int(max(trial_end, now + SHORTEST_TRIAL).timestamp())}
    # Made first and handed out last: whatever another tab does meanwhile is then seen, or sees this.
    checkout = await stripe.create_checkout(params)
    for other in set(await stripe.open_checkouts(customer)) - {checkout.id}:
        await stripe.close_checkout(other)
    await refresh_subscription(runtime, business)
    if (await _stored(runtime, business)).status in UNFINISHED:
        await stripe.close_checkout(checkout.id)
        raise Conflict("You have a subscription already. Reload this page to manage it.")
    assert checkout.url
    return checkout.url


async def portal_address(runtime: Runtime, business: Business) -> str:
    if not (customer := (await _stored(runtime, business)).customer_id):
        raise Conflict("There is nothing to manage yet. Choose a plan first.")
    back = page_address(runtime.settings, business, "billing?back=1")
    return await stripe_for(runtime.settings).portal(customer, back)


async def end_subscription(runtime: Runtime, business: Business) -> None:
    """Leaves nothing that could charge the business again. Safe to repeat."""
    settings = runtime.settings
    async with runtime.database.transaction(business.id) as tx:
        row = await tx.first(select(Subscription).filter_by(live=is_live(settings)))
    if not row or not (customer := row.customer_id) or not settings.stripe_key:
        return
    stripe = stripe_for(settings)
    for checkout in await stripe.open_checkouts(customer):
        await stripe.close_checkout(checkout)
    for subscription in await stripe.subscriptions(customer):
        if subscription.status in UNFINISHED:
            await stripe.cancel_subscription(subscription.id)
    async with runtime.database.transaction(business.id) as tx:
        await REFRESH_SUBSCRIPTION.enqueue(tx, business.id)


async def _refresh(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    if sells_plans(runtime.settings):
        await refresh_subscription(runtime, await find_business(runtime.database, tenant_id))


REFRESH_SUBSCRIPTION = Job("billing.subscription", _refresh)
