"""Money in the booking flow: a deposit to be paid, and a plan that allows no more bookings."""

from collections.abc import Sequence
from datetime import datetime

from deskbell.billing.accounts import paid_into
from deskbell.billing.deposits import deposit_for
from deskbell.billing.limits import chat_may_book
from deskbell.conversations.messages import Chip, Question
from deskbell.conversations.wording import Wording
from deskbell.flows.calls import StartBooking, StartChange
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.state import Flow
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.changing import forfeits_deposit, loses_payment
from deskbell.scheduling.describing import deposit_of, refund_notice, refund_policy, zone_for
from deskbell.scheduling.links import link_to
from deskbell.tools.registry import Call


async def look_up_deposits(desk: Desk) -> None:
    desk.change(takes_deposits=bool(await paid_into(desk.tx, desk.settings, desk.business)))


def deposit_due(flow: Flow) -> str | None:
    """For a new booking, in words."""
    amount = flow.state.takes_deposits and not flow.state.change and deposit_for(flow.services, flow.seats)
    return flow.labels.price(amount, flow.business.profile.currency) if amount else None


def deposit_terms(flow: Flow, words: Wording) -> str | None:
    if not (amount := deposit_due(flow)):
        return None
    policy = refund_policy(flow.business, words, flow.business.profile.booking.refund_hours)
    return words("deposit_terms", amount=amount, policy=policy)


def deposit_if_cancelled(flow: Flow, words: Wording, booking: Booking, now: datetime) -> str | None:
    if not (deposit := booking.deposit) or deposit.status != "paid":
        return None
    kept = "deposit_moved_late" if deposit.moved_late else "deposit_will_be_kept"
    return words(
        kept if forfeits_deposit(booking, now) else "deposit_will_be_refunded",
        amount=flow.labels.price(deposit.amount, booking.currency),
        hours=refund_notice(flow.business, words, deposit.refund_hours),
    )


def deposit_if_moved(words: Wording, booking: Booking, now: datetime) -> str | None:
    return words("deposit_move_forfeits") if loses_payment(booking, now) else None


def unpaid(flow: Flow) -> Booking | None:
    return next((each for each in flow.bookings if each.status == "awaiting_payment"), None)


def ways_to_settle(desk: Desk, booking: Booking) -> tuple[Chip, ...]:
    """Stripe is called by the page behind the link, so a turn never waits for it."""
    assert booking.deposit
    amount = desk.flow.labels.price(booking.deposit.amount, booking.currency)
    url = link_to(desk.settings, desk.business, "pay", booking.id)
    return (
        Chip("pay", desk.words("chip_pay", amount=amount), primary=True, url=url),
        Chip(f"cancel:{booking.id.hex}", desk.words("chip_cancel_booking")),
    )


def ask_to_pay(desk: Desk, booking: Booking, *, again: bool) -> Question:
    """Ends every reply until the deposit is settled, as a step's question would."""
    flow, words, business = desk.flow, desk.words, desk.business
    text = words(
        "to_pay_again" if again else "to_pay",
        minutes=business.profile.booking.pay_minutes,
        deposit=deposit_of(business, booking, words, zone_for(business, booking)),
        **booked_in_words(flow, words, booking),
    )
    return Question(None, text, ways_to_settle(desk, booking))


async def may_book(desk: Desk) -> bool:
    """If not, a remark says why. The owner's preview can book the examples that visitors cannot."""
    is_ready = desk.business.is_set_up or bool(desk.conversation.rehearses)
    if not (allowed := is_ready and await chat_may_book(desk.tx, desk.settings, desk.business)):
        desk.remark("booking_closed")
        desk.offer_person = True
    return allowed


async def may_begin(desk: Desk, calls: Sequence[Call]) -> bool:
    """One unpaid hold at a time, and no flow that the plan would refuse at its end."""
    if desk.flow.running:
        return True
    books = any(isinstance(call, StartBooking) for call in calls)
    moves = any(isinstance(call, StartChange) and call.change == "move" for call in calls)
    if (books or moves) and unpaid(desk.flow):
        desk.remark("pay_first")
        return False
    return not books or await may_book(desk)
