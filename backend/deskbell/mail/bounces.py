"""Handles Resend's webhook, which reports bounces and spam complaints."""

from uuid import UUID

import msgspec
from msgspec import Struct
from sqlmodel import col, select

from deskbell.infra.errors import BadInput, NotFound, NotSignedIn
from deskbell.infra.text import truncate
from deskbell.mail.delivery import report_failure
from deskbell.mail.schemas import EmailStatus
from deskbell.mail.tables import OutboxEmail
from deskbell.runtime import Runtime

_OUTCOMES: dict[str, tuple[EmailStatus, str]] = {
    "email.bounced": ("bounced", "The receiving server sent it back."),
    "email.suppressed": ("bounced", "Earlier mail to this address came back, or was reported as spam."),
    "email.complained": ("complained", "The reader reported it as spam."),
    "email.failed": ("failed", "The email service could not send it."),
}
# Events repeat and come in any order, so a status only ever moves to the right.
_STATUS_ORDER: tuple[EmailStatus, ...] = ("queued", "sent", "failed", "bounced", "complained")


class _ResendTags(Struct):
    deskbell_tenant: UUID | None = None
    deskbell_email: UUID | None = None


class _ResendBounce(Struct):
    message: str = ""


class _ResendEventData(Struct):
    tags: _ResendTags | None = None
    bounce: _ResendBounce | None = None


async def handle_resend_webhook(
    runtime: Runtime, body: bytes, event_id: str, timestamp: str, signed: str
) -> None:
    import resend  # slow to import

    if not (secret := runtime.settings.resend_webhook_secret):
        raise NotFound("DESKBELL_RESEND_WEBHOOK_SECRET is not set.")
    try:
        event = resend.Webhooks.verify(
            {
                "payload": body.decode(),
                "headers": {"id": event_id, "timestamp": timestamp, "signature": signed},
                "webhook_secret": secret,
            }
        )
    except ValueError:
        raise NotSignedIn("The signature is wrong, or over five minutes old.") from None
    if not (outcome := _OUTCOMES.get(event["type"])):
        return
    try:
        about = msgspec.convert(event["data"], _ResendEventData)
    except msgspec.ValidationError as error:
        raise BadInput(f"The event cannot be read: {error}") from None
    if not (about.tags and about.tags.deskbell_tenant):
        return  # Account mail, or another program's on the same Resend account.
    status, cause = outcome
    earlier = col(OutboxEmail.status).in_(_STATUS_ORDER[: _STATUS_ORDER.index(status)])
    query = select(OutboxEmail).filter_by(id=about.tags.deskbell_email).where(earlier).with_for_update()
    async with runtime.database.transaction(about.tags.deskbell_tenant) as tx:
        if email := await tx.first(query):
            email.status, email.error = (
                status,
                truncate(about.bounce.message if about.bounce else "", 300) or cause,
            )
            await tx.save(email)
            if status != "complained":
                await report_failure(tx, email)
            tx.notify(tx.tenant_id)
