"""Who is emailed what when a booking changes, and the links for someone who asks for theirs."""

from datetime import datetime, timedelta
from typing import Literal

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.infra.limits import Limit, afford, spend
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import can_send, post, supersede
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.describing import when_of, words_for
from deskbell.scheduling.letters import booking_button, to_customer, to_owner, with_invite
from deskbell.scheduling.links import link_to
from deskbell.scheduling.phone_tasks import add_phone_task
from deskbell.tenants.business import Business

News = Literal[
    "confirmed", "requested", "moved", "reassigned", "amended", "cancelled", "declined", "called_off"
]

# Anyone can type any address, so a chat must not be a way to mail strangers in bulk.
CONFIRMATIONS = Limit(what="changes to bookings", window=timedelta(days=1), per_client=30, per_business=2000)
LINK_REQUESTS = Limit(what="requests for a link", window=timedelta(hours=1), per_client=5, per_business=500)
LINKS_TO_ONE_ADDRESS = Limit(what="links", window=timedelta(days=1), per_client=3)
MOST_LINKS = 20


def news_of(old: Booking | None, new: Booking, *, by_customer: bool, called_off: bool = False) -> News | None:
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
    if _former_start(old, new):
        return "moved"
    same_people = [line.calendar_id for line in old.lines] == [line.calendar_id for line in new.lines]
    return "amended" if same_people else "reassigned"


def _former_start(old: Booking | None, new: Booking) -> datetime | None:
    # Two moments of one zone compare by their clocks, which repeat an hour in autumn.
    return old.told_start if old and old.told_start.timestamp() != new.told_start.timestamp() else None


def customers_notice(
    settings: Settings,
    business: Business,
    booking: Booking,
    news: str,
    now: datetime,
    moved_from: datetime | None = None,
) -> Letter:
    button = booking_button(settings, business, booking, now)
    letter = to_customer(business, booking, news, button, moved_from=moved_from)
    return with_invite(settings, business, booking, letter, now)


async def send_booking_notices(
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
        await spend(tx, CONFIRMATIONS, client)
    if not (news := news_of(old, new, by_customer=by_customer, called_off=called_off)):
        return
    if old:
        await supersede(tx, new.id)
        if not by_customer and not (new.email and can_send(settings)) and clock.now() < new.told_end:
            await add_phone_task(tx, new, news)
    moved_from = _former_start(old, new)
    letters = [customers_notice(settings, business, new, news, clock.now(), moved_from)] if new.email else []
    if by_customer:
        letters.append(to_owner(settings, business, new, news, moved_from))
    await post(tx, settings, *letters)


async def tell_owner_of_note(
    tx: Transaction, settings: Settings, business: Business, booking: Booking
) -> None:
    """One that awaits payment is announced, with its note, once it is paid for."""
    if booking.status != "awaiting_payment":
        await post(tx, settings, to_owner(settings, business, booking, "noted"))


async def mail_links(
    tx: Transaction,
    settings: Settings,
    business: Business,
    email: str,
    now: datetime,
    *,
    client: str | None,
) -> None:
    """Mails an address the links to its coming bookings. The caller cannot tell whether it has any."""
    await spend(tx, LINK_REQUESTS, client)
    if not await afford(tx, LINKS_TO_ONE_ADDRESS, client and fingerprint(email.lower()).hex()):
        return
    where = """b.contact_id = (SELECT id FROM contacts WHERE email_key = $1) AND b.status = ANY($2)
               AND b.ends_at > $3 ORDER BY b.starts_at LIMIT $4"""
    if not (bookings := await find_bookings(tx, business, where, email.lower(), STANDING, now, MOST_LINKS)):
        return
    words = words_for(business, bookings[0].language)
    links = tuple(
        (
            f"{each.name}: {each.service_name}, {when_of(business, each)}",
            link_to(settings, business, "booking", each.id, each.email),
        )
        for each in bookings
    )
    letter = Letter(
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
    await post(tx, settings, letter)
