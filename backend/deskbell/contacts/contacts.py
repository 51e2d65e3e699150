"""The people a business has heard from. Anyone can type any address, so typing one changes no contact."""

from uuid import UUID

from msgspec import Struct

from deskbell.contacts.listing import ListedContact
from deskbell.contacts.tables import ContactStatus
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import new_id
from deskbell.webhooks.events import emit


class ContactDetails(Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    email: str | None = None
    phone: str | None = None


_RECORD = """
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


_HAS_ACTED = """
    SELECT EXISTS (SELECT FROM bookings WHERE conversation_id = $1 AND contact_id = $2) OR EXISTS (
        SELECT FROM waitlist
        WHERE contact_id = $2 AND created_at >= (SELECT created_at FROM conversations WHERE id = $1)
    )
"""


async def has_acted_in(tx: Transaction, conversation_id: UUID, contact_id: UUID | None) -> bool:
    """Whether they have booked or joined the waitlist. The chat is then theirs, whatever is typed later."""
    return bool(contact_id and await tx.sql.fetchval(_HAS_ACTED, conversation_id, contact_id))


async def contact_given_in(tx: Transaction, conversation_id: UUID) -> UUID | None:
    """The lead that this chat made, unless staff or another chat have touched it since."""
    contact_id: UUID | None = await tx.sql.fetchval(
        "SELECT id FROM contacts WHERE given_in = $1 LIMIT 1", conversation_id
    )
    return contact_id


async def record_contact(
    tx: Transaction, details: ContactDetails, status: ContactStatus, conversation_id: UUID | None
) -> UUID | None:
    """The id of the contact with this email, made if need be. Without an email there is none."""
    if not details.email:
        return None
    email_key = details.email.lower()
    fresh_id, now = new_id(), clock.now()
    contact_id: UUID = await tx.sql.fetchval(
        _RECORD,
        *(tx.tenant_id, fresh_id, now, details.name, details.email, email_key, details.phone),
        *(status, conversation_id),
    )
    if contact_id == fresh_id:
        made = ListedContact(contact_id, status, details.name, details.email, details.phone, now)
        await emit(tx, "contact.created", contact_id, made)
    return contact_id
