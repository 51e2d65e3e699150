"""A business's own Stripe account: connecting it, and knowing whether it can take deposits."""

from uuid import UUID

from deskbell.billing import mirroring
from deskbell.billing.notices import page_address, tell_owner
from deskbell.billing.remote import NoAccess, is_live, stripe_for
from deskbell.billing.tables import Account, AccountStatus
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.regions import countries, country_of

BOOKED_WITHOUT = "Services with a deposit are booked without one."
_CAUSES = {
    "revoked": "Your Stripe account was disconnected. Refund earlier deposits in Stripe yourself.",
    "incomplete": "Stripe needs more details before it takes payments for you.",
}


def offers_deposits(settings: Settings) -> bool:
    return bool(settings.stripe_connect_secret)


async def load_account(tx: Transaction, settings: Settings, *, locked: bool = False) -> Account:
    return await mirroring.load(tx, Account(tenant_id=tx.tenant_id, live=is_live(settings)), locked=locked)


async def paid_into(tx: Transaction, settings: Settings, business: Business) -> str | None:
    """The account for a deposit taken now. None if none is asked for, or none can be taken."""
    if not offers_deposits(settings) or not any(each.deposit for each in business.services.values()):
        return None
    query = "SELECT account_id FROM stripe_accounts WHERE live = $1 AND status = 'ready' AND NOT paused"
    account_id: str | None = await tx.sql.fetchval(query, is_live(settings))
    return account_id


async def _stored(runtime: Runtime, business: Business) -> Account:
    async with runtime.database.transaction(business.id) as tx:
        return await load_account(tx, runtime.settings)


async def _status_at_stripe(settings: Settings, account_id: str) -> AccountStatus:
    try:
        return "ready" if await stripe_for(settings).takes_cards(account_id) else "incomplete"
    except NoAccess:
        return "revoked"


async def refresh_account(runtime: Runtime, business: Business) -> None:
    settings = runtime.settings

    async def attempt() -> bool:
        if not (seen := await _stored(runtime, business)).account_id:
            return True
        status = await _status_at_stripe(settings, seen.account_id)
        async with runtime.database.transaction(business.id) as tx:
            row = await load_account(tx, settings, locked=True)
            if row.version != seen.version:
                return False
            if row.status == "ready" and status != "ready":
                about, text = f"account {row.account_id} {row.version}", f"{_CAUSES[status]} {BOOKED_WITHOUT}"
                await tell_owner(tx, settings, business, about, "Deposits have stopped", text, "deposits")
            row.status, row.version = status, row.version + 1
            await tx.save(row)
            tx.announce(business.id)
        return True

    await mirroring.until_stored(attempt)


async def onboarding_address(
    runtime: Runtime, business: Business, country: str = "", *, afresh: bool = False
) -> str:
    """Carries on with the account there is, unless that was disconnected. Only a new one needs `country`.

    `afresh` gives up an unfinished account, since Stripe never changes an account's country.
    """
    settings, stripe = runtime.settings, stripe_for(runtime.settings)
    await refresh_account(runtime, business)
    row = await _stored(runtime, business)
    if row.status in ("none", "revoked") or (afresh and row.status == "incomplete"):
        profile, replaced = business.profile, row.account_id
        if (country := country or country_of(str(business.zone)) or "") not in countries():
            raise BadInput("Choose the country in which your business is registered.")
        made = await stripe.create_account(profile.name, profile.owner_email, country, business.slug)
        async with runtime.database.transaction(business.id) as tx:
            row = await load_account(tx, settings, locked=True)
            if row.account_id == replaced and row.status != "ready":
                row.account_id, row.status, row.paused = made, "incomplete", False
                row.version += 1
                await tx.save(row)
                await mirroring.claim(tx, made)
    assert row.account_id
    return await stripe.onboarding(row.account_id, page_address(settings, business, "deposits?back=1"))


async def pause_deposits(tx: Transaction, settings: Settings, *, paused: bool) -> None:
    """The account stays connected, so that what was paid can still be refunded."""
    row = await load_account(tx, settings, locked=True)
    row.paused = paused
    await tx.save(row)


async def _refresh(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    await refresh_account(runtime, await find_business(runtime.database, tenant_id))


REFRESH_ACCOUNT = Job("billing.account", _refresh)
