"""SQL for the contact details that bookings and waitlist entries copy. Raw, for its JSON and subqueries."""

from datetime import datetime
from uuid import UUID

from asyncpg import Record

from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.database.transaction import Transaction

# Past bookings too, since recalls go to their address. Names stay: a parent books in their children's.
_UPDATE_BOOKING_EMAILS = """
    UPDATE bookings SET email = $3, readdressed = readdressed OR lower($2) <> lower($3::varchar)
    WHERE id IN (SELECT id FROM bookings WHERE contact_id = $1
                 UNION SELECT booking_id FROM waitlist WHERE contact_id = $1)
    AND lower(email) = lower($2)
"""
_UPDATE_CONVERSATION_EMAILS = """
    UPDATE conversations SET email = $3, version = version + 1
    WHERE contact_id = $1 AND lower(email) = lower($2)
"""
_UPDATE_WAITLIST_EMAILS = """
    UPDATE waitlist SET customer = jsonb_set(customer, '{attendee, email}', to_jsonb($3::text)),
                        readdressed = readdressed OR lower($2) <> lower($3)
    WHERE contact_id = $1 AND lower(customer #>> '{attendee, email}') = lower($2)
"""
_UPDATE_BOOKING_PHONES = """
    UPDATE bookings SET phone = $3
    WHERE contact_id = $1 AND phone IS NOT DISTINCT FROM $2 AND status = ANY($4) AND ends_at > $5
"""
_SELECT_BOOKING_CONTACT = """
    SELECT c.id, c.name, c.email, c.phone, NOT (
        EXISTS (SELECT FROM bookings WHERE contact_id = c.id AND id <> b.id)
        OR EXISTS (SELECT FROM waitlist WHERE contact_id = c.id)
        OR EXISTS (SELECT FROM conversations WHERE contact_id = c.id AND id <> b.conversation_id)
        OR EXISTS (SELECT FROM contacts WHERE email_key = $2 AND id <> c.id)
    ) AS stands_alone
    FROM bookings b JOIN contacts c ON c.id = b.contact_id WHERE b.id = $1
"""


async def replace_email(tx: Transaction, contact_id: UUID, old: str | None, new: str | None) -> None:
    for query in (_UPDATE_CONVERSATION_EMAILS, _UPDATE_WAITLIST_EMAILS, _UPDATE_BOOKING_EMAILS):
        await tx.sql.execute(query, contact_id, old, new)


async def replace_phone(
    tx: Transaction, contact_id: UUID, old: str | None, new: str | None, now: datetime
) -> None:
    await tx.sql.execute(_UPDATE_BOOKING_PHONES, contact_id, old, new, ACTIVE_STATUSES, now)


async def find_booking_contact(tx: Transaction, booking_id: UUID, new_email: str | None) -> Record | None:
    """`stands_alone` says that nothing else refers to the contact, and that no other has `new_email`."""
    return await tx.sql.fetchrow(_SELECT_BOOKING_CONTACT, booking_id, (new_email or "").lower())


async def find_booking_email(tx: Transaction, booking_id: UUID) -> Record | None:
    return await tx.sql.fetchrow("SELECT email, readdressed FROM bookings WHERE id = $1", booking_id)


async def find_waitlist_email(tx: Transaction, entry_id: UUID) -> Record | None:
    query = "SELECT customer #>> '{attendee, email}' AS email, readdressed FROM waitlist WHERE id = $1"
    return await tx.sql.fetchrow(query, entry_id)
