"""Handles Resend's webhook, which reports bounces and spam complaints."""

from uuid import UUID

import msgspec
from msgspec import Struct

from deskbell.infra.errors import BadInput, NotFound, NotSignedIn
from deskbell.infra.text import truncate
from deskbell.mail.delivery import report_failure
from deskbell.mail.queries import lock_email
from deskbell.mail.schemas import EmailStatus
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
    runtime: Runtime, body: bytes, event_id: str, timestamp: str, signature: str
) -> None:
    import resend  # slow to import

    if not (secret := runtime.settings.resend_webhook_secret):
        raise NotFound("DESKBELL_RESEND_WEBHOOK_SECRET is not set.")
    headers: resend.WebhookHeaders = {"id": event_id, "timestamp": timestamp, "signature": signature}
    try:
        event = resend.Webhooks.verify(
            {"payload": body.decode(), "headers": headers, "webhook_secret": secret}
        )
    except ValueError:
        raise NotSignedIn("The signature is wrong, or over five minutes old.") from None
    if not (outcome := _OUTCOMES.get(event["type"])):
        return
    try:
        data = msgspec.convert(event["data"], _ResendEventData)
    except msgspec.ValidationError as error:
        raise BadInput(f"The event cannot be read: {error}") from None
    if not (data.tags and data.tags.deskbell_tenant):
        return  # Account mail, or another program's on the same Resend account.
    status, cause = outcome
    earlier_statuses = _STATUS_ORDER[: _STATUS_ORDER.index(status)]
    async with runtime.database.transaction(data.tags.deskbell_tenant) as tx:
        if email := await lock_email(tx, data.tags.deskbell_email, *earlier_statuses):
            email.status = status
            email.error = truncate(data.bounce.message if data.bounce else "", 300) or cause
            await tx.save(email)
            if status != "complained":
                await report_failure(tx, email)
            tx.notify(tx.tenant_id)
