"""Starts, manages and cancels a subscription on Stripe's pages, and syncs the local copy."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from deskbell.billing.notifications import notify_owner_once
from deskbell.billing.plan_limits import describe_exceeded_limits, get_usage
from deskbell.billing.plans import get_plan_catalog, plans_enabled
from deskbell.billing.queries import find_subscription, register_stripe_id
from deskbell.billing.schemas import StripeSubscription
from deskbell.billing.stripe_client import VersionConflict, get_stripe, is_live_mode, retry_on_conflict
from deskbell.billing.subscription_status import (
    ACTIVE_STRIPE_STATUSES,
    CHARGEABLE_STRIPE_STATUSES,
    get_subscription_status,
    load_subscription,
    subscription_alert,
)
from deskbell.billing.tables import Subscription
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import join_words
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tenants.service import get_business

if TYPE_CHECKING:
    from stripe.params.checkout import SessionCreateParams


MIN_TRIAL_LENGTH = timedelta(hours=49)
"""Stripe refuses a trial that ends within 48 hours."""


async def _read_subscription(runtime: Runtime, business: Business) -> Subscription:
    async with runtime.database.transaction(business.id) as tx:
        return await load_subscription(tx, runtime.settings)


def _apply_subscriptions(found: list[StripeSubscription], row: Subscription) -> None:
    """Copies the newest active one, if any: an old one's cancellation says nothing of its successor."""
    if best := max(
        found,
        key=lambda each: (each.status in ACTIVE_STRIPE_STATUSES, each.status in CHARGEABLE_STRIPE_STATUSES),
        default=None,
    ):
        row.status = best.status
        row.price_id = best.price_id
        row.renews_at = datetime.fromtimestamp(best.period_end, UTC)
        row.ends_at = datetime.fromtimestamp(best.ends, UTC) if best.ends else None


@retry_on_conflict
async def refresh_subscription(runtime: Runtime, business: Business) -> None:
    settings = runtime.settings
    seen = await _read_subscription(runtime, business)
    found = await get_stripe(settings).list_subscriptions(seen.customer_id) if seen.customer_id else []
    async with runtime.database.transaction(business.id) as tx:
        row = await load_subscription(tx, settings, locked=True)
        if row.version != seen.version:
            raise VersionConflict
        _apply_subscriptions(found, row)
        row.version += 1
        await tx.save(row)
        status = await get_subscription_status(tx, settings, business)
        alert = subscription_alert(status, business, clock.now()) if status else None
        if alert and not business.deleted_from:
            await notify_owner_once(tx, settings, business, alert.key, alert.heading, alert.text, "billing")
        tx.notify(business.id)


async def _get_or_create_customer(runtime: Runtime, business: Business) -> str:
    if known := (await _read_subscription(runtime, business)).customer_id:
        return known
    profile = business.profile
    stripe = get_stripe(runtime.settings)
    customer_id = await stripe.create_customer(profile.name, profile.owner_email, business.slug)
    async with runtime.database.transaction(business.id) as tx:
        row = await load_subscription(tx, runtime.settings, locked=True)
        if not row.customer_id:
            row.customer_id = customer_id
            await tx.save(row)
            await register_stripe_id(tx, customer_id)
        return row.customer_id


async def create_checkout_url(
    runtime: Runtime, business: Business, plan_key: str, *, anyway: bool = False
) -> str:
    """Leaves one page payable, and none for a business that has a subscription.

    A plan whose limits the business has passed already is sold only with `anyway`.
    """
    if business.deleted_from:
        raise Conflict("This account is closed. Reopen it before you choose a plan.")
    settings = runtime.settings
    catalog = get_plan_catalog(settings)
    plans = {str(plan.key): plan for plan in catalog.plans} if catalog else {}
    if plan_key not in plans:
        raise BadInput(f"There is no such plan: choose {join_words(list(plans), 'or')}.")
    async with runtime.database.transaction(business.id) as tx:
        warnings = describe_exceeded_limits(plans[plan_key].limits, await get_usage(tx, business))
    if warnings and not anyway:
        raise Conflict(
            f"You have outgrown this plan. {' '.join(warnings)} Reload this page to choose it anyway."
        )
    stripe = get_stripe(settings)
    customer = await _get_or_create_customer(runtime, business)
    return_url = dashboard_url(settings, business, "billing")
    trial_end = (await _read_subscription(runtime, business)).trial_ends_at
    params: SessionCreateParams = {
        "mode": "subscription",
        "customer": customer,
        "line_items": [{"price": plans[plan_key].stripe_prices[0], "quantity": 1}],
        "success_url": f"{return_url}?back=1",
        "cancel_url": return_url,
    }
    if (now := clock.now()) < trial_end:
        params["subscription_data"] = {"trial_end": int(max(trial_end, now + MIN_TRIAL_LENGTH).timestamp())}
    # Made first and handed out last: whatever another tab does meanwhile is then seen, or sees this.
    checkout = await stripe.create_checkout(params)
    for other in set(await stripe.list_open_checkouts(customer)) - {checkout.id}:
        await stripe.close_checkout(other)
    await refresh_subscription(runtime, business)
    if (await _read_subscription(runtime, business)).status in CHARGEABLE_STRIPE_STATUSES:
        await stripe.close_checkout(checkout.id)
        raise Conflict("You have a subscription already. Reload this page to manage it.")
    assert checkout.url
    return checkout.url


async def create_portal_url(runtime: Runtime, business: Business) -> str:
    if not (customer := (await _read_subscription(runtime, business)).customer_id):
        raise Conflict("There is nothing to manage yet. Choose a plan first.")
    return_url = dashboard_url(runtime.settings, business, "billing?back=1")
    return await get_stripe(runtime.settings).create_portal_url(customer, return_url)


async def cancel_subscription(runtime: Runtime, business: Business) -> None:
    """Leaves nothing that could charge the business again. Safe to repeat."""
    settings = runtime.settings
    async with runtime.database.transaction(business.id) as tx:
        row = await find_subscription(tx, live=is_live_mode(settings))
    if not row or not (customer := row.customer_id) or not settings.stripe_key:
        return
    stripe = get_stripe(settings)
    for checkout in await stripe.list_open_checkouts(customer):
        await stripe.close_checkout(checkout)
    for subscription in await stripe.list_subscriptions(customer):
        if subscription.status in CHARGEABLE_STRIPE_STATUSES:
            await stripe.cancel_subscription(subscription.id)
    async with runtime.database.transaction(business.id) as tx:
        await REFRESH_SUBSCRIPTION.enqueue(tx, business.id)


async def _run_refresh_job(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    if plans_enabled(runtime.settings):
        await refresh_subscription(runtime, await get_business(runtime.database, tenant_id))


REFRESH_SUBSCRIPTION = Job("billing.subscription", _run_refresh_job)
