"""SQL for contacts."""

from uuid import UUID

from sqlmodel import col, select

from deskbell.contacts.schemas import ContactStatus, ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound

_SELECT_HAS_BOOKED = """
    SELECT EXISTS (SELECT FROM bookings WHERE conversation_id = $1 AND contact_id = $2) OR EXISTS (
        SELECT FROM waitlist
        WHERE contact_id = $2 AND created_at >= (SELECT created_at FROM conversations WHERE id = $1)
    )
"""


async def list_contacts(
    tx: Transaction,
    status: ContactStatus | None = None,
    *,
    search: str = "",
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[ListedContact]:
    query = select(Contact).filter_by(status=status) if status else select(Contact)
    if search.strip():
        query = query.where(col(Contact.id).in_(await search_ids(tx, "contacts", search)))
    return await paginate(tx, query, ListedContact, cursor, limit)


async def get_contact(tx: Transaction, contact_id: UUID) -> Contact:
    if contact := await tx.first(select(Contact).filter_by(id=contact_id)):
        return contact
    raise NotFound("There is no such contact.")


async def has_booked_or_joined_waitlist(
    tx: Transaction, conversation_id: UUID, contact_id: UUID | None
) -> bool:
    """Whether they have booked or joined the waitlist. The chat is then theirs, whatever is typed later."""
    return bool(contact_id and await tx.sql.fetchval(_SELECT_HAS_BOOKED, conversation_id, contact_id))


async def find_conversation_lead_id(tx: Transaction, conversation_id: UUID) -> UUID | None:
    """The lead that this chat made, unless staff or another chat have touched it since."""
    contact_id: UUID | None = await tx.sql.fetchval(
        "SELECT id FROM contacts WHERE given_in = $1 LIMIT 1", conversation_id
    )
    return contact_id
