"""Renders an email as text, HTML and iCalendar. Signed links are stored apart and encrypted, so that no
page or export shows them.
"""

from collections.abc import Sequence
from datetime import UTC
from functools import cache

from email_validator import validate_email
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.settings import Settings
from deskbell.infra.text import one_line
from deskbell.mail.schemas import CalendarInvite, Email
from deskbell.mail.tables import OutboxEmail


def punycode_address(address: str) -> str:
    """jo@müller-bau.de becomes jo@xn--mller-bau-q9a.de. The part before the @ has no such form."""
    local, _, domain = address.rpartition("@")
    if domain.isascii():
        return address
    return f"{local}@{validate_email(address, check_deliverability=False).ascii_domain}"


def _link_placeholder(index: int) -> str:
    return f"[private link {index + 1}]"


def encrypt_links(settings: Settings, links: Sequence[str]) -> bytes | None:
    return encrypt(settings, " ".join(links)) if links else None


def hide_links(body: str, links: Sequence[str]) -> str:
    for index, link in enumerate(links):
        body = body.replace(link, _link_placeholder(index))
    return body


def restore_links(settings: Settings, email: OutboxEmail) -> None:
    """For sending: the email must not be saved afterwards."""
    for index, link in enumerate(decrypt(settings, email.sealed_links).split() if email.sealed_links else ()):
        email.text, email.html = (
            body.replace(_link_placeholder(index), link) for body in (email.text, email.html)
        )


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


def render_text(letter: Email) -> str:
    return _templates().get_template("letter.txt").render(letter=letter)


def render_html(letter: Email) -> str:
    return _templates().get_template("letter.html").render(letter=letter)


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
    written: bytes = calendar.to_ical()
    return written
