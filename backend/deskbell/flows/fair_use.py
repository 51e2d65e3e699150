"""How much of a calendar strangers may take. The smaller the business, the less it takes to fill it."""

from datetime import timedelta

from msgspec.structs import replace

from deskbell.flows.desk import Desk
from deskbell.infra.ids import fingerprint
from deskbell.infra.limits import Limit, afford

LONGEST_HOLD = timedelta(minutes=30)
"""However often a chat changes its mind. After that it can still book what is free."""

_DAY, _MONTH = timedelta(days=1), timedelta(days=30)

# Where these two name a number for the business, it is for each of its people.
HOLDING_CHATS = Limit(what="chats holding a time", window=LONGEST_HOLD, per_client=3, per_business=10)
VISITS = Limit(what="visits", window=_DAY, per_client=6, per_business=40)
VISITS_IN_A_MONTH = Limit(what="visits this month", window=_MONTH, per_client=15)
SEATS = Limit(what="seats", window=_DAY, per_client=12, per_business=2000)
SEATS_IN_A_MONTH = Limit(what="seats this month", window=_MONTH, per_client=40)
# Each booking mails an address that anyone may have typed.
FOR_ONE_EMAIL = Limit(what="bookings for one email address", window=_DAY, per_client=12)
AT_ANY_BUSINESS = Limit(what="bookings anywhere", window=_DAY, per_client=60)
# Each note on a booking that has been made mails the owner.
NOTES = Limit(what="notes on bookings", window=_DAY, per_client=20, per_business=1000)


def _for_its_size(limit: Limit, desk: Desk) -> Limit:
    return replace(limit, per_business=(limit.per_business or 0) * len(desk.business.calendars))


async def may_start_holding(desk: Desk) -> bool:
    """If not, the time stays on offer to others until the yes."""
    return await afford(desk.tx, _for_its_size(HOLDING_CHATS, desk), desk.client)


async def may_take_time(desk: Desk) -> bool:
    """For a new booking. If not, a remark says so and offers a person."""
    tx, client, flow = desk.tx, desk.client, desk.flow
    daily, monthly = (
        (SEATS, SEATS_IN_A_MONTH) if flow.is_class else (_for_its_size(VISITS, desk), VISITS_IN_A_MONTH)
    )
    email = fingerprint((flow.state.contact.email or "").lower()).hex()
    # The address's own limits come first, so that its refused tries use up nobody else's.
    allowed = (
        await afford(tx, AT_ANY_BUSINESS, client, "installation")
        and await afford(tx, monthly, client, uses=flow.seats)
        and await afford(tx, daily, client, uses=flow.seats)
        and await afford(tx, FOR_ONE_EMAIL, client and email)
    )
    if not allowed:
        desk.remark("booking_closed")
        desk.offer_person = True
    return allowed


async def may_amend(desk: Desk, added_seats: int, new_email: str | None) -> bool:
    """A correction counts as booking those seats, or that address, would. If not, a person is offered."""
    tx, client, allowed = desk.tx, desk.client, True
    if added_seats > 0:
        for limit in (SEATS_IN_A_MONTH, SEATS):
            allowed = allowed and await afford(tx, limit, client, uses=added_seats)
    if allowed and new_email:
        allowed = await afford(tx, FOR_ONE_EMAIL, client and fingerprint(new_email.lower()).hex())
    desk.needs_person_to_change = not allowed
    return allowed
