"""Delivers queued emails in order, within a business's daily rate limit, and reports those that fail or
are late.
"""

import asyncio
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlmodel import select

from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import from_json
from deskbell.infra.crypto import decrypt
from deskbell.infra.errors import RateLimited
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.jobs.queue import NO_TENANT, Signal
from deskbell.mail.queries import (
    delete_account_email,
    find_recipient_contact_id,
    get_oldest_queued_email,
    lock_queued_email,
)
from deskbell.mail.rendering import render_html, render_text, restore_links
from deskbell.mail.schemas import (
    INVITATION_KIND,
    OPTIONAL_KINDS,
    OUTAGE,
    Email,
    EmailStatus,
    PermanentMailError,
    TemporaryMailError,
)
from deskbell.mail.tables import AccountEmail, OutboxEmail
from deskbell.rate_limits import RateLimit, hit_limit, try_hit
from deskbell.runtime import Runtime
from deskbell.tasks.service import add_task, remove_task

LATE_AFTER = timedelta(minutes=15)
URGENT_WITHIN = timedelta(days=2)
"""A late email about a visit this near is worth a phone call."""

_DELAYED_TASK_KEY = "emails delayed"
_IS_TASK_DONE = "SELECT done_at IS NOT NULL FROM tasks WHERE email_id = $1"
_WAS_REPORTED = "SELECT true FROM tasks WHERE key = $1 AND (done_at IS NULL OR done_at > $2)"

_DAY = timedelta(days=1)

NEW_BUSINESS_PERIOD = timedelta(days=7)
FIRST_EMAIL_TODAY = RateLimit(what="addressed", window=_DAY, per_client=1)
PER_ADDRESS_LIMIT = RateLimit(what="emails to one person", window=_DAY, per_client=50)
EMAILS_PER_ADDRESS = 10
"""On average. All businesses share one queue, so even mail to its own team has an end."""

_IS_TEAM_MEMBER = (
    "SELECT true FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 AND email = $2"
)

DAILY_LIMIT_REACHED = "The business has sent as much mail as it may in a day."
EXPIRED = "It couldn’t be sent in time."
SUPERSEDED = "The booking changed before this could be sent."
COMPLAINED = "They reported an earlier email as spam, so they get no reminders or recalls."
RECORDING_TRIES, RECORDING_PAUSE_SECONDS = 600, 0.1

_HAS_NEWER_QUEUED = """
    SELECT true FROM emails
    WHERE booking_id = $1 AND lower("to") = lower($2) AND status = 'queued' AND NOT superseded
    AND kind <> ALL($3)
"""
_HAS_COMPLAINED = """SELECT true FROM emails WHERE status = 'complained' AND lower("to") = lower($1)"""

log = structlog.get_logger()

EMAIL_DUE = Signal("mail.send")


async def _add_email_task(tx: Transaction, email: OutboxEmail, contact_id: UUID | None, title: str) -> None:
    to_customer = bool(email.booking_id or contact_id)
    # Someone on the team may get dozens a day, and one task says that their address is failing.
    key = f"email {email.id if to_customer else hash_token(email.to.lower()).hex()}"
    await add_task(
        *(tx, key, title, f"“{email.subject}”, to {email.to}. {email.error}"),
        booking_id=email.booking_id,
        contact_id=contact_id,
        email_id=email.id,
        page=None if to_customer else "team" if email.kind == INVITATION_KIND else f"mail/{email.id}",
        for_admins=not to_customer,
    )


async def report_failure(tx: Transaction, email: OutboxEmail) -> None:
    """Unless newer news has replaced it, or someone phoned while it was late."""
    if not email.superseded and not await tx.sql.fetchval(_IS_TASK_DONE, email.id):
        title = f"An {'invitation' if email.kind == INVITATION_KIND else 'email'} didn’t arrive"
        await _add_email_task(tx, email, await find_recipient_contact_id(tx, email), title)


