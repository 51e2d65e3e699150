"""The billing warnings shown above dashboard pages."""

from msgspec import Struct

from deskbell.billing.stripe_accounts import NO_DEPOSITS_TEXT, deposits_enabled, find_deposit_account_id
from deskbell.billing.subscription_status import get_subscription_status, subscription_alert
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business


class BillingBanner(Struct, frozen=True):
    heading: str
    text: str
    action: tuple[str, str] | None
    """A label, and the page on which the owner can put it right."""
    sections: tuple[str, ...] = ()
    """Where it is shown. Empty means everywhere."""


async def list_billing_banners(
    tx: Transaction, settings: Settings, business: Business
) -> list[BillingBanner]:
    found = []
    status = await get_subscription_status(tx, settings, business)
    if status and (alert := subscription_alert(status, business, clock.now())):
        found.append(BillingBanner(f"{alert.heading}.", alert.text, ("Go to Billing", "billing")))
    asks_for_deposits = any(each.deposit for each in business.services.values())
    if asks_for_deposits and not await find_deposit_account_id(tx, settings, business):
        action = ("Set up deposits", "deposits") if deposits_enabled(settings) else None
        text = NO_DEPOSITS_TEXT if action else f"{NO_DEPOSITS_TEXT} Card payments are not set up here."
        sections = ("today", "bookings", "calendar", "services")
        found.append(BillingBanner("Deposits aren’t being taken.", text, action, sections))
    return found
