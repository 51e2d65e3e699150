"""Mail is stored in the transaction of its cause and sent by a job. With no provider it is only kept."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from sqlmodel import select

from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.mail.hiding import hide_links, seal_links
from deskbell.mail.letter import Letter, as_html, as_text
from deskbell.mail.sending import SEND_EMAIL
from deskbell.mail.tables import DEFAULT_LIFETIME, INVITATION, Email, EmailStatus


class ListedEmail(Struct, frozen=True):
    id: UUID
    kind: str
    to: str
    subject: str
    text: str
    status: EmailStatus
    error: str | None
    created_at: datetime


def can_send(settings: Settings) -> bool:
    return bool(settings.resend_api_key or settings.smtp_url)


def _fit_for_a_header(text: str) -> str:
    # "=?" would start an encoded word, which can hide a line break.
    return one_line(text).replace("=?", "= ?")


_INSERT = """
    INSERT INTO emails (tenant_id, id, created_at, status, kind, about, "to", reply_to,
                        sender_name, subject, text, html, sealed_links, invite, booking_id, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
"""
_SUPERSEDE = """
    WITH old AS (UPDATE emails SET superseded = true WHERE {} = $1 AND NOT superseded RETURNING id)
    DELETE FROM tasks WHERE email_id IN (SELECT id FROM old)
"""


def _columns(settings: Settings, letter: Letter) -> tuple[object, ...]:
    shown = settings.show_signed_links == "on" and letter.kind != INVITATION  # Its link gives a role.
    links = () if shown else letter.signed_links
    return (
        *("queued" if can_send(settings) else "kept", letter.kind, letter.about, letter.to, letter.reply_to),
        *(_fit_for_a_header(letter.sender_name), _fit_for_a_header(letter.subject)),
        *(hide_links(as_text(letter), links), hide_links(as_html(letter), links)),
        *(seal_links(settings, links), letter.invite and to_json(letter.invite)),
        *(letter.booking_id, letter.expires_at or clock.now() + DEFAULT_LIFETIME),
    )


async def post(tx: Transaction, settings: Settings, *letters: Letter) -> None:
    emails = {new_id(): _columns(settings, letter) for letter in letters}
    await tx.sql.executemany(_INSERT, [(tx.tenant_id, key, clock.now(), *emails[key]) for key in emails])
    for email_id in emails if can_send(settings) else ():
        await SEND_EMAIL.enqueue(tx, email_id)


async def withdraw(tx: Transaction, about: UUID) -> None:
    """Drops mail about this that has not left yet. The job that sends reads each email at the last moment."""
    await tx.sql.execute("DELETE FROM emails WHERE about = $1 AND status = 'queued'", about)
    await tx.sql.execute(_SUPERSEDE.format("about"), about)


async def supersede(tx: Transaction, booking_id: UUID) -> None:
    """What the customer was told so far is out of date: it may go just before newer news, but never alone."""
    await tx.sql.execute(_SUPERSEDE.format("booking_id"), booking_id)


async def latest_statuses(tx: Transaction, about: list[UUID]) -> dict[UUID, EmailStatus]:
    """Of the newest email about each of these."""
    rows = await tx.sql.fetch("SELECT about, status FROM emails WHERE about = ANY($1) ORDER BY id", about)
    return {row["about"]: row["status"] for row in rows}


async def list_emails(
    tx: Transaction, *, cursor: str | None = None, limit: int = DEFAULT_SIZE
) -> Page[ListedEmail]:
    return await newest_first(tx, select(Email), ListedEmail, cursor, limit)


async def get_email(tx: Transaction, email_id: UUID) -> Email:
    if email := await tx.first(select(Email).filter_by(id=email_id)):
        return email
    raise NotFound("There is no such email.")
