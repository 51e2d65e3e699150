"""Hands an email to Resend or to an SMTP server. Any error but `PermanentMailError` is worth a retry."""

import asyncio
import base64
import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr
from urllib.parse import unquote, urlsplit

import aiosmtplib
import resend
from resend.exceptions import ResendError

from deskbell.infra.settings import Settings
from deskbell.jobs.queue import NO_TENANT
from deskbell.mail.rendering import punycode_address, render_icalendar
from deskbell.mail.schemas import MISCONFIGURED, OUTAGE, OVER_QUOTA, PermanentMailError, TemporaryMailError
from deskbell.mail.tables import OutboxEmail

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}

# Both providers use the same codes for a bad message as for a fault in the operator's account.
_QUOTA_ERROR = re.compile(r"quota|sending limit|\b5\.4\.5\b", re.IGNORECASE)
_SETTINGS_ERROR = re.compile(
    r"api key|`from`|relay(ing)? (access|denied|not)|authentication req", re.IGNORECASE
)


async def send_with_provider(settings: Settings, email: OutboxEmail) -> None:
    sender = Address(email.sender_name, addr_spec=punycode_address(settings.mail_from))
    if settings.resend_api_key:
        await _send_with_resend(settings.resend_api_key, sender, email, settings.mail_seconds)
    elif settings.smtp_url:
        await _send_with_smtp(settings.smtp_url, sender, email, settings.mail_seconds)
    else:
        raise TemporaryMailError(MISCONFIGURED)


def _classify_error(message: str, *, permanent: bool) -> Exception:
    if _QUOTA_ERROR.search(message):
        return TemporaryMailError(OVER_QUOTA)
    if _SETTINGS_ERROR.search(message):
        return TemporaryMailError(MISCONFIGURED)
    return PermanentMailError(message) if permanent else TemporaryMailError(OUTAGE)


def _reply_address(email: OutboxEmail) -> str | None:
    """The Reply-To, unless it is not ASCII, for which some servers would refuse the whole email."""
    address = punycode_address(email.reply_to or "")
    return address if address and address.isascii() else None


async def _send_with_resend(api_key: str, sender: Address, email: OutboxEmail, seconds: float) -> None:
    resend.api_key = api_key
    params: resend.Emails.SendParams = {
        "from": str(sender),
        "to": [punycode_address(email.to)],
        "subject": email.subject,
        "text": email.text,
        "html": email.html,
    }
    if email.tenant_id != NO_TENANT:  # Resend's events bring these back: see bounces.py.
        params["tags"] = [
            {"name": "deskbell_tenant", "value": str(email.tenant_id)},
            {"name": "deskbell_email", "value": str(email.id)},
        ]
    if reply_to := _reply_address(email):
        params["reply_to"] = reply_to
    if email.invite:
        content_type = f"text/calendar; charset=utf-8; method={email.invite.method}"
        content = base64.b64encode(render_icalendar(email.invite)).decode()
        params["attachments"] = [{"filename": "invite.ics", "content": content, "content_type": content_type}]
    try:
        async with asyncio.timeout(seconds):
            await resend.Emails.send_async(params, {"idempotency_key": str(email.id)})
    except ResendError as error:
        if str(error.code) in ("401", "403"):
            raise TemporaryMailError(MISCONFIGURED) from error
        raise _classify_error(error.message, permanent=str(error.code) in ("400", "422")) from error


def _build_mime_message(sender: Address, to: str, email: OutboxEmail) -> bytes:
    message = EmailMessage()
    # Raw, because Python loses a long name's quotes when it folds the line.
    message.set_raw("From", formataddr((sender.display_name, sender.addr_spec)))
    message["To"] = to
    message["Subject"] = email.subject
    # The same at every attempt, so that a mailbox can drop a repeat.
    message["Message-ID"] = f"<{email.id}@{sender.domain}>"
    message["Date"] = email.created_at
    if reply_to := _reply_address(email):
        message["Reply-To"] = reply_to
    message.set_content(email.text, cte="quoted-printable")
    message.add_alternative(email.html, subtype="html", cte="quoted-printable")
    if email.invite:
        method = {"method": email.invite.method, "charset": "utf-8"}
        message.add_alternative(render_icalendar(email.invite), "text", "calendar", params=method)
    return message.as_bytes(policy=SMTP.clone(refold_source="none", utf8=not to.isascii()))


def smtp_client(url: str, seconds: float = 30) -> aiosmtplib.SMTP:
    """A client that connects and signs in when entered with `async with`."""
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


async def _send_with_smtp(url: str, sender: Address, email: OutboxEmail, seconds: float) -> None:
    to = punycode_address(email.to)
    message = _build_mime_message(sender, to, email)
    options = [] if to.isascii() else ["SMTPUTF8", "BODY=8BITMIME"]
    try:
        async with smtp_client(url, seconds) as client:
            await client.sendmail(sender.addr_spec, [to], message, mail_options=options)
    except aiosmtplib.SMTPRecipientsRefused as error:
        (rejection,) = error.recipients
        raise _classify_error(rejection.message, permanent=rejection.code >= 500) from error
    except aiosmtplib.SMTPDataError as error:
        raise _classify_error(error.message, permanent=error.code >= 500) from error
    except (aiosmtplib.SMTPAuthenticationError, aiosmtplib.SMTPSenderRefused) as error:
        raise TemporaryMailError(MISCONFIGURED if error.code >= 500 else OUTAGE) from error
    except aiosmtplib.SMTPNotSupported as error:
        raise PermanentMailError(
            "The email service can’t send to an address with such letters before the @."
        ) from error
