"""The Pay button: a deposit's one Checkout, made when it is first pressed."""

from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from deskbell.billing.accounts import REFRESH_ACCOUNT
from deskbell.billing.deposits import load_deposit, save_deposit, tell_of_deposit
from deskbell.billing.money import in_units
from deskbell.billing.remote import Checkout, KeyRefused, StripeBusy, StripeDown, StripeRefused, stripe_for
from deskbell.billing.settling import release, settle
from deskbell.billing.tables import DepositRow
from deskbell.infra import clock
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.deposits import DEPOSIT_CHANGED
from deskbell.scheduling.describing import words_for
from deskbell.scheduling.links import link_to
from deskbell.tenants.business import Business

if TYPE_CHECKING:
    from stripe.params.checkout import SessionCreateParams

OUTLIVES_HOLD = timedelta(minutes=35)
"""Stripe keeps a Checkout open for 30 minutes at least, so we expire it ourselves when the hold ends."""


def _request(
    settings: Settings, business: Business, row: DepositRow, booking: Booking
) -> "SessionCreateParams":
    name = words_for(business, booking.language)("link_deposit_for", visit=row.label)
    back = f"{link_to(settings, business, 'pay', booking.id)}/back"
    amount, currency = in_units(row.amount, row.currency), row.currency.lower()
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
        "expires_at": int((row.pay_by + OUTLIVES_HOLD).timestamp()),
        "success_url": back,
        "cancel_url": back,
    }
    if booking.email:
        params["customer_email"] = booking.email
    return params


async def payment_address(runtime: Runtime, business: Business, booking_id: UUID) -> str | None:
    """None when there is nothing to pay, or no longer. Raises StripeDown if pressing again may help."""
    async with runtime.database.transaction(business.id) as tx:
        row, booking = await load_deposit(tx, business, booking_id)
    if row.session_id or row.status != "due" or row.pay_by <= clock.now():
        return await settle(runtime, business, booking_id)
    params = _request(runtime.settings, business, row, booking)
    try:
        checkout = await stripe_for(runtime.settings).create_checkout(
            params, row.account_id, f"deposit-{row.id}"
        )
    except StripeBusy:
        raise
    except (StripeDown, StripeRefused) as error:
        await _give_up(runtime, business, booking_id, error)
        return None
    return await _hand_out(runtime, business, booking_id, checkout)


async def _hand_out(runtime: Runtime, business: Business, booking_id: UUID, checkout: Checkout) -> str | None:
    """Nobody sees a Checkout's address before its id is stored, so no payment can go unnoticed."""
    async with runtime.database.transaction(business.id) as tx:
        row, _ = await load_deposit(tx, business, booking_id)
        if not row.session_id:
            row.session_id, row.watching = checkout.id, True
            await save_deposit(tx, row)
        if row.status == "due" and row.session_id == checkout.id:
            return checkout.url
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)
    return None


async def _give_up(runtime: Runtime, business: Business, booking_id: UUID, error: Exception) -> None:
    async with runtime.database.transaction(business.id) as tx:
        row, booking = await load_deposit(tx, business, booking_id)
        if row.status == "due" and not row.session_id:
            await release(tx, business, row, booking, "failed")
            cause = str(error) if isinstance(error, StripeRefused | KeyRefused) else "Stripe did not answer."
            reach = " or ".join(filter(None, (booking.email, booking.phone)))
            text = f"{cause} Nothing was charged or booked. You can reach the customer at {reach}."
            await tell_of_deposit(tx, runtime.settings, business, row, "A customer could not pay", text)
            await REFRESH_ACCOUNT.enqueue(tx, business.id)


async def check_on_return(runtime: Runtime, business: Business, booking_id: UUID) -> bool:
    """Whether Stripe could be asked. If not, a job keeps asking."""
    with suppress(StripeDown):
        await settle(runtime, business, booking_id)
        return True
    async with runtime.database.transaction(business.id) as tx:
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)
    return False
