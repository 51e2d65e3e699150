"""Deposits in the booking flow: the amount due, its terms, and the request to pay."""

from datetime import datetime

from deskbell.billing.deposits import deposit_amount
from deskbell.billing.stripe_accounts import find_deposit_account_id
from deskbell.bookings.cancellation_policy import forfeits_deposit
from deskbell.bookings.emails import customer_zone, format_deposit, format_refund_notice, format_refund_policy
from deskbell.bookings.links import signed_link
from deskbell.bookings.schemas import Booking
from deskbell.conversations.schemas import ChatQuestion, Chip
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders
from deskbell.flows.state import Flow


async def load_deposit_setting(context: TurnContext) -> None:
    account_id = await find_deposit_account_id(context.tx, context.settings, context.business)
    context.update_state(takes_deposits=bool(account_id))


def deposit_due(flow: Flow) -> str | None:
    """The deposit that a new booking needs, formatted as a price."""
    amount = flow.state.takes_deposits and not flow.state.change and deposit_amount(flow.services, flow.seats)
    return flow.labels.price(amount, flow.business.profile.currency) if amount else None


def deposit_terms(flow: Flow) -> str | None:
    if not (amount := deposit_due(flow)):
        return None
    policy = format_refund_policy(flow.business, flow.words, flow.business.profile.booking.refund_hours)
    return flow.words("deposit_terms", amount=amount, policy=policy)


def cancellation_deposit_terms(flow: Flow, booking: Booking, now: datetime) -> str | None:
    if not (deposit := booking.deposit) or deposit.status != "paid":
        return None
    kept = "deposit_moved_late" if deposit.moved_late else "deposit_will_be_kept"
    return flow.words(
        kept if forfeits_deposit(booking, now) else "deposit_will_be_refunded",
        amount=flow.labels.price(deposit.amount, booking.currency),
        hours=format_refund_notice(flow.business, flow.words, deposit.refund_hours),
    )


def unpaid_booking(flow: Flow) -> Booking | None:
    return next((each for each in flow.bookings if each.status == "awaiting_payment"), None)


def payment_chips(context: TurnContext, booking: Booking) -> tuple[Chip, ...]:
    """Chips to pay or cancel. The page behind the link calls Stripe, so a turn never waits for it."""
    assert booking.deposit
    amount = context.flow.labels.price(booking.deposit.amount, booking.currency)
    url = signed_link(context.settings, context.business, "pay", booking.id)
    return (
        Chip("pay", context.words("chip_pay", amount=amount), primary=True, url=url),
        Chip(f"cancel:{booking.id.hex}", context.words("chip_cancel_booking")),
    )


def ask_to_pay(context: TurnContext, booking: Booking, *, again: bool) -> ChatQuestion:
    """The request to pay, which ends every reply until the deposit is settled."""
    flow, words, business = context.flow, context.words, context.business
    text = words(
        "to_pay_again" if again else "to_pay",
        minutes=business.profile.booking.pay_minutes,
        deposit=format_deposit(business, booking, words, customer_zone(business, booking)),
        **booking_placeholders(flow, booking),
    )
    return ChatQuestion(None, text, payment_chips(context, booking))
