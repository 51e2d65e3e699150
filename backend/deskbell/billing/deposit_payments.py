"""Creates a deposit's Stripe Checkout, and syncs the deposit and its booking with Stripe.

Syncing is idempotent. The webhook, the return page, the end of the hold and a cancellation all call it, in
any order and any number of times.
"""

from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from deskbell.billing.deposits import lock_deposit, save_deposit, to_minor_units
from deskbell.billing.notifications import notify_owner_of_deposit
from deskbell.billing.refunds import sync_refunds
from deskbell.billing.schemas import (
    StripeBusy,
    StripeCheckout,
    StripeKeyRejected,
    StripeRejected,
    StripeUnavailable,
)
from deskbell.billing.stripe_accounts import REFRESH_ACCOUNT
from deskbell.billing.stripe_client import VersionConflict, get_stripe, is_live_mode, retry_on_conflict
from deskbell.billing.tables import DepositRow
from deskbell.bookings.emails import build_customer_email, customer_wording
from deskbell.bookings.links import signed_link
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.schemas import Booking, DepositStatus
from deskbell.bookings.self_service import check_link_not_expired
from deskbell.bookings.service import BookingService
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

if TYPE_CHECKING:
    from stripe.params.checkout import SessionCreateParams


CHECKOUT_EXPIRY_MARGIN = timedelta(minutes=35)
"""Stripe keeps a Checkout open for 30 minutes at least, so we expire it ourselves when the hold ends."""

_DELAY_TEXTS = {
    "due": ("A deposit can’t be checked yet", "The time stays held, and we ask again every hour."),
    "refunding": ("A refund is waiting", "We try again every hour, so don’t pay it back another way."),
}


def _checkout_params(
    settings: Settings, business: Business, row: DepositRow, booking: Booking
) -> "SessionCreateParams":
    name = customer_wording(business, booking.language)("link_deposit_for", visit=row.label)
    return_url = f"{signed_link(settings, business, 'pay', booking.id)}/back"
    amount = to_minor_units(row.amount, row.currency)
    currency = row.currency.lower()
    params: SessionCreateParams = {
        "mode": "payment",
        "line_items": [
            {
                "quantity": 1,
                "price_data": {"currency": currency, "unit_amount": amount, "product_data": {"name": name}},
            }
        ],
        "allowed_payment_method_types": ["card"],  # Bank debits settle days after the hold.
        "adaptive_pricing": {"enabled": False},
        "payment_intent_data": {"description": name, "metadata": {"booking": str(booking.id)}},
        "expires_at": int((row.pay_by + CHECKOUT_EXPIRY_MARGIN).timestamp()),
        "success_url": return_url,
        "cancel_url": return_url,
    }
    if booking.email:
        params["customer_email"] = booking.email
    return params


async def get_payment_url(runtime: Runtime, business: Business, booking_id: UUID) -> str | None:
    """None if nothing is left to pay. Raises StripeUnavailable if trying again may help."""
    async with runtime.database.transaction(business.id) as tx:
        row, booking = await lock_deposit(tx, business, booking_id)
    if row.session_id or row.status != "due" or row.pay_by <= clock.now():
        return await sync_payment(runtime, business, booking_id)
    params = _checkout_params(runtime.settings, business, row, booking)
    key = f"deposit-{row.id}"
    try:
        checkout = await get_stripe(runtime.settings).create_checkout(params, row.account_id, key)
    except StripeBusy:
        raise
    except (StripeUnavailable, StripeRejected) as error:
        await _record_checkout_failure(runtime, business, booking_id, error)
        return None
    return await _save_checkout(runtime, business, booking_id, checkout)


async def _save_checkout(
    runtime: Runtime, business: Business, booking_id: UUID, checkout: StripeCheckout
) -> str | None:
    """Nobody sees a Checkout's URL before its id is stored, so no payment can go unnoticed."""
    async with runtime.database.transaction(business.id) as tx:
        row, _ = await lock_deposit(tx, business, booking_id)
        if not row.session_id:
            row.session_id = checkout.id
            row.watching = True
            await save_deposit(tx, row)
        if row.status == "due" and row.session_id == checkout.id:
            return checkout.url
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)
    return None


async def _record_checkout_failure(
    runtime: Runtime, business: Business, booking_id: UUID, error: Exception
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        row, booking = await lock_deposit(tx, business, booking_id)
        if row.status == "due" and not row.session_id:
            await _release_booking(tx, business, row, booking, "failed")
            refused = isinstance(error, StripeRejected | StripeKeyRejected)
            cause = str(error) if refused else "Stripe did not answer."
            reach = " or ".join(filter(None, (booking.email, booking.phone)))
            text = f"{cause} Nothing was charged or booked. You can reach the customer at {reach}."
            await notify_owner_of_deposit(
                tx, runtime.settings, business, row, "A customer could not pay", text
            )
            await REFRESH_ACCOUNT.enqueue(tx, business.id)


async def try_sync_payment(runtime: Runtime, business: Business, booking_id: UUID) -> bool:
    """Returns whether Stripe could be asked. If not, a job keeps asking."""
    with suppress(StripeUnavailable):
        await sync_payment(runtime, business, booking_id)
        return True
    async with runtime.database.transaction(business.id) as tx:
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)
    return False


