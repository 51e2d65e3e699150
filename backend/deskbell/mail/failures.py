"""Puts email that failed, or is late, on Today."""

from datetime import timedelta
from uuid import UUID

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.mail.tables import INVITATION, Email
from deskbell.tasks.service import add_task, remove_task

LATE_AFTER = timedelta(minutes=15)
URGENT_WITHIN = timedelta(days=2)
"""A late email about a visit this near is worth a phone call."""

_DELAYED = "emails delayed"
_IS_TICKED_OFF = "SELECT done_at IS NOT NULL FROM tasks WHERE email_id = $1"
_WAS_REPORTED = "SELECT true FROM tasks WHERE key = $1 AND (done_at IS NULL OR done_at > $2)"


async def _contact_for(tx: Transaction, email: Email) -> UUID | None:
    query = "SELECT id FROM contacts WHERE email_key = $1"
    return None if email.kind == INVITATION else await tx.sql.fetchval(query, email.to.lower())


async def _add_task_for(tx: Transaction, email: Email, contact_id: UUID | None, title: str) -> None:
    to_customer = bool(email.booking_id or contact_id)
    # Someone on the team may get dozens a day, and one task says that their address is failing.
    key = f"email {email.id if to_customer else fingerprint(email.to.lower()).hex()}"
    await add_task(
        *(tx, key, title, f"“{email.subject}”, to {email.to}. {email.error}"),
        booking_id=email.booking_id,
        contact_id=contact_id,
        email_id=email.id,
        page=None if to_customer else "team" if email.kind == INVITATION else f"mail/{email.id}",
        for_admins=not to_customer,
    )


async def report_failure(tx: Transaction, email: Email) -> None:
    """Unless newer news has replaced it, or someone phoned while it was late."""
    if not email.superseded and not await tx.sql.fetchval(_IS_TICKED_OFF, email.id):
        title = f"An {'invitation' if email.kind == INVITATION else 'email'} didn’t arrive"
        await _add_task_for(tx, email, await _contact_for(tx, email), title)


async def report_delay(tx: Transaction, email: Email, wait: timedelta) -> None:
    """Called at every attempt, so it leaves alone a task that is there, ticked off or not."""
    now = clock.now()
    if email.superseded or now + wait - email.created_at < LATE_AFTER:
        return
    contact_id = await _contact_for(tx, email)
    urgent = email.deadline - now < URGENT_WITHIN if email.booking_id else contact_id
    if urgent and await tx.sql.fetchval(_IS_TICKED_OFF, email.id) is None:
        await _add_task_for(tx, email, contact_id, "An email hasn’t gone out yet")
    if not await tx.sql.fetchval(_WAS_REPORTED, _DELAYED, email.created_at):
        detail = f"{email.error} We keep trying."
        await add_task(tx, _DELAYED, "Emails are waiting to go out", detail, page="mail", for_admins=True)


async def clear_delay(tx: Transaction, email_id: UUID) -> None:
    """After a delayed email has left the queue."""
    await tx.sql.execute("DELETE FROM tasks WHERE email_id = $1 AND done_at IS NULL", email_id)
    if not await tx.sql.fetchval("SELECT true FROM emails WHERE status = 'queued' AND error IS NOT NULL"):
        await remove_task(tx, _DELAYED)
