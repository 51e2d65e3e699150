"""Connects a business's own Stripe account, and tracks whether it can take deposits."""

from uuid import UUID

from deskbell.billing import queries
from deskbell.billing.notifications import notify_owner_once
from deskbell.billing.schemas import StripeAccessRevoked, StripeAccountStatus
from deskbell.billing.stripe_client import VersionConflict, get_stripe, is_live_mode, retry_on_conflict
from deskbell.billing.tables import StripeAccount
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tenants.regions import get_zone_country, list_countries
from deskbell.tenants.service import get_business

NO_DEPOSITS_TEXT = "Services with a deposit are booked without one."
_STOPPED_REASONS = {
    "revoked": "Your Stripe account was disconnected. Refund earlier deposits in Stripe yourself.",
    "incomplete": "Stripe needs more details before it takes payments for you.",
}


def deposits_enabled(settings: Settings) -> bool:
    return bool(settings.stripe_connect_secret)


async def load_account(tx: Transaction, settings: Settings, *, locked: bool = False) -> StripeAccount:
    blank = StripeAccount(tenant_id=tx.tenant_id, live=is_live_mode(settings))
    return await queries.get_or_create_mirror(tx, blank, locked=locked)


async def find_deposit_account_id(tx: Transaction, settings: Settings, business: Business) -> str | None:
    """The account for a deposit taken now. None if none is asked for, or none can be taken."""
    if not deposits_enabled(settings) or not any(each.deposit for each in business.services.values()):
        return None
    return await queries.find_ready_account_id(tx, live=is_live_mode(settings))


async def _read_account(runtime: Runtime, business: Business) -> StripeAccount:
    async with runtime.database.transaction(business.id) as tx:
        return await load_account(tx, runtime.settings)


async def _fetch_account_status(settings: Settings, account_id: str) -> StripeAccountStatus:
    try:
        return "ready" if await get_stripe(settings).can_take_cards(account_id) else "incomplete"
    except StripeAccessRevoked:
        return "revoked"


@retry_on_conflict
async def refresh_account(runtime: Runtime, business: Business) -> None:
    settings = runtime.settings
    if not (seen := await _read_account(runtime, business)).account_id:
        return
    status = await _fetch_account_status(settings, seen.account_id)
    async with runtime.database.transaction(business.id) as tx:
        row = await load_account(tx, settings, locked=True)
        if row.version != seen.version:
            raise VersionConflict
        if row.status == "ready" and status != "ready":
            key = f"account {row.account_id} {row.version}"
            text = f"{_STOPPED_REASONS[status]} {NO_DEPOSITS_TEXT}"
            await notify_owner_once(tx, settings, business, key, "Deposits have stopped", text, "deposits")
        row.status = status
        row.version += 1
        await tx.save(row)
        tx.notify(business.id)


async def create_onboarding_url(
    runtime: Runtime, business: Business, country: str = "", *, start_over: bool = False
) -> str:
    """Continues with the existing account, unless that was disconnected. Only a new one needs `country`.

    `start_over` gives up an unfinished account, since Stripe never changes an account's country.
    """
    settings = runtime.settings
    stripe = get_stripe(settings)
    await refresh_account(runtime, business)
    row = await _read_account(runtime, business)
    if row.status in ("none", "revoked") or (start_over and row.status == "incomplete"):
        profile = business.profile
        replaced = row.account_id
        if (country := country or get_zone_country(str(business.zone)) or "") not in list_countries():
            raise BadInput("Choose the country in which your business is registered.")
        account_id = await stripe.create_account(profile.name, profile.owner_email, country, business.slug)
        async with runtime.database.transaction(business.id) as tx:
            row = await load_account(tx, settings, locked=True)
            if row.account_id == replaced and row.status != "ready":
                row.account_id = account_id
                row.status = "incomplete"
                row.paused = False
                row.version += 1
                await tx.save(row)
                await queries.register_stripe_id(tx, account_id)
    assert row.account_id
    return_url = dashboard_url(settings, business, "deposits?back=1")
    return await stripe.create_onboarding_url(row.account_id, return_url)


async def pause_deposits(tx: Transaction, settings: Settings, *, paused: bool) -> None:
    """The account stays connected, so that what was paid can still be refunded."""
    row = await load_account(tx, settings, locked=True)
    row.paused = paused
    await tx.save(row)


async def _run_refresh_job(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    await refresh_account(runtime, await get_business(runtime.database, tenant_id))


REFRESH_ACCOUNT = Job("billing.account", _run_refresh_job)
