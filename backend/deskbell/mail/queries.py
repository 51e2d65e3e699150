"""SQL for stored emails. It is raw where a booking waits for it, or where it reads higher layers' tables."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ColumnElement, func
from sqlmodel import col, delete, or_, select, update

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_json
from deskbell.infra.errors import NotFound
from deskbell.mail.schemas import INVITATION_KIND, OPTIONAL_KINDS, EmailStatus, ListedEmail
from deskbell.mail.tables import IS_BOUNCED_OR_COMPLAINED, IS_QUEUED, AccountEmail, OutboxEmail

_PLAIN_COLUMNS = [name for name in OutboxEmail.model_fields if name != "invite"]
_INSERT_EMAIL = f"""
    INSERT INTO emails (invite, {", ".join(f'"{name}"' for name in _PLAIN_COLUMNS)})
    VALUES ($1, {", ".join(f"${n}" for n, _ in enumerate(_PLAIN_COLUMNS, 2))})
"""
_CURRENT_ADDRESS = """
    SELECT coalesce(
        (SELECT email FROM bookings WHERE id = $2),
        (SELECT customer #>> '{attendee, email}' FROM waitlist WHERE id = $3),
        (SELECT email FROM ticket_reports r JOIN conversations c ON c.id = conversation_id WHERE r.id = $3),
        (SELECT email FROM contacts WHERE id = (SELECT contact_id FROM tasks WHERE email_id = $1))
    )
"""
_SUPERSEDE = """
    WITH old AS (UPDATE emails SET superseded = true WHERE {} = $1 AND NOT superseded RETURNING id)
    DELETE FROM tasks WHERE email_id IN (SELECT id FROM old)
"""


def _is_addressed_to(address: str) -> ColumnElement[bool]:
    return func.lower(OutboxEmail.to) == func.lower(address)


async def insert_emails(tx: Transaction, emails: Sequence[OutboxEmail]) -> None:
    plain_values = attrgetter(*_PLAIN_COLUMNS)
    rows = [(email.invite and to_json(email.invite), *plain_values(email)) for email in emails]
    await tx.sql.executemany(_INSERT_EMAIL, rows)


async def cancel_emails_about(tx: Transaction, about: UUID) -> None:
    """Deletes the unsent emails about a record, and marks the sent ones as out of date."""
    await tx.sql.execute("DELETE FROM emails WHERE about = $1 AND status = 'queued'", about)
    await tx.sql.execute(_SUPERSEDE.format("about"), about)


async def supersede_booking_emails(tx: Transaction, booking_id: UUID) -> None:
    """Marks a booking's emails as out of date. Such an email may go just before a newer one, never alone."""
    await tx.sql.execute(_SUPERSEDE.format("booking_id"), booking_id)


async def get_latest_email_statuses(tx: Transaction, about: list[UUID]) -> dict[UUID, EmailStatus]:
    """The status of the newest email about each of these records."""
    rows = await tx.sql.fetch("SELECT about, status FROM emails WHERE about = ANY($1) ORDER BY id", about)
    return {row["about"]: row["status"] for row in rows}


async def list_emails(
    tx: Transaction, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedEmail]:
    return await paginate(tx, select(OutboxEmail), ListedEmail, cursor, limit)


async def get_email(tx: Transaction, email_id: UUID, *, lock: bool = False) -> OutboxEmail:
    query = select(OutboxEmail).filter_by(id=email_id)
    if email := await tx.first(query.with_for_update() if lock else query):
        return email
    raise NotFound("There is no such email.")


async def lock_email(tx: Transaction, email_id: UUID | None, *statuses: EmailStatus) -> OutboxEmail | None:
    """Locks and returns the email, if it has one of these statuses."""
    query = select(OutboxEmail).filter_by(id=email_id).where(col(OutboxEmail.status).in_(statuses))
    return await tx.first(query.with_for_update())


async def lock_queued_customer_emails(tx: Transaction, address: str) -> Sequence[OutboxEmail]:
    """Locks the unsent emails to this address about a customer's bookings, waitlist places and chats."""
    is_to_customer = or_(
        col(OutboxEmail.booking_id).is_not(None),
        col(OutboxEmail.about).is_not(None),
        col(OutboxEmail.kind).in_(("reply", "links")),
    )
    query = select(OutboxEmail).where(
        IS_QUEUED, _is_addressed_to(address), is_to_customer, OutboxEmail.kind != INVITATION_KIND
    )
    return await tx.all(query.order_by(col(OutboxEmail.id)).with_for_update())


async def get_oldest_queued_email(tx: Transaction, email_id: UUID) -> OutboxEmail | None:
    """The first in the queue for this email's recipient, or None if this one has left the queue."""
    if not (recipient := await tx.first(select(OutboxEmail.to).filter_by(id=email_id, status="queued"))):
        return None
    query = select(OutboxEmail).where(IS_QUEUED, _is_addressed_to(recipient))
    return await tx.first(query.order_by(col(OutboxEmail.id)))


async def has_newer_queued_email(tx: Transaction, email: OutboxEmail) -> bool:
    """Whether an email that is up to date waits for the same recipient, about the same booking."""
    query = select(OutboxEmail.id).filter_by(booking_id=email.booking_id, superseded=False)
    query = query.where(IS_QUEUED, _is_addressed_to(email.to), col(OutboxEmail.kind).not_in(OPTIONAL_KINDS))
    return bool(email.booking_id and await tx.first(query))


async def has_delayed_emails(tx: Transaction) -> bool:
    return bool(await tx.first(select(OutboxEmail.id).where(IS_QUEUED, col(OutboxEmail.error).is_not(None))))


async def get_latest_bounce(tx: Transaction, address: str) -> OutboxEmail | None:
    """The last email to this address that bounced, or was reported as spam."""
    query = select(OutboxEmail).where(IS_BOUNCED_OR_COMPLAINED, _is_addressed_to(address))
    return await tx.first(query.order_by(col(OutboxEmail.created_at).desc()))


async def has_complained(tx: Transaction, address: str) -> bool:
    query = select(OutboxEmail.id).where(IS_BOUNCED_OR_COMPLAINED, _is_addressed_to(address))
    return bool(await tx.first(query.filter_by(status="complained")))


async def mark_email_counted(tx: Transaction, email_id: UUID) -> None:
    await tx.execute(update(OutboxEmail).filter_by(id=email_id).values(counted=True))


async def find_account_email(tx: Transaction, email_id: UUID) -> AccountEmail | None:
    return await tx.first(select(AccountEmail).filter_by(id=email_id))


async def delete_account_email(tx: Transaction, email_id: UUID) -> None:
    await tx.execute(delete(AccountEmail).filter_by(id=email_id))


async def get_current_address(tx: Transaction, email: OutboxEmail) -> str:
    """The address that the recipient's booking, waitlist place, ticket report or contact has now."""
    return await tx.sql.fetchval(_CURRENT_ADDRESS, email.id, email.booking_id, email.about) or email.to


async def find_recipient_contact_id(tx: Transaction, email: OutboxEmail) -> UUID | None:
    query = "SELECT id FROM contacts WHERE email_key = $1"
    return None if email.kind == INVITATION_KIND else await tx.sql.fetchval(query, email.to.lower())


async def is_team_member(tx: Transaction, address: str) -> bool:
    query = "SELECT true FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 AND email = $2"
    return bool(await tx.sql.fetchval(query, tx.tenant_id, address.lower()))


async def is_business_newer_than(tx: Transaction, moment: datetime) -> bool:
    query = "SELECT created_at > $2 FROM tenants WHERE id = $1"
    return bool(await tx.sql.fetchval(query, tx.tenant_id, moment))
