"""What a customer can see and change from the signed links in their emails, and for how long."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.visits import Visit, build_visit
from deskbell.bookings.cancellation_policy import can_customer_change
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.reminders import has_booked_again, recall_due_at, recall_service_keys
from deskbell.bookings.schemas import ACTIVE_STATUSES, MOVABLE_STATUSES, Booking, BookingRequest, Customer
from deskbell.bookings.tables import WaitlistRow
from deskbell.contacts.schemas import ContactDetails
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business

LINK_LIFETIME_AFTER_VISIT = timedelta(days=30)
LINK_LIFETIME_AFTER_RECALL = timedelta(days=365)


def check_link_not_expired(booking: Booking) -> None:
    if booking.end + LINK_LIFETIME_AFTER_VISIT < clock.now():
        raise NotFound("This link has expired.")


async def get_linked_booking(
    tx: Transaction, business: Business, booking_id: UUID, *, lock: bool = False
) -> Booking:
    if lock:
        await lock_bookings(tx)
    booking = await get_booking(tx, business, booking_id)
    check_link_not_expired(booking)
    return booking


def is_upcoming(booking: Booking, now: datetime) -> bool:
    return booking.status in ACTIVE_STATUSES and booking.end > now


def can_customer_move(business: Business, booking: Booking, now: datetime) -> bool:
    return can_customer_change(business, booking, now) and booking.status in MOVABLE_STATUSES


def move_needs_approval(booking: Booking, visit: Visit) -> bool:
    return booking.status == "confirmed" and any(part.service.approval for part in visit.parts)


async def get_recall(
    tx: Transaction, business: Business, booking_id: UUID, *, lock: bool = False
) -> tuple[Booking, Visit | None]:
    """Returns the last visit, and the next one on today's terms unless that is booked already."""
    if lock:
        await lock_bookings(tx)
    last = await get_booking(tx, business, booking_id)
    if not (due := recall_due_at(business, last)) or due + LINK_LIFETIME_AFTER_RECALL < clock.now():
        raise NotFound("This link has expired.")
    if await has_booked_again(tx, business, last):
        return last, None
    return last, build_visit(business, [(key, None) for key in recall_service_keys(business, last)])


def build_recall_request(last: Booking, visit: Visit, start: datetime) -> BookingRequest:
    """Asks for `visit` for the customer of `last`. Of their answers, only an address is carried over."""
    customer = Customer(
        attendee=ContactDetails(last.name, last.email, last.phone),
        timezone=last.timezone,
        language=last.language,
        answers=tuple(answer for answer in last.answers if answer.kind == "address"),
    )
    return BookingRequest(visit=visit, start=start, customer=customer)


def is_still_waiting(entry: WaitlistRow, now: datetime) -> bool:
    return entry.status == "waiting" and entry.latest > now


async def find_accepted_booking(tx: Transaction, business: Business, entry: WaitlistRow) -> Booking | None:
    """Returns the booking made from this entry's offer, unless it now has another email address."""
    if entry.status == "booked" and entry.booking_id:
        booking = await get_booking(tx, business, entry.booking_id)
        if (booking.email or "").lower() == (entry.customer.attendee.email or "").lower():
            return booking
    return None
