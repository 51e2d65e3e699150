"""Joining the waitlist, leaving it, and answering its offer."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, select

from deskbell.contacts.contacts import record_contact
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.limits import Limit, spend
from deskbell.scheduling.availability import MAX_DAYS
from deskbell.scheduling.booking import Booking, find_bookings
from deskbell.scheduling.freeing import WAITLIST_JOINED, wake_waitlist, watch_holds
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.service import BookingService
from deskbell.scheduling.setting_aside import close_entry, open_entries, set_aside, standing_offer
from deskbell.scheduling.tables import Customer, WaitlistRow, WaitStatus, Wish
from deskbell.tenants.business import Business

JOINS = Limit(what="waitlist requests", window=timedelta(days=1), per_client=10, per_business=1000)
MOST_WAITING = 1000


class OfferGone(Conflict):
    def __init__(self) -> None:
        super().__init__("This offer is no longer open.")


class Waiting(Struct, frozen=True, kw_only=True):
    id: UUID
    status: WaitStatus
    wish: Wish
    customer: Customer
    offer: Booking | None
    """What is being held for them."""
    offered_until: datetime | None
    created_at: datetime


async def _shown(tx: Transaction, business: Business, rows: Sequence[WaitlistRow]) -> list[Waiting]:
    ids = [row.booking_id for row in rows if row.booking_id]
    held = await find_bookings(tx, business, "b.id = ANY($1)", ids) if ids else []
    offers: dict[UUID | None, Booking] = {each.id: each for each in held}
    names = [name for name in Waiting.__struct_fields__ if name != "offer"]
    return [
        Waiting(offer=offers.get(row.booking_id), **{name: getattr(row, name) for name in names})
        for row in rows
    ]


async def list_waiting(tx: Transaction, business: Business, now: datetime) -> list[Waiting]:
    return await _shown(tx, business, [row for row in await open_entries(tx) if row.latest > now])


async def get_entry(tx: Transaction, entry_id: UUID) -> WaitlistRow:
    query = select(WaitlistRow).filter_by(id=entry_id).execution_options(populate_existing=True)
    if row := await tx.first(query):
        return row
    raise NotFound("There is no such place on the waitlist.")


async def find_entries(tx: Transaction, entry_ids: Sequence[UUID]) -> Sequence[WaitlistRow]:
    """Those that still exist, open or not, in their order."""
    query = select(WaitlistRow).where(col(WaitlistRow.id).in_(entry_ids)).order_by(col(WaitlistRow.id))
    return await tx.all(query.execution_options(populate_existing=True))


async def join(
    tx: Transaction,
    business: Business,
    wish: Wish,
    customer: Customer,
    now: datetime,
    *,
    client: str | None = None,
    entry_id: UUID | None = None,
) -> Waiting:
    """Asking for the same again keeps the first place. Only a new place gets `entry_id`."""
    business.refuse_if_closed()
    visit_of(business, wish.services, wish.seats)
    if not now < wish.latest < now + timedelta(days=731):
        raise BadInput("The latest time must lie within the next two years.")
    if not timedelta() <= wish.latest - wish.earliest < timedelta(days=MAX_DAYS):
        raise BadInput(f"The earliest time must be before the latest, by less than {MAX_DAYS} days.")
    if not customer.attendee.email:
        raise BadInput("The waitlist needs an email address, to send its offer to.")
    await spend(tx, JOINS, client)
    await lock_calendars(tx)
    entries = [row for row in await open_entries(tx) if row.latest > now]
    if len(entries) >= MOST_WAITING:
        raise Conflict(f"The waitlist is full: it has {MOST_WAITING:,} places.")
    contact_id = await record_contact(tx, customer.attendee, "lead", None)
    assert contact_id
    for row in entries:
        if (row.contact_id, row.customer.attendee.name, row.wish) == (
            contact_id,
            customer.attendee.name,
            wish,
        ):
            return (await _shown(tx, business, [row]))[0]
    row = WaitlistRow(
        tenant_id=tx.tenant_id,
        id=entry_id or new_id(),
        status="waiting",
        wish=wish,
        customer=customer,
        contact_id=contact_id,
        latest=wish.latest,
    )
    await tx.save(row)
    await WAITLIST_JOINED.enqueue(tx, row.id)
    await wake_waitlist(tx)
    await watch_holds(tx, now)
    tx.announce(business.id)
    return (await _shown(tx, business, [row]))[0]


async def leave(tx: Transaction, business: Business, entry_id: UUID, now: datetime) -> None:
    """What was being held for them goes to the next."""
    await lock_calendars(tx)
    row = await get_entry(tx, entry_id)
    if (status := row.status) in ("waiting", "offered"):
        await close_entry(tx, row, "left")
        if status == "offered":
            await set_aside(tx, business, now)


async def accept(
    service: BookingService, entry_id: UUID, *, offer_id: UUID | None = None, to_be_paid: bool = False
) -> Booking:
    """Books what is being held for this entry, with the people and at the price that it was offered with.

    `offer_id` is the hold that was shown: the place may have been offered another time since.
    """
    tx = service.tx
    await lock_calendars(tx)
    row = await get_entry(tx, entry_id)
    offer = await standing_offer(tx, service.business, row, service.now)
    if not offer or offer_id not in (None, row.booking_id):
        raise OfferGone
    request, hold = offer
    booking = await service.book(request, to_be_paid=to_be_paid, held=hold)
    row.booking_id = booking.id
    await close_entry(tx, row, "booked")
    return booking
