"""Changes that the business's own people make to a contact."""

from typing import Annotated, Any
from uuid import UUID

import asyncpg
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from deskbell.contacts.listing import ListedContact
from deskbell.contacts.tables import Contact, ContactStatus
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.forms import check_revision, revision_of
from deskbell.infra.text import one_line, well_formed_email
from deskbell.webhooks.events import emit

_LISTED = ", ".join(ListedContact.__struct_fields__)
_LOCK = f"SELECT {_LISTED} FROM contacts WHERE id = $1 FOR NO KEY UPDATE"
_FOLLOW_UP = f"UPDATE contacts SET status = 'contacted' WHERE id = $1 AND status = 'lead' RETURNING {_LISTED}"
# Without `given_in`, the chat that made the contact can no longer overwrite it.
_SAVE = """
    UPDATE contacts SET status = $2, name = $3, email = $4, phone = $5, email_key = $6, given_in = NULL
    WHERE id = $1
"""


class ContactChanges(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    status: ContactStatus | UnsetType = UNSET
    name: Annotated[str, Meta(max_length=200)] | UnsetType | None = UNSET
    email: Annotated[str, Meta(max_length=254)] | UnsetType = UNSET
    phone: Annotated[str, Meta(max_length=40)] | UnsetType | None = UNSET


def contact_revision(contact: Contact | ListedContact) -> str:
    return revision_of([getattr(contact, name) for name in ContactChanges.__struct_fields__])


async def edit_contact(
    tx: Transaction, contact_id: UUID, changes: ContactChanges, revision: str | None = None
) -> tuple[ListedContact, ListedContact]:
    """Returns it as it was and as it is."""
    if not (row := await tx.sql.fetchrow(_LOCK, contact_id)):
        raise NotFound("There is no such contact.")
    given: dict[str, Any] = {
        name: one_line(value or "") or None for name, value in asdict(changes).items() if value is not UNSET
    }
    if "email" in given:
        given["email"] = well_formed_email(given["email"] or "")
        if not given["email"]:
            raise BadInput("Please give an email address such as mia@example.com.")
    before, after = ListedContact(**row), ListedContact(**dict(row) | given)
    check_revision(revision, contact_revision(before))
    if after != before:
        try:
            await tx.sql.execute(
                _SAVE, contact_id, after.status, after.name, after.email, after.phone, after.email.lower()
            )
        except asyncpg.UniqueViolationError:
            raise Conflict(f"Another contact already has the address {after.email}.") from None
        await emit(tx, "contact.updated", contact_id, after)
        tx.announce(tx.tenant_id)
    return before, after


async def note_contacted(tx: Transaction, contact_id: UUID | None) -> None:
    """A lead whom someone has written to is no longer new. Their chat may still correct their details."""
    if row := await tx.sql.fetchrow(_FOLLOW_UP, contact_id):
        await emit(tx, "contact.updated", row["id"], ListedContact(**row))
