"""An email's content, its calendar invite, its statuses, and the errors of mail providers."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from msgspec import Struct

OUTAGE = "The email service isn’t answering."
OVER_QUOTA = "The email service has reached its sending limit."
MISCONFIGURED = "The email service doesn’t accept Deskbell’s settings. Tell the person who runs Deskbell."

InviteStatus = Literal["CONFIRMED", "TENTATIVE", "CANCELLED"]
EmailStatus = Literal["queued", "sent", "kept", "dropped", "failed", "bounced", "complained"]

INVITATION_KIND = "invitation"
OPTIONAL_KINDS = ("reminder", "recall")
"""Not sent to someone who has reported the business's mail as spam."""
DEFAULT_LIFETIME = timedelta(days=7)


class CalendarInvite(Struct, frozen=True, kw_only=True):
    """Stored with its email. Writing it out is slow, so that is left to the job that sends it."""

    uid: str
    sequence: int
    stamp: datetime
    start: datetime
    end: datetime
    summary: str
    place: str | None
    status: InviteStatus
    organizer: tuple[str, str]
    """An address and a name, like `attendee`."""
    attendee: tuple[str, str]

    @property
    def method(self) -> str:
        """The iTIP method. Outlook rejects an invite whose content type and body disagree on it."""
        return "CANCEL" if self.status == "CANCELLED" else "REQUEST"


class Email(Struct, frozen=True, kw_only=True):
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
    """Author and text."""
    button: tuple[str, str] | None = None
    """Label and URL."""
    links: tuple[tuple[str, str], ...] = ()
    signed_links: tuple[str, ...] = ()
    """URLs in it that act for the recipient. The business never sees them."""
    about: UUID | None = None
    """The record whose change makes the email out of date: see `cancel_emails_about`."""
    booking_id: UUID | None = None
    """The recipient's booking: see `supersede_booking_emails`. If sending fails, staff must phone them."""
    expires_at: datetime | None = None
    """When it stops being worth sending. By default, after a week."""
    closing: str | None = None
    invite: CalendarInvite | None = None


class PermanentMailError(Exception):
    """The provider has refused this very message, and would again."""


class TemporaryMailError(Exception):
    """The provider takes no message for now. The business reads the text, so it quotes no provider."""


class ListedEmail(Struct, frozen=True):
    id: UUID
    kind: str
    to: str
    subject: str
    text: str
    status: EmailStatus
    error: str | None
    created_at: datetime
