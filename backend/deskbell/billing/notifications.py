"""Emails and tasks that notify the owner about subscriptions and deposits."""

from deskbell.billing.queries import claim_idempotency_key
from deskbell.billing.tables import DepositRow
from deskbell.bookings.queries.bookings import get_booking
from deskbell.database.transaction import Transaction
from deskbell.infra.settings import Settings
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.tasks.service import add_task
from deskbell.tenants.business import Business


def dashboard_url(settings: Settings, business: Business, page: str) -> str:
    return f"{settings.public_url}/dashboard/{business.slug}/{page}"


async def notify_owner_once(
    tx: Transaction, settings: Settings, business: Business, about: str, heading: str, text: str, page: str
) -> bool:
    """Once for each `about`. Returns whether this was that once."""
    if is_new := await claim_idempotency_key(tx, f"told {about}"):
        letter = Email(
            kind="billing_notice",
            sender_name="Deskbell",
            to=business.profile.owner_email,
            subject=f"{business.profile.name}: {heading}",
            heading=heading,
            opening=text,
            button=("Open the dashboard", dashboard_url(settings, business, page)),
        )
        await queue_emails(tx, settings, letter)
    return is_new


async def notify_owner_of_deposit(
    tx: Transaction,
    settings: Settings,
    business: Business,
    row: DepositRow,
    heading: str,
    text: str,
    *,
    again: bool = False,
    topic: str = "deposit",
) -> None:
    """By email, and as a task that replaces the last on its topic. Once for each heading, unless `again`."""
    booking = await get_booking(tx, business, row.booking_id)
    which = f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.customer_start)}"
    text = f"{text} The deposit is {business.labels.price(row.amount, row.currency)}"
    about, page = f"{row.id} {heading} {row.version if again else ''}", f"bookings/{booking.id}"
    if await notify_owner_once(tx, settings, business, about, heading, f"{text}, for {which}.", page):
        await add_task(tx, f"{topic} {row.id}", heading, f"{text}.", booking_id=booking.id)
