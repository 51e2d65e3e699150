"""Delivers queued emails in order, within a business's daily limits, and reports failures and delays."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog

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
from deskbell.mail import queries
from deskbell.mail.rendering import render_email, restore_links
from deskbell.mail.schemas import (
    INVITATION_KIND,
    OPTIONAL_KINDS,
    OUTAGE,
    Email,
    EmailStatus,
    PermanentMailError,
    TemporaryMailError,
)
from deskbell.mail.tables import OutboxEmail
from deskbell.rate_limits import RateLimit, hit_limit, try_hit
from deskbell.runtime import Runtime
from deskbell.tasks.queries import (
    add_task,
    delete_email_tasks,
    has_task_since,
    is_email_task_done,
    remove_task,
)

EMAIL_DUE = Signal("mail.send")

LATE_AFTER = timedelta(minutes=15)
URGENT_WITHIN = timedelta(days=2)
"""A late email about a visit this near is worth a phone call."""
RECORDING_TRIES = 600
RECORDING_PAUSE_SECONDS = 0.1

_DAY = timedelta(days=1)
NEW_BUSINESS_PERIOD = timedelta(days=7)
FIRST_EMAIL_TODAY = RateLimit(what="addressed", window=_DAY, per_client=1)
PER_ADDRESS_LIMIT = RateLimit(what="emails to one person", window=_DAY, per_client=50)
EMAILS_PER_ADDRESS = 10
"""A day's average. All businesses share one queue, so even email to its own team has a limit."""

DAILY_LIMIT_REACHED = "The business has sent as much mail as it may in a day."
EXPIRED = "It couldn’t be sent in time."
SUPERSEDED = "The booking changed before this could be sent."
COMPLAINED = "They reported an earlier email as spam, so they get no reminders or recalls."
_DELAY_TASK_KEY = "emails delayed"

log = structlog.get_logger()


async def _add_email_task(tx: Transaction, email: OutboxEmail, contact_id: UUID | None, title: str) -> None:
    detail = f"“{email.subject}”, to {email.to}. {email.error}"
    if email.booking_id or contact_id:
        key = f"email {email.id}"
        await add_task(
            tx, key, title, detail, booking_id=email.booking_id, contact_id=contact_id, email_id=email.id
        )
    else:
        # Someone on the team may get dozens a day, and one task says that their address is failing.
        key = f"email {hash_token(email.to.lower()).hex()}"
        page = "team" if email.kind == INVITATION_KIND else f"mail/{email.id}"
        await add_task(tx, key, title, detail, email_id=email.id, page=page, for_admins=True)


async def report_failure(tx: Transaction, email: OutboxEmail) -> None:
    """Adds a task, unless the email is out of date or someone phoned while it was late."""
    if not email.superseded and not await is_email_task_done(tx, email.id):
        title = f"An {'invitation' if email.kind == INVITATION_KIND else 'email'} didn’t arrive"
        await _add_email_task(tx, email, await queries.find_recipient_contact_id(tx, email), title)


async def _report_delay(tx: Transaction, email: OutboxEmail, wait: timedelta) -> None:
    """Adds tasks about a late email. It runs at every attempt, so it leaves existing tasks alone."""
    now = clock.now()
    if email.superseded or now + wait - email.created_at < LATE_AFTER:
        return
    contact_id = await queries.find_recipient_contact_id(tx, email)
    urgent = email.deadline - now < URGENT_WITHIN if email.booking_id else contact_id
    if urgent and await is_email_task_done(tx, email.id) is None:
        await _add_email_task(tx, email, contact_id, "An email hasn’t gone out yet")
    if not await has_task_since(tx, _DELAY_TASK_KEY, email.created_at):
        title = "Emails are waiting to go out"
        await add_task(
            tx, _DELAY_TASK_KEY, title, f"{email.error} We keep trying.", page="mail", for_admins=True
        )


async def clear_delay(tx: Transaction, email_id: UUID) -> None:
    """Removes the tasks about a delayed email that has left the queue."""
    await delete_email_tasks(tx, email_id, only_open=True)
    if not await queries.has_delayed_emails(tx):
        await remove_task(tx, _DELAY_TASK_KEY)


async def _hit_daily_limits(tx: Transaction, settings: Settings, address: str) -> None:
    """Counts an email, or raises RateLimited, after which the transaction must be rolled back."""
    if settings.rate_limits == "off":
        return
    max_people = settings.mail_addresses_per_day
    if settings.sign_up == "on" and await queries.is_business_newer_than(
        tx, clock.now() - NEW_BUSINESS_PERIOD
    ):
        max_people //= 10
    email_limit = RateLimit(what="emails today", window=_DAY, per_client=max_people * EMAILS_PER_ADDRESS)
    await hit_limit(tx, email_limit, "business")
    if await queries.is_team_member(tx, address):
        return
    recipient = hash_token(address.lower()).hex()
    await hit_limit(tx, PER_ADDRESS_LIMIT, recipient)
    if await try_hit(tx, FIRST_EMAIL_TODAY, recipient):
        people_limit = RateLimit(what="people emailed today", window=_DAY, per_client=max_people)
        await hit_limit(tx, people_limit, "business")


