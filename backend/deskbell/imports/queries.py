"""SQL for imports."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.schemas import ContactDetails, ContactStatus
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


class ImportedContact(Struct, frozen=True):
    person: ContactDetails
    status: ContactStatus = "customer"
    since: datetime | None = None

    @property
    def key(self) -> str:
        return (self.person.email or "").lower()


async def upsert_contacts(
    tx: Transaction, contacts: Iterable[ImportedContact], *, have_booked: bool = False
) -> dict[str, UUID]:
    """Returns their ids by key, which must differ. No webhook hears of them: one might send mail."""
    now = clock.now()
    rows = [
        (
            new_id(),
            each.since or now,
            each.person.name,
            each.person.email,
            each.key,
            each.person.phone,
            each.status,
        )
        for each in contacts
    ]
    saved = (
        await tx.sql.fetch(_UPSERT_CONTACTS, tx.tenant_id, *zip(*rows, strict=True), have_booked)
        if rows
        else []
    )
    return {row["email_key"]: row["id"] for row in saved}
