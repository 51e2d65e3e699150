"""Finds a person's names, email addresses and phone numbers in unlinked records, and redacts them.

A phone number that is theirs alone is proof. A name, or a shared number, is for the business to judge.
"""

import json
import re
from collections.abc import Iterable
from typing import Any
from uuid import UUID

import phonenumbers
from markupsafe import escape
from msgspec import Struct

from deskbell.contacts.schemas import ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.introspection import TableInfo, list_tenant_tables
from deskbell.database.text_search import MAX_SEARCH_LENGTH, SearchableTable, search_ids
from deskbell.database.transaction import Transaction
from deskbell.privacy.schemas import PossibleConversation
from deskbell.tenants.business import Business
from deskbell.tickets.search import queue_embedding

REDACTED = "[erased]"

# What the business wrote about itself. Any table that is not named here is searched.
UNSEARCHED_TABLES = {
    *("profiles", "calendars", "services", "helpdesks", "flow_versions", "flow_drafts", "contacts"),
    *("entries", "entry_versions", "entry_units", "imports", "deleted_keys", "booking_lines", "logos"),
    *("api_keys", "secrets", "invitations", "webhook_endpoints", "calendar_links", "github_repositories"),
    "search_words",  # Triggers keep it true to the rest.
}
# In other visitors' records a name proves nothing, and anyone can call themselves "Thank You".
VISITOR_TABLES = {
    *("conversations", "messages", "unanswered_questions", "wording_proposals"),
    *("cases", "bookings", "waitlist"),
}
# A vector would give the words away. These values mark a row's as outdated.
_OUTDATED_VECTOR_MARKERS: dict[str, dict[str, str | None]] = {
    "unanswered_questions": {"model": None},
    "tickets": {"embedded_with": ""},
}
_DROP_OUTDATED_VECTORS = """
    UPDATE unanswered_questions SET vector = NULL WHERE model IS NULL AND vector IS NOT NULL;
    DELETE FROM ticket_vectors WHERE ticket_id IN (SELECT id FROM tickets WHERE embedded_with = '')
"""

_PHONE_SEPARATOR = r"[ ()./-]{0,2}"
_FULL_NAME = re.compile(r"\w[\w.'’-]* [\w.'’ -]*\w")

_NAMES_AND_PHONES = """
    SELECT name, phone FROM contacts WHERE id = $1
    UNION SELECT name, phone FROM bookings WHERE contact_id = $1
    UNION SELECT name, phone FROM conversations WHERE contact_id = $1
"""
_IS_SHARED = """
    SELECT EXISTS (
        SELECT FROM (
            SELECT concat_ws('|', name, phone) FROM contacts WHERE id <> $1
            UNION ALL SELECT concat_ws('|', name, phone) FROM bookings WHERE contact_id <> $1
            UNION ALL SELECT person ->> 'name' FROM calendars
            UNION ALL SELECT service ->> 'name' FROM services
            UNION ALL SELECT concat_ws('|', profile ->> 'name', profile ->> 'phone') FROM profiles
        ) AS others (text) WHERE text ~* $2
    )
"""
# Their bookings and chats keep an address that has since been corrected on the contact.
_EMAIL_ADDRESSES = """
    SELECT email_key FROM contacts WHERE id = $1
    UNION SELECT address FROM (
        SELECT lower(email) AS address FROM bookings WHERE contact_id = $1
        UNION SELECT lower(unnest(ARRAY[email, state #>> '{flow, contact, email}'])) FROM conversations
        WHERE contact_id = $1 OFFSET 0
    ) given WHERE address IS NOT NULL AND (SELECT true FROM contacts WHERE email_key = address) IS NULL
"""
_TEAM_EMAILS = "SELECT email FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1"

MAX_CANDIDATES = 1000
"""For each name or number that is searched for."""

