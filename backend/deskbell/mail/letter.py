"""What an email says. One letter gives both the text and the HTML, so the two cannot drift apart."""

from datetime import datetime
from functools import cache
from uuid import UUID

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from msgspec import Struct

from deskbell.mail.invite import Invite


class Letter(Struct, frozen=True, kw_only=True):
    kind: str
    sender_name: str
    to: str
    reply_to: str | None = None
    language: str = "en"
    subject: str
    heading: str
    opening: str
    rows: tuple[tuple[str, str], ...] = ()
    quotes: tuple[tuple[str, str], ...] = ()
    """Who said it, and what."""
    button: tuple[str, str] | None = None
    """Label and address."""
    links: tuple[tuple[str, str], ...] = ()
    signed_links: tuple[str, ...] = ()
    """Addresses in it that act for the reader. The business never sees them."""
    about: UUID | None = None
    """What it is true of only until that changes: see `withdraw`."""
    booking_id: UUID | None = None
    """The reader's own booking: see `supersede`. If the letter fails, that is who must be phoned."""
    expires_at: datetime | None = None
    """When it stops being worth sending. By default, after a week."""
    closing: str | None = None
    invite: Invite | None = None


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


def as_text(letter: Letter) -> str:
    return _templates().get_template("letter.txt").render(letter=letter)


def as_html(letter: Letter) -> str:
    return _templates().get_template("letter.html").render(letter=letter)
