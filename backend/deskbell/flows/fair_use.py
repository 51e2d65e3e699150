"""How much of a calendar strangers may take, and what becomes of a booking past that.

Allowances are counted from the bookings that stand, so one that was refused or cancelled uses none.
"""

from datetime import timedelta
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.flows.desk import Desk
from deskbell.flows.state import Admission
from deskbell.infra.limits import Limit, afford, has_room, spend
from deskbell.infra.sealing import signature
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.notices import CONFIRMATIONS

LONGEST_HOLD = timedelta(minutes=30)
"""However often a chat changes its mind. After that it can still book what is free."""

_DAY, _MONTH = timedelta(days=1), timedelta(days=30)
_EVERYWHERE = "installation"

# Its number for the business is for each of its people.
HOLDING_CHATS = Limit(what="chats holding a time", window=LONGEST_HOLD, per_client=3, per_business=10)
# Each booking mails an address that anyone may have typed, and cancelling does not take that back.
AT_ANY_BUSINESS = Limit(what="bookings anywhere", window=_DAY, per_client=60)
# Each note on a booking that has been made mails the owner.
NOTES = Limit(what="notes on bookings", window=_DAY, per_client=20, per_business=1000)


class Usage(Struct, frozen=True, kw_only=True):
    """Of visits, or of seats in classes. The first three are one visitor's, the rest the business's."""

    today: int
    month: int
    """Booked in the last 30 days or still to come, and not marked as attended."""
    requests: int
    """Past a cap, and unanswered."""
    visitors: int
    """Who have booked today. Each counts once, so that a few cannot use it up."""
    repeats: int
    """Today's, beyond each visitor's first."""
    all_requests: int
    same_email: int
    """Today's bookings for this email address."""


VISITS = Usage(today=6, month=15, requests=6, visitors=40, repeats=10, all_requests=10, same_email=12)
"""`visitors`, `repeats` and `all_requests` are for each of the business's people."""
SEATS = Usage(today=12, month=40, requests=12, visitors=1000, repeats=1000, all_requests=100, same_email=12)


def admit(used: Usage, most: Usage, seats: int) -> Admission:
    is_repeat = used.today > 0
    if (
        used.today + seats <= most.today
        and used.month + seats <= most.month
        and used.same_email < most.same_email
        and (used.repeats + seats <= most.repeats if is_repeat else used.visitors < most.visitors)
    ):
        return "book"
    return "request" if _may_request(used, most, seats) else "hand_over"


def _may_request(used: Usage, most: Usage, seats: int) -> bool:
    return used.requests + seats <= most.requests and used.all_requests + seats <= most.all_requests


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


def client_hash(desk: Desk) -> str | None:
    """Differs from one business to the next, and cannot be turned back into the address."""
    return desk.client and signature(desk.settings, "caps", f"{desk.business.id.hex} {desk.client}")


async def _usage(desk: Desk, email: str | None, *, is_class: bool, without: UUID | None = None) -> Usage:
    """`without` is a booking to leave out. The visitor is then whoever made it."""
    times = desk.now, desk.now - _DAY, desk.now - _MONTH
    (row,) = await desk.tx.sql.fetch(_USAGE, client_hash(desk), *times, is_class, without, email)
    return Usage(**dict(row))


def _allowance(desk: Desk, *, is_class: bool) -> Usage:
    if is_class:
        return SEATS
    people = len(desk.business.calendars)
    return replace(
        VISITS,
        visitors=VISITS.visitors * people,
        repeats=VISITS.repeats * people,
        all_requests=VISITS.all_requests * people,
    )


async def admission_of(desk: Desk) -> Admission:
    """Of the flow's new booking. To act on it, call under the lock."""
    if not desk.client:
        return "book"
    if not await may_be_mailed(desk) or not await has_room(
        desk.tx, AT_ANY_BUSINESS, desk.client, _EVERYWHERE
    ):
        return "hand_over"
    flow = desk.flow
    used = await _usage(desk, flow.state.contact.email, is_class=flow.is_class)
    return admit(used, _allowance(desk, is_class=flow.is_class), flow.seats)


async def count_booking(desk: Desk) -> None:
    """Raises TooOften. Call inside the booking's `all_or_nothing`, so that a refusal takes it back."""
    await spend(desk.tx, AT_ANY_BUSINESS, desk.client, _EVERYWHERE)
    await spend(desk.tx, CONFIRMATIONS, desk.client)


async def may_be_mailed(desk: Desk) -> bool:
    """Of one more booking, move or correction."""
    return await has_room(desk.tx, CONFIRMATIONS, desk.client)


async def may_start_holding(desk: Desk) -> bool:
    """If not, the time stays on offer to others until the yes."""
    per_business = (HOLDING_CHATS.per_business or 0) * len(desk.business.calendars)
    return await afford(desk.tx, replace(HOLDING_CHATS, per_business=per_business), desk.client)


async def may_amend(desk: Desk, booking: Booking, seats: int, new_email: str | None) -> bool:
    """More seats, or another address, must fit as if booked anew. If not, a person is offered."""
    if not desk.client or (seats <= booking.seats and not new_email):
        return True
    is_class = booking.session_id is not None
    used = await _usage(desk, new_email, is_class=is_class, without=booking.id)
    most = _allowance(desk, is_class=is_class)
    if seats <= booking.seats:
        allowed = used.same_email < most.same_email
    elif booking.past_cap:
        allowed = booking.status != "confirmed" and _may_request(used, most, seats)
    else:
        allowed = admit(used, most, seats) == "book"
    desk.needs_person_to_change = not allowed
    return allowed
