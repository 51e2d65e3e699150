"""Closes and reopens a business's account, and deletes it once the grace period has passed."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.accounts.emails import account_closed_email, account_deleted_email
from deskbell.billing.subscriptions import cancel_subscription
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import list_open_waitlist_rows
from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist_holds import close_waitlist_entry
from deskbell.calendars.queries import list_connected_links
from deskbell.calendars.service import disconnect_calendar
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.jobs.queue import Job
from deskbell.mail.service import can_send_email, queue_account_email
from deskbell.privacy.queries import DEPOSIT_PENDING, DEPOSIT_UNSETTLED, FROM_UPCOMING_BOOKINGS, fetch_ids
from deskbell.privacy.schemas import UpcomingBookingsAction
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.queries import begin_settings_change
from deskbell.tenants.service import get_business

GRACE_PERIOD = timedelta(days=14)
CANCEL_BATCH_SIZE = 50

_OWNER_EMAILS = (
    "SELECT email FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 AND role = 'owner'"
)

MAX_DELETION_DELAY = timedelta(days=30)

_HAS_PENDING_WORK = (
    f"SELECT EXISTS (SELECT FROM calendar_links) OR EXISTS (SELECT FROM deposits d WHERE {DEPOSIT_PENDING})"
)
_UNSETTLED_DEPOSITS = f"""
    SELECT amount, currency, coalesce(payment_id, label) FROM deposits d WHERE {DEPOSIT_UNSETTLED} ORDER BY id
"""
_DELETE_ORPHANED_USERS = """
    DELETE FROM users WHERE NOT is_operator AND id IN (SELECT user_id FROM memberships WHERE tenant_id = $1)
    AND NOT EXISTS (SELECT FROM memberships WHERE user_id = id AND tenant_id <> $1)
"""
_DELETE_QUEUED_JOBS = "DELETE FROM pgqueuer WHERE substring(payload FOR 16) = $1 AND status <> 'picked'"


def _normalize_name(name: str) -> str:
    """A phone's keyboard changes capitals and apostrophes."""
    return one_line(name).casefold().replace("’", "'")


async def close_account(
    runtime: Runtime, business: Business, typed: str, bookings: UpcomingBookingsAction
) -> datetime:
    """Returns when it will be deleted. If Stripe cannot be reached, it stays open."""
    if _normalize_name(typed) != _normalize_name(business.profile.name):
        raise BadInput(f"To close the account, type its name: {business.profile.name}")
    if business.deleted_from:
        raise Conflict("This account is closed already.")
    await cancel_subscription(runtime, business)
    settings, due = runtime.settings, clock.now() + GRACE_PERIOD
    async with runtime.database.transaction(business.id) as tx:
        await _set_deletion_date(tx, due)
        await lock_bookings(tx)
        for entry in await list_open_waitlist_rows(tx):
            await close_waitlist_entry(tx, entry, "left")
        if bookings == "cancel":
            await CANCEL_UPCOMING_BOOKINGS.enqueue(tx, business.id)
        day = business.labels.full_date(business.today(due))
        page = f"{settings.public_url}/dashboard/{business.slug}/data"
        for (owner,) in await tx.sql.fetch(_OWNER_EMAILS, business.id) if can_send_email(settings) else ():
            await queue_account_email(
                tx, settings, account_closed_email(owner, business.profile.name, day, page)
            )
    return due


async def reopen_account(tx: Transaction) -> None:
    """What was cancelled stays cancelled: bookings, the waitlist and the plan."""
    await _set_deletion_date(tx, None)


async def _set_deletion_date(tx: Transaction, due: datetime | None) -> None:
    await begin_settings_change(tx)
    change = """UPDATE tenants SET deleted_from = $2
                WHERE id = $1 AND (deleted_from IS NULL OR deleted_from > $3) RETURNING true"""
    if not await tx.sql.fetchval(change, tx.tenant_id, due, clock.now()):
        raise Conflict("It is too late: this account is being deleted.")
    tx.notify(tx.tenant_id)


async def _cancel_upcoming_bookings(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    if not business.deleted_from:
        return
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_bookings(tx)
        ids = await fetch_ids(
            tx,
            f"SELECT id {FROM_UPCOMING_BOOKINGS} ORDER BY starts_at LIMIT $3",
            ACTIVE_STATUSES,
            clock.now(),
            CANCEL_BATCH_SIZE,
        )
        for booking_id in ids:
            await BookingService.for_staff(tx, runtime.settings, business).cancel(booking_id)
        if len(ids) == CANCEL_BATCH_SIZE:
            await CANCEL_UPCOMING_BOOKINGS.enqueue(tx, tenant_id)


CANCEL_UPCOMING_BOOKINGS = Job("closing.call_off", _cancel_upcoming_bookings)


async def _send_deletion_email(tx: Transaction, settings: Settings, business: Business) -> None:
    """Hands over the deposits that need a person, which stay in the business's own Stripe account."""
    deposits = tuple(
        (business.labels.price(amount, currency), which)
        for amount, currency, which in await tx.sql.fetch(_UNSETTLED_DEPOSITS)
    )
    if can_send_email(settings):
        letter = account_deleted_email(business.profile.owner_email, business.profile.name, deposits)
        await queue_account_email(tx, settings, letter)


async def delete_account_if_due(runtime: Runtime, business: Business) -> None:
    now = clock.now()
    if not business.deleted_from or now < business.deleted_from:
        return
    await cancel_subscription(runtime, business)  # One may have been taken out since it closed.
    async with runtime.database.transaction(business.id) as tx:
        await begin_settings_change(tx)
        for link in await list_connected_links(tx):
            await disconnect_calendar(tx, link.id)
        if now < business.deleted_from + MAX_DELETION_DELAY and await tx.sql.fetchval(_HAS_PENDING_WORK):
            return
        await _send_deletion_email(tx, runtime.settings, business)
        retire = "INSERT INTO retired_slugs VALUES ($1) ON CONFLICT DO NOTHING"
        await tx.sql.execute(retire, hash_token(business.slug))
        await tx.sql.execute(_DELETE_ORPHANED_USERS, business.id)
        await tx.sql.execute("DELETE FROM tenants WHERE id = $1", business.id)
        await tx.sql.execute("DELETE FROM rate_counts WHERE strpos(key, $1) > 0", business.id.hex)
        await tx.sql.execute(_DELETE_QUEUED_JOBS, business.id.bytes)