async def _release_booking(
    tx: Transaction, business: Business, row: DepositRow, booking: Booking, status: DepositStatus
) -> None:
    row.status = status
    await save_deposit(tx, row)
    if booking.status == "awaiting_payment":
        await BookingService.silent(tx, business).cancel(booking.id)


async def _fetch_checkout(settings: Settings, row: DepositRow, *, over: bool) -> StripeCheckout | None:
    """None if Stripe will not say. A page that is over is closed before its time is given to anyone else."""
    assert row.session_id
    stripe = get_stripe(settings)
    with suppress(StripeRejected):
        return await (stripe.close_checkout if over else stripe.get_checkout)(row.session_id, row.account_id)
    return None


async def _record_payment(
    tx: Transaction,
    settings: Settings,
    business: Business,
    row: DepositRow,
    booking: Booking,
    paid: StripeCheckout,
) -> None:
    row.payment_id = paid.payment_intent
    row.charged = paid.amount_total or 0
    row.watching = False
    asked = to_minor_units(row.amount, row.currency), row.currency.lower(), is_live_mode(settings)
    as_asked = (paid.amount_total, paid.currency, paid.livemode) == asked
    if as_asked and booking.status == "awaiting_payment" and clock.now() < booking.end:
        row.status = "paid"
        await save_deposit(tx, row)
        await BookingService.for_customer(tx, settings, business).mark_paid(booking.id)
        return
    await _release_booking(tx, business, row, booking, "refunding")
    await DEPOSIT_CHANGED.enqueue(tx, booking.id)
    if booking.email:
        booking = await get_booking(tx, business, booking.id)
        await queue_emails(tx, settings, build_customer_email(business, booking, "paid_in_vain", None))
    cause = "It was paid after the time had gone" if as_asked else "The payment was not the one asked for"
    text = f"{cause}, so nothing is booked. We have told the customer."
    await notify_owner_of_deposit(tx, settings, business, row, "A deposit is being refunded", text)


@retry_on_conflict
async def sync_payment(runtime: Runtime, business: Business, booking_id: UUID) -> str | None:
    """Returns the Checkout's URL while it can be paid. If Stripe is unavailable, nothing is released."""
    settings = runtime.settings
    async with runtime.database.transaction(business.id) as tx:
        seen, _ = await lock_deposit(tx, business, booking_id)
    if seen.status != "due" and not seen.watching:
        return None
    over = seen.status != "due" or seen.pay_by <= clock.now()
    checkout = await _fetch_checkout(settings, seen, over=over) if seen.watching else None
    async with runtime.database.transaction(business.id) as tx:
        row, booking = await lock_deposit(tx, business, booking_id)
        if row.version != seen.version:
            raise VersionConflict
        if row.watching and not checkout:
            row.watching = False
            await _release_booking(tx, business, row, booking, "unknown")
            text = "Nothing is booked. Look for the payment in Stripe, and refund it if it is there."
            await notify_owner_of_deposit(tx, settings, business, row, "A deposit could not be checked", text)
        elif checkout and checkout.payment_status == "paid":
            await _record_payment(tx, settings, business, row, booking, checkout)
        elif over or (checkout and checkout.status == "expired"):
            # Complete but unpaid is a payment on its way, which must be refunded if it arrives.
            row.watching = bool(checkout and checkout.status == "complete")
            status = "unpaid" if row.status == "due" else row.status
            await _release_booking(tx, business, row, booking, status)
        elif checkout:
            return checkout.url
    return None


async def sync_deposit(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    with suppress(NotFound):
        business = await get_business(runtime.database, tenant_id)
        try:
            await sync_payment(runtime, business, booking_id)
            await sync_refunds(runtime, business, booking_id)
        except StripeKeyRejected as error:  # Unlike an outage, it will not pass by itself.
            await notify_owner_of_delay(runtime, tenant_id, booking_id, error)
            raise


async def notify_owner_of_delay(
    runtime: Runtime, tenant_id: UUID, booking_id: UUID, error: Exception
) -> None:
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        row, _ = await lock_deposit(tx, business, booking_id)
        if row.status in _DELAY_TEXTS:
            heading, text = _DELAY_TEXTS[row.status]
            cause = str(error) if isinstance(error, StripeKeyRejected) else "Stripe is not answering."
            await notify_owner_of_deposit(
                tx, runtime.settings, business, row, heading, f"{cause} {text}", again=True
            )


async def get_payment_outcome(
    tx: Transaction, business: Business, booking_id: UUID, *, checked: bool
) -> tuple[Booking, str]:
    """Returns the booking, and what to tell its customer. `checked` is whether Stripe has just answered."""
    deposit, booking = await lock_deposit(tx, business, booking_id)
    check_link_not_expired(booking)
    if booking.status == "awaiting_payment":
        return booking, "due" if checked else "unchecked"
    if booking.status != "cancelled":
        return booking, "requested" if booking.status == "awaiting_approval" else "paid"
    if deposit.payment_id:
        return booking, "cancelled"
    return booking, "unknown" if deposit.watching and not checked else deposit.status
