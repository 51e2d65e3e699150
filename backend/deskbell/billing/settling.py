"""Brings a deposit and its booking into line with what Stripe says now.

The webhook, the return page, the end of the hold and a cancellation all come here, in any order and as often
as they like.
"""

from contextlib import suppress
from uuid import UUID

from deskbell.billing.deposits import load_deposit, save_deposit, tell_of_deposit
from deskbell.billing.mirroring import until_stored
from deskbell.billing.money import in_units
from deskbell.billing.refunding import follow_refunds
from deskbell.billing.remote import Checkout, KeyRefused, StripeRefused, is_live, stripe_for
from deskbell.billing.tables import DepositRow
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.mail.outbox import post
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.deposits import DEPOSIT_CHANGED, DepositStatus
from deskbell.scheduling.letters import to_customer
from deskbell.scheduling.service import BookingService
from deskbell.tenants.business import Business, find_business

_DELAYS = {
    "due": ("A deposit can’t be checked yet", "The time stays held, and we ask again every hour."),
    "refunding": ("A refund is waiting", "We try again every hour, so don’t pay it back another way."),
}


async def release(
    tx: Transaction, business: Business, row: DepositRow, booking: Booking, status: DepositStatus
) -> None:
    row.status = status
    await save_deposit(tx, row)
    if booking.status == "awaiting_payment":
        await BookingService.silent(tx, business).cancel(booking.id)


async def _ask(settings: Settings, row: DepositRow, *, over: bool) -> Checkout | None:
    """None if Stripe will not say. A page that is over is closed before its time is given to anyone else."""
    assert row.session_id
    stripe = stripe_for(settings)
    with suppress(StripeRefused):
        return await (stripe.close_checkout if over else stripe.checkout)(row.session_id, row.account_id)
    return None


async def _take_payment(
    tx: Transaction, settings: Settings, business: Business, row: DepositRow, booking: Booking, paid: Checkout
) -> None:
    row.payment_id, row.charged, row.watching = paid.payment_intent, paid.amount_total or 0, False
    asked = in_units(row.amount, row.currency), row.currency.lower(), is_live(settings)
    as_asked = (paid.amount_total, paid.currency, paid.livemode) == asked
    if as_asked and booking.status == "awaiting_payment" and clock.now() < booking.end:
        row.status = "paid"
        await save_deposit(tx, row)
        await BookingService.for_customer(tx, settings, business).mark_paid(booking.id)
        return
    await release(tx, business, row, booking, "refunding")
    await DEPOSIT_CHANGED.enqueue(tx, booking.id)
    if booking.email:
        booking = await get_booking(tx, business, booking.id)
        await post(tx, settings, to_customer(business, booking, "paid_in_vain", None))
    cause = "It was paid after the time had gone" if as_asked else "The payment was not the one asked for"
    text = f"{cause}, so nothing is booked. We have told the customer."
    await tell_of_deposit(tx, settings, business, row, "A deposit is being refunded", text)


async def settle(runtime: Runtime, business: Business, booking_id: UUID) -> str | None:
    """Returns the Checkout's address while it can be paid. Raises StripeDown, and then releases nothing."""
    settings, address = runtime.settings, None

    async def attempt() -> bool:
        nonlocal address
        async with runtime.database.transaction(business.id) as tx:
            seen, _ = await load_deposit(tx, business, booking_id)
        if seen.status != "due" and not seen.watching:
            return True
        over = seen.status != "due" or seen.pay_by <= clock.now()
        checkout = await _ask(settings, seen, over=over) if seen.watching else None
        async with runtime.database.transaction(business.id) as tx:
            row, booking = await load_deposit(tx, business, booking_id)
            if row.version != seen.version:
                return False
            if row.watching and not checkout:
                row.watching = False
                await release(tx, business, row, booking, "unknown")
                text = "Nothing is booked. Look for the payment in Stripe, and refund it if it is there."
                await tell_of_deposit(tx, settings, business, row, "A deposit could not be checked", text)
            elif checkout and checkout.payment_status == "paid":
                await _take_payment(tx, settings, business, row, booking, checkout)
            elif over or (checkout and checkout.status == "expired"):
                # Complete but unpaid is a payment on its way, which must be refunded if it arrives.
                row.watching = bool(checkout and checkout.status == "complete")
                await release(tx, business, row, booking, "unpaid" if row.status == "due" else row.status)
            elif checkout:
                address = checkout.url
        return True

    await until_stored(attempt)
    return address


async def _follow_deposit(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    with suppress(NotFound):
        business = await find_business(runtime.database, tenant_id)
        try:
            await settle(runtime, business, booking_id)
            await follow_refunds(runtime, business, booking_id)
        except KeyRefused as refusal:  # Unlike an outage, it will not pass by itself.
            await _tell_of_delay(runtime, tenant_id, booking_id, refusal)
            raise


async def _tell_of_delay(runtime: Runtime, tenant_id: UUID, booking_id: UUID, error: Exception) -> None:
    business = await find_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        row, _booking = await load_deposit(tx, business, booking_id)
        if row.status in _DELAYS:
            heading, text = _DELAYS[row.status]
            cause = str(error) if isinstance(error, KeyRefused) else "Stripe is not answering."
            await tell_of_deposit(tx, runtime.settings, business, row, heading, f"{cause} {text}", again=True)


FOLLOW_DEPOSIT = Job(DEPOSIT_CHANGED.name, _follow_deposit, retries=9, give_up=_tell_of_delay)
