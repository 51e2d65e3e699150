"""Hands an email to Resend or to an SMTP server. Any error but `Undeliverable` is worth another try."""

import asyncio
import base64
from email.headerregistry import Address
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

import aiosmtplib
import resend
from resend.exceptions import ResendError

from deskbell.infra.errors import Unavailable
from deskbell.infra.jobs import NO_TENANT
from deskbell.infra.settings import Settings
from deskbell.mail.invite import as_icalendar
from deskbell.mail.tables import Email

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class Undeliverable(Exception):
    """The provider has refused this very email, and would again."""


async def deliver(settings: Settings, email: Email) -> None:
    sender = Address(email.sender_name, addr_spec=settings.mail_from)
    if settings.resend_api_key:
        await _through_resend(settings.resend_api_key, sender, email, settings.mail_seconds)
    elif settings.smtp_url:
        await _through_smtp(settings.smtp_url, _message(sender, email), settings.mail_seconds)
    else:
        raise Unavailable("No mail provider is set up.")


async def _through_resend(api_key: str, sender: Address, email: Email, seconds: float) -> None:
    resend.api_key = api_key
    params: resend.Emails.SendParams = {
        "from": str(sender),
        "to": [email.to],
        "subject": email.subject,
        "text": email.text,
        "html": email.html,
    }
    if email.tenant_id != NO_TENANT:  # Resend's events bring these back: see bounces.py.
        params["tags"] = [
            {"name": "deskbell_tenant", "value": str(email.tenant_id)},
            {"name": "deskbell_email", "value": str(email.id)},
        ]
    if email.reply_to:
        params["reply_to"] = email.reply_to
    if email.invite:
        content_type = f"text/calendar; charset=utf-8; method={email.invite.method}"
        content = base64.b64encode(as_icalendar(email.invite)).decode()
        params["attachments"] = [{"filename": "invite.ics", "content": content, "content_type": content_type}]
    try:
        async with asyncio.timeout(seconds):
            await resend.Emails.send_async(params, {"idempotency_key": str(email.id)})
    except TimeoutError:
        raise Unavailable(f"Resend did not answer within {seconds:g} seconds.") from None
    except ResendError as error:
        if str(error.code) in ("400", "422"):
            raise Undeliverable(error.message) from error
        raise


def _message(sender: Address, email: Email) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, email.to, email.subject
    # The same at every attempt, so that a mailbox can drop a repeat.
    message["Message-ID"], message["Date"] = f"<{email.id}@{sender.domain}>", email.created_at
    if email.reply_to:
        message["Reply-To"] = email.reply_to
    message.set_content(email.text, cte="quoted-printable")
    message.add_alternative(email.html, subtype="html", cte="quoted-printable")
    if email.invite:
        method = {"method": email.invite.method, "charset": "utf-8"}
        message.add_alternative(as_icalendar(email.invite), "text", "calendar", params=method)
    return message


def smtp_client(url: str, seconds: float = 30) -> aiosmtplib.SMTP:
    """Connects and signs in on being entered."""
    server = urlsplit(url)
    return aiosmtplib.SMTP(
        hostname=server.hostname,
        port=server.port or _SMTP_PORTS[server.scheme],
        username=server.username and unquote(server.username),
        password=server.password and unquote(server.password),
        use_tls=server.scheme == "smtps",
        # A password never travels in the clear.
        start_tls=server.scheme == "smtp+starttls" or (server.scheme == "smtp" and bool(server.password)),
        timeout=seconds,
    )


async def _through_smtp(url: str, message: EmailMessage, seconds: float) -> None:
    try:
        async with smtp_client(url, seconds) as client:
            await client.send_message(message)
    except aiosmtplib.SMTPRecipientsRefused as error:
        if all(refusal.code >= 500 for refusal in error.recipients):
            raise Undeliverable(error.recipients[0].message) from error
        raise
    except aiosmtplib.SMTPDataError as error:
        if error.code >= 500:
            raise Undeliverable(error.message) from error
        raise
    except aiosmtplib.SMTPNotSupported as error:
        raise Undeliverable(error.message) from error
