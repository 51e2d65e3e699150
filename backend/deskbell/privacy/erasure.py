"""Erases a contact, a conversation or a booking. Bookings stay as anonymous rows, so that no deposit is
lost.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.bookings.notifications import remove_phone_tasks
from deskbell.bookings.queries.bookings import find_bookings, get_booking
from deskbell.bookings.service import BookingService
from deskbell.bookings.signals import enqueue_waitlist_check
from deskbell.calendars.sync import enqueue_event_rewrites
from deskbell.contacts.queries import get_contact
from deskbell.contacts.tables import Contact
from deskbell.conversations.queries import get_conversation
from deskbell.database.text_search import MAX_SEARCH_LENGTH, search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.privacy.personal_data import (
    PersonalIdentifiers,
    PersonMatches,
    combine_patterns,
    find_unlinked_records,
    load_identifiers,
    redact_identifiers,
)
from deskbell.privacy.queries import (
    DEPOSIT_UNSETTLED,
    delete_conversations,
    delete_tickets,
    fetch_ids,
    filter_bookings,
    list_ticket_ids,
    lock_for_erasure,
)
from deskbell.privacy.schemas import ErasurePreview
from deskbell.tenants.business import Business
from deskbell.webhooks.deliveries import emit_webhook_event

ERASED_NAME = "Erased customer"

_CONTACT_CONVERSATIONS = """
    SELECT id FROM conversations WHERE contact_id = $1 OR lower(email) = $2 AND contact_id IS NULL
    UNION SELECT conversation_id FROM bookings WHERE contact_id = $1 AND conversation_id IS NOT NULL
"""
# Not one join: without statistics, PostgreSQL would read all messages once for each chat.
_MESSAGES_MATCHING = "SELECT conversation_id, text FROM messages WHERE role = 'visitor' AND text ~* $1"
_ANONYMOUS_CONVERSATIONS = (
    "SELECT id FROM conversations WHERE id = ANY($1) AND contact_id IS NULL AND email IS NULL"
)
# The same, among the chats that search's index names.
_INDEXED_CONTACT_CONVERSATIONS = _CONTACT_CONVERSATIONS.replace(
    "OR lower", "UNION SELECT id FROM conversations WHERE id = ANY($3) AND lower"
)
_INDEXED_MESSAGES_MATCHING = f"{_MESSAGES_MATCHING} AND conversation_id = ANY($2)"
# Someone who booked, and then typed this address. Replies go back to their own.
_RESET_BORROWED_EMAIL = """
    UPDATE conversations c
    SET version = version + 1, email = (SELECT email FROM contacts WHERE id = c.contact_id)
    WHERE lower(email) = ANY($2) AND contact_id <> $1
"""
_IS_UPCOMING = "(b.status = ANY($2) AND (b.starts_at > $3 OR b.status <> 'confirmed'))"
_HAS_UNSETTLED_DEPOSIT = (
    f"NOT {_IS_UPCOMING} AND EXISTS (SELECT FROM deposits d WHERE booking_id = b.id AND {DEPOSIT_UNSETTLED})"
)
_DELETE_HOLDS = """
    DELETE FROM bookings WHERE status = 'held'
    AND (conversation_id = ANY($1) OR id IN (SELECT booking_id FROM waitlist WHERE id = ANY($2)))
"""
_CONTACT_BOOKINGS = "SELECT id FROM bookings WHERE contact_id = $1 OR id = ANY($2)"
_ANONYMIZE_BOOKINGS = """
    UPDATE bookings SET name = $2, email = NULL, phone = NULL, timezone = NULL, language = NULL,
                        answers = '[]', follow_up_at = NULL, conversation_id = NULL, contact_id = NULL,
                        client_hash = NULL
    WHERE id = ANY($1)
"""
# An owner who has tried the chat with her own address keeps the notices about other people.
_DELETE_EMAILS = """
    DELETE FROM emails WHERE about = ANY($2) OR booking_id = ANY($2)
    OR lower("to") = ANY($1) AND text NOT LIKE '%/dashboard/%'
    OR substring(text FROM '/dashboard/[^/]+/[a-z]+/([0-9a-f-]{36})') = ANY($2::uuid[]::text[])
"""
# Its cards are copies of bookings and tickets.
_DELETE_COPILOT_EXCHANGES = """
    DELETE FROM copilot_exchanges WHERE answer::text ~* $1
    OR id IN (SELECT exchange_id FROM copilot_plans WHERE plan::text ~* $1)