_UNLINKED_CONVERSATIONS = """
    SELECT id, updated_at, name, email, phone, preview, (
        SELECT string_agg(text, E'\n') FROM messages WHERE conversation_id = c.id AND role = 'visitor'
    ) AS said
    FROM conversations c WHERE id = ANY($1) AND contact_id IS NULL ORDER BY updated_at DESC
"""
_UNLINKED_BOOKINGS = """
    SELECT id, name, phone, conversation_id FROM bookings
    WHERE id = ANY($1) AND contact_id IS NULL AND status <> 'held'
"""
_CONTACTS_BY_ID = (
    f"SELECT {', '.join(ListedContact.__struct_fields__)} FROM contacts WHERE id = ANY($1) ORDER BY id"
)


class IdentifierPattern(Struct, frozen=True):
    core: str
    """A pattern that PostgreSQL reads too. It finds the rows that are worth a closer look."""
    before: str = r"(?<!\w)"
    after: str = r"(?!\w)"
    text: str = ""
    """What to search the index for."""

    @property
    def exact(self) -> str:
        return f"{self.before}{self.core}{self.after}"


class PersonalIdentifiers(Struct, frozen=True):
    all_emails: list[str]
    """Every address of theirs. The traces leave out what is also someone else's, such as a family's phone."""
    emails: list[IdentifierPattern]
    phones: list[IdentifierPattern]
    names: list[IdentifierPattern]

    @property
    def all(self) -> list[IdentifierPattern]:
        return [*self.emails, *self.phones, *self.names]


def _phone_pattern(phone: str, locale: str) -> IdentifierPattern | None:
    """However it is spaced, and with or without its country."""
    try:
        number = phonenumbers.parse(phone, locale.rpartition("-")[2] if "-" in locale else None)
        digits, country = (
            str(number.national_number),
            rf"(?:(?:\+|00)?{number.country_code}{_PHONE_SEPARATOR})?",
        )
    except phonenumbers.NumberParseException:
        digits, country = re.sub(r"\D", "", phone), r"\+?"
    before = rf"(?<![\w-])(?!\d{{4}}-\d\d-\d\d){country}\(?(?:0{_PHONE_SEPARATOR})?"
    return (
        IdentifierPattern(_PHONE_SEPARATOR.join(digits), before, r"(?![\w-])", digits)
        if len(digits) >= 7
        else None
    )


async def load_identifiers(
    tx: Transaction, business: Business, contact: Contact, *, include_shared: bool = False
) -> PersonalIdentifiers:
    """With `shared_too` nobody else's records are read, which is quick, and not fit to erase by."""

    async def theirs_alone(identifiers: Iterable[IdentifierPattern | None]) -> list[IdentifierPattern]:
        found = {each for each in identifiers if each}
        return [
            each
            for each in found
            if include_shared or not await tx.sql.fetchval(_IS_SHARED, contact.id, each.core + each.after)
        ]

    given = await tx.sql.fetch(_NAMES_AND_PHONES, contact.id)
    names = {name for name, _ in given if name and _FULL_NAME.fullmatch(name)}
    in_html = {str(escape(name)) for name in names}
    addresses = [each for (each,) in await tx.sql.fetch(_EMAIL_ADDRESSES, contact.id)]
    private = set(addresses) - {each for (each,) in await tx.sql.fetch(_TEAM_EMAILS, tx.tenant_id)}
    spellings = private | {str(escape(each)) for each in private}
    return PersonalIdentifiers(
        addresses,
        [IdentifierPattern(re.escape(each), r"(?<![\w.+-])", r"(?![.-]?\w)") for each in spellings],
        await theirs_alone(_phone_pattern(phone, business.profile.locale) for _, phone in given if phone),
        await theirs_alone(IdentifierPattern(re.escape(name), text=name) for name in names | in_html),
    )


