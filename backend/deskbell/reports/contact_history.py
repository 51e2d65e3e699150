"""A contact with their bookings, conversations and latest bounced email."""

from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Struct

from deskbell.bookings.queries.bookings import list_contact_bookings
from deskbell.bookings.schemas import Booking
from deskbell.contacts.queries import get_contact
from deskbell.contacts.schemas import ListedContact
from deskbell.conversations.queries import list_contact_conversations
from deskbell.conversations.schemas import InboxItem
from deskbell.database.transaction import Transaction
from deskbell.mail.queries import get_latest_bounce
from deskbell.tenants.business import Business


class EmailBounce(Struct, frozen=True):
    status: str
    subject: str
    error: str | None
    created_at: datetime


class ContactHistory(Struct, frozen=True, kw_only=True):
    contact: ListedContact
    bookings: list[Booking]
    chats: list[InboxItem]
    bounced: EmailBounce | None
    """The last email to this address that came back, or was reported as spam."""


async def get_contact_history(tx: Transaction, business: Business, contact_id: UUID) -> ContactHistory:
    contact = await get_contact(tx, contact_id)
    return ContactHistory(
        contact=msgspec.convert(contact, ListedContact, from_attributes=True),
        bookings=await list_contact_bookings(tx, business, contact_id),
        chats=await list_contact_conversations(tx, contact_id),
        bounced=msgspec.convert(
            await get_latest_bounce(tx, contact.email), EmailBounce | None, from_attributes=True
        ),
    )
