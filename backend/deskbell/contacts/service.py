"""Validates, creates and updates contacts. Typing an address never changes someone else's details.

contact.
"""

from typing import Any
from uuid import UUID

import asyncpg
import phonenumbers
from msgspec import UNSET
from msgspec.structs import asdict
from rapidfuzz.distance import OSA

from deskbell.contacts.schemas import ContactChanges, ContactDetails, ContactStatus, ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.text import normalize_email, one_line
from deskbell.webhooks.deliveries import emit_webhook_event

_COUNTRIES = ("fr", "de", "es", "it", "ca", "be", "ch", "se", "ie", "in", "nl", "dk", "at", "co.in", "co.jp")
# Near neighbours that are real (ymail.com, mail.com) must be here too, or they would be taken for slips.
_COMMON_DOMAINS = (
    "gmail.com", "hotmail.com", "outlook.com", "yahoo.com", "icloud.com", "googlemail.com", "protonmail.com",
    "hotmail.co.uk", "yahoo.co.uk", "btinternet.com", "comcast.net", "verizon.net", "t-online.de",
    "orange.fr", "ymail.com", "mail.com", "email.com", "proton.me", "protonmail.ch", "live.com", "aol.com",
    *(f"{provider}.{country}" for provider in ("hotmail", "outlook", "yahoo") for country in _COUNTRIES),
)  # fmt: skip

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
_LOCK_CONTACT = f"SELECT {_COLUMNS} FROM contacts WHERE id = $1 FOR NO KEY UPDATE"
_MARK_CONTACTED = (
    f"UPDATE contacts SET status = 'contacted' WHERE id = $1 AND status = 'lead' RETURNING {_COLUMNS}"
)
# Without `given_in`, the chat that made the contact can no longer overwrite it.
_UPDATE_CONTACT = """
    UPDATE contacts SET status = $2, name = $3, email = $4, phone = $5, email_key = $6, given_in = NULL
    WHERE id = $1
"""


def suggest_email_correction(email: str) -> str | None:
    """The address with a slip in a common domain put right, if it seems to have one."""
    local, _, domain = email.rpartition("@")
    if domain in _COMMON_DOMAINS:
        return None
    for common in _COMMON_DOMAINS:
        if len(common) > 8 and OSA.distance(domain, common, score_cutoff=1) == 1:
            return f"{local}@{common}"
    return None


def _locale_region(locale: str) -> str | None:
    return locale.rpartition("-")[2] if "-" in locale else None


def example_phone(locale: str) -> str:
    """As people in the locale's country write one."""
    number = phonenumbers.example_number_for_type(_locale_region(locale), phonenumbers.PhoneNumberType.MOBILE)
    return (
        phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
        if number
        else "+1 201 555 0123"
    )


def normalize_phone(heard: str, locale: str) -> str | None:
    """In international form. A number without a country code is taken to be from the locale's country."""
    try:
        number = phonenumbers.parse(heard, _locale_region(locale))
    except phonenumbers.NumberParseException:
        number = None
    if number and phonenumbers.is_valid_number(number):
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    # The locale says little about where a visitor's phone is from, and a person will dial it, not a machine.
    return heard.strip() if 7 <= sum(map(str.isdigit, heard)) <= 15 and len(heard) <= 40 else None


async def upsert_contact(
    tx: Transaction, details: ContactDetails, status: ContactStatus, conversation_id: UUID | None
) -> UUID | None:
    """The id of the contact with this email, made if need be. Without an email there is none."""
    if not details.email:
        return None
    email_key = details.email.lower()
    fresh_id, now = new_id(), clock.now()
    contact_id: UUID = await tx.sql.fetchval(
        _UPSERT_CONTACT,
        *(tx.tenant_id, fresh_id, now, details.name, details.email, email_key, details.phone),
        *(status, conversation_id),
    )
    if contact_id == fresh_id:
        made = ListedContact(contact_id, status, details.name, details.email, details.phone, now)
        await emit_webhook_event(tx, "contact.created", contact_id, made)
    return contact_id


def contact_revision(contact: Contact | ListedContact) -> str:
    return compute_revision([getattr(contact, name) for name in ContactChanges.__struct_fields__])


async def update_contact(
    tx: Transaction, contact_id: UUID, changes: ContactChanges, revision: str | None = None
) -> tuple[ListedContact, ListedContact]:
    """Returns it as it was and as it is."""
    if not (row := await tx.sql.fetchrow(_LOCK_CONTACT, contact_id)):
        raise NotFound("There is no such contact.")
    given: dict[str, Any] = {
        name: one_line(value or "") or None for name, value in asdict(changes).items() if value is not UNSET
    }
    if "email" in given:
        given["email"] = normalize_email(given["email"] or "")
        if not given["email"]:
            raise BadInput("Please give an email address such as mia@example.com.")
    before, after = ListedContact(**row), ListedContact(**dict(row) | given)
    check_revision(revision, contact_revision(before))
    if after != before:
        try:
            await tx.sql.execute(
                _UPDATE_CONTACT,
                contact_id,
                after.status,
                after.name,
                after.email,
                after.phone,
                after.email.lower(),
            )
        except asyncpg.UniqueViolationError:
            raise Conflict(f"Another contact already has the address {after.email}.") from None
        await emit_webhook_event(tx, "contact.updated", contact_id, after)
        tx.notify(tx.tenant_id)
    return before, after


async def mark_contacted(tx: Transaction, contact_id: UUID | None) -> None:
    """A lead whom someone has written to is no longer new. Their chat may still correct their details."""
    if row := await tx.sql.fetchrow(_MARK_CONTACTED, contact_id):
        await emit_webhook_event(tx, "contact.updated", row["id"], ListedContact(**row))
