"""Closing an account. It stops serving and paying at once, and can be reopened until it is deleted."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from deskbell.billing.subscribing import end_subscription
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import one_line
from deskbell.mail.account_mail import post_privately
from deskbell.mail.outbox import can_send
from deskbell.scheduling.booking import STANDING
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.service import BookingService
from deskbell.scheduling.setting_aside import close_entry, open_entries
from deskbell.setup.privacy.removing import ids_from
from deskbell.tenants.account_letters import account_closed
from deskbell.tenants.business import Business, begin_settings_change, find_business

GRACE = timedelta(days=14)
BATCH = 50

ForBookings = Literal["keep", "cancel"]
"""Those still to come: left for the business to honour elsewhere, or cancelled with an email and a refund."""

_TO_COME = "FROM bookings WHERE status = ANY($1) AND starts_at > $2"
_OWNERS = "SELECT email FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 AND role = 'owner'"


async def count_to_come(tx: Transaction, now: datetime) -> int:
    return int(await tx.sql.fetchval(f"SELECT count(*) {_TO_COME}", STANDING, now))


def _loosely(name: str) -> str:
    """A phone's keyboard changes capitals and apostrophes."""
    return one_line(name).casefold().replace("’", "'")


async def close_account(runtime: Runtime, business: Business, typed: str, bookings: ForBookings) -> datetime:
    """Returns when it will be deleted. If Stripe cannot be reached, it stays open."""
    if _loosely(typed) != _loosely(business.profile.name):
        raise BadInput(f"To close the account, type its name: {business.profile.name}")
    if business.deleted_from:
        raise Conflict("This account is closed already.")
    await end_subscription(runtime, business)
    settings, due = runtime.settings, clock.now() + GRACE
    async with runtime.database.transaction(business.id) as tx:
        await _set_deletion(tx, due)
        await lock_calendars(tx)
        for entry in await open_entries(tx):
            await close_entry(tx, entry, "left")
        if bookings == "cancel":
            await CALL_OFF.enqueue(tx, business.id)
        day = business.labels.full_date(business.today(due))
        page = f"{settings.public_url}/dashboard/{business.slug}/data"
        for (owner,) in await tx.sql.fetch(_OWNERS, business.id) if can_send(settings) else ():
            await post_privately(tx, settings, account_closed(owner, business.profile.name, day, page))
    return due


async def reopen_account(tx: Transaction) -> None:
    """What was cancelled stays cancelled: bookings, the waitlist and the plan."""
    await _set_deletion(tx, None)


async def _set_deletion(tx: Transaction, due: datetime | None) -> None:
    await begin_settings_change(tx)
    change = """UPDATE tenants SET deleted_from = $2
                WHERE id = $1 AND (deleted_from IS NULL OR deleted_from > $3) RETURNING true"""
    if not await tx.sql.fetchval(change, tx.tenant_id, due, clock.now()):
        raise Conflict("It is too late: this account is being deleted.")
    tx.announce(tx.tenant_id)


async def _call_off(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    if not business.deleted_from:
        return
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_calendars(tx)
        ids = await ids_from(
            tx, f"SELECT id {_TO_COME} ORDER BY starts_at LIMIT $3", STANDING, clock.now(), BATCH
        )
        for booking_id in ids:
            await BookingService.for_staff(tx, runtime.settings, business).cancel(booking_id)
        if len(ids) == BATCH:
            await CALL_OFF.enqueue(tx, tenant_id)


CALL_OFF = Job("closing.call_off", _call_off)
