"""Finding a person in records that are not linked to their contact.

A phone number that is theirs alone is proof. A name, or a shared number, is for the business to judge.
"""

import re
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.listing import ListedContact
from deskbell.contacts.tables import Contact
from deskbell.infra.database import Transaction
from deskbell.infra.words import LONGEST_SEARCH, Indexed, find_ids
from deskbell.setup.privacy.traces import Trace, Traces, any_of

MAX_CANDIDATES = 1000
"""For each name or number that is searched for."""

_CHATS = """
    SELECT id, updated_at, name, email, phone, preview, (
        SELECT string_agg(text, E'\n') FROM messages WHERE conversation_id = c.id AND role = 'visitor'
    ) AS said
    FROM conversations c WHERE id = ANY($1) AND contact_id IS NULL ORDER BY updated_at DESC
"""
_BOOKINGS = """
    SELECT id, name, phone, conversation_id FROM bookings
    WHERE id = ANY($1) AND contact_id IS NULL AND status <> 'held'
"""
_CONTACTS = (
    f"SELECT {', '.join(ListedContact.__struct_fields__)} FROM contacts WHERE id = ANY($1) ORDER BY id"
)


class PossibleChat(Struct, frozen=True):
    id: UUID
    updated_at: datetime
    name: str | None
    email: str | None
    phone: str | None
    preview: str | None


class Matches(Struct, frozen=True, kw_only=True):
    chats: list[UUID] = []
    possible_chats: list[PossibleChat] = []
    bookings: dict[UUID, UUID | None] = {}
    """With the chat in which each was made."""
    possible_bookings: dict[UUID, UUID | None] = {}
    possible_contacts: list[ListedContact] = []


def _has(traces: list[Trace], *texts: str | None) -> bool:
    return bool(traces) and any(any_of(traces)[1].search(text or "") for text in texts)


async def _candidates(tx: Transaction, kind: Indexed, searches: set[str]) -> list[UUID]:
    found = [await find_ids(tx, kind, each[:LONGEST_SEARCH], MAX_CANDIDATES) for each in searches]
    return [id_ for ids in found for id_ in ids]


async def find_matches(tx: Transaction, contact: Contact, given: Traces, own: Traces) -> Matches:
    """`given` has every name and number that they have used, and `own` only those that nobody else has."""
    first_name = (contact.name or "").split()[:1]
    full_names = {each.text.casefold() for each in given.names}
    names = full_names | {each.casefold() for each in (*first_name, contact.name) if each}
    searches = {*first_name, *(each.text for each in (*given.names, *given.phones))}
    matches = Matches()

    def is_their_name(name: str | None) -> bool:
        return re.sub(r"\s+", " ", name or "").casefold() in names

    for row in await tx.sql.fetch(_CHATS, await _candidates(tx, "conversations", searches)):
        *shown, said = row
        chat = PossibleChat(*shown)
        could_be_them = not chat.email and (not chat.name or is_their_name(chat.name))
        if could_be_them and _has(own.phones, chat.phone or said):
            matches.chats.append(chat.id)
        elif is_their_name(chat.name) or _has([*given.phones, *given.names], chat.phone, said):
            matches.possible_chats.append(chat)
    for id_, name, phone, chat_id in await tx.sql.fetch(
        _BOOKINGS, await _candidates(tx, "bookings", searches)
    ):
        if is_their_name(name) and _has(own.phones, phone):
            matches.bookings[id_] = chat_id
        elif is_their_name(name) or _has(given.phones, phone):
            matches.possible_bookings[id_] = chat_id
    for row in await tx.sql.fetch(_CONTACTS, await _candidates(tx, "contacts", searches)):
        other = ListedContact(*row)
        if other.id != contact.id and (
            (other.name or "").casefold() in full_names or _has(given.phones, other.phone)
        ):
            matches.possible_contacts.append(other)
    return matches
