"""SQL for contacts.

Raw: what a chat turn runs, and the edits, which must not leave stale rows in the ORM's identity map.
"""

from uuid import UUID

import asyncpg
from sqlmodel import col, select

from deskbell.contacts.schemas import ContactStatus, ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict, NotFound

_SELECT_HAS_BOOKED = """
    SELECT EXISTS (SELECT FROM bookings WHERE conversation_id = $1 AND contact_id = $2) OR EXISTS (
        SELECT FROM waitlist
        WHERE contact_id = $2 AND created_at >= (SELECT created_at FROM conversations WHERE id = $1)
    )
"""

_UPSERT_CONTACT = """
    WITH mistyped AS (
        DELETE FROM contacts
        WHERE $9::uuid IS NOT NULL AND given_in = $9 AND status <> 'customer' AND email_key <> $6
    )
    INSERT INTO contacts AS old (tenant_id, id, created_at, name, email, email_key, phone, status, given_in)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (tenant_id, email_key) DO UPDATE SET
        name = CASE WHEN old.given_in = $9 THEN $4 ELSE old.name END,
        phone = CASE WHEN old.given_in = $9 THEN $7 ELSE old.phone END,
        given_in = CASE WHEN old.given_in = $9 AND $8 = 'lead' THEN old.given_in END,
        status = CASE WHEN $8 = 'customer' THEN $8 ELSE old.status END
    RETURNING id
"""
_COLUMNS = ", ".join(ListedContact.__struct_fields__)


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
    """Whether the contact has done so in this conversation, which then stays theirs whatever is typed."""
    return bool(contact_id and await tx.sql.fetchval(_SELECT_HAS_BOOKED, conversation_id, contact_id))


async def find_conversation_lead_id(tx: Transaction, conversation_id: UUID) -> UUID | None:
    """Returns the lead that this conversation made, unless staff or another have touched it since."""
    query = "SELECT id FROM contacts WHERE given_in = $1 LIMIT 1"
    contact_id: UUID | None = await tx.sql.fetchval(query, conversation_id)
    return contact_id


async def upsert_contact_row(tx: Transaction, new: ListedContact, conversation_id: UUID | None) -> UUID:
    """Returns the id of the contact with this address, and deletes a lead that the conversation mistyped."""
    contact_id: UUID = await tx.sql.fetchval(
        _UPSERT_CONTACT,
        tx.tenant_id,
        new.id,
        new.created_at,
        new.name,
        new.email,
        new.email.lower(),
        new.phone,
        new.status,
        conversation_id,
    )
    return contact_id


async def lock_contact(tx: Transaction, contact_id: UUID) -> ListedContact:
    query = f"SELECT {_COLUMNS} FROM contacts WHERE id = $1 FOR NO KEY UPDATE"
    if row := await tx.sql.fetchrow(query, contact_id):
        return ListedContact(*row)
    raise NotFound("There is no such contact.")


async def update_contact_row(tx: Transaction, new: ListedContact) -> None:
    """Also clears `given_in`, so that the conversation that made the contact can no longer overwrite it."""
    query = """UPDATE contacts SET status = $2, name = $3, email = $4, phone = $5, email_key = $6,
               given_in = NULL WHERE id = $1"""
    try:
        await tx.sql.execute(query, new.id, new.status, new.name, new.email, new.phone, new.email.lower())
    except asyncpg.UniqueViolationError:
        raise Conflict(f"Another contact already has the address {new.email}.") from None


async def set_lead_contacted(tx: Transaction, contact_id: UUID | None) -> ListedContact | None:
    query = f"UPDATE contacts SET status = 'contacted' WHERE id = $1 AND status = 'lead' RETURNING {_COLUMNS}"
    row = await tx.sql.fetchrow(query, contact_id)
    return ListedContact(*row) if row else None
