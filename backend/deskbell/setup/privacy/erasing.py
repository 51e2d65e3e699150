"""Erasing a contact, a chat or a booking. Bookings stay as nameless rows, so that no deposit is lost."""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.calendars.rewriting import rewrite_copies
from deskbell.contacts.listing import ListedContact, get_contact
from deskbell.contacts.tables import Contact
from deskbell.conversations.conversation import get_conversation
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.words import LONGEST_SEARCH, find_ids
from deskbell.scheduling.booking import STANDING, Booking, find_bookings, get_booking
from deskbell.scheduling.freeing import wake_waitlist
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.phone_tasks import remove_phone_tasks
from deskbell.scheduling.service import BookingService
from deskbell.setup.privacy.matching import Matches, PossibleChat, find_matches
from deskbell.setup.privacy.removing import MONEY_UNSETTLED, delete_chats, delete_tickets, ids_from
from deskbell.setup.privacy.traces import Traces, any_of, blot_out, traces_of
from deskbell.tenants.business import Business
from deskbell.webhooks.events import emit

NAMELESS = "Erased customer"

_CHATS = """
    SELECT id FROM conversations WHERE contact_id = $1 OR lower(email) = $2 AND contact_id IS NULL
    UNION SELECT conversation_id FROM bookings WHERE contact_id = $1 AND conversation_id IS NOT NULL
"""
# Not one join: without statistics, PostgreSQL would read all messages once for each chat.
_MENTIONS = "SELECT conversation_id, text FROM messages WHERE role = 'visitor' AND text ~* $1"
_OF_NOBODY = "SELECT id FROM conversations WHERE id = ANY($1) AND contact_id IS NULL AND email IS NULL"
# The same, among the chats that search's index names.
_LIKELY_CHATS = _CHATS.replace("OR lower", "UNION SELECT id FROM conversations WHERE id = ANY($3) AND lower")
_LIKELY_MENTIONS = f"{_MENTIONS} AND conversation_id = ANY($2)"
# Someone who booked, and then typed this address. Replies go back to their own.
_BORROWED_ADDRESS = """
    UPDATE conversations c
    SET version = version + 1, email = (SELECT email FROM contacts WHERE id = c.contact_id)
    WHERE lower(email) = ANY($2) AND contact_id <> $1
"""
_TO_COME = "(b.status = ANY($2) AND (b.starts_at > $3 OR b.status <> 'confirmed'))"
_OWING = f"NOT {_TO_COME} AND EXISTS (SELECT FROM deposits d WHERE booking_id = b.id AND {MONEY_UNSETTLED})"
_HOLDS = """
    DELETE FROM bookings WHERE status = 'held'
    AND (conversation_id = ANY($1) OR id IN (SELECT booking_id FROM waitlist WHERE id = ANY($2)))
"""
_THEIR_BOOKINGS = "SELECT id FROM bookings WHERE contact_id = $1 OR id = ANY($2)"
_MAKE_NAMELESS = """
    UPDATE bookings SET name = $2, email = NULL, phone = NULL, timezone = NULL, language = NULL,
                        answers = '[]', follow_up_at = NULL, conversation_id = NULL, contact_id = NULL,
                        client_hash = NULL
    WHERE id = ANY($1)
"""
# An owner who has tried the chat with her own address keeps the notices about other people.
_MAIL = """
    DELETE FROM emails WHERE about = ANY($2) OR booking_id = ANY($2)
    OR lower("to") = ANY($1) AND text NOT LIKE '%/dashboard/%'
    OR substring(text FROM '/dashboard/[^/]+/[a-z]+/([0-9a-f-]{36})') = ANY($2::uuid[]::text[])
"""
# Its cards are copies of bookings and tickets.
_COPILOT = """
    DELETE FROM copilot_exchanges WHERE answer::text ~* $1
    OR id IN (SELECT exchange_id FROM copilot_plans WHERE plan::text ~* $1)
"""
_TICKET_REFERENCES = r"SELECT '\mT-' || number || '\M' FROM tickets WHERE id = ANY($1)"
_DRAFTS = """
    DELETE FROM entries WHERE status = 'draft' AND id IN (SELECT entry_id FROM tickets WHERE id = ANY($1))
"""


