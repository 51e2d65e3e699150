"""The job that sends an email. It keeps each recipient's mail in order, and tries until the deadline."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import func
from sqlmodel import col, select

from deskbell.infra import clock
from deskbell.infra.database import DATABASE_LOST, Transaction
from deskbell.infra.errors import TooOften
from deskbell.infra.jobs import NO_TENANT, Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.mail.account_mail import EMAIL_DUE, forget_email, unsealed_email
from deskbell.mail.errors import OUTAGE, TryLater, Undeliverable
from deskbell.mail.failures import clear_delay, report_delay, report_failure
from deskbell.mail.hiding import restore_links
from deskbell.mail.pacing import count_email
from deskbell.mail.tables import OPTIONAL_KINDS, QUEUED, Email, EmailStatus

PUT_OFF = "The business has sent as much mail as it may in a day."
EXPIRED = "It couldn’t be sent in time."
SUPERSEDED = "The booking changed before this could be sent."
COMPLAINED = "They reported an earlier email as spam, so they get no reminders or recalls."
RECORDING_TRIES, RECORDING_PAUSE_SECONDS = 600, 0.1
MAX_RETRY_DELAY = timedelta(minutes=10)
MAX_RETRIES = timedelta(days=60) // MAX_RETRY_DELAY
"""A backstop. It is an email's deadline that ends the retries."""

_FOLLOWED_BY_THE_LATEST = """
    SELECT true FROM emails
    WHERE booking_id = $1 AND lower("to") = lower($2) AND status = 'queued' AND NOT superseded
    AND kind <> ALL($3)
"""
_HAS_COMPLAINED = """SELECT true FROM emails WHERE status = 'complained' AND lower("to") = lower($1)"""

log = structlog.get_logger()


async def _lock_queued(tx: Transaction, email_id: UUID) -> Email | None:
    return await tx.first(select(Email).filter_by(id=email_id, status="queued").with_for_update())


async def _record(
    runtime: Runtime, tenant_id: UUID, email_id: UUID, status: EmailStatus, error: str | None
) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if tenant_id == NO_TENANT:
            if error:
                log.error("account mail was not delivered", email=str(email_id))
            await forget_email(tx, email_id)
        elif email := await _lock_queued(tx, email_id):
            was_delayed = bool(email.error)
            email.status, email.error = status, error and shortened(error, 300)
            email.sent_at = clock.now() if status == "sent" else None
            await tx.save(email)
            if was_delayed:
                await clear_delay(tx, email_id)
            if status == "failed":
                await report_failure(tx, email)
            tx.announce(tenant_id)


async def _record_as_sent(runtime: Runtime, email: Email) -> None:
    """Waits out a restart of the database: if the job failed now, its retry would send the email again."""
    for _ in range(RECORDING_TRIES):
        with suppress(*DATABASE_LOST):
            return await _record(runtime, email.tenant_id, email.id, "sent", None)
        await asyncio.sleep(RECORDING_PAUSE_SECONDS)
    return await _record(runtime, email.tenant_id, email.id, "sent", None)


async def _record_delay(tx: Transaction, email_id: UUID, cause: str, wait: timedelta = timedelta()) -> None:
    if email := await _lock_queued(tx, email_id):
        if email.error != cause:
            email.error = cause
            await tx.save(email)
            tx.announce(tx.tenant_id)
        await report_delay(tx, email, wait)


async def _attempt(runtime: Runtime, email: Email) -> None:
    """Raises if the email is still to be sent."""
    from deskbell.mail.providers import deliver  # only a process that sends needs the SDKs

    restore_links(runtime.settings, email)
    try:
        await deliver(runtime.settings, email)
    except Undeliverable as refusal:
        await _record(runtime, email.tenant_id, email.id, "failed", str(refusal) or "It was refused.")
    else:
        await _record_as_sent(runtime, email)
    finally:
        # One of these jobs runs at a time, so this paces the whole installation, as providers ask.
        await asyncio.sleep(1 / runtime.settings.mail_per_second)


async def _reason_not_to_send(tx: Transaction, email: Email) -> tuple[EmailStatus, str] | None:
    # "Moved" makes sense of a later "Corrected", so old news still goes if the latest comes right after.
    latest = _FOLLOWED_BY_THE_LATEST, email.booking_id, email.to, OPTIONAL_KINDS
    if email.superseded and not await tx.sql.fetchval(*latest):
        return "dropped", SUPERSEDED
    if email.kind in OPTIONAL_KINDS and await tx.sql.fetchval(_HAS_COMPLAINED, email.to):
        return "dropped", COMPLAINED
    if email.deadline <= clock.now():
        return "failed", f"{EXPIRED} {email.error or ''}".strip()
    return None


async def _oldest_in_line(tx: Transaction, email_id: UUID) -> Email | None:
    """Of this email and those queued before it for the same recipient."""
    if not (recipient := await tx.first(select(Email.to).filter_by(id=email_id, status="queued"))):
        return None
    line = select(Email).where(QUEUED, func.lower(Email.to) == func.lower(recipient))
    return await tx.first(line.order_by(col(Email.id)))


async def _send_oldest(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> bool:
    """Returns whether `email_id` is still to be sent."""
    async with runtime.database.transaction(tenant_id) as tx:
        if not (email := await _oldest_in_line(tx, email_id)):
            return False
        if not (outcome := await _reason_not_to_send(tx, email)) and not email.counted:
            await count_email(tx, runtime.settings, email.to)
            await tx.sql.execute("UPDATE emails SET counted = true WHERE id = $1", email.id)
    await (_record(runtime, tenant_id, email.id, *outcome) if outcome else _attempt(runtime, email))
    return email.id != email_id


async def _send_business_mail(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    """Takes older mail along, rather than wait for its next retry."""
    try:
        while await _send_oldest(runtime, tenant_id, email_id):
            pass
    except TooOften as refusal:
        wait = timedelta(seconds=refusal.retry_after + 1)
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, PUT_OFF, wait)
            await EMAIL_DUE.enqueue(tx, email_id, wait)
    except Exception as error:
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, str(error) if isinstance(error, TryLater) else OUTAGE)
        raise


async def _send_account_mail(runtime: Runtime, email_id: UUID) -> None:
    async with runtime.database.transaction(NO_TENANT) as tx:
        email = await unsealed_email(tx, runtime.settings, email_id)
    if email and email.deadline <= clock.now():
        await _record(runtime, NO_TENANT, email_id, "failed", EXPIRED)
    elif email:
        await _attempt(runtime, email)


async def _send(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    if tenant_id == NO_TENANT:
        await _send_account_mail(runtime, email_id)
    else:
        await _send_business_mail(runtime, tenant_id, email_id)


async def _give_up(runtime: Runtime, tenant_id: UUID, email_id: UUID, _: Exception) -> None:
    await _record(runtime, tenant_id, email_id, "failed", EXPIRED)


SEND_EMAIL = Job(
    EMAIL_DUE.name, _send, retries=MAX_RETRIES, max_delay=MAX_RETRY_DELAY, at_once=1, give_up=_give_up
)
