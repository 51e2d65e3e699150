"""Queues, resends and redirects emails. With no provider set up, a business's emails are only stored."""

from collections.abc import Callable
from uuid import UUID

from msgspec.structs import replace
from sqlalchemy import func
from sqlmodel import col, or_, select

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.mail.delivery import EMAIL_DUE, clear_delay
from deskbell.mail.jobs import SEND_EMAIL
from deskbell.mail.rendering import encrypt_links, hide_links, render_html, render_text
from deskbell.mail.schemas import DEFAULT_LIFETIME, INVITATION_KIND, Email
from deskbell.mail.tables import IS_QUEUED, AccountEmail, OutboxEmail

_INSERT_EMAIL = """
    INSERT INTO emails (tenant_id, id, created_at, status, kind, about, "to", reply_to,
                        sender_name, subject, text, html, sealed_links, invite, booking_id, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
"""

Relink = Callable[[str, str], str]
"""Takes a text and an address, and signs the links in the text for that address."""

REDIRECTED = "Their address was corrected, so it went to the new one instead."

_NOT_COPIED = {"id", "created_at", "to", "invite", "status", "error", "sent_at", "counted"}
_CURRENT_ADDRESS = """
    SELECT coalesce(
        (SELECT email FROM bookings WHERE id = $2),
        (SELECT customer #>> '{attendee, email}' FROM waitlist WHERE id = $3),
        (SELECT email FROM contacts WHERE id = (SELECT contact_id FROM tasks WHERE email_id = $1))
    )
"""


def can_send_email(settings: Settings) -> bool:
    return bool(settings.resend_api_key or settings.smtp_url)


def _sanitize_header(text: str) -> str:
    # "=?" would start an encoded word, which can hide a line break.
    return one_line(text).replace("=?", "= ?")


def _row_values(settings: Settings, letter: Email) -> tuple[object, ...]:
    shown = settings.show_signed_links == "on" and letter.kind != INVITATION_KIND  # Its link gives a role.
    links = () if shown else letter.signed_links
    return (
        *(
            "queued" if can_send_email(settings) else "kept",
            letter.kind,
            letter.about,
            letter.to,
            letter.reply_to,
        ),
        *(_sanitize_header(letter.sender_name), _sanitize_header(letter.subject)),
        *(hide_links(render_text(letter), links), hide_links(render_html(letter), links)),
        *(encrypt_links(settings, links), letter.invite and to_json(letter.invite)),
        *(letter.booking_id, letter.expires_at or clock.now() + DEFAULT_LIFETIME),
    )


async def queue_emails(tx: Transaction, settings: Settings, *letters: Email) -> None:
    emails = {new_id(): _row_values(settings, letter) for letter in letters}
    await tx.sql.executemany(
        _INSERT_EMAIL, [(tx.tenant_id, key, clock.now(), *emails[key]) for key in emails]
    )
    for email_id in emails if can_send_email(settings) else ():
        await SEND_EMAIL.enqueue(tx, email_id)


async def queue_account_email(tx: Transaction, settings: Settings, letter: Email) -> None:
    waiting = AccountEmail(sealed_letter=encrypt(settings, to_json(letter)))
    await tx.save(waiting)
    await EMAIL_DUE.enqueue_global(tx, waiting.id)


def get_resend_blocker(settings: Settings, email: OutboxEmail) -> str | None:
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
    """The copy has its own id, or providers and mailboxes would drop it as a repeat."""
    invite = email.invite and replace(email.invite, attendee=(to, email.invite.attendee[1]))
    copy = OutboxEmail(**email.model_dump(exclude=_NOT_COPIED), to=to, invite=invite, status="queued")
    copy.text, copy.html = relink(copy.text, to), relink(copy.html, to)
    if copy.sealed_links:
        copy.sealed_links = encrypt(settings, relink(decrypt(settings, copy.sealed_links), to))
    email.superseded = True
    await tx.save(email, copy)
    await tx.sql.execute("DELETE FROM tasks WHERE email_id = $1", email.id)
    await SEND_EMAIL.enqueue(tx, copy.id)
    tx.notify(tx.tenant_id)
    return copy


async def queue_email_copy(
    tx: Transaction, settings: Settings, email_id: UUID, relink: Relink
) -> OutboxEmail:
    if not (email := await tx.first(select(OutboxEmail).filter_by(id=email_id).with_for_update())):
        raise NotFound("There is no such email.")
    if reason := get_resend_blocker(settings, email):
        raise Conflict(reason)
    to = await tx.sql.fetchval(_CURRENT_ADDRESS, email.id, email.booking_id, email.about) or email.to
    return await _replace_with_copy(tx, settings, email, to, relink)


async def redirect_queued_emails(
    tx: Transaction, settings: Settings, old: str, new: str, relink: Relink
) -> None:
    """Mail about a customer's bookings, places and chats that has not left yet goes to their new address."""
    is_theirs = or_(
        col(OutboxEmail.booking_id).is_not(None),
        col(OutboxEmail.about).is_not(None),
        col(OutboxEmail.kind).in_(("reply", "links")),
    )
    waiting = select(OutboxEmail).where(
        IS_QUEUED,
        func.lower(OutboxEmail.to) == func.lower(old),
        is_theirs,
        OutboxEmail.kind != INVITATION_KIND,
    )
    for email in await tx.all(waiting.order_by(col(OutboxEmail.id)).with_for_update()):
        email.status, email.error = "dropped", REDIRECTED
        await _replace_with_copy(tx, settings, email, new, relink)
        await clear_delay(tx, email.id)
