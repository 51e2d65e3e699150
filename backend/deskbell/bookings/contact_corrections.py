"""Keeps a contact, their bookings and their emails in step when an address or phone number is corrected."""

from functools import partial
from uuid import UUID

from msgspec.structs import asdict

from deskbell.bookings.links import sign_links_again
from deskbell.bookings.queries.bookings import set_contact
from deskbell.bookings.queries.contacts import find_booking_contact, replace_email, replace_phone
from deskbell.contacts.schemas import ContactChanges, ContactDetails, ListedContact
from deskbell.contacts.service import update_contact, upsert_contact
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.mail.service import queue_email_copy, redirect_queued_emails
from deskbell.mail.tables import OutboxEmail


async def correct_contact(
    tx: Transaction,
    settings: Settings,
    contact_id: UUID,
    changes: ContactChanges,
    revision: str | None = None,
) -> ListedContact:
    before, after = await update_contact(tx, contact_id, changes, revision)
    if before.email != after.email:
        await replace_email(tx, contact_id, before.email, after.email)
        sign_again = partial(sign_links_again, settings, tx.tenant_id)
        await redirect_queued_emails(tx, settings, before.email, after.email, sign_again)
    if before.phone != after.phone:
        await replace_phone(tx, contact_id, before.phone, after.phone, clock.now())
    return after


async def resend_email(tx: Transaction, settings: Settings, email_id: UUID) -> OutboxEmail:
    """Sends a copy to its recipient's current address, with links that work for that address."""
    return await queue_email_copy(tx, settings, email_id, partial(sign_links_again, settings, tx.tenant_id))


async def sync_booking_contact(
    tx: Transaction, booking_id: UUID, old: ContactDetails, new: ContactDetails, own_contact: UUID | None
) -> UUID | None:
    """Updates or replaces the contact of a corrected booking, and returns its id.

    Anyone can type any address, so a contact is edited only if it is `own_contact` and nothing else rests
    on it. Otherwise the booking goes to the contact of its new address, who is made if need be.
    """
    contact = await find_booking_contact(tx, booking_id, new.email)
    if contact and contact["id"] == own_contact and contact["stands_alone"] and contact["email"] == old.email:
        # A field that staff have edited since stays as they left it.
        changes = {part: value for part, value in asdict(new).items() if contact[part] == getattr(old, part)}
        await update_contact(tx, contact["id"], ContactChanges(**changes))
        return own_contact
    if contact and new.email == old.email:
        return UUID(str(contact["id"]))
    contact_id = await upsert_contact(tx, new, "customer", None)
    await set_contact(tx, booking_id, contact_id)
    return contact_id
