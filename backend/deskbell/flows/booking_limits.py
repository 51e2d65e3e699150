"""Limits on booking by chat, counted from active bookings, and what becomes of a booking past them.

Allowances are counted from the bookings that stand, so one that was refused or cancelled uses none.
"""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.billing.plan_limits import can_chat_book
from deskbell.bookings.notifications import BOOKING_CHANGES_LIMIT
from deskbell.bookings.schemas import Booking
from deskbell.flows.context import TurnContext
from deskbell.flows.schemas import BookingUsage
from deskbell.flows.state import Admission
from deskbell.infra.crypto import create_signature
from deskbell.rate_limits import RateLimit, hit_limit, is_under_limit, try_hit

MAX_HOLD_DURATION = timedelta(minutes=30)
"""However often a chat changes its mind. After that it can still book what is free."""

_DAY, _MONTH = timedelta(days=1), timedelta(days=30)
_INSTALLATION_SCOPE = "installation"

# Its number for the business is for each of its people.
HOLD_LIMIT = RateLimit(what="chats holding a time", window=MAX_HOLD_DURATION, per_client=3, per_business=10)
# Each booking mails an address that anyone may have typed, and cancelling does not take that back.
INSTALLATION_BOOKING_LIMIT = RateLimit(what="bookings anywhere", window=_DAY, per_client=60)
# Each note on a booking that has been made mails the owner.
NOTE_LIMIT = RateLimit(what="notes on bookings", window=_DAY, per_client=20, per_business=1000)

VISIT_ALLOWANCE = BookingUsage(
    today=6, month=15, requests=6, visitors=40, repeats=10, all_requests=10, same_email=12
)
"""`visitors`, `repeats` and `all_requests` are for each of the business's people."""
SEAT_ALLOWANCE = BookingUsage(
    today=12, month=40, requests=12, visitors=1000, repeats=1000, all_requests=100, same_email=12
)

# A request that the owner has approved, or whose deposit is paid, counts for nothing.
_USAGE = """
    WITH visitor AS (SELECT coalesce((SELECT client_hash FROM bookings WHERE id = $6), $1) AS hash),
    counted AS (
        SELECT seats, client_hash, email, client_hash = hash AS own,
               past_cap IS NULL AND created_at > $3 AS today,
               past_cap IS NULL AND status <> 'completed' AND (created_at > $4 OR ends_at > $2) AS month,
               past_cap AND status IN ('awaiting_approval', 'awaiting_payment') AND ends_at > $2 AS request
        FROM bookings, visitor
        WHERE (client_hash = hash OR created_at > $3 OR status IN ('awaiting_approval', 'awaiting_payment'))
          AND client_hash IS NOT NULL AND status <> 'cancelled'
          AND (session_id IS NOT NULL) = $5 AND id IS DISTINCT FROM $6
    )
    SELECT coalesce(sum(seats) FILTER (WHERE own AND today), 0) AS today,
           coalesce(sum(seats) FILTER (WHERE own AND month), 0) AS month,
           coalesce(sum(seats) FILTER (WHERE own AND request), 0) AS requests,
           count(DISTINCT client_hash) FILTER (WHERE today) AS visitors,
           coalesce(sum(seats) FILTER (WHERE today), 0)
               - count(DISTINCT client_hash) FILTER (WHERE today) AS repeats,
           coalesce(sum(seats) FILTER (WHERE request), 0) AS all_requests,
           count(*) FILTER (WHERE today AND lower(email) = lower($7)) AS same_email
    FROM counted
"""


async def may_book(context: TurnContext) -> bool:
    """If not, a remark says why. The owner's preview can book the examples that visitors cannot."""
    is_ready = context.business.is_set_up or bool(context.conversation.rehearses)
    if not (allowed := is_ready and await can_chat_book(context.tx, context.settings, context.business)):
        context.remark("booking_closed")
        context.offer_person = True
    return allowed


def decide_admission(used: BookingUsage, most: BookingUsage, seats: int) -> Admission:
    is_repeat = used.today > 0
    if (
        used.today + seats <= most.today
        and used.month + seats <= most.month
        and used.same_email < most.same_email
        and (used.repeats + seats <= most.repeats if is_repeat else used.visitors < most.visitors)
    ):
        return "book"
    return "request" if _may_request(used, most, seats) else "hand_over"


def _may_request(used: BookingUsage, most: BookingUsage, seats: int) -> bool:
    return used.requests + seats <= most.requests and used.all_requests + seats <= most.all_requests


def client_hash(context: TurnContext) -> str | None:
    """Differs from one business to the next, and cannot be turned back into the address."""
    return context.client and create_signature(
        context.settings, "caps", f"{context.business.id.hex} {context.client}"
    )


async def _get_usage(
    context: TurnContext, email: str | None, *, is_class: bool, without: UUID | None = None
) -> BookingUsage:
    """`without` is a booking to leave out. The visitor is then whoever made it."""
    times = context.now, context.now - _DAY, context.now - _MONTH
    (row,) = await context.tx.sql.fetch(_USAGE, client_hash(context), *times, is_class, without, email)
    return BookingUsage(**dict(row))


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
    """Of the flow's new booking. To act on it, call under the lock."""
    if not context.client:
        return "book"
    if not await may_send_confirmation(context) or not await is_under_limit(
        context.tx, INSTALLATION_BOOKING_LIMIT, context.client, _INSTALLATION_SCOPE
    ):
        return "hand_over"
    flow = context.flow
    used = await _get_usage(context, flow.state.contact.email, is_class=flow.is_class)
    return decide_admission(used, _allowance(context, is_class=flow.is_class), flow.seats)


async def count_booking(context: TurnContext) -> None:
    """Raises TooOften. Call inside the booking's `savepoint`, so that a refusal takes it back."""
    await hit_limit(context.tx, INSTALLATION_BOOKING_LIMIT, context.client, _INSTALLATION_SCOPE)
    await hit_limit(context.tx, BOOKING_CHANGES_LIMIT, context.client)


async def may_send_confirmation(context: TurnContext) -> bool:
    """Of one more booking, move or correction."""
    return await is_under_limit(context.tx, BOOKING_CHANGES_LIMIT, context.client)


async def may_start_holding(context: TurnContext) -> bool:
    """If not, the time stays on offer to others until the yes."""
    per_business = (HOLD_LIMIT.per_business or 0) * len(context.business.calendars)
    return await try_hit(context.tx, replace(HOLD_LIMIT, per_business=per_business), context.client)


async def may_amend(context: TurnContext, booking: Booking, seats: int, new_email: str | None) -> bool:
    """More seats, or another address, must fit as if booked anew. If not, a person is offered."""
    if not context.client or (seats <= booking.seats and not new_email):
        return True
    is_class = booking.session_id is not None
    used = await _get_usage(context, new_email, is_class=is_class, without=booking.id)
    most = _allowance(context, is_class=is_class)
    if seats <= booking.seats:
        allowed = used.same_email < most.same_email
    elif booking.past_cap:
        allowed = booking.status != "confirmed" and _may_request(used, most, seats)
    else:
        allowed = decide_admission(used, most, seats) == "book"
    context.needs_person_to_change = not allowed
    return allowed
