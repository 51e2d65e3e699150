"""SQL for stored emails."""

from uuid import UUID

from sqlalchemy import func
from sqlmodel import col, delete, select

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.mail.schemas import INVITATION_KIND, EmailStatus, ListedEmail
from deskbell.mail.tables import IS_BOUNCED_OR_COMPLAINED, IS_QUEUED, AccountEmail, OutboxEmail

_SUPERSEDE = """
    WITH old AS (UPDATE emails SET superseded = true WHERE {} = $1 AND NOT superseded RETURNING id)
    DELETE FROM tasks WHERE email_id IN (SELECT id FROM old)
"""


async def cancel_emails_about(tx: Transaction, about: UUID) -> None:
    """Drops mail about this that has not left yet. The job that sends reads each email at the last moment."""
    await tx.sql.execute("DELETE FROM emails WHERE about = $1 AND status = 'queued'", about)
    await tx.sql.execute(_SUPERSEDE.format("about"), about)


async def supersede_booking_emails(tx: Transaction, booking_id: UUID) -> None:
    """What the customer was told so far is out of date: it may go just before newer news, but never alone."""
    await tx.sql.execute(_SUPERSEDE.format("booking_id"), booking_id)


async def get_latest_email_statuses(tx: Transaction, about: list[UUID]) -> dict[UUID, EmailStatus]:
    """Of the newest email about each of these."""
    rows = await tx.sql.fetch("SELECT about, status FROM emails WHERE about = ANY($1) ORDER BY id", about)
    return {row["about"]: row["status"] for row in rows}


async def list_emails(
    tx: Transaction, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedEmail]:
    return await paginate(tx, select(OutboxEmail), ListedEmail, cursor, limit)


async def get_email(tx: Transaction, email_id: UUID) -> OutboxEmail:
    if email := await tx.first(select(OutboxEmail).filter_by(id=email_id)):
        return email
    raise NotFound("There is no such email.")


async def get_latest_bounce(tx: Transaction, address: str) -> OutboxEmail | None:
    """The last email to this address that came back, or was reported as spam."""
    troubled = select(OutboxEmail).where(
        IS_BOUNCED_OR_COMPLAINED, func.lower(OutboxEmail.to) == func.lower(address)
    )
    return await tx.first(troubled.order_by(col(OutboxEmail.created_at).desc()))


async def delete_account_email(tx: Transaction, email_id: UUID) -> None:
    await tx.execute(delete(AccountEmail).filter_by(id=email_id))


async def lock_queued_email(tx: Transaction, email_id: UUID) -> OutboxEmail | None:
    return await tx.first(select(OutboxEmail).filter_by(id=email_id, status="queued").with_for_update())


async def get_oldest_queued_email(tx: Transaction, email_id: UUID) -> OutboxEmail | None:
    """Of this email and those queued before it for the same recipient."""
    if not (recipient := await tx.first(select(OutboxEmail.to).filter_by(id=email_id, status="queued"))):
        return None
    line = select(OutboxEmail).where(IS_QUEUED, func.lower(OutboxEmail.to) == func.lower(recipient))
    return await tx.first(line.order_by(col(OutboxEmail.id)))


async def find_recipient_contact_id(tx: Transaction, email: OutboxEmail) -> UUID | None:
    query = "SELECT id FROM contacts WHERE email_key = $1"
    return None if email.kind == INVITATION_KIND else await tx.sql.fetchval(query, email.to.lower())