async def _record_outcome(
    runtime: Runtime, tenant_id: UUID, email_id: UUID, status: EmailStatus, error: str | None
) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if tenant_id == NO_TENANT:
            if error:
                log.error("account mail was not delivered", email=str(email_id))
            await queries.delete_account_email(tx, email_id)
        elif email := await queries.lock_email(tx, email_id, "queued"):
            was_delayed = bool(email.error)
            email.status = status
            email.error = error and truncate(error, 300)
            email.sent_at = clock.now() if status == "sent" else None
            await tx.save(email)
            if was_delayed:
                await clear_delay(tx, email_id)
            if status == "failed":
                await report_failure(tx, email)
            tx.notify(tenant_id)


async def _record_sent(runtime: Runtime, email: OutboxEmail) -> None:
    """Records success, waiting out a database restart: a retry of the job would send the email again."""
    for _ in range(RECORDING_TRIES):
        with suppress(*CONNECTION_ERRORS):
            return await _record_outcome(runtime, email.tenant_id, email.id, "sent", None)
        await asyncio.sleep(RECORDING_PAUSE_SECONDS)
    return await _record_outcome(runtime, email.tenant_id, email.id, "sent", None)


async def _record_delay(tx: Transaction, email_id: UUID, cause: str, wait: timedelta = timedelta()) -> None:
    if email := await queries.lock_email(tx, email_id, "queued"):
        if email.error != cause:
            email.error = cause
            await tx.save(email)
            tx.notify(tx.tenant_id)
        await _report_delay(tx, email, wait)


async def _try_delivery(runtime: Runtime, email: OutboxEmail) -> None:
    """Sends the email and records the outcome. Raises if it is worth a retry."""
    from deskbell.mail.providers import send_with_provider  # only a process that sends needs the SDKs

    restore_links(runtime.settings, email)
    try:
        await send_with_provider(runtime.settings, email)
    except PermanentMailError as error:
        await _record_outcome(runtime, email.tenant_id, email.id, "failed", str(error) or "It was refused.")
    else:
        await _record_sent(runtime, email)
    finally:
        # One of these jobs runs at a time, so this paces the whole installation, as providers ask.
        await asyncio.sleep(1 / runtime.settings.mail_per_second)


async def _get_send_blocker(tx: Transaction, email: OutboxEmail) -> tuple[EmailStatus, str] | None:
    """The final status and reason of an email that must not be sent."""
    # "Moved" makes sense of a later "Corrected", so an old email still goes if the latest comes right after.
    if email.superseded and not await queries.has_newer_queued_email(tx, email):
        return "dropped", SUPERSEDED
    if email.kind in OPTIONAL_KINDS and await queries.has_complained(tx, email.to):
        return "dropped", COMPLAINED
    if email.deadline <= clock.now():
        return "failed", f"{EXPIRED} {email.error or ''}".strip()
    return None


async def _deliver_oldest(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> bool:
    """Delivers the recipient's oldest queued email. Returns whether `email_id` is still to be sent."""
    async with runtime.database.transaction(tenant_id) as tx:
        if not (email := await queries.get_oldest_queued_email(tx, email_id)):
            return False
        if not (outcome := await _get_send_blocker(tx, email)) and not email.counted:
            await _hit_daily_limits(tx, runtime.settings, email.to)
            await queries.mark_email_counted(tx, email.id)
    if outcome:
        await _record_outcome(runtime, tenant_id, email.id, *outcome)
    else:
        await _try_delivery(runtime, email)
    return email.id != email_id


async def _deliver_account_email(runtime: Runtime, email_id: UUID) -> None:
    async with runtime.database.transaction(NO_TENANT) as tx:
        if not (row := await queries.find_account_email(tx, email_id)):
            return
    content = from_json(decrypt(runtime.settings, row.sealed_letter), Email)
    email = render_email(runtime.settings, NO_TENANT, content, "queued")  # For sending only, never saved.
    email.id = row.id
    email.created_at = row.created_at
    email.expires_at = content.expires_at
    if email.deadline <= clock.now():
        await _record_outcome(runtime, NO_TENANT, email_id, "failed", EXPIRED)
    else:
        await _try_delivery(runtime, email)


async def deliver_email(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    """Delivers the email after the recipient's older ones, which need not wait for their own retries."""
    if tenant_id == NO_TENANT:
        await _deliver_account_email(runtime, email_id)
        return
    try:
        while await _deliver_oldest(runtime, tenant_id, email_id):
            pass
    except RateLimited as error:
        wait = timedelta(seconds=error.retry_after + 1)
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, DAILY_LIMIT_REACHED, wait)
            await EMAIL_DUE.enqueue(tx, email_id, wait)
    except Exception as error:
        async with runtime.database.transaction(tenant_id) as tx:
            await _record_delay(tx, email_id, str(error) if isinstance(error, TemporaryMailError) else OUTAGE)
        raise


async def mark_email_expired(runtime: Runtime, tenant_id: UUID, email_id: UUID, _: Exception) -> None:
    await _record_outcome(runtime, tenant_id, email_id, "failed", EXPIRED)
