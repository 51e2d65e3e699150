"""Joining and leaving the waitlist, and accepting an offer."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from uuid import UUID

from deskbell.availability.spans import days_span, from_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import MAX_SEARCH_DAYS
from deskbell.bookings.queries.bookings import list_bookings_by_id
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import get_waitlist_row, list_open_waitlist_rows
from deskbell.bookings.schemas import (
    Booking,
    ClassSession,
    Customer,
    OfferExpired,
    WaitlistEntry,
    WaitlistPreferences,
)
from deskbell.bookings.service import BookingService
from deskbell.bookings.signals import WAITLIST_JOINED, enqueue_hold_expiry_checks, enqueue_waitlist_check
from deskbell.bookings.tables import WaitlistRow
from deskbell.bookings.waitlist_holds import close_waitlist_entry, find_bookable_offer, hold_for_waitlist
from deskbell.contacts.service import upsert_contact
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.ids import new_id
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.tenants.business import Business

WAITLIST_JOINS_LIMIT = RateLimit(
    what="waitlist requests", window=timedelta(days=1), per_client=10, per_business=1000
)
MAX_WAITLIST_ENTRIES = 1000


async def _entries_from_rows(
    tx: Transaction, business: Business, rows: Sequence[WaitlistRow]
) -> list[WaitlistEntry]:
    held = await list_bookings_by_id(tx, business, [row.booking_id for row in rows if row.booking_id])
    offers: dict[UUID | None, Booking] = {each.id: each for each in held}
    names = [name for name in WaitlistEntry.__struct_fields__ if name != "offer"]
    return [
        WaitlistEntry(offer=offers.get(row.booking_id), **{name: getattr(row, name) for name in names})
        for row in rows
    ]


async def list_waitlist(tx: Transaction, business: Business, now: datetime) -> list[WaitlistEntry]:
    rows = [row for row in await list_open_waitlist_rows(tx) if row.latest > now]
    return await _entries_from_rows(tx, business, rows)


async def add_to_waitlist(
    tx: Transaction,
    business: Business,
    wish: WaitlistPreferences,
    customer: Customer,
    now: datetime,
    *,
    client: str | None = None,
    entry_id: UUID | None = None,
) -> WaitlistEntry:
    """Asking for the same again returns the first entry. Only a new entry gets `entry_id`."""
    business.require_open()
    build_visit(business, wish.services, wish.seats)
    if not now < wish.latest < now + timedelta(days=731):
        raise BadInput("The latest time must lie within the next two years.")
    if not timedelta() <= wish.latest - wish.earliest < timedelta(days=MAX_SEARCH_DAYS):
        raise BadInput(f"The earliest time must be before the latest, by less than {MAX_SEARCH_DAYS} days.")
    if not customer.attendee.email:
        raise BadInput("The waitlist needs an email address, to send its offer to.")
    await hit_limit(tx, WAITLIST_JOINS_LIMIT, client)
    await lock_bookings(tx)
    entries = [row for row in await list_open_waitlist_rows(tx) if row.latest > now]
    if len(entries) >= MAX_WAITLIST_ENTRIES:
        raise Conflict(f"The waitlist is full: it has {MAX_WAITLIST_ENTRIES:,} places.")
    contact_id = await upsert_contact(tx, customer.attendee, "lead", None)
    assert contact_id
    for row in entries:
        same_person = row.contact_id == contact_id and row.customer.attendee.name == customer.attendee.name
        if same_person and row.wish == wish:
            return (await _entries_from_rows(tx, business, [row]))[0]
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
    await enqueue_waitlist_check(tx)
    await enqueue_hold_expiry_checks(tx, now)
    tx.notify(business.id)
    return (await _entries_from_rows(tx, business, [row]))[0]


async def remove_from_waitlist(tx: Transaction, business: Business, entry_id: UUID, now: datetime) -> None:
    """A time that was held for this entry goes to the next."""
    await lock_bookings(tx)
    row = await get_waitlist_row(tx, entry_id)
    if (status := row.status) in ("waiting", "offered"):
        await close_waitlist_entry(tx, row, "left")
        if status == "offered":
            await hold_for_waitlist(tx, business, now)


async def accept_offer(
    service: BookingService, entry_id: UUID, *, offer_id: UUID | None = None, to_be_paid: bool = False
) -> Booking:
    """Books what is being held for this entry, with the people and at the price that it was offered with.

    `offer_id` is the hold that was shown: the entry may have been offered another time since.
    """
    tx = service.tx
    await lock_bookings(tx)
    row = await get_waitlist_row(tx, entry_id)
    offer = await find_bookable_offer(tx, service.business, row, service.now)
    if not offer or offer_id not in (None, row.booking_id):
        raise OfferExpired
    request, hold = offer
    booking = await service.book(request, to_be_paid=to_be_paid, held=hold)
    row.booking_id = booking.id
    await close_waitlist_entry(tx, row, "booked")
    return booking


async def list_session_waitlist(
    tx: Transaction, business: Business, session: ClassSession, now: datetime
) -> list[WaitlistEntry]:
    return [
        each
        for each in await list_waitlist(tx, business, now)
        if each.wish.services[0][0] == session.service and each.wish.accepts(session.start)
    ]


def waitlist_window(business: Business, first: date, last: date, today: date) -> tuple[datetime, datetime]:
    """The earliest and latest start for someone whom these days suit."""
    if last < max(first, today):
        raise BadInput("The last day can’t be before the first, or in the past.")
    start, end = days_span(first, last, business.zone)
    return from_minute(start), from_minute(end - 1)
