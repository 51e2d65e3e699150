"""Who is emailed when a booking changes, and the links for someone who asks for theirs."""

from datetime import datetime, timedelta
from typing import Literal

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.infra.limits import Limit, afford, spend
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.describing import when_of, words_for
from deskbell.scheduling.letters import booking_button, to_customer, to_owner, with_invite
from deskbell.scheduling.links import link_to
from deskbell.tenants.business import Business

Change = Literal["confirmed", "moved", "reassigned", "amended", "cancelled", "declined", "called_off"]

# Anyone can type any address, so a chat must not be a way to mail strangers in bulk.
CONFIRMATIONS = Limit(what="changes to bookings", window=timedelta(days=1), per_client=30, per_business=2000)
LINK_REQUESTS = Limit(what="requests for a link", window=timedelta(hours=1), per_client=5, per_business=500)
LINKS_TO_ONE_ADDRESS = Limit(what="links", window=timedelta(days=1), per_client=3)
MOST_LINKS = 20


def customers_notice(
    settings: Settings, business: Business, booking: Booking, news: str, now: datetime
) -> Letter:
    letter = to_customer(business, booking, news, booking_button(settings, business, booking, now))
    return with_invite(settings, business, booking, letter, now)


async def send_booking_notices(
    tx: Transaction,
    settings: Settings,
    business: Business,
    booking: Booking,
    change: Change,
    *,
    client: str | None = None,
    by_owner: bool = False,
) -> None:
    """One that awaits approval is announced as a request. One that awaits payment is not announced yet."""
    await spend(tx, CONFIRMATIONS, client)
    abandoned = booking.deposit and booking.deposit.status == "unpaid" and not by_owner
    if booking.status == "awaiting_payment" or abandoned:
        return
    news, now = "requested" if booking.status == "awaiting_approval" else change, clock.now()
    letters = [customers_notice(settings, business, booking, news, now)] if booking.email else []
    if not by_owner:
        letters.append(to_owner(settings, business, booking, news))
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
            link_to(settings, business, "booking", each.id),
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
