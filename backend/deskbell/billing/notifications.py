"""Emails and tasks that notify the owner about subscriptions and deposits."""

from deskbell.billing.queries import claim_idempotency_key
from deskbell.billing.tables import DepositRow
from deskbell.bookings.queries.bookings import get_booking
from deskbell.database.transaction import Transaction
from deskbell.infra.settings import Settings
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.tasks.queries import add_task
from deskbell.tenants.business import Business, dashboard_url


async def notify_owner_once(
    tx: Transaction, settings: Settings, business: Business, key: str, heading: str, text: str, page: str
) -> bool:
    """Emails the owner once for each `key`. Returns whether this call sent it."""
    if is_new := await claim_idempotency_key(tx, f"told {key}"):
        email = Email(
            kind="billing_notice",
            sender_name="Deskbell",
            to=business.profile.owner_email,
            subject=f"{business.profile.name}: {heading}",
            heading=heading,
            opening=text,
            button=("Open the dashboard", dashboard_url(settings, business, page)),
        )
        await queue_emails(tx, settings, email)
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
    """Sends an email and replaces the task on this topic. Once for each heading, unless `again`."""
    booking = await get_booking(tx, business, row.booking_id)
    which = f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.customer_start)}"
    text = f"{text} The deposit is {business.labels.price(row.amount, row.currency)}"
    key = f"{row.id} {heading} {row.version if again else ''}"
    page = f"bookings/{booking.id}"
    if await notify_owner_once(tx, settings, business, key, heading, f"{text}, for {which}.", page):
        await add_task(tx, f"{topic} {row.id}", heading, f"{text}.", booking_id=booking.id)
