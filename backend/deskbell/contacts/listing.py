"""A business's leads and customers."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, select

from deskbell.contacts.tables import Contact, ContactStatus
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.infra.words import find_ids


class ListedContact(Struct, frozen=True):
    id: UUID
    status: ContactStatus
    name: str | None
    email: str
    phone: str | None
    created_at: datetime


async def list_contacts(
    tx: Transaction,
    status: ContactStatus | None = None,
    *,
    search: str = "",
    cursor: str | None = None,
    limit: int = DEFAULT_SIZE,
) -> Page[ListedContact]:
    query = select(Contact).filter_by(status=status) if status else select(Contact)
    if search.strip():
        query = query.where(col(Contact.id).in_(await find_ids(tx, "contacts", search)))
    return await newest_first(tx, query, ListedContact, cursor, limit)


async def get_contact(tx: Transaction, contact_id: UUID) -> Contact:
    if contact := await tx.first(select(Contact).filter_by(id=contact_id)):
        return contact
    raise NotFound("There is no such contact.")