def combine_patterns(identifiers: Iterable[IdentifierPattern]) -> tuple[str, re.Pattern[str]]:
    """For PostgreSQL, and for the closer look."""
    pairs = [(each.core, each.exact) for each in identifiers]
    return "|".join(core for core, _ in pairs), re.compile(
        "|".join(exact for _, exact in pairs), re.IGNORECASE
    )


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
    texts = [name for name, kind in table.types.items() if kind in ("text", "varchar", "jsonb", "_text")]
    if not identifiers or not (columns := [f'"{name}"' for name in texts if name not in table.key]):
        return
    (rough, exact), listed = combine_patterns(identifiers), ", ".join(columns)
    mentions = f"""SELECT ctid, (SELECT to_json(part)::text FROM (SELECT {listed}) part) FROM {table.name}
                   WHERE concat_ws('|', {listed}) ~* $1 FOR NO KEY UPDATE"""
    afresh = _OUTDATED_VECTOR_MARKERS.get(table.name, {})
    change = f"""UPDATE {table.name} SET ({listed}) =
                 (SELECT {listed} FROM json_populate_record(NULL::{table.name}, $2::text::json))
                 WHERE ctid = $1"""
    for place, written in await tx.sql.fetch(mentions, rough):
        if (new := _redact_value(old := json.loads(written), exact)) != old:
            await tx.sql.execute(change, place, json.dumps(new | afresh))


async def redact_identifiers(tx: Transaction, identifiers: PersonalIdentifiers) -> None:
    for table in await list_tenant_tables(tx):
        if table.name not in UNSEARCHED_TABLES:
            sure = [*identifiers.emails, *identifiers.phones]
            await _redact_table(tx, table, sure if table.name in VISITOR_TABLES else identifiers.all)
    await tx.sql.execute(_DROP_OUTDATED_VECTORS)
    await queue_embedding(tx)


class PersonMatches(Struct, frozen=True, kw_only=True):
    chats: list[UUID] = []
    possible_chats: list[PossibleConversation] = []
    bookings: dict[UUID, UUID | None] = {}
    """With the chat in which each was made."""
    possible_bookings: dict[UUID, UUID | None] = {}
    possible_contacts: list[ListedContact] = []


def _contains_any(identifiers: list[IdentifierPattern], *texts: str | None) -> bool:
    return bool(identifiers) and any(combine_patterns(identifiers)[1].search(text or "") for text in texts)


async def _search_candidates(tx: Transaction, kind: SearchableTable, searches: set[str]) -> list[UUID]:
    found = [await search_ids(tx, kind, each[:MAX_SEARCH_LENGTH], MAX_CANDIDATES) for each in searches]
    return [id_ for ids in found for id_ in ids]


async def find_unlinked_records(
    tx: Transaction, contact: Contact, given: PersonalIdentifiers, own: PersonalIdentifiers
) -> PersonMatches:
    """`given` has every name and number that they have used, and `own` only those that nobody else has."""
    first_name = (contact.name or "").split()[:1]
    full_names = {each.text.casefold() for each in given.names}
    names = full_names | {each.casefold() for each in (*first_name, contact.name) if each}
    searches = {*first_name, *(each.text for each in (*given.names, *given.phones))}
    matches = PersonMatches()

    def is_their_name(name: str | None) -> bool:
        return re.sub(r"\s+", " ", name or "").casefold() in names

    for row in await tx.sql.fetch(
        _UNLINKED_CONVERSATIONS, await _search_candidates(tx, "conversations", searches)
    ):
        *shown, said = row
        chat = PossibleConversation(*shown)
        could_be_them = not chat.email and (not chat.name or is_their_name(chat.name))
        if could_be_them and _contains_any(own.phones, chat.phone or said):
            matches.chats.append(chat.id)
        elif is_their_name(chat.name) or _contains_any([*given.phones, *given.names], chat.phone, said):
            matches.possible_chats.append(chat)
    for id_, name, phone, chat_id in await tx.sql.fetch(
        _UNLINKED_BOOKINGS, await _search_candidates(tx, "bookings", searches)
    ):
        if is_their_name(name) and _contains_any(own.phones, phone):
            matches.bookings[id_] = chat_id
        elif is_their_name(name) or _contains_any(given.phones, phone):
            matches.possible_bookings[id_] = chat_id
    for row in await tx.sql.fetch(_CONTACTS_BY_ID, await _search_candidates(tx, "contacts", searches)):
        other = ListedContact(*row)
        if other.id != contact.id and (
            (other.name or "").casefold() in full_names or _contains_any(given.phones, other.phone)
        ):
            matches.possible_contacts.append(other)
    return matches