"""
_TICKET_REFERENCES = r"SELECT '\mT-' || number || '\M' FROM tickets WHERE id = ANY($1)"
_DELETE_DRAFT_ENTRIES = """
    DELETE FROM entries WHERE status = 'draft' AND id IN (SELECT entry_id FROM tickets WHERE id = ANY($1))
"""


class _ErasureScope(Struct, frozen=True):
    contact: Contact
    identifiers: PersonalIdentifiers
    matches: PersonMatches
    chats: list[UUID]
    unlinked_bookings: list[UUID]
    """Bookings of theirs that are not linked to the contact."""


async def _find_erasure_scope(
    tx: Transaction,
    business: Business,
    contact_id: UUID,
    chosen_bookings: Collection[UUID] = (),
    chosen_chats: Collection[UUID] = (),
    *,
    index_only: bool = False,
) -> _ErasureScope:
    """`quickly` reads no table whole. It is for previews: it misses an address deep in a long message."""
    contact = await get_contact(tx, contact_id)
    given = await load_identifiers(tx, business, contact, include_shared=True)
    identifiers = given if index_only else await load_identifiers(tx, business, contact)
    theirs, mentions, among = _CONTACT_CONVERSATIONS, _MESSAGES_MATCHING, list[list[UUID]]()
    if index_only:
        searches = [address[:MAX_SEARCH_LENGTH] for address in identifiers.all_emails]
        among = [[chat for search in searches for chat in await search_ids(tx, "conversations", search)]]
        theirs, mentions = _INDEXED_CONTACT_CONVERSATIONS, _INDEXED_MESSAGES_MATCHING
    chats = set(await fetch_ids(tx, theirs, contact.id, contact.email_key, *among))
    if identifiers.emails:  # As when someone asks for the link to their booking.
        rough, exact = combine_patterns(identifiers.emails)
        said = await tx.sql.fetch(mentions, rough, *among)
        mentioning = [chat for chat, text in said if exact.search(text)]
        chats.update(await fetch_ids(tx, _ANONYMOUS_CONVERSATIONS, mentioning))

    matches = await find_unlinked_records(tx, contact, given, identifiers)
    unlinked_bookings = matches.bookings | {
        id_: chat for id_, chat in matches.possible_bookings.items() if id_ in chosen_bookings
    }
    chats.update(matches.chats, (each.id for each in matches.possible_chats if each.id in chosen_chats))
    if not unlinked_bookings.keys() >= set(chosen_bookings) or not chats.issuperset(chosen_chats):
        raise Conflict(
            "One of the chosen records has neither their name nor their number. Nothing was erased."
        )
    chats.update(
        await fetch_ids(tx, _ANONYMOUS_CONVERSATIONS, list(unlinked_bookings.values()))
        if unlinked_bookings
        else ()
    )
    return _ErasureScope(contact, identifiers, matches, sorted(chats), list(unlinked_bookings))


async def _find_mentioning_entries(tx: Transaction, identifiers: PersonalIdentifiers) -> dict[UUID, str]:
    rough, exact = combine_patterns(identifiers.all)
    entries = "SELECT id, title, content::text FROM entries WHERE $1 <> '' AND content::text ~* $1 LIMIT 100"
    mentions = await tx.sql.fetch(entries, rough)
    return {key: title for key, title, text in mentions if exact.search(text.replace("\\n", " "))}


async def preview_erasure(
    tx: Transaction, business: Business, contact_id: UUID, now: datetime
) -> ErasurePreview:
    found = await _find_erasure_scope(tx, business, contact_id, index_only=True)
    # These depend on what is theirs alone.
    if (
        found.unlinked_bookings
        or found.matches.chats
        or await _find_mentioning_entries(tx, found.identifiers)
    ):
        found = await _find_erasure_scope(tx, business, contact_id)
    matches, tickets = found.matches, await list_ticket_ids(tx, found.chats)
    bookings = await fetch_ids(tx, _CONTACT_BOOKINGS, contact_id, found.unlinked_bookings)
    issues = "SELECT url FROM ticket_mirrors WHERE ticket_id = ANY($1) AND url IS NOT NULL"
    names = (
        "SELECT DISTINCT name FROM bookings WHERE contact_id = $1 AND lower(name) <> lower($2) ORDER BY name"
    )
    return ErasurePreview(
        chats=len(found.chats),
        tickets=len(tickets),
        cancelled=await filter_bookings(tx, business, bookings, _IS_UPCOMING, now),
        unsettled=await filter_bookings(tx, business, bookings, _HAS_UNSETTLED_DEPOSIT, now),
        namesakes=await find_bookings(
            tx, business, "b.id = ANY($1) ORDER BY b.starts_at", list(matches.possible_bookings)
        ),
        possible_chats=[each for each in matches.possible_chats if each.id not in found.chats],
        possible_contacts=matches.possible_contacts,
        other_names=[name for (name,) in await tx.sql.fetch(names, contact_id, found.contact.name or "")],
        github_issues=[url for (url,) in await tx.sql.fetch(issues, tickets)],
        entries=await _find_mentioning_entries(tx, found.identifiers),
    )


async def _erase_records(
    tx: Transaction,
    business: Business,
    now: datetime,
    *,
    chats: Sequence[UUID] = (),
    bookings: Sequence[UUID] = (),
    waiting: Sequence[UUID] = (),
    contacts: Sequence[UUID] = (),
) -> None:
    """With all that copies or quotes them. Call it under `_lock_booking`."""
    tickets, to_come = (
        await list_ticket_ids(tx, list(chats)),
        await filter_bookings(tx, business, bookings, _IS_UPCOMING, now),
    )
    records = [*contacts, *chats, *tickets, *waiting, *bookings]
    references = [each for (each,) in await tx.sql.fetch(_TICKET_REFERENCES, tickets)]
    await tx.sql.execute(_DELETE_COPILOT_EXCHANGES, "|".join([*map(str, records), *references]))
    await tx.sql.execute(_DELETE_HOLDS, chats, waiting)
    await tx.sql.execute(_ANONYMIZE_BOOKINGS, bookings, ERASED_NAME)
    await remove_phone_tasks(tx, *bookings)
    await tx.sql.execute(_DELETE_EMAILS, [], records)
    await tx.sql.execute("DELETE FROM webhook_deliveries WHERE subject = ANY($1)", records)
    await tx.sql.execute(_DELETE_DRAFT_ENTRIES, tickets)
    await delete_tickets(tx, tickets)
    await delete_conversations(tx, chats)
    await tx.sql.execute("DELETE FROM contacts WHERE id = ANY($1)", contacts)

    for booking in to_come:
        await BookingService.silent(tx, business).cancel(booking.id)
    await enqueue_event_rewrites(tx, bookings)
    await enqueue_waitlist_check(tx)


async def erase_contact(
    tx: Transaction,
    business: Business,
    contact_id: UUID,
    now: datetime,
    namesakes: Collection[UUID] = (),
    chosen_chats: Collection[UUID] = (),
) -> None:
    """Nobody is emailed. `namesakes` and `chosen_chats` are those of the preview's that are theirs."""
    found = await _find_erasure_scope(tx, business, contact_id, namesakes, chosen_chats)
    contact = found.contact
    await tx.sql.execute(_DELETE_EMAILS, found.identifiers.all_emails, [])
    await tx.sql.execute(_RESET_BORROWED_EMAIL, contact.id, found.identifiers.all_emails)
    await redact_identifiers(
        tx, found.identifiers
    )  # It reads every table, so it comes before the lock that bookings need.
    await lock_for_erasure(tx, found.chats)
    await tx.sql.execute(_DELETE_EMAILS, found.identifiers.all_emails, [])  # Any that were written meanwhile.
    await _erase_records(
        *(tx, business, now),
        chats=sorted(
            {*found.chats, *await fetch_ids(tx, _CONTACT_CONVERSATIONS, contact.id, contact.email_key)}
        ),
        bookings=await fetch_ids(tx, _CONTACT_BOOKINGS, contact.id, found.unlinked_bookings),
        waiting=await fetch_ids(tx, "SELECT id FROM waitlist WHERE contact_id = $1", contact.id),
        contacts=[contact.id],
    )
    await emit_webhook_event(tx, "contact.erased", contact.id, {"id": contact.id})


async def erase_conversation(tx: Transaction, business: Business, chat_id: UUID, now: datetime) -> None:
    """Its tickets go too. Its bookings and its contact stay."""
    await lock_for_erasure(tx, [chat_id])
    await get_conversation(tx, chat_id)
    await _erase_records(tx, business, now, chats=[chat_id])


async def erase_booking(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """One that is still to come is cancelled, with no email. Its chat and its contact stay."""
    await lock_for_erasure(tx, [])
    booking = await get_booking(tx, business, booking_id)
    if booking.status == "held":
        raise NotFound("There is no such booking.")
    await _erase_records(tx, business, now, bookings=[booking_id])