class Erasure(Struct, frozen=True, kw_only=True):
    """What erasing someone involves."""

    chats: int
    tickets: int
    cancelled: list[Booking]
    """Those still to come. A deposit that was paid for one is refunded."""
    unsettled: list[Booking]
    """Others, whose deposit has yet to be paid or paid back."""
    namesakes: list[Booking]
    """Others with their name or number, and no email address. Erased only if the business says so."""
    possible_chats: list[PossibleChat]
    """Likewise."""
    possible_contacts: list[ListedContact]
    """Others with their name or number, each of whom can be erased in turn."""
    other_names: list[str]
    """On bookings that were made with their address, such as a child's. These go too."""
    github_issues: list[str]
    """Copies of their tickets, which only the repository's owner can delete."""
    entries: dict[UUID, str]
    """The titles of knowledge entries that mention them, which are the business's to reword."""


class _Found(Struct, frozen=True):
    contact: Contact
    traces: Traces
    matches: Matches
    chats: list[UUID]
    strays: list[UUID]
    """Bookings of theirs that are not linked to the contact."""


async def _find(
    tx: Transaction,
    business: Business,
    contact_id: UUID,
    chosen_bookings: Collection[UUID] = (),
    chosen_chats: Collection[UUID] = (),
    *,
    quickly: bool = False,
) -> _Found:
    """`quickly` reads no table whole. It is for previews: it misses an address deep in a long message."""
    contact = await get_contact(tx, contact_id)
    given = await traces_of(tx, business, contact, shared_too=True)
    traces = given if quickly else await traces_of(tx, business, contact)
    theirs, mentions, among = _CHATS, _MENTIONS, list[list[UUID]]()
    if quickly:
        searches = [address[:LONGEST_SEARCH] for address in traces.mailed_at]
        among = [[chat for search in searches for chat in await find_ids(tx, "conversations", search)]]
        theirs, mentions = _LIKELY_CHATS, _LIKELY_MENTIONS
    chats = set(await ids_from(tx, theirs, contact.id, contact.email_key, *among))
    if traces.addresses:  # As when someone asks for the link to their booking.
        rough, exact = any_of(traces.addresses)
        said = await tx.sql.fetch(mentions, rough, *among)
        mentioning = [chat for chat, text in said if exact.search(text)]
        chats.update(await ids_from(tx, _OF_NOBODY, mentioning))

    matches = await find_matches(tx, contact, given, traces)
    strays = matches.bookings | {
        id_: chat for id_, chat in matches.possible_bookings.items() if id_ in chosen_bookings
    }
    chats.update(matches.chats, (each.id for each in matches.possible_chats if each.id in chosen_chats))
    if not strays.keys() >= set(chosen_bookings) or not chats.issuperset(chosen_chats):
        raise Conflict(
            "One of the chosen records has neither their name nor their number. Nothing was erased."
        )
    chats.update(await ids_from(tx, _OF_NOBODY, list(strays.values())) if strays else ())
    return _Found(contact, traces, matches, sorted(chats), list(strays))


async def _entries_with(tx: Transaction, traces: Traces) -> dict[UUID, str]:
    rough, exact = any_of(traces.all)
    entries = "SELECT id, title, content::text FROM entries WHERE $1 <> '' AND content::text ~* $1 LIMIT 100"
    mentions = await tx.sql.fetch(entries, rough)
    return {key: title for key, title, text in mentions if exact.search(text.replace("\\n", " "))}


async def _tickets(tx: Transaction, chats: list[UUID]) -> list[UUID]:
    return await ids_from(tx, "SELECT id FROM tickets WHERE conversation_id = ANY($1)", chats)


async def _bookings(
    tx: Transaction, business: Business, ids: Sequence[UUID], which: str, now: datetime
) -> list[Booking]:
    return await find_bookings(
        tx, business, f"b.id = ANY($1) AND {which} ORDER BY b.starts_at", ids, STANDING, now
    )


