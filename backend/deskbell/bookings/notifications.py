"""Decides who is notified when a booking changes: by email, or by a task to phone the customer."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from deskbell.bookings.emails import build_change_email, build_owner_email, customer_wording, format_start
from deskbell.bookings.links import signed_link
from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.mail.queries import supersede_booking_emails
from deskbell.mail.schemas import Email
from deskbell.mail.service import can_send_email, queue_emails
from deskbell.rate_limits import RateLimit, hit_limit, try_hit
from deskbell.tasks.service import add_task, remove_task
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
    """What there is to say of a change. Nothing is said before a deposit is paid, or after the visit."""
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
    return (
        old.customer_start
        if old and old.customer_start.timestamp() != new.customer_start.timestamp()
        else None
    )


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
    """To the customer, and to the owner of what a customer did. Only service.py calls it."""
    # Cancelling, and taking a waitlist's offer, happen once and are never refused. The chat counts its own.
    if old and new.status != "cancelled":
        await hit_limit(tx, BOOKING_CHANGES_LIMIT, client)
    if not (event := classify_change(old, new, by_customer=by_customer, called_off=called_off)):
        return
    if old:
        await supersede_booking_emails(tx, new.id)
        if (
            not by_customer
            and not (new.email and can_send_email(settings))
            and clock.now() < new.customer_end
        ):
            await add_phone_task(tx, new, event)
    moved_from = _previous_start(old, new)
    letters = (
        [build_change_email(settings, business, new, event, clock.now(), moved_from)] if new.email else []
    )
    if by_customer:
        letters.append(build_owner_email(settings, business, new, event, moved_from))
    await queue_emails(tx, settings, *letters)


async def notify_owner_of_note(
    tx: Transaction, settings: Settings, business: Business, booking: Booking
) -> None:
    """One that awaits payment is announced, with its note, once it is paid for."""
    if booking.status != "awaiting_payment":
        await queue_emails(tx, settings, build_owner_email(settings, business, booking, "noted"))


async def send_booking_links(
    tx: Transaction,
    settings: Settings,
    business: Business,
    email: str,
    now: datetime,
    *,
    client: str | None,
) -> None:
    """Mails an address the links to its coming bookings. The caller cannot tell whether it has any."""
    await hit_limit(tx, LINK_REQUESTS_LIMIT, client)
    if not await try_hit(tx, LINKS_PER_ADDRESS_LIMIT, client and hash_token(email.lower()).hex()):
        return
    where = """b.contact_id = (SELECT id FROM contacts WHERE email_key = $1) AND b.status = ANY($2)
               AND b.ends_at > $3 ORDER BY b.starts_at LIMIT $4"""
    if not (
        bookings := await find_bookings(tx, business, where, email.lower(), ACTIVE_STATUSES, now, MAX_LINKS)
    ):
        return
    words = customer_wording(business, bookings[0].language)
    links = tuple(
        (
            f"{each.name}: {each.service_name}, {format_start(business, each)}",
            signed_link(settings, business, "booking", each.id, each.email),
        )
        for each in bookings
    )
    letter = Email(
        kind="links",
        language=words.language,
        sender_name=business.profile.name,
        to=bookings[0].email or email,
        reply_to=business.profile.owner_email,
        subject=words("mail_links_subject"),
        heading=words("mail_links_heading"),
        opening=words("mail_links_opening"),
        links=links,
        signed_links=tuple(url for _, url in links),
        closing=words("mail_links_closing"),
    )
    await queue_emails(tx, settings, letter)


def _phone_task_key(booking_id: UUID, event: str) -> str:
    return f"phone {booking_id} {event}"


async def add_phone_task(tx: Transaction, booking: Booking, event: str) -> None:
    """Corrected details are no news: the customer gave them."""
    if title := _PHONE_TASK_TITLES.get(event):
        await add_task(tx, _phone_task_key(booking.id, event), title, booking_id=booking.id)


async def remove_phone_tasks(tx: Transaction, *booking_ids: UUID) -> None:
    await remove_task(
        tx, *(_phone_task_key(each, event) for each in booking_ids for event in _PHONE_TASK_TITLES)
    )
