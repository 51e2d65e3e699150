"""The job that sends one email, and records how that went."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlmodel import select, update

from deskbell.infra import clock
from deskbell.infra.database import DATABASE_LOST
from deskbell.infra.errors import TooOften
from deskbell.infra.jobs import NO_TENANT, Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.mail.account_mail import EMAIL_DUE, forget_email, unsealed_email
from deskbell.mail.hiding import restore_links
from deskbell.mail.pacing import count_email
from deskbell.mail.tables import Email

PUT_OFF = "The business has sent as much mail as it may in a day. This one waits for its turn."
RECORDING_TRIES, RECORDING_PAUSE_SECONDS = 600, 0.1

log = structlog.get_logger()


async def _record(runtime: Runtime, tenant_id: UUID, email_id: UUID, **outcome: object) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if tenant_id == NO_TENANT:
            await forget_email(tx, email_id)
        else:
            await tx.execute(update(Email).filter_by(id=email_id, status="queued").values(**outcome))
            tx.announce(tenant_id)


async def _record_as_sent(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    """Waits out a restart of the database: if the job failed now, its retry would send the email again."""
    outcome = {"status": "sent", "error": None, "sent_at": clock.now()}
    for _ in range(RECORDING_TRIES):
        with suppress(*DATABASE_LOST):
            return await _record(runtime, tenant_id, email_id, **outcome)
        await asyncio.sleep(RECORDING_PAUSE_SECONDS)
    return await _record(runtime, tenant_id, email_id, **outcome)


async def _give_up(runtime: Runtime, tenant_id: UUID, email_id: UUID, error: Exception) -> None:
    if tenant_id == NO_TENANT:
        log.error("account mail was not delivered", error=type(error).__name__)
    await _record(runtime, tenant_id, email_id, status="failed", error=shortened(str(error), 300))


async def _put_off(runtime: Runtime, email: Email) -> bool:
    try:
        async with runtime.database.transaction(email.tenant_id) as tx:
            await count_email(tx, runtime.settings, email.to)
    except TooOften as refusal:
        async with runtime.database.transaction(email.tenant_id) as tx:
            await tx.execute(update(Email).filter_by(id=email.id).values(error=PUT_OFF))
            await EMAIL_DUE.enqueue(tx, email.id, timedelta(seconds=refusal.retry_after + 1))
        return True
    return False


async def _send(runtime: Runtime, tenant_id: UUID, email_id: UUID) -> None:
    from deskbell.mail.providers import Undeliverable, deliver  # only a process that sends needs the SDKs

    async with runtime.database.transaction(tenant_id) as tx:
        if tenant_id == NO_TENANT:
            email = await unsealed_email(tx, runtime.settings, email_id)
        else:
            email = await tx.first(select(Email).filter_by(id=email_id, status="queued"))
    if not email:
        return
    if tenant_id != NO_TENANT and await _put_off(runtime, email):
        return
    restore_links(runtime.settings, email)
    try:
        await deliver(runtime.settings, email)
    except Undeliverable as error:
        await _give_up(runtime, tenant_id, email_id, error)
    else:
        await _record_as_sent(runtime, tenant_id, email_id)
    finally:
        # One of these jobs runs at a time, so this paces the whole installation, as providers ask.
        await asyncio.sleep(1 / runtime.settings.mail_per_second)


SEND_EMAIL = Job(EMAIL_DUE.name, _send, at_once=1, give_up=_give_up)