async def report_delay(tx: Transaction, email: OutboxEmail, wait: timedelta) -> None:
    """Called at every attempt, so it leaves alone a task that is there, ticked off or not."""
    now = clock.now()
    if email.superseded or now + wait - email.created_at < LATE_AFTER:
        return
    contact_id = await find_recipient_contact_id(tx, email)
    urgent = email.deadline - now < URGENT_WITHIN if email.booking_id else contact_id
    if urgent and await tx.sql.fetchval(_IS_TASK_DONE, email.id) is None:
        await _add_email_task(tx, email, contact_id, "An email hasn’t gone out yet")
    if not await tx.sql.fetchval(_WAS_REPORTED, _DELAYED_TASK_KEY, email.created_at):
        detail = f"{email.error} We keep trying."
        await add_task(
            tx, _DELAYED_TASK_KEY, "Emails are waiting to go out", detail, page="mail", for_admins=True
        )


async def clear_delay(tx: Transaction, email_id: UUID) -> None:
    """After a delayed email has left the queue."""
    await tx.sql.execute("DELETE FROM tasks WHERE email_id = $1 AND done_at IS NULL", email_id)
    if not await tx.sql.fetchval("SELECT true FROM emails WHERE status = 'queued' AND error IS NOT NULL"):
        await remove_task(tx, _DELAYED_TASK_KEY)


async def hit_email_quota(tx: Transaction, settings: Settings, address: str) -> None:
    """Raises TooOften, after which the transaction must be undone."""
    if settings.rate_limits == "off":
        return
    opened = await tx.sql.fetchval("SELECT created_at FROM tenants WHERE id = $1", tx.tenant_id)
    is_new = settings.sign_up == "on" and clock.now() - opened < NEW_BUSINESS_PERIOD
    people = settings.mail_addresses_per_day // (10 if is_new else 1)
    in_all = RateLimit(what="emails today", window=_DAY, per_client=people * EMAILS_PER_ADDRESS)
    await hit_limit(tx, in_all, "business")
    if await tx.sql.fetchval(_IS_TEAM_MEMBER, tx.tenant_id, address.lower()):
        return
    reader = hash_token(address.lower()).hex()
    await hit_limit(tx, PER_ADDRESS_LIMIT, reader)
    if await try_hit(tx, FIRST_EMAIL_TODAY, reader):
        await hit_limit(
            tx, RateLimit(what="people emailed today", window=_DAY, per_client=people), "business"
        )


async def _record_outcome(
    runtime: Runtime, tenant_id: UUID, email_id: UUID, status: EmailStatus, error: str | None
) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if tenant_id == NO_TENANT:
            if error:
                log.error("account mail was not delivered", email=str(email_id))
            await delete_account_email(tx, email_id)
        elif email := await lock_queued_email(tx, email_id):
            was_delayed = bool(email.error)
            email.status, email.error = status, error and truncate(error, 300)
            email.sent_at = clock.now() if status == "sent" else None
            await tx.save(email)
            if was_delayed:
                await clear_delay(tx, email_id)
            if status == "failed":
                await report_failure(tx, email)
            tx.notify(tenant_id)


async def _record_sent(runtime: Runtime, email: OutboxEmail) -> None:
    """Waits out a restart of the database: if the job failed now, its retry would send the email again."""
    for _ in range(RECORDING_TRIES):
        with suppress(*CONNECTION_ERRORS):
            return await _record_outcome(runtime, email.tenant_id, email.id, "sent", None)
        await asyncio.sleep(RECORDING_PAUSE_SECONDS)
    return await _record_outcome(runtime, email.tenant_id, email.id, "sent", None)


async def _record_delay(tx: Transaction, email_id: UUID, cause: str, wait: timedelta = timedelta()) -> None:
    if email := await lock_queued_email(tx, email_id):
        if email.error != cause:
            email.error = cause
            await tx.save(email)
            tx.notify(tx.tenant_id)
        await report_delay(tx, email, wait)


