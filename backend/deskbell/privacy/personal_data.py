"""Finds a person's names, email addresses and phone numbers in unlinked records, and redacts them.

A phone number that is theirs alone is proof. A name, or a shared number, is for the business to judge.
"""

import re
from collections.abc import Iterable
from typing import Any
from uuid import UUID

import phonenumbers
from markupsafe import escape
from msgspec import Struct

from deskbell.accounts.queries import list_members
from deskbell.contacts.schemas import ListedContact
from deskbell.contacts.service import locale_region
from deskbell.contacts.tables import Contact
from deskbell.database.introspection import TableInfo, list_tenant_tables
from deskbell.database.text_search import MAX_SEARCH_LENGTH, SearchableTable, search_ids
from deskbell.database.transaction import Transaction
from deskbell.privacy import queries
from deskbell.privacy.schemas import PossibleConversation
from deskbell.tenants.business import Business
from deskbell.tickets.search import queue_embedding

REDACTED = "[erased]"

# What the business wrote about itself. Any table that is not named here is searched.
UNSEARCHED_TABLES = {
    "profiles", "calendars", "services", "helpdesks", "flow_versions", "flow_drafts", "contacts",
    "entries", "entry_versions", "entry_units", "imports", "deleted_keys", "booking_lines", "logos",
    "api_keys", "secrets", "invitations", "webhook_endpoints", "calendar_links", "github_repositories",
    "search_words",  # Triggers keep it true to the rest.
}  # fmt: skip
# In other visitors' records a name proves nothing, and anyone can call themselves "Thank You".
VISITOR_TABLES = {
    "conversations", "messages", "unanswered_questions", "wording_proposals", "cases", "bookings", "waitlist",
    "ticket_reports",
}  # fmt: skip
# A vector would give the words away. These values mark a row's vector as outdated.
_OUTDATED_VECTOR_MARKERS: dict[str, dict[str, str | None]] = {
    "unanswered_questions": {"model": None},
    "tickets": {"embedded_with": ""},
}

_PHONE_SEPARATOR = r"[ ()./-]{0,2}"
_FULL_NAME = re.compile(r"\w[\w.'’-]* [\w.'’ -]*\w")


MAX_CANDIDATES = 1000
"""For each name or number that is searched for."""


class IdentifierPattern(Struct, frozen=True):
    core: str
    """The part that PostgreSQL can read too. It finds the rows to check with `exact`."""
    before: str = r"(?<!\w)"
    after: str = r"(?!\w)"
    text: str = ""
    """What to search the index for."""

    @property
    def exact(self) -> str:
        return f"{self.before}{self.core}{self.after}"


class PersonalIdentifiers(Struct, frozen=True):
    all_emails: list[str]
    """Every address of theirs. The patterns leave out what others share, such as a family's phone."""
    emails: list[IdentifierPattern]
    phones: list[IdentifierPattern]
    names: list[IdentifierPattern]

    @property
    def all(self) -> list[IdentifierPattern]:
        return [*self.emails, *self.phones, *self.names]


def _phone_pattern(phone: str, locale: str) -> IdentifierPattern | None:
    """Matches the number however it is spaced, with or without its country code."""
    try:
        number = phonenumbers.parse(phone, locale_region(locale))
        digits = str(number.national_number)
        country = rf"(?:(?:\+|00)?{number.country_code}{_PHONE_SEPARATOR})?"
    except phonenumbers.NumberParseException:
        digits = re.sub(r"\D", "", phone)
        country = r"\+?"
    if len(digits) < 7:
        return None
    before = rf"(?<![\w-])(?!\d{{4}}-\d\d-\d\d){country}\(?(?:0{_PHONE_SEPARATOR})?"
    return IdentifierPattern(_PHONE_SEPARATOR.join(digits), before, r"(?![\w-])", digits)


async def load_identifiers(
    tx: Transaction, business: Business, contact: Contact, *, include_shared: bool = False
) -> PersonalIdentifiers:
    """Loads what identifies a contact. `include_shared` reads less, but is not safe to erase by."""

    async def drop_shared(identifiers: Iterable[IdentifierPattern | None]) -> list[IdentifierPattern]:
        found = {each for each in identifiers if each}
        return [
            each
            for each in found
            if include_shared or not await queries.is_shared(tx, contact.id, each.core + each.after)
        ]

    given = await queries.list_names_and_phones(tx, contact.id)
    names = {name for name, _ in given if name and _FULL_NAME.fullmatch(name)}
    in_html = {str(escape(name)) for name in names}
    addresses = await queries.list_email_addresses(tx, contact.id)
    private = set(addresses) - {member.email for member in await list_members(tx)}
    spellings = private | {str(escape(each)) for each in private}
    return PersonalIdentifiers(
        addresses,
        [IdentifierPattern(re.escape(each), r"(?<![\w.+-])", r"(?![.-]?\w)") for each in spellings],
        await drop_shared(_phone_pattern(phone, business.profile.locale) for _, phone in given if phone),
        await drop_shared(IdentifierPattern(re.escape(name), text=name) for name in names | in_html),
    )


