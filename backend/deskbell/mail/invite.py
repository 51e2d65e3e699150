"""A calendar invite. One UID and a rising SEQUENCE let each one replace the last."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from deskbell.infra.text import one_line
from deskbell.mail.addresses import with_ascii_domain

InviteStatus = Literal["CONFIRMED", "TENTATIVE", "CANCELLED"]


class Invite(Struct, frozen=True, kw_only=True):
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
        """Outlook rejects an invite whose content type names another method than its body."""
        return "CANCEL" if self.status == "CANCELLED" else "REQUEST"


def as_icalendar(invite: Invite) -> bytes:
    from icalendar import Calendar, Event, vCalAddress  # slow to import

    def person(email: str, name: str, **parameters: str) -> vCalAddress:
        return vCalAddress(f"mailto:{with_ascii_domain(email)}", params={"CN": one_line(name), **parameters})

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
