"""Keeps a contact, their bookings and their emails in step when an address or phone number is corrected."""

from functools import partial
from uuid import UUID

from msgspec.structs import asdict

from deskbell.bookings.links import sign_links_again
from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.contacts.schemas import ContactChanges, ContactDetails, ListedContact
from deskbell.contacts.service import update_contact, upsert_contact
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.mail.service import queue_email_copy, redirect_queued_emails
from deskbell.mail.tables import OutboxEmail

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


async def correct_contact(
    tx: Transaction,
    settings: Settings,
    contact_id: UUID,
    changes: ContactChanges,
    revision: str | None = None,
) -> ListedContact:
    before, after = await update_contact(tx, contact_id, changes, revision)
    if before.email != after.email:
        for change in (_UPDATE_CONVERSATION_EMAILS, _UPDATE_WAITLIST_EMAILS, _UPDATE_BOOKING_EMAILS):
            await tx.sql.execute(change, contact_id, before.email, after.email)
        await redirect_queued_emails(
            tx, settings, before.email, after.email, partial(sign_links_again, settings, tx.tenant_id)
        )
    if before.phone != after.phone:
        await tx.sql.execute(
            _UPDATE_BOOKING_PHONES, contact_id, before.phone, after.phone, ACTIVE_STATUSES, clock.now()
        )
    return after


async def resend_email(tx: Transaction, settings: Settings, email_id: UUID) -> OutboxEmail:
    """To the address that its reader has now, with links that work for that address."""
    return await queue_email_copy(tx, settings, email_id, partial(sign_links_again, settings, tx.tenant_id))


async def sync_booking_contact(
    tx: Transaction, booking_id: UUID, old: ContactDetails, new: ContactDetails, own_contact: UUID | None
) -> UUID | None:
    """Brings a corrected booking's contact into line, and returns its id.

    Anyone can type any address, so a contact is edited only if it is `own_contact` and nothing else rests
    on it. Otherwise the booking goes to the contact of its new address, who is made if need be.
    """
    contact = await tx.sql.fetchrow(_SELECT_BOOKING_CONTACT, booking_id, (new.email or "").lower())
    if contact and contact["id"] == own_contact and contact["stands_alone"] and contact["email"] == old.email:
        # A part that staff have edited since is theirs.
        changes = {part: value for part, value in asdict(new).items() if contact[part] == getattr(old, part)}
        await update_contact(tx, contact["id"], ContactChanges(**changes))
        return own_contact
    if contact and new.email == old.email:
        return UUID(str(contact["id"]))
    contact_id = await upsert_contact(tx, new, "customer", None)
    await tx.sql.execute("UPDATE bookings SET contact_id = $2 WHERE id = $1", booking_id, contact_id)
    return contact_id