async def _try_delivery(runtime: Runtime, email: OutboxEmail) -> None:
    """Raises if the email is still to be sent."""
    from deskbell.mail.providers import send_with_provider  # only a process that sends needs the SDKs

    restore_links(runtime.settings, email)
    try:
        await send_with_provider(runtime.settings, email)
    except PermanentMailError as refusal:
        await _record_outcome(runtime, email.tenant_id, email.id, "failed", str(refusal) or "It was refused.")
    else:
        await _record_sent(runtime, email)
    finally:
        # One of these jobs runs at a time, so this paces the whole installation, as providers ask.
        await asyncio.sleep(1 / runtime.settings.mail_per_second)


async def _get_send_blocker(tx: Transaction, email: OutboxEmail) -> tuple[EmailStatus, str] | None:
    # "Moved" makes sense of a later "Corrected", so old news still goes if the latest comes right after.
    latest = _HAS_NEWER_QUEUED, email.booking_id, email.to, OPTIONAL_KINDS
    if email.superseded and not await tx.sql.fetchval(*latest):
        return "dropped", SUPERSEDED
    if email.kind in OPTIONAL_KINDS and await tx.sql.fetchval(_HAS_COMPLAINED, email.to):
        return "dropped", COMPLAINED
    if email.deadline <= clock.now():
        return "failed", f"{EXPIRED} {email.error or ''}".strip()
    return None


async def _deliver_oldest(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> bool:
    """Returns whether `email_id` is still to be sent."""
    async with runtime.database.transaction(tenant_id) as tx:
        if not (email := await get_oldest_queued_email(tx, email_id)):
            return False
        if not (outcome := await _get_send_blocker(tx, email)) and not email.counted:
            await hit_email_quota(tx, runtime.settings, email.to)
            await tx.sql.execute("UPDATE emails SET counted = true WHERE id = $1", email.id)
    await (
        _record_outcome(runtime, tenant_id, email.id, *outcome) if outcome else _try_delivery(runtime, email)
    )
    return email.id != email_id


async def _deliver_business_email(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    """Takes older mail along, rather than wait for its next retry."""
    try:
        while await _deliver_oldest(runtime, tenant_id, email_id):
            pass
    except RateLimited as refusal:
        wait = timedelta(seconds=refusal.retry_after + 1)
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, DAILY_LIMIT_REACHED, wait)
            await EMAIL_DUE.enqueue(tx, email_id, wait)
    except Exception as error:
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, str(error) if isinstance(error, TemporaryMailError) else OUTAGE)
        raise


async def _deliver_account_email(runtime: Runtime, email_id: UUID) -> None:
    async with runtime.database.transaction(NO_TENANT) as tx:
        email = await _load_account_email(tx, runtime.settings, email_id)
    if email and email.deadline <= clock.now():
        await _record_outcome(runtime, NO_TENANT, email_id, "failed", EXPIRED)
    elif email:
        await _try_delivery(runtime, email)


async def deliver_email(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    if tenant_id == NO_TENANT:
        await _deliver_account_email(runtime, email_id)
    else:
        await _deliver_business_email(runtime, tenant_id, email_id)


async def mark_email_expired(runtime: Runtime, tenant_id: UUID, email_id: UUID, _: Exception) -> None:
    await _record_outcome(runtime, tenant_id, email_id, "failed", EXPIRED)


async def _load_account_email(tx: Transaction, settings: Settings, email_id: UUID) -> OutboxEmail | None:
    """For sending: it must not be saved."""
    if not (waiting := await tx.first(select(AccountEmail).filter_by(id=email_id))):
        return None
    letter = from_json(decrypt(settings, waiting.sealed_letter), Email)
    return OutboxEmail(
        tenant_id=NO_TENANT,
        id=waiting.id,
        created_at=waiting.created_at,
        kind=letter.kind,
        sender_name=letter.sender_name,
        to=letter.to,
        subject=letter.subject,
        text=render_text(letter),
        html=render_html(letter),
        expires_at=letter.expires_at,
        status="queued",
    )
