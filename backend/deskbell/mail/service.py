"""Queues, resends and redirects emails. With no provider set up, a business's emails are only stored."""

from collections.abc import Callable
from uuid import UUID

from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import Conflict
from deskbell.infra.settings import Settings
from deskbell.mail import queries
from deskbell.mail.delivery import EMAIL_DUE, clear_delay
from deskbell.mail.rendering import render_email
from deskbell.mail.schemas import Email, EmailStatus
from deskbell.mail.tables import AccountEmail, OutboxEmail
from deskbell.tasks.queries import delete_email_tasks

Relink = Callable[[str, str], str]
"""Takes a text and an address, and signs the links in the text for that address."""

REDIRECTED = "Their address was corrected, so it went to the new one instead."

_NOT_COPIED = {"id", "created_at", "to", "invite", "status", "error", "sent_at", "counted"}


def can_send_email(settings: Settings) -> bool:
    return bool(settings.resend_api_key or settings.smtp_url)


async def queue_emails(tx: Transaction, settings: Settings, *emails: Email) -> None:
    status: EmailStatus = "queued" if can_send_email(settings) else "kept"
    rows = [render_email(settings, tx.tenant_id, email, status) for email in emails]
    await queries.insert_emails(tx, rows)
    if status == "queued":
        for row in rows:
            await EMAIL_DUE.enqueue(tx, row.id)


async def queue_account_email(tx: Transaction, settings: Settings, email: Email) -> None:
    row = AccountEmail(sealed_letter=encrypt(settings, to_json(email)))
    await tx.save(row)
    await EMAIL_DUE.enqueue_global(tx, row.id)


def get_resend_blocker(settings: Settings, email: OutboxEmail) -> str | None:
    """Why the email cannot be sent again, or None if it can."""
    if not can_send_email(settings):
        return "Email isn’t set up yet."
    if email.status == "queued":
        return "We’re still trying to send this email."
    if email.status == "complained":
        return "They reported this email as spam."
    # Without `expires_at` it was stored before changes to bookings were tracked.
    if email.superseded or email.status == "dropped" or not email.expires_at or email.deadline <= clock.now():
        return "This email is out of date, or has been sent again already."
    return None


async def _replace_with_copy(
    tx: Transaction, settings: Settings, email: OutboxEmail, to: str, relink: Relink
) -> OutboxEmail:
    """Queues a copy with a new id, or providers and mailboxes would drop it as a duplicate."""
    invite = email.invite and replace(email.invite, attendee=(to, email.invite.attendee[1]))
    copy = OutboxEmail(**email.model_dump(exclude=_NOT_COPIED), to=to, invite=invite, status="queued")
    copy.text = relink(copy.text, to)
    copy.html = relink(copy.html, to)
    if copy.sealed_links:
        copy.sealed_links = encrypt(settings, relink(decrypt(settings, copy.sealed_links), to))
    email.superseded = True
    await tx.save(email, copy)
    await delete_email_tasks(tx, email.id)
    await EMAIL_DUE.enqueue(tx, copy.id)
    tx.notify(tx.tenant_id)
    return copy


async def queue_email_copy(
    tx: Transaction, settings: Settings, email_id: UUID, relink: Relink
) -> OutboxEmail:
    email = await queries.get_email(tx, email_id, lock=True)
    if reason := get_resend_blocker(settings, email):
        raise Conflict(reason)
    to = await queries.get_current_address(tx, email)
    return await _replace_with_copy(tx, settings, email, to, relink)


async def redirect_queued_emails(
    tx: Transaction, settings: Settings, old: str, new: str, relink: Relink
) -> None:
    """Sends a customer's queued emails to their corrected address instead."""
    for email in await queries.lock_queued_customer_emails(tx, old):
        email.status = "dropped"
        email.error = REDIRECTED
        await _replace_with_copy(tx, settings, email, new, relink)
        await clear_delay(tx, email.id)
