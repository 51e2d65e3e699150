"""Deleting a closed account for good, once its calendars are let go and its money is at rest."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from deskbell.billing.subscribing import end_subscription
from deskbell.calendars.connecting import disconnect
from deskbell.calendars.links import connected_links
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import fingerprint
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.mail.account_mail import post_privately
from deskbell.mail.outbox import can_send
from deskbell.setup.privacy.removing import MONEY_UNDER_WAY, MONEY_UNSETTLED, ids_from
from deskbell.tenants.account_letters import account_deleted
from deskbell.tenants.business import Business, begin_settings_change, find_business

LONGEST_WAIT = timedelta(days=30)

_BUSY = (
    f"SELECT EXISTS (SELECT FROM calendar_links) OR EXISTS (SELECT FROM deposits d WHERE {MONEY_UNDER_WAY})"
)
_UNSETTLED = f"""
    SELECT amount, currency, coalesce(payment_id, label) FROM deposits d WHERE {MONEY_UNSETTLED} ORDER BY id
"""
_PEOPLE_WITH_NO_OTHER_BUSINESS = """
    DELETE FROM users WHERE NOT is_operator AND id IN (SELECT user_id FROM memberships WHERE tenant_id = $1)
    AND NOT EXISTS (SELECT FROM memberships WHERE user_id = id AND tenant_id <> $1)
"""
_WAITING_JOBS = "DELETE FROM pgqueuer WHERE substring(payload FOR 16) = $1 AND status <> 'picked'"


async def is_retired(tx: Transaction, slug: str) -> bool:
    """A closed business's website may still carry its widget, which must not become a stranger's."""
    return bool(
        await tx.sql.fetchval("SELECT true FROM retired_slugs WHERE fingerprint = $1", fingerprint(slug))
    )


async def _say_goodbye(tx: Transaction, settings: Settings, business: Business) -> None:
    """Hands over the deposits that need a person, which stay in the business's own Stripe account."""
    deposits = tuple(
        (business.labels.price(amount, currency), which)
        for amount, currency, which in await tx.sql.fetch(_UNSETTLED)
    )
    if can_send(settings):
        letter = account_deleted(business.profile.owner_email, business.profile.name, deposits)
        await post_privately(tx, settings, letter)


async def _delete_when_ready(runtime: Runtime, business: Business) -> None:
    now = clock.now()
    if not business.deleted_from or now < business.deleted_from:
        return
    await end_subscription(runtime, business)  # One may have been taken out since it closed.
    async with runtime.database.transaction(business.id) as tx:
        await begin_settings_change(tx)
        for link in await connected_links(tx):
            await disconnect(tx, link.id)
        if now < business.deleted_from + LONGEST_WAIT and await tx.sql.fetchval(_BUSY):
            return
        await _say_goodbye(tx, runtime.settings, business)
        retire = "INSERT INTO retired_slugs VALUES ($1) ON CONFLICT DO NOTHING"
        await tx.sql.execute(retire, fingerprint(business.slug))
        await tx.sql.execute(_PEOPLE_WITH_NO_OTHER_BUSINESS, business.id)
        await tx.sql.execute("DELETE FROM tenants WHERE id = $1", business.id)
        await tx.sql.execute("DELETE FROM rate_counts WHERE strpos(key, $1) > 0", business.id.hex)
        await tx.sql.execute(_WAITING_JOBS, business.id.bytes)


async def _delete(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    with suppress(NotFound):
        await _delete_when_ready(runtime, await find_business(runtime.database, tenant_id))


async def look_for_closed(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await ids_from(tx, "SELECT id FROM tenants WHERE deleted_from <= $1", clock.now())
    for tenant_id in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await DELETE_ACCOUNT.enqueue(tx, tenant_id)


DELETE_ACCOUNT = Job("closing.delete", _delete, retries=3, at_once=1)
DELETE_CLOSED_ACCOUNTS = Chore("closing.round", "47 * * * *", look_for_closed)
