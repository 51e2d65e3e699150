"""A contact with their dealings with the business."""

from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Struct

from deskbell.contacts.listing import ListedContact, get_contact
from deskbell.conversations.inbox import InboxItem, conversations_with
from deskbell.infra.database import Transaction
from deskbell.mail.bounces import latest_trouble
from deskbell.scheduling.booking import Booking, bookings_of
from deskbell.tenants.business import Business


class Bounce(Struct, frozen=True):
    status: str
    subject: str
    error: str | None
    created_at: datetime


class Dossier(Struct, frozen=True, kw_only=True):
    contact: ListedContact
    bookings: list[Booking]
    chats: list[InboxItem]
    bounced: Bounce | None
    """The last email to this address that came back, or was reported as spam."""


async def dossier_of(tx: Transaction, business: Business, contact_id: UUID) -> Dossier:
    contact = await get_contact(tx, contact_id)
    return Dossier(
        contact=msgspec.convert(contact, ListedContact, from_attributes=True),
        bookings=await bookings_of(tx, business, contact_id),
        chats=await conversations_with(tx, contact_id),
        bounced=msgspec.convert(await latest_trouble(tx, contact.email), Bounce | None, from_attributes=True),
    )
