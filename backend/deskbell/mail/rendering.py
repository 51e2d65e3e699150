"""Renders an email as text, HTML and iCalendar.

Signed links are stored apart and encrypted, so that no page or export shows them.
"""

from collections.abc import Sequence
from datetime import UTC
from functools import cache
from uuid import UUID

from email_validator import validate_email
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from deskbell.infra import clock
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.mail.schemas import DEFAULT_LIFETIME, INVITATION_KIND, CalendarInvite, Email, EmailStatus
from deskbell.mail.tables import OutboxEmail


def punycode_address(address: str) -> str:
    """Encodes the domain: jo@müller-bau.de becomes jo@xn--mller-bau-q9a.de."""
    local, _, domain = address.rpartition("@")
    if domain.isascii():
        return address
    return f"{local}@{validate_email(address, check_deliverability=False).ascii_domain}"


def _sanitize_header(text: str) -> str:
    # "=?" would start an encoded word, which can hide a line break.
    return one_line(text).replace("=?", "= ?")


def _link_placeholder(index: int) -> str:
    return f"[private link {index + 1}]"


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("deskbell.mail"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def _render_body(template: str, email: Email, hidden_links: Sequence[str]) -> str:
    body = _templates().get_template(template).render(email=email)
    for index, link in enumerate(hidden_links):
        body = body.replace(link, _link_placeholder(index))
    return body


def render_email(settings: Settings, tenant_id: UUID, email: Email, status: EmailStatus) -> OutboxEmail:
    # An invitation's link gives a role, so it is never shown.
    show_links = settings.show_signed_links == "on" and email.kind != INVITATION_KIND
    links = () if show_links else email.signed_links
    return OutboxEmail(
        tenant_id=tenant_id,
        status=status,
        kind=email.kind,
        about=email.about,
        to=email.to,
        reply_to=email.reply_to,
        sender_name=_sanitize_header(email.sender_name),
        subject=_sanitize_header(email.subject),
        text=_render_body("email.txt", email, links),
        html=_render_body("email.html", email, links),
        sealed_links=encrypt(settings, " ".join(links)) if links else None,
        invite=email.invite,
        booking_id=email.booking_id,
        expires_at=email.expires_at or clock.now() + DEFAULT_LIFETIME,
    )


def restore_links(settings: Settings, email: OutboxEmail) -> None:
    """Puts the signed links back for sending. The email must not be saved afterwards."""
    for index, link in enumerate(decrypt(settings, email.sealed_links).split() if email.sealed_links else ()):
        email.text = email.text.replace(_link_placeholder(index), link)
        email.html = email.html.replace(_link_placeholder(index), link)


def render_icalendar(invite: CalendarInvite) -> bytes:
    from icalendar import Calendar, Event, vCalAddress  # slow to import

    def person(email: str, name: str, **parameters: str) -> vCalAddress:
        return vCalAddress(f"mailto:{punycode_address(email)}", params={"CN": one_line(name), **parameters})

    event = Event()
    event.add("uid", invite.uid)
    event.add("sequence", invite.sequence)
    # In UTC, so that no reader's zone rules come into it.
    for name, moment in (("dtstamp", invite.stamp), ("dtstart", invite.start), ("dtend", invite.end)):
        event.add(name, moment.astimezone(UTC))
    event.add("summary", invite.summary)
    event.add("status", invite.status)
    event.add("organizer", person(*invite.organizer))
    event.add("attendee", person(*invite.attendee, PARTSTAT="ACCEPTED", RSVP="FALSE"))
    if invite.place:
        event.add("location", invite.place)
    calendar = Calendar(prodid="-//Deskbell//EN", version="2.0", method=invite.method)
    calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content
