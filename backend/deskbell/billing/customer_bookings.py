"""Books for a customer who came by a signed link, and requests any deposit that is due."""

from uuid import UUID

from deskbell.billing.deposits import request_deposit, requires_deposit
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import get_waitlist_row
from deskbell.bookings.schemas import Booking, BookingRequest, OfferExpired
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist import accept_offer
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business


async def book_as_customer(
    tx: Transaction, settings: Settings, business: Business, wanted: BookingRequest, client: str | None
) -> Booking:
    due = await requires_deposit(tx, settings, business, (part.service.key for part in wanted.visit.parts))
    booking = await BookingService.for_customer(tx, settings, business, client).book(wanted, to_be_paid=due)
    return await request_deposit(tx, settings, business, booking, clock.now())


async def accept_offer_as_customer(
    tx: Transaction,
    settings: Settings,
    business: Business,
    entry_id: UUID,
    offer_id: UUID | None,
    client: str | None,
) -> Booking | None:
    """Returns None if the offer has expired, after making the waitlist's next offers."""
    await lock_bookings(tx)
    entry = await get_waitlist_row(tx, entry_id)
    due = await requires_deposit(tx, settings, business, (key for key, _ in entry.wish.services))
    service = BookingService.for_customer(tx, settings, business, client)
    try:
        booking = await accept_offer(service, entry_id, offer_id=offer_id, to_be_paid=due)
    except OfferExpired:
        await hold_for_waitlist(tx, business, clock.now())
        return None
    return await request_deposit(tx, settings, business, booking, clock.now())
