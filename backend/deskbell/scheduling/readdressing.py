"""Correcting a contact, so that their mail reaches the right address. Past bookings keep what they had."""

from uuid import UUID

from deskbell.contacts.editing import ContactChanges, edit_contact
from deskbell.contacts.listing import ListedContact
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.scheduling.booking import STANDING

# Names are left alone: a parent's bookings are in their children's.
_READDRESS = """
    UPDATE bookings SET email = CASE WHEN lower(email) = lower($4) THEN $5 ELSE email END,
                        phone = CASE WHEN phone IS NOT DISTINCT FROM $6 THEN $7 ELSE phone END
    WHERE contact_id = $1 AND status = ANY($2) AND ends_at > $3
"""
_CHATS = """
    UPDATE conversations SET email = $3, version = version + 1
    WHERE contact_id = $1 AND lower(email) = lower($2)
"""
_WAITLIST = """
    UPDATE waitlist SET customer = jsonb_set(customer, '{attendee, email}', to_jsonb($3::text))
    WHERE contact_id = $1 AND lower(customer #>> '{attendee, email}') = lower($2)
"""


async def correct_contact(
    tx: Transaction, contact_id: UUID, changes: ContactChanges, revision: str | None = None
) -> ListedContact:
    before, after = await edit_contact(tx, contact_id, changes, revision)
    if before.email != after.email:
        for change in (_CHATS, _WAITLIST):
            await tx.sql.execute(change, contact_id, before.email, after.email)
    if (before.email, before.phone) != (after.email, after.phone):
        await tx.sql.execute(
            _READDRESS,
            contact_id,
            STANDING,
            clock.now(),
            before.email,
            after.email,
            before.phone,
            after.phone,
        )
    return after
