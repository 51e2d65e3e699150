"""Correcting a contact, so that their mail reaches the right address and no longer the wrong one."""

from functools import partial
from uuid import UUID

from deskbell.contacts.editing import ContactChanges, edit_contact
from deskbell.contacts.listing import ListedContact
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.settings import Settings
from deskbell.mail.resending import redirect, send_copy
from deskbell.mail.tables import Email
from deskbell.scheduling.booking import STANDING
from deskbell.scheduling.links import relink

# Past bookings too, since recalls go to their address. Names stay: a parent books in their children's.
_BOOKINGS = """
    UPDATE bookings SET email = $3, readdressed = readdressed OR lower($2) <> lower($3::varchar)
    WHERE id IN (SELECT id FROM bookings WHERE contact_id = $1
                 UNION SELECT booking_id FROM waitlist WHERE contact_id = $1)
    AND lower(email) = lower($2)
"""
_CHATS = """
    UPDATE conversations SET email = $3, version = version + 1
    WHERE contact_id = $1 AND lower(email) = lower($2)
"""
_WAITLIST = """
    UPDATE waitlist SET customer = jsonb_set(customer, '{attendee, email}', to_jsonb($3::text)),
                        readdressed = readdressed OR lower($2) <> lower($3)
    WHERE contact_id = $1 AND lower(customer #>> '{attendee, email}') = lower($2)
"""
_PHONE = """
    UPDATE bookings SET phone = $3
    WHERE contact_id = $1 AND phone IS NOT DISTINCT FROM $2 AND status = ANY($4) AND ends_at > $5
"""


async def correct_contact(
    tx: Transaction,
    settings: Settings,
    contact_id: UUID,
    changes: ContactChanges,
    revision: str | None = None,
) -> ListedContact:
    before, after = await edit_contact(tx, contact_id, changes, revision)
    if before.email != after.email:
        for change in (_CHATS, _WAITLIST, _BOOKINGS):
            await tx.sql.execute(change, contact_id, before.email, after.email)
        await redirect(tx, settings, before.email, after.email, partial(relink, settings, tx.tenant_id))
    if before.phone != after.phone:
        await tx.sql.execute(_PHONE, contact_id, before.phone, after.phone, STANDING, clock.now())
    return after


async def send_again(tx: Transaction, settings: Settings, email_id: UUID) -> Email:
    """To the address that its reader has now, with links that work for that address."""
    return await send_copy(tx, settings, email_id, partial(relink, settings, tx.tenant_id))
