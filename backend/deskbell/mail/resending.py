"""Sending an email again, as a copy, to the address that its reader has now."""

from uuid import UUID

from msgspec.structs import replace
from sqlmodel import select

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.settings import Settings
from deskbell.mail.outbox import can_send
from deskbell.mail.sending import SEND_EMAIL
from deskbell.mail.tables import Email

_NOT_COPIED = {"id", "created_at", "to", "invite", "status", "error", "sent_at", "counted"}
_ADDRESS_NOW = """
    SELECT coalesce(
        (SELECT email FROM bookings WHERE id = $2),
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


async def send_again(tx: Transaction, settings: Settings, email_id: UUID) -> Email:
    """The copy has its own id, or providers and mailboxes would drop it as a repeat."""
    if not (email := await tx.first(select(Email).filter_by(id=email_id).with_for_update())):
        raise NotFound("There is no such email.")
    if reason := reason_not_to_resend(settings, email):
        raise Conflict(reason)
    to = await tx.sql.fetchval(_ADDRESS_NOW, email.id, email.booking_id) or email.to
    invite = email.invite and replace(email.invite, attendee=(to, email.invite.attendee[1]))
    copy = Email(**email.model_dump(exclude=_NOT_COPIED), to=to, invite=invite, status="queued")
    email.superseded = True
    await tx.save(email, copy)
    await tx.sql.execute("DELETE FROM tasks WHERE email_id = $1", email.id)
    await SEND_EMAIL.enqueue(tx, copy.id)
    tx.announce(tx.tenant_id)
    return copy