def combine_patterns(identifiers: list[IdentifierPattern]) -> tuple[str, re.Pattern[str]]:
    """Returns a loose pattern for PostgreSQL to find rows by, and an exact one to check them with."""
    loose = "|".join(each.core for each in identifiers)
    return loose, re.compile("|".join(each.exact for each in identifiers), re.IGNORECASE)


def _redact_value(value: object, pattern: re.Pattern[str]) -> Any:
    match value:
        case str():
            return pattern.sub(REDACTED, value)
        case list():
            return [_redact_value(each, pattern) for each in value]
        case dict():
            return {key: _redact_value(each, pattern) for key, each in value.items()}
    return value


async def _redact_table(tx: Transaction, table: TableInfo, identifiers: list[IdentifierPattern]) -> None:
    if not identifiers:
        return
    loose, exact = combine_patterns(identifiers)
    outdated = _OUTDATED_VECTOR_MARKERS.get(table.name, {})
    for ctid, old in await queries.lock_rows_matching(tx, table, loose):
        if (new := _redact_value(old, exact)) != old:
            await queries.update_text_columns(tx, table, ctid, new | outdated)


async def redact_identifiers(tx: Transaction, identifiers: PersonalIdentifiers) -> None:
    certain = [*identifiers.emails, *identifiers.phones]
    for table in await list_tenant_tables(tx):
        if table.name not in UNSEARCHED_TABLES:
            await _redact_table(tx, table, certain if table.name in VISITOR_TABLES else identifiers.all)
    await queries.delete_outdated_vectors(tx)
    await queue_embedding(tx)


class PersonMatches(Struct, frozen=True, kw_only=True):
    chats: list[UUID] = []
    possible_chats: list[PossibleConversation] = []
    bookings: dict[UUID, UUID | None] = {}
    """The conversation in which each was made, by booking."""
    possible_bookings: dict[UUID, UUID | None] = {}
    possible_contacts: list[ListedContact] = []


def _contains_any(identifiers: list[IdentifierPattern], *texts: str | None) -> bool:
    return bool(identifiers) and any(combine_patterns(identifiers)[1].search(text or "") for text in texts)


async def search_candidates(
    tx: Transaction, kind: SearchableTable, searches: Iterable[str], limit: int = MAX_CANDIDATES
) -> list[UUID]:
    return [id_ for each in searches for id_ in await search_ids(tx, kind, each[:MAX_SEARCH_LENGTH], limit)]


async def find_unlinked_records(
    tx: Transaction, contact: Contact, given: PersonalIdentifiers, own: PersonalIdentifiers
) -> PersonMatches:
    """Finds records that may be theirs. `given` has all that they have used, `own` what no other has."""
    first_name = (contact.name or "").split()[:1]
    full_names = {each.text.casefold() for each in given.names}
    names = full_names | {each.casefold() for each in (*first_name, contact.name) if each}
    searches = {*first_name, *(each.text for each in (*given.names, *given.phones))}
    matches = PersonMatches()

    def is_their_name(name: str | None) -> bool:
        return re.sub(r"\s+", " ", name or "").casefold() in names

    candidates = await search_candidates(tx, "conversations", searches)
    for chat, text in await queries.list_unlinked_conversations(tx, candidates):
        could_be_them = not chat.email and (not chat.name or is_their_name(chat.name))
        if could_be_them and _contains_any(own.phones, chat.phone or text):
            matches.chats.append(chat.id)
        elif is_their_name(chat.name) or _contains_any([*given.phones, *given.names], chat.phone, text):
            matches.possible_chats.append(chat)
    candidates = await search_candidates(tx, "bookings", searches)
    for id_, name, phone, chat_id in await queries.list_unlinked_bookings(tx, candidates):
        if is_their_name(name) and _contains_any(own.phones, phone):
            matches.bookings[id_] = chat_id
        elif is_their_name(name) or _contains_any(given.phones, phone):
            matches.possible_bookings[id_] = chat_id
    for other in await queries.list_contacts_by_id(tx, await search_candidates(tx, "contacts", searches)):
        if other.id != contact.id and (
            (other.name or "").casefold() in full_names or _contains_any(given.phones, other.phone)
        ):
            matches.possible_contacts.append(other)
    return matches
