"""Closes and reopens a business's account, and deletes it once the grace period has passed."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.accounts.emails import account_closed_email, account_deleted_email
from deskbell.accounts.queries import list_members
from deskbell.billing.subscriptions import cancel_subscription
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import list_open_waitlist_rows
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist_holds import close_waitlist_entry
from deskbell.calendars.queries import list_connected_links
from deskbell.calendars.service import disconnect_calendar
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.jobs.queue import Job
from deskbell.mail.service import can_send_email, queue_account_email
from deskbell.privacy import queries
from deskbell.privacy.schemas import UpcomingBookingsAction
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tenants.queries import begin_settings_change
from deskbell.tenants.service import get_business

GRACE_PERIOD = timedelta(days=14)
MAX_DELETION_DELAY = timedelta(days=30)
CANCEL_BATCH_SIZE = 50


def _normalize_name(name: str) -> str:
    """Ignores capitals and the kind of apostrophe, which a phone's keyboard changes."""
    return one_line(name).casefold().replace("’", "'")


async def close_account(
    runtime: Runtime, business: Business, typed: str, bookings: UpcomingBookingsAction
) -> datetime:
    """Closes the account, and returns when it will be deleted. If Stripe is unreachable, it stays open."""
    if _normalize_name(typed) != _normalize_name(business.profile.name):
        raise BadInput(f"To close the account, type its name: {business.profile.name}")
    if business.deleted_from:
        raise Conflict("This account is closed already.")
    await cancel_subscription(runtime, business)
    settings = runtime.settings
    due = clock.now() + GRACE_PERIOD
    async with runtime.database.transaction(business.id) as tx:
        await _set_deletion_date(tx, due)
        await lock_bookings(tx)
        for entry in await list_open_waitlist_rows(tx):
            await close_waitlist_entry(tx, entry, "left")
        if bookings == "cancel":
            await CANCEL_UPCOMING_BOOKINGS.enqueue(tx, business.id)
        day = business.labels.full_date(business.today(due))
        page = dashboard_url(settings, business, "data")
        for member in await list_members(tx) if can_send_email(settings) else ():
            if member.role == "owner":
                email = account_closed_email(member.email, business.profile.name, day, page)
                await queue_account_email(tx, settings, email)
    return due


async def reopen_account(tx: Transaction) -> None:
    """Reopens the account. Bookings, the waitlist and the plan stay cancelled."""
    await _set_deletion_date(tx, None)


async def _set_deletion_date(tx: Transaction, due: datetime | None) -> None:
    await begin_settings_change(tx)
    if not await queries.update_deletion_date(tx, due, clock.now()):
        raise Conflict("It is too late: this account is being deleted.")
    tx.notify(tx.tenant_id)


async def _cancel_upcoming_bookings(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    if not business.deleted_from:
        return
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_bookings(tx)
        ids = await queries.list_upcoming_booking_ids(tx, clock.now(), CANCEL_BATCH_SIZE)
        for booking_id in ids:
            await BookingService.for_staff(tx, runtime.settings, business).cancel(booking_id)
        if len(ids) == CANCEL_BATCH_SIZE:
            await CANCEL_UPCOMING_BOOKINGS.enqueue(tx, tenant_id)


CANCEL_UPCOMING_BOOKINGS = Job("closing.call_off", _cancel_upcoming_bookings)


async def _send_deletion_email(tx: Transaction, settings: Settings, business: Business) -> None:
    """Confirms the deletion, and lists unsettled deposits, which stay in the business's Stripe account."""
    deposits = tuple(
        (business.labels.price(amount, currency), reference)
        for amount, currency, reference in await queries.list_unsettled_deposits(tx)
    )
    if can_send_email(settings):
        email = account_deleted_email(business.profile.owner_email, business.profile.name, deposits)
        await queue_account_email(tx, settings, email)


async def delete_account_if_due(runtime: Runtime, business: Business) -> None:
    now = clock.now()
    if not business.deleted_from or now < business.deleted_from:
        return
    await cancel_subscription(runtime, business)  # One may have been taken out since it closed.
    async with runtime.database.transaction(business.id) as tx:
        await begin_settings_change(tx)
        for link in await list_connected_links(tx):
            await disconnect_calendar(tx, link.id)
        can_wait = now < business.deleted_from + MAX_DELETION_DELAY
        if can_wait and await queries.has_calendar_links_or_pending_deposits(tx):
            return
        await _send_deletion_email(tx, runtime.settings, business)
        await queries.delete_business(tx, business)
