"""A business's subscription status: exempt, on trial, paying, overdue or lapsed."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from deskbell.billing import queries
from deskbell.billing.plans import BillingPlan, PlanCatalog, PlanLimits, get_plan_catalog
from deskbell.billing.stripe_client import is_live_mode
from deskbell.billing.tables import Subscription
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business

ACTIVE_STRIPE_STATUSES = ("active", "trialing", "past_due")
CHARGEABLE_STRIPE_STATUSES = (*ACTIVE_STRIPE_STATUSES, "unpaid", "paused", "incomplete")
"""A second subscription beside one of these could be charged as well."""
TRIAL_WARNING = timedelta(days=3)

LAPSED_TEXT = (
    "The chat takes no new bookings until you choose a plan. "
    "Nothing is deleted, and the bookings you have carry on as usual."
)


class SubscriptionStatus(Struct, frozen=True):
    state: Literal["exempt", "trial", "paying", "overdue", "lapsed"]
    subscription: Subscription
    limits: PlanLimits = PlanLimits()
    plan: BillingPlan | None = None
    """None too for a price that the plans file does not list, which has no limits."""

    @property
    def is_subscribed(self) -> bool:
        return self.subscription.status in CHARGEABLE_STRIPE_STATUSES


def compute_subscription_status(
    catalog: PlanCatalog, slug: str, subscription: Subscription, now: datetime
) -> SubscriptionStatus:
    if slug in catalog.exempt:
        return SubscriptionStatus("exempt", subscription)
    if subscription.status in ACTIVE_STRIPE_STATUSES:
        plan = catalog.find_by_price(subscription.price_id)
        limits = plan.limits if plan else PlanLimits()
        if subscription.status == "past_due":
            return SubscriptionStatus("overdue", subscription, limits, plan)
        return SubscriptionStatus("paying", subscription, limits, plan)
    if now < subscription.trial_ends_at:
        return SubscriptionStatus("trial", subscription, catalog.trial_limits)
    return SubscriptionStatus("lapsed", subscription)


async def load_subscription(tx: Transaction, settings: Settings, *, locked: bool = False) -> Subscription:
    """The trial runs from the first load, so that turning plans on does not lapse older businesses."""
    catalog = get_plan_catalog(settings)
    ends = clock.now() + timedelta(days=catalog.trial_days if catalog else 0)
    blank = Subscription(tenant_id=tx.tenant_id, live=is_live_mode(settings), trial_ends_at=ends)
    return await queries.get_or_create_mirror(tx, blank, locked=locked)


async def get_subscription_status(
    tx: Transaction, settings: Settings, business: Business
) -> SubscriptionStatus | None:
    """None where no plans are sold."""
    if not (catalog := get_plan_catalog(settings)):
        return None
    subscription = await load_subscription(tx, settings)
    return compute_subscription_status(catalog, business.slug, subscription, clock.now())


class SubscriptionAlert(Struct, frozen=True):
    key: str
    heading: str
    text: str


def subscription_alert(
    status: SubscriptionStatus, business: Business, now: datetime
) -> SubscriptionAlert | None:
    """What the owner should act on. The dashboard shows it, and it is emailed once."""
    subscription = status.subscription
    ends = subscription.trial_ends_at
    period = f"{subscription.live} {subscription.renews_at and subscription.renews_at.timestamp()}"
    if status.state == "overdue":
        text = "Everything still works while Stripe tries again. Please update your card under Billing."
        return SubscriptionAlert(f"overdue {period}", "Your last payment failed", text)
    if status.state == "lapsed":
        paid_before = subscription.status not in (None, "incomplete", "incomplete_expired")
        heading = f"Your {'plan' if paid_before else 'trial'} has ended"
        return SubscriptionAlert(f"lapsed {period}", heading, LAPSED_TEXT)
    if status.state == "trial" and ends - now < TRIAL_WARNING:
        day = business.labels.relative_day(business.today(ends), business.today(now))
        text = "Choose a plan under Billing, and the chat keeps taking bookings."
        return SubscriptionAlert(f"trial {subscription.live}", f"Your trial ends {day}", text)
    return None
