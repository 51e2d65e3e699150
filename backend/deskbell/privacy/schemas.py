"""The preview of an erasure, and the options for closing an account."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.bookings.schemas import Booking
from deskbell.contacts.schemas import ListedContact

UpcomingBookingsAction = Literal["keep", "cancel"]
"""Whether upcoming bookings are left for the business to honour, or cancelled with an email and a refund."""


class PossibleConversation(Struct, frozen=True):
    id: UUID
    updated_at: datetime
    name: str | None
    email: str | None
    phone: str | None
    preview: str | None


class ErasurePreview(Struct, frozen=True, kw_only=True):
    """What erasing someone involves."""

    chats: int
    tickets: int
    cancelled: list[Booking]
    """Upcoming bookings. A deposit that was paid for one is refunded."""
    unsettled: list[Booking]
    """Other bookings, whose deposit has yet to be paid or paid back."""
    namesakes: list[Booking]
    """Bookings with their name or number, and no email address. Erased only if the business says so."""
    possible_chats: list[PossibleConversation]
    """Conversations with their name or number. Erased only if the business says so."""
    possible_contacts: list[ListedContact]
    """Other contacts with their name or number, each of whom can be erased in turn."""
    other_names: list[str]
    """Names on bookings made with their address, such as a child's. These are erased too."""
    github_issues: list[str]
    """Copies of their tickets, which only the repository's owner can delete."""
    entries: dict[UUID, str]
    """The titles of knowledge entries that mention them, which are the business's to reword."""