async def preview_erasure(tx: Transaction, business: Business, contact_id: UUID, now: datetime) -> Erasure:
    found = await _find(tx, business, contact_id, quickly=True)
    # These depend on what is theirs alone.
    if found.strays or found.matches.chats or await _entries_with(tx, found.traces):
        found = await _find(tx, business, contact_id)
    matches, tickets = found.matches, await _tickets(tx, found.chats)
    bookings = await ids_from(tx, _THEIR_BOOKINGS, contact_id, found.strays)
    issues = "SELECT url FROM ticket_mirrors WHERE ticket_id = ANY($1) AND url IS NOT NULL"
    names = (
        "SELECT DISTINCT name FROM bookings WHERE contact_id = $1 AND lower(name) <> lower($2) ORDER BY name"
    )
    return Erasure(
        chats=len(found.chats),
        tickets=len(tickets),
        cancelled=await _bookings(tx, business, bookings, _TO_COME, now),
        unsettled=await _bookings(tx, business, bookings, _OWING, now),
        namesakes=await find_bookings(
            tx, business, "b.id = ANY($1) ORDER BY b.starts_at", list(matches.possible_bookings)
        ),
        possible_chats=[each for each in matches.possible_chats if each.id not in found.chats],
        possible_contacts=matches.possible_contacts,
        other_names=[name for (name,) in await tx.sql.fetch(names, contact_id, found.contact.name or "")],
        github_issues=[url for (url,) in await tx.sql.fetch(issues, tickets)],
        entries=await _entries_with(tx, found.traces),
    )


async def _lock(tx: Transaction, chats: Sequence[UUID]) -> None:
    """In the order in which a turn takes them."""
    await tx.sql.execute("SELECT FROM conversations WHERE id = ANY($1) ORDER BY id FOR UPDATE", chats)
    await lock_calendars(tx)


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
    """With all that copies or quotes them. Call it under `_lock`."""
    tickets, to_come = await _tickets(tx, list(chats)), await _bookings(tx, business, bookings, _TO_COME, now)
    records = [*contacts, *chats, *tickets, *waiting, *bookings]
    references = [each for (each,) in await tx.sql.fetch(_TICKET_REFERENCES, tickets)]
    await tx.sql.execute(_COPILOT, "|".join([*map(str, records), *references]))
    await tx.sql.execute(_HOLDS, chats, waiting)
    await tx.sql.execute(_MAKE_NAMELESS, bookings, NAMELESS)
    await remove_phone_tasks(tx, *bookings)
    await tx.sql.execute(_MAIL, [], records)
    await tx.sql.execute("DELETE FROM webhook_deliveries WHERE subject = ANY($1)", records)
    await tx.sql.execute(_DRAFTS, tickets)
    await delete_tickets(tx, tickets)
    await delete_chats(tx, chats)
    await tx.sql.execute("DELETE FROM contacts WHERE id = ANY($1)", contacts)

    for booking in to_come:
        await BookingService.silent(tx, business).cancel(booking.id)
    await rewrite_copies(tx, bookings)
    await wake_waitlist(tx)


async def erase_contact(
    tx: Transaction,
    business: Business,
    contact_id: UUID,
    now: datetime,
    namesakes: Collection[UUID] = (),
    chosen_chats: Collection[UUID] = (),
) -> None:
    """Nobody is emailed. `namesakes` and `chosen_chats` are those of the preview's that are theirs."""
    found = await _find(tx, business, contact_id, namesakes, chosen_chats)
    contact = found.contact
    await tx.sql.execute(_MAIL, found.traces.mailed_at, [])
    await tx.sql.execute(_BORROWED_ADDRESS, contact.id, found.traces.mailed_at)
    await blot_out(tx, found.traces)  # It reads every table, so it comes before the lock that bookings need.
    await _lock(tx, found.chats)
    await tx.sql.execute(_MAIL, found.traces.mailed_at, [])  # Any that were written meanwhile.
    await _erase_records(
        *(tx, business, now),
        chats=sorted({*found.chats, *await ids_from(tx, _CHATS, contact.id, contact.email_key)}),
        bookings=await ids_from(tx, _THEIR_BOOKINGS, contact.id, found.strays),
        waiting=await ids_from(tx, "SELECT id FROM waitlist WHERE contact_id = $1", contact.id),
        contacts=[contact.id],
    )
    await emit(tx, "contact.erased", contact.id, {"id": contact.id})


async def erase_chat(tx: Transaction, business: Business, chat_id: UUID, now: datetime) -> None:
    """Its tickets go too. Its bookings and its contact stay."""
    await _lock(tx, [chat_id])
    await get_conversation(tx, chat_id)
    await _erase_records(tx, business, now, chats=[chat_id])


async def erase_booking(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """One that is still to come is cancelled, with no email. Its chat and its contact stay."""
    await _lock(tx, [])
    booking = await get_booking(tx, business, booking_id)
    if booking.status == "held":
        raise NotFound("There is no such booking.")
    await _erase_records(tx, business, now, bookings=[booking_id])
