"""Validates, creates and updates contacts. Typing an address never changes someone else's details."""

from typing import Any
from uuid import UUID

import phonenumbers
from msgspec import UNSET
from msgspec.structs import asdict, replace
from phonenumbers import PhoneNumberFormat, PhoneNumberType
from rapidfuzz.distance import OSA

from deskbell.contacts.queries import lock_contact, set_lead_contacted, update_contact_row, upsert_contact_row
from deskbell.contacts.schemas import ContactChanges, ContactDetails, ContactStatus, ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.infra.text import normalize_email, one_line
from deskbell.webhooks.deliveries import emit_webhook_event

_COUNTRIES = ("fr", "de", "es", "it", "ca", "be", "ch", "se", "ie", "in", "nl", "dk", "at", "co.in", "co.jp")
# Near neighbours that are real (ymail.com, mail.com) must be here too, or they would be taken for typos.
_COMMON_DOMAINS = (
    "gmail.com", "hotmail.com", "outlook.com", "yahoo.com", "icloud.com", "googlemail.com", "protonmail.com",
    "hotmail.co.uk", "yahoo.co.uk", "btinternet.com", "comcast.net", "verizon.net", "t-online.de",
    "orange.fr", "ymail.com", "mail.com", "email.com", "proton.me", "protonmail.ch", "live.com", "aol.com",
    *(f"{provider}.{country}" for provider in ("hotmail", "outlook", "yahoo") for country in _COUNTRIES),
)  # fmt: skip


def suggest_email_correction(email: str) -> str | None:
    """Returns the address with a typo in a common domain corrected, if it seems to have one."""
    local, _, domain = email.rpartition("@")
    if domain in _COMMON_DOMAINS:
        return None
    for common in _COMMON_DOMAINS:
        if len(common) > 8 and OSA.distance(domain, common, score_cutoff=1) == 1:
            return f"{local}@{common}"
    return None


def locale_region(locale: str) -> str | None:
    return locale.rpartition("-")[2] if "-" in locale else None


def example_phone(locale: str) -> str:
    """Returns a mobile number as it is written in the locale's country."""
    number = phonenumbers.example_number_for_type(locale_region(locale), PhoneNumberType.MOBILE)
    return phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL) if number else "+1 201 555 0123"


def normalize_phone(text: str, locale: str) -> str | None:
    """Formats a number in international form. Without a country code, it is from the locale's country."""
    try:
        number = phonenumbers.parse(text, locale_region(locale))
    except phonenumbers.NumberParseException:
        number = None
    if number and phonenumbers.is_valid_number(number):
        return phonenumbers.format_number(number, PhoneNumberFormat.INTERNATIONAL)
    # The locale says little about where a visitor's phone is from, and a person will dial it, not a machine.
    return text.strip() if 7 <= sum(map(str.isdigit, text)) <= 15 and len(text) <= 40 else None


async def upsert_contact(
    tx: Transaction, details: ContactDetails, status: ContactStatus, conversation_id: UUID | None
) -> UUID | None:
    """Returns the id of the contact with this email address, creating it if need be. No address, no id."""
    if not details.email:
        return None
    new = ListedContact(new_id(), status, details.name, details.email, details.phone, clock.now())
    contact_id = await upsert_contact_row(tx, new, conversation_id)
    if contact_id == new.id:
        await emit_webhook_event(tx, "contact.created", contact_id, new)
    return contact_id


def contact_revision(contact: Contact | ListedContact) -> str:
    return compute_revision([getattr(contact, name) for name in ContactChanges.__struct_fields__])


async def update_contact(
    tx: Transaction, contact_id: UUID, changes: ContactChanges, revision: str | None = None
) -> tuple[ListedContact, ListedContact]:
    """Applies the changes, and returns the contact before and after them."""
    before = await lock_contact(tx, contact_id)
    given: dict[str, Any] = {
        name: one_line(value or "") or None for name, value in asdict(changes).items() if value is not UNSET
    }
    if "email" in given:
        given["email"] = normalize_email(given["email"] or "")
        if not given["email"]:
            raise BadInput("Please give an email address such as mia@example.com.")
    after = replace(before, **given)
    check_revision(revision, contact_revision(before))
    if after != before:
        await update_contact_row(tx, after)
        await emit_webhook_event(tx, "contact.updated", contact_id, after)
        tx.notify(tx.tenant_id)
    return before, after


async def mark_contacted(tx: Transaction, contact_id: UUID | None) -> None:
    """Marks a lead as contacted. Their conversation may still correct their details."""
    if contact := await set_lead_contacted(tx, contact_id):
        await emit_webhook_event(tx, "contact.updated", contact.id, contact)
