"""SQL for imports. All raw: one statement reads or writes up to 50,000 rows."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.schemas import ContactDetails, ContactStatus
from deskbell.database.locks import TenantLock, lock_tenant
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.ids import new_id

_UPSERT_CONTACTS = """
    INSERT INTO contacts AS old (tenant_id, id, created_at, name, email, email_key, phone, status)
    SELECT $1, * FROM unnest($2::uuid[], $3::timestamptz[], $4::text[], $5::text[], $6::text[], $7::text[],
                             $8::text[])
    ON CONFLICT (tenant_id, email_key) DO UPDATE SET
        name = coalesce(old.name, excluded.name), phone = coalesce(old.phone, excluded.phone),
        given_in = NULL, status = CASE WHEN $9 THEN 'customer' ELSE old.status END
    RETURNING email_key, id
"""

_LINK_CONTACTS = """
    UPDATE bookings b SET contact_id = given.contact_id
    FROM unnest($1::uuid[], $2::uuid[]) AS given (id, contact_id) WHERE b.id = given.id
"""
_NEEDS_EMAIL = """
    SELECT true FROM bookings
    WHERE id = $1 AND status = 'confirmed' AND email IS NOT NULL AND follow_up_at IS NULL
    AND NOT EXISTS (SELECT FROM emails WHERE about = $1) FOR NO KEY UPDATE
"""


class ImportedContact(Struct, frozen=True):
    person: ContactDetails
    status: ContactStatus = "customer"
    since: datetime | None = None

    @property
    def key(self) -> str:
        return (self.person.email or "").lower()


async def begin_import(tx: Transaction) -> None:
    await tx.sql.execute("SAVEPOINT import")


async def roll_back_import(tx: Transaction) -> None:
    await tx.sql.execute("ROLLBACK TO import")


async def find_missing_details(tx: Transaction, keys: list[str]) -> dict[str, tuple[bool, bool]]:
    """Returns, for each of these contacts that exists, whether it lacks a name and a phone number."""
    query = "SELECT email_key, name IS NULL, phone IS NULL FROM contacts WHERE email_key = ANY($1)"
    return {key: (no_name, no_phone) for key, no_name, no_phone in await tx.sql.fetch(query, keys)}


async def upsert_contacts(
    tx: Transaction, contacts: Iterable[ImportedContact], *, have_booked: bool = False
) -> dict[str, UUID]:
    """Returns their ids by key, which must differ. It emits no webhooks, because one might send email."""
    now = clock.now()
    rows = [
        (new_id(), new.since or now, new.person.name, new.person.email, new.key, new.person.phone, new.status)
        for new in contacts
    ]
    if not rows:
        return {}
    saved = await tx.sql.fetch(_UPSERT_CONTACTS, tx.tenant_id, *zip(*rows, strict=True), have_booked)
    return {row["email_key"]: row["id"] for row in saved}


async def lock_booking_imports(tx: Transaction) -> None:
    await lock_tenant(tx, TenantLock.BOOKING_IMPORTS)


async def find_booking_ids(tx: Transaction, ids: list[UUID]) -> set[UUID]:
    return {id_ for (id_,) in await tx.sql.fetch("SELECT id FROM bookings WHERE id = ANY($1)", ids)}


async def link_contacts(tx: Transaction, contact_ids: dict[UUID, UUID | None]) -> None:
    """Gives each booking its contact. `contact_ids` is by booking."""
    await tx.sql.execute(_LINK_CONTACTS, list(contact_ids), list(contact_ids.values()))


async def lock_booking_if_unemailed(tx: Transaction, booking_id: UUID) -> bool:
    return bool(await tx.sql.fetchval(_NEEDS_EMAIL, booking_id))
