"""Importing contacts. An address that is known already keeps its details, and gains those it lacked."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import get_args
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.contacts import ContactDetails
from deskbell.contacts.tables import ContactStatus
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.infra.text import well_formed_email
from deskbell.setup.imports.amounts import quoted
from deskbell.setup.imports.moments import moment_in, order_of_dates
from deskbell.setup.imports.reading import Record
from deskbell.setup.imports.report import Choices, ImportReport
from deskbell.tenants.business import Business

MAX_NAME = 200
MAX_PHONE = 40

_STATUSES: dict[str, ContactStatus] = {each: each for each in get_args(ContactStatus)}
_SAVE = """
    INSERT INTO contacts AS old (tenant_id, id, created_at, name, email, email_key, phone, status)
    SELECT $1, * FROM unnest($2::uuid[], $3::timestamptz[], $4::text[], $5::text[], $6::text[], $7::text[],
                             $8::text[])
    ON CONFLICT (tenant_id, email_key) DO UPDATE SET
        name = coalesce(old.name, excluded.name), phone = coalesce(old.phone, excluded.phone),
        given_in = NULL, status = CASE WHEN $9 THEN 'customer' ELSE old.status END
    RETURNING email_key, id
"""
_KNOWN = "SELECT email_key, name IS NULL, phone IS NULL FROM contacts WHERE email_key = ANY($1)"


class NewContact(Struct, frozen=True):
    person: ContactDetails
    status: ContactStatus = "customer"
    since: datetime | None = None

    @property
    def key(self) -> str:
        return (self.person.email or "").lower()


def person_in(values: Mapping[str, str]) -> ContactDetails:
    first, last, whole = (values.get(field) for field in ("first_name", "last_name", "name"))
    # Beside a first or a last name, a column called "Name" is often the other half.
    if whole and all(part in whole for part in (first, last) if part):
        name = whole
    else:
        name = " ".join(filter(None, (first or whole, last or (first and whole))))
    typed, phone = values.get("email", ""), values.get("mobile") or values.get("phone")
    email = well_formed_email(typed.removeprefix("mailto:")) if typed else None
    if typed and not email:
        raise BadInput(f"{quoted(typed)} is not an email address.")
    if len(name) > MAX_NAME or len(phone or "") > MAX_PHONE:
        raise BadInput(f"A name can have {MAX_NAME} characters, and a phone number {MAX_PHONE}.")
    if phone and re.fullmatch(r"\d[.,]?\d*E\+?\d+", phone, re.IGNORECASE):
        raise BadInput(f"A spreadsheet has cut the phone number to {quoted(phone)}. Use the original file.")
    return ContactDetails(name or None, email, phone)


async def save_contacts(
    tx: Transaction, contacts: Iterable[NewContact], *, have_booked: bool = False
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
    saved = await tx.sql.fetch(_SAVE, tx.tenant_id, *zip(*rows, strict=True), have_booked) if rows else []
    return {row["email_key"]: row["id"] for row in saved}


async def sort_contacts(
    tx: Transaction, business: Business, records: list[Record], choices: Choices, report: ImportReport
) -> list[NewContact]:
    """Returns those to save."""
    order = order_of_dates(records, ["since"], choices.dates)

    def read(record: Record) -> NewContact:
        values = record.values
        if not (person := person_in(values)).email:
            raise BadInput(f"{person.name or 'This row'} has no email address, which every contact needs.")
        since = moment_in(values["since"], order, business.zone, exact=False) if "since" in values else None
        return NewContact(person, _STATUSES.get(values.get("status", "").lower(), "customer"), since)

    found = await asyncio.to_thread(report.readable, records, read)
    lacking = {key: gaps for key, *gaps in await tx.sql.fetch(_KNOWN, [each.key for _, each in found])}
    first_rows: dict[str, int] = {}
    to_save = []
    for row, contact in found:
        person, gaps = contact.person, lacking.get(contact.key)
        text = ", ".join(filter(None, (person.name, person.email, person.phone)))
        if (first := first_rows.setdefault(contact.key, row)) != row:
            report.note("skipped", row, f"{person.email} is in row {first} too.")
        elif not gaps or (gaps[0] and person.name) or (gaps[1] and person.phone):
            report.note("updated" if gaps else "added", row, text)
            to_save.append(contact)
        else:
            report.note("unchanged", row, text)
    return to_save
