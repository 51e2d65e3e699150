"""Limits on booking by chat, and what becomes of a booking past them.

Allowances are counted from the bookings that stand, so one that was refused or cancelled uses none.
"""

from datetime import timedelta

from msgspec.structs import replace

from deskbell.billing.plan_limits import can_chat_book
from deskbell.bookings.notifications import BOOKING_CHANGES_LIMIT
from deskbell.bookings.schemas import Booking
from deskbell.flows.context import TurnContext
from deskbell.flows.queries import get_booking_usage
from deskbell.flows.schemas import BookingUsage
from deskbell.flows.state import Admission
from deskbell.infra.crypto import create_signature
from deskbell.rate_limits import RateLimit, hit_limit, is_under_limit, try_hit

MAX_HOLD_DURATION = timedelta(minutes=30)
"""How long a chat may hold times in all. After that it can still book what is free."""

_INSTALLATION_SCOPE = "installation"

# `per_business` is multiplied by the number of staff.
HOLD_LIMIT = RateLimit(what="chats holding a time", window=MAX_HOLD_DURATION, per_client=3, per_business=10)
# Each booking emails an address that anyone may have typed, and cancelling does not take that back.
INSTALLATION_BOOKING_LIMIT = RateLimit(what="bookings anywhere", window=timedelta(days=1), per_client=60)
# Each note on a booking that has been made emails the owner.
NOTE_LIMIT = RateLimit(what="notes on bookings", window=timedelta(days=1), per_client=20, per_business=1000)

VISIT_ALLOWANCE = BookingUsage(
    today=6, month=15, requests=6, visitors=40, repeats=10, all_requests=10, same_email=12
)
"""`visitors`, `repeats` and `all_requests` are multiplied by the number of staff."""
SEAT_ALLOWANCE = BookingUsage(
    today=12, month=40, requests=12, visitors=1000, repeats=1000, all_requests=100, same_email=12
)


async def may_book(context: TurnContext) -> bool:
    """Whether the business takes bookings by chat. If not, a remark says so. A preview needs no setup."""
    is_ready = context.business.is_set_up or bool(context.conversation.rehearses)
    if not (allowed := is_ready and await can_chat_book(context.tx, context.settings, context.business)):
        context.remark("booking_closed")
        context.offer_person = True
    return allowed


def decide_admission(used: BookingUsage, allowance: BookingUsage, seats: int) -> Admission:
    is_repeat = used.today > 0
    if (
        used.today + seats <= allowance.today
        and used.month + seats <= allowance.month
        and used.same_email < allowance.same_email
        and (used.repeats + seats <= allowance.repeats if is_repeat else used.visitors < allowance.visitors)
    ):
        return "book"
    return "request" if _may_request(used, allowance, seats) else "hand_over"


def _may_request(used: BookingUsage, allowance: BookingUsage, seats: int) -> bool:
    return used.requests + seats <= allowance.requests and used.all_requests + seats <= allowance.all_requests


def client_hash(context: TurnContext) -> str | None:
    """A hash of the visitor's IP address, which differs between businesses and cannot be reversed."""
    subject = f"{context.business.id.hex} {context.client}"
    return context.client and create_signature(context.settings, "caps", subject)


def _allowance(context: TurnContext, *, is_class: bool) -> BookingUsage:
    if is_class:
        return SEAT_ALLOWANCE
    people = len(context.business.calendars)
    return replace(
        VISIT_ALLOWANCE,
        visitors=VISIT_ALLOWANCE.visitors * people,
        repeats=VISIT_ALLOWANCE.repeats * people,
        all_requests=VISIT_ALLOWANCE.all_requests * people,
    )


async def get_admission(context: TurnContext) -> Admission:
    """What the limits make of the flow's new booking. To act on it, call under the bookings lock."""
    if not context.client:
        return "book"
    if not await may_send_confirmation(context):
        return "hand_over"
    if not await is_under_limit(context.tx, INSTALLATION_BOOKING_LIMIT, context.client, _INSTALLATION_SCOPE):
        return "hand_over"
    flow = context.flow
    used = await get_booking_usage(
        context.tx, client_hash(context), flow.state.contact.email, context.now, is_class=flow.is_class
    )
    return decide_admission(used, _allowance(context, is_class=flow.is_class), flow.seats)


async def count_booking(context: TurnContext) -> None:
    """Counts a booking, or raises RateLimited. Call inside its savepoint, so that an error undoes it."""
    await hit_limit(context.tx, INSTALLATION_BOOKING_LIMIT, context.client, _INSTALLATION_SCOPE)
    await hit_limit(context.tx, BOOKING_CHANGES_LIMIT, context.client)


async def may_send_confirmation(context: TurnContext) -> bool:
    """Whether the visitor may cause the emails of one more booking, move or correction."""
    return await is_under_limit(context.tx, BOOKING_CHANGES_LIMIT, context.client)


async def may_start_holding(context: TurnContext) -> bool:
    """Whether the chat may hold a time. If not, the time stays on offer to others until the yes."""
    per_business = (HOLD_LIMIT.per_business or 0) * len(context.business.calendars)
    return await try_hit(context.tx, replace(HOLD_LIMIT, per_business=per_business), context.client)


async def may_amend(context: TurnContext, booking: Booking, seats: int, new_email: str | None) -> bool:
    """Whether more seats or a new address fit the limits, as if booked anew. If not, a person is offered."""
    if not context.client or (seats <= booking.seats and not new_email):
        return True
    is_class = booking.session_id is not None
    used = await get_booking_usage(
        context.tx, client_hash(context), new_email, context.now, is_class=is_class, without=booking.id
    )
    allowance = _allowance(context, is_class=is_class)
    if seats <= booking.seats:
        allowed = used.same_email < allowance.same_email
    elif booking.past_cap:
        allowed = booking.status != "confirmed" and _may_request(used, allowance, seats)
    else:
        allowed = decide_admission(used, allowance, seats) == "book"
    context.needs_person_to_change = not allowed
    return allowed
