"""Decides who is notified when a booking changes: by email, or by a task to phone the customer."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from deskbell.bookings.emails import build_change_email, build_links_email, build_owner_email
from deskbell.bookings.queries.bookings import list_bookings_for_email
from deskbell.bookings.schemas import Booking
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.mail.queries import supersede_booking_emails
from deskbell.mail.service import can_send_email, queue_emails
from deskbell.rate_limits import RateLimit, hit_limit, try_hit
from deskbell.tasks.queries import add_task, remove_task
from deskbell.tenants.business import Business

BookingChangeKind = Literal[
    "confirmed", "requested", "moved", "reassigned", "amended", "cancelled", "declined", "called_off"
]

# Anyone can type any address, so a chat must not be a way to mail strangers in bulk.
BOOKING_CHANGES_LIMIT = RateLimit(
    what="changes to bookings", window=timedelta(days=1), per_client=30, per_business=2000
)
LINK_REQUESTS_LIMIT = RateLimit(
    what="requests for a link", window=timedelta(hours=1), per_client=5, per_business=500
)
LINKS_PER_ADDRESS_LIMIT = RateLimit(what="links", window=timedelta(days=1), per_client=3)
MAX_LINKS = 20

_PHONE_TASK_TITLES = {
    "confirmed": "Tell them that their request is approved",
    "declined": "Tell them that their request is declined",
    "moved": "Tell them that their booking has moved",
    "requested": "Tell them that their request has changed",
    "reassigned": "Tell them who they will see instead",
    "cancelled": "Tell them that their booking is cancelled",
    "called_off": "Tell them that their class is cancelled",
    "offer": "Offer them this time from the waitlist",
}


def classify_change(
    old: Booking | None, new: Booking, *, by_customer: bool, called_off: bool = False
) -> BookingChangeKind | None:
    """The kind of notification for a change. There is none before a deposit is paid, or after the visit."""
    if new.status == "cancelled":
        if by_customer:
            return None if old and old.status == "awaiting_payment" else "cancelled"
        if called_off:
            return "called_off"
        return "declined" if old and old.status == "awaiting_approval" else "cancelled"
    if new.status == "awaiting_approval":
        return "requested"
    if new.status != "confirmed":
        return None
    if not old or old.status != "confirmed":
        return "confirmed"
    if _previous_start(old, new):
        return "moved"
    same_people = [line.calendar_id for line in old.lines] == [line.calendar_id for line in new.lines]
    return "amended" if same_people else "reassigned"


def _previous_start(old: Booking | None, new: Booking) -> datetime | None:
    # Two moments of one zone compare by their clocks, which repeat an hour in autumn.
    if old and old.customer_start.timestamp() != new.customer_start.timestamp():
        return old.customer_start
    return None


async def notify_booking_change(
    tx: Transaction,
    settings: Settings,
    business: Business,
    old: Booking | None,
    new: Booking,
    *,
    by_customer: bool,
    client: str | None,
    called_off: bool,
) -> None:
    """Notifies the customer, and the owner if the customer made the change. Only service.py calls it."""
    # Cancelling, and taking a waitlist's offer, happen once and are never refused. The chat counts its own.
    if old and new.status != "cancelled":
        await hit_limit(tx, BOOKING_CHANGES_LIMIT, client)
    if not (event := classify_change(old, new, by_customer=by_customer, called_off=called_off)):
        return
    if old:
        await supersede_booking_emails(tx, new.id)
        can_email = new.email and can_send_email(settings)
        if not by_customer and not can_email and clock.now() < new.customer_end:
            await add_phone_task(tx, new, event)
    moved_from = _previous_start(old, new)
    emails = []
    if new.email:
        emails.append(build_change_email(settings, business, new, event, clock.now(), moved_from))
    if by_customer:
        emails.append(build_owner_email(settings, business, new, event, moved_from))
    await queue_emails(tx, settings, *emails)


async def notify_owner_of_note(
    tx: Transaction, settings: Settings, business: Business, booking: Booking
) -> None:
    """A booking that awaits payment is announced, with its note, once it is paid for."""
    if booking.status != "awaiting_payment":
        await queue_emails(tx, settings, build_owner_email(settings, business, booking, "noted"))


async def send_booking_links(
    tx: Transaction, settings: Settings, business: Business, email: str, now: datetime, *, client: str | None
) -> None:
    """Emails an address the links to its coming bookings. The caller cannot tell whether it has any."""
    await hit_limit(tx, LINK_REQUESTS_LIMIT, client)
    if not await try_hit(tx, LINKS_PER_ADDRESS_LIMIT, client and hash_token(email.lower()).hex()):
        return
    if bookings := await list_bookings_for_email(tx, business, email, now, MAX_LINKS):
        await queue_emails(tx, settings, build_links_email(settings, business, bookings, email))


def _phone_task_key(booking_id: UUID, event: str) -> str:
    return f"phone {booking_id} {event}"


async def add_phone_task(tx: Transaction, booking: Booking, event: str) -> None:
    """Adds none for corrected details, which came from the customer."""
    if title := _PHONE_TASK_TITLES.get(event):
        await add_task(tx, _phone_task_key(booking.id, event), title, booking_id=booking.id)


async def remove_phone_tasks(tx: Transaction, *booking_ids: UUID) -> None:
    await remove_task(
        tx, *(_phone_task_key(each, event) for each in booking_ids for event in _PHONE_TASK_TITLES)
    )
