"""Imports contacts. A known email address keeps its details, and gains those it lacked."""

import asyncio
import re
from collections.abc import Mapping
from typing import get_args

from deskbell.contacts.schemas import ContactDetails, ContactStatus
from deskbell.database.transaction import Transaction
from deskbell.imports.queries import ImportedContact, find_missing_details
from deskbell.imports.schemas import ImportOptions, ImportRecord, ImportReport
from deskbell.imports.values import detect_date_order, normalize_name, parse_datetime, quote_cell
from deskbell.infra.errors import BadInput
from deskbell.infra.text import normalize_email
from deskbell.tenants.business import Business

MAX_NAME_LENGTH = 200
MAX_PHONE_LENGTH = 40

_STATUSES: dict[str, ContactStatus] = {each: each for each in get_args(ContactStatus)}


def parse_contact_details(values: Mapping[str, str]) -> ContactDetails:
    first, last, whole = (values.get(field) for field in ("first_name", "last_name", "name"))
    # Beside a first or a last name, a column called "Name" is often the other half.
    if whole and all(
        f" {normalize_name(part)} " in f" {normalize_name(whole)} " for part in (first, last) if part
    ):
        name = whole
    else:
        name = " ".join(filter(None, (first or whole, last or (first and whole))))
    typed = values.get("email", "")
    phone = values.get("phone")
    email = normalize_email(typed) if typed else None
    if typed and not email:
        raise BadInput(f"{quote_cell(typed)} is not an email address.")
    if len(name) > MAX_NAME_LENGTH or len(phone or "") > MAX_PHONE_LENGTH:
        raise BadInput(
            f"A name can have {MAX_NAME_LENGTH} characters, and a phone number {MAX_PHONE_LENGTH}."
        )
    if phone and re.fullmatch(r"\d[.,]?\d*E\+?\d+", phone, re.IGNORECASE):
        raise BadInput(
            f"A spreadsheet has cut the phone number to {quote_cell(phone)}. Use the original file."
        )
    return ContactDetails(name or None, email, phone)


async def plan_contact_import(
    tx: Transaction,
    business: Business,
    records: list[ImportRecord],
    options: ImportOptions,
    report: ImportReport,
) -> list[ImportedContact]:
    """Reports on each row, and returns the contacts to save."""
    order = detect_date_order(records, ["since"], options.dates)

    def read(record: ImportRecord) -> ImportedContact:
        values = record.values
        if not (person := parse_contact_details(values)).email:
            raise BadInput(f"{person.name or 'This row'} has no email address, which every contact needs.")
        since = None
        if "since" in values:
            since = parse_datetime(values["since"], order, business.zone, exact=False)
        return ImportedContact(person, _STATUSES.get(values.get("status", "").lower(), "customer"), since)

    found = await asyncio.to_thread(report.parse_records, records, read)
    lacking = await find_missing_details(tx, [contact.key for _, contact in found])
    first_rows: dict[str, int] = {}
    to_save = []
    for row, contact in found:
        person = contact.person
        gaps = lacking.get(contact.key)
        text = ", ".join(filter(None, (person.name, person.email, person.phone)))
        if (first := first_rows.setdefault(contact.key, row)) != row:
            report.add_row("skipped", row, f"{person.email} is in row {first} too.")
        elif not gaps or (gaps[0] and person.name) or (gaps[1] and person.phone):
            report.add_row("updated" if gaps else "added", row, text)
            to_save.append(contact)
        else:
            report.add_row("unchanged", row, text)
    return to_save
