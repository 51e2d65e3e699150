"""Hands an email to Resend or to an SMTP server. Any error but `Undeliverable` is worth another try."""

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

from deskbell.infra.jobs import NO_TENANT
from deskbell.infra.settings import Settings
from deskbell.mail.addresses import with_ascii_domain
from deskbell.mail.errors import MISCONFIGURED, OUTAGE, OVER_QUOTA, TryLater, Undeliverable
from deskbell.mail.invite import as_icalendar
from deskbell.mail.tables import Email

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}

# Both providers use the same codes for a bad message as for a fault in the operator's account.
_ABOUT_QUOTA = re.compile(r"quota|sending limit|\b5\.4\.5\b", re.IGNORECASE)
_ABOUT_SETTINGS = re.compile(
    r"api key|`from`|relay(ing)? (access|denied|not)|authentication req", re.IGNORECASE
)


async def deliver(settings: Settings, email: Email) -> None:
    sender = Address(email.sender_name, addr_spec=with_ascii_domain(settings.mail_from))
    if settings.resend_api_key:
        await _through_resend(settings.resend_api_key, sender, email, settings.mail_seconds)
    elif settings.smtp_url:
        await _through_smtp(settings.smtp_url, sender, email, settings.mail_seconds)
    else:
        raise TryLater(MISCONFIGURED)


def _refusal(said: str, *, lasting: bool) -> Exception:
    if _ABOUT_QUOTA.search(said):
        return TryLater(OVER_QUOTA)
    if _ABOUT_SETTINGS.search(said):
        return TryLater(MISCONFIGURED)
    return Undeliverable(said) if lasting else TryLater(OUTAGE)


def _reply_address(email: Email) -> str | None:
    """One that only some servers could carry is left out, or the whole email would be refused."""
    address = with_ascii_domain(email.reply_to or "")
    return address if address and address.isascii() else None


async def _through_resend(api_key: str, sender: Address, email: Email, seconds: float) -> None:
    resend.api_key = api_key
    params: resend.Emails.SendParams = {
        "from": str(sender),
        "to": [with_ascii_domain(email.to)],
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
        content = base64.b64encode(as_icalendar(email.invite)).decode()
        params["attachments"] = [{"filename": "invite.ics", "content": content, "content_type": content_type}]
    try:
        async with asyncio.timeout(seconds):
            await resend.Emails.send_async(params, {"idempotency_key": str(email.id)})
    except ResendError as error:
        if str(error.code) in ("401", "403"):
            raise TryLater(MISCONFIGURED) from error
        raise _refusal(error.message, lasting=str(error.code) in ("400", "422")) from error


def _message(sender: Address, to: str, email: Email) -> bytes:
    message = EmailMessage()
    # Raw, because Python loses a long name's quotes when it folds the line.
    message.set_raw("From", formataddr((sender.display_name, sender.addr_spec)))
    message["To"], message["Subject"] = to, email.subject
    # The same at every attempt, so that a mailbox can drop a repeat.
    message["Message-ID"], message["Date"] = f"<{email.id}@{sender.domain}>", email.created_at
    if reply_to := _reply_address(email):
        message["Reply-To"] = reply_to
    message.set_content(email.text, cte="quoted-printable")
    message.add_alternative(email.html, subtype="html", cte="quoted-printable")
    if email.invite:
        method = {"method": email.invite.method, "charset": "utf-8"}
        message.add_alternative(as_icalendar(email.invite), "text", "calendar", params=method)
    return message.as_bytes(policy=SMTP.clone(refold_source="none", utf8=not to.isascii()))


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


async def _through_smtp(url: str, sender: Address, email: Email, seconds: float) -> None:
    to = with_ascii_domain(email.to)
    message, options = _message(sender, to, email), [] if to.isascii() else ["SMTPUTF8", "BODY=8BITMIME"]
    try:
        async with smtp_client(url, seconds) as client:
            await client.sendmail(sender.addr_spec, [to], message, mail_options=options)
    except aiosmtplib.SMTPRecipientsRefused as error:
        (refusal,) = error.recipients
        raise _refusal(refusal.message, lasting=refusal.code >= 500) from error
    except aiosmtplib.SMTPDataError as error:
        raise _refusal(error.message, lasting=error.code >= 500) from error
    except (aiosmtplib.SMTPAuthenticationError, aiosmtplib.SMTPSenderRefused) as error:
        raise TryLater(MISCONFIGURED if error.code >= 500 else OUTAGE) from error
    except aiosmtplib.SMTPNotSupported as error:
        raise Undeliverable(
            "The email service can’t send to an address with such letters before the @."
        ) from error
