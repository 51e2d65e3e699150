"""Sending an email again, as a copy, to the address that its reader has now."""

from collections.abc import Callable
from uuid import UUID

from msgspec.structs import replace
from sqlalchemy import func
from sqlmodel import col, or_, select

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.sealing import seal, unseal
from deskbell.infra.settings import Settings
from deskbell.mail.failures import clear_delay
from deskbell.mail.outbox import can_send
from deskbell.mail.sending import SEND_EMAIL
from deskbell.mail.tables import INVITATION, QUEUED, Email

Relink = Callable[[str, str], str]
"""Takes a text and an address, and signs the links in the text for that address."""

REDIRECTED = "Their address was corrected, so it went to the new one instead."

_NOT_COPIED = {"id", "created_at", "to", "invite", "status", "error", "sent_at", "counted"}
_ADDRESS_NOW = """
    SELECT coalesce(
        (SELECT email FROM bookings WHERE id = $2),
        (SELECT customer #>> '{attendee, email}' FROM waitlist WHERE id = $3),
        (SELECT email FROM contacts WHERE id = (SELECT contact_id FROM tasks WHERE email_id = $1))
    )
"""


def reason_not_to_resend(settings: Settings, email: Email) -> str | None:
    if not can_send(settings):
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
    tx: Transaction, settings: Settings, email: Email, to: str, relink: Relink
) -> Email:
    """The copy has its own id, or providers and mailboxes would drop it as a repeat."""
    invite = email.invite and replace(email.invite, attendee=(to, email.invite.attendee[1]))
    copy = Email(**email.model_dump(exclude=_NOT_COPIED), to=to, invite=invite, status="queued")
    copy.text, copy.html = relink(copy.text, to), relink(copy.html, to)
    if copy.sealed_links:
        copy.sealed_links = seal(settings, relink(unseal(settings, copy.sealed_links), to))
    email.superseded = True
    await tx.save(email, copy)
    await tx.sql.execute("DELETE FROM tasks WHERE email_id = $1", email.id)
    await SEND_EMAIL.enqueue(tx, copy.id)
    tx.announce(tx.tenant_id)
    return copy


async def send_copy(tx: Transaction, settings: Settings, email_id: UUID, relink: Relink) -> Email:
    if not (email := await tx.first(select(Email).filter_by(id=email_id).with_for_update())):
        raise NotFound("There is no such email.")
    if reason := reason_not_to_resend(settings, email):
        raise Conflict(reason)
    to = await tx.sql.fetchval(_ADDRESS_NOW, email.id, email.booking_id, email.about) or email.to
    return await _replace_with_copy(tx, settings, email, to, relink)


async def redirect(tx: Transaction, settings: Settings, old: str, new: str, relink: Relink) -> None:
    """Mail about a customer's bookings, places and chats that has not left yet goes to their new address."""
    is_theirs = or_(
        col(Email.booking_id).is_not(None),
        col(Email.about).is_not(None),
        col(Email.kind).in_(("reply", "links")),
    )
    waiting = select(Email).where(
        QUEUED, func.lower(Email.to) == func.lower(old), is_theirs, Email.kind != INVITATION
    )
    for email in await tx.all(waiting.order_by(col(Email.id)).with_for_update()):
        email.status, email.error = "dropped", REDIRECTED
        await _replace_with_copy(tx, settings, email, new, relink)
        await clear_delay(tx, email.id)
