"""Erasing one contact. Their bookings stay as nameless rows, so that no deposit is lost sight of."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.calendars.rewriting import rewrite_copies
from deskbell.contacts.listing import get_contact
from deskbell.contacts.tables import Contact
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.words import LONGEST_SEARCH, find_ids
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.freeing import wake_waitlist
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.service import BookingService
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
# Entered by hand with no email address, perhaps by first name. A name alone could be a namesake's.
_UNDER_THEIR_NAME = """
    SELECT id, $2 <> '' AND phone ~ $2, conversation_id FROM bookings
    WHERE contact_id IS NULL AND status <> 'held'
    AND lower(name) IN (lower($1), split_part(lower($1), ' ', 1))
"""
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
    AND (conversation_id = ANY($2) OR id IN (SELECT booking_id FROM waitlist WHERE contact_id = $1))
"""
_MAKE_NAMELESS = """
    UPDATE bookings SET name = $2, email = NULL, phone = NULL, timezone = NULL, language = NULL,
                        answers = '[]', follow_up_at = NULL, conversation_id = NULL, contact_id = NULL
    WHERE contact_id = $1 OR id = ANY($3) RETURNING id
"""
# An owner who has tried the chat with her own address keeps the notices about other people.
_MAIL = """
    DELETE FROM emails WHERE about = ANY($2) OR lower("to") = ANY($1) AND text NOT LIKE '%/dashboard/%'
    OR substring(text FROM '/dashboard/[^/]+/[a-z]+/([0-9a-f-]{36})') = ANY($2::uuid[]::text[])
"""
# Its cards are copies of bookings and tickets.
_COPILOT = """
    DELETE FROM copilot_exchanges WHERE answer::text ~* $1
    OR id IN (SELECT exchange_id FROM copilot_plans WHERE plan::text ~* $1)
"""
_REFERENCES = r"""
    SELECT id::text FROM bookings WHERE contact_id = $1 OR id = ANY($3)
    UNION ALL SELECT '\mT-' || number || '\M' FROM tickets WHERE conversation_id = ANY($2)
"""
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
    """Others under their name, with no email address. They are erased only if the business says so."""
    github_issues: list[str]
    """Copies of their tickets, which only the repository's owner can delete."""
    entries: dict[UUID, str]
    """The titles of knowledge entries that mention them, which are the business's to reword."""


class _Found(Struct, frozen=True):
    contact: Contact
    traces: Traces
    chats: list[UUID]
    strays: list[UUID]
    namesakes: list[UUID]


async def _find(
    tx: Transaction,
    business: Business,
    contact_id: UUID,
    chosen: Collection[UUID] = (),
    *,
    quickly: bool = False,
) -> _Found:
    """`quickly` reads no table whole. It is for previews: it misses an address deep in a long message."""
    contact = await get_contact(tx, contact_id)
    traces = await traces_of(tx, business, contact, shared_too=quickly)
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
    named = await tx.sql.fetch(_UNDER_THEIR_NAME, contact.name, any_of(traces.phones)[0])
    if not {key for key, *_ in named}.issuperset(chosen):
        raise Conflict("One of the chosen bookings is not under their name. Nothing was erased.")
    strays = {key: chat for key, has_their_phone, chat in named if has_their_phone or key in chosen}
    chats.update(await ids_from(tx, _OF_NOBODY, list(strays.values())) if strays else ())
    return _Found(
        contact, traces, sorted(chats), list(strays), [key for key, *_ in named if key not in strays]
    )


async def _entries_with(tx: Transaction, traces: Traces) -> dict[UUID, str]:
    rough, exact = any_of(traces.all)
    entries = "SELECT id, title, content::text FROM entries WHERE $1 <> '' AND content::text ~* $1 LIMIT 100"
    mentions = await tx.sql.fetch(entries, rough)
    return {key: title for key, title, text in mentions if exact.search(text.replace("\\n", " "))}


async def _tickets(tx: Transaction, chats: list[UUID]) -> list[UUID]:
    return await ids_from(tx, "SELECT id FROM tickets WHERE conversation_id = ANY($1)", chats)


async def _bookings(
    tx: Transaction, business: Business, found: _Found, which: str, now: datetime
) -> list[Booking]:
    where = f"(b.contact_id = $1 OR b.id = ANY($4)) AND {which} ORDER BY b.starts_at"
    return await find_bookings(tx, business, where, found.contact.id, STANDING, now, found.strays)


async def preview_erasure(tx: Transaction, business: Business, contact_id: UUID, now: datetime) -> Erasure:
    found = await _find(tx, business, contact_id, quickly=True)
    if found.strays or await _entries_with(tx, found.traces):  # These depend on what is theirs alone.
        found = await _find(tx, business, contact_id)
    tickets = await _tickets(tx, found.chats)
    issues = "SELECT url FROM ticket_mirrors WHERE ticket_id = ANY($1) AND url IS NOT NULL"
    return Erasure(
        chats=len(found.chats),
        tickets=len(tickets),
        cancelled=await _bookings(tx, business, found, _TO_COME, now),
        unsettled=await _bookings(tx, business, found, _OWING, now),
        namesakes=await find_bookings(tx, business, "b.id = ANY($1) ORDER BY b.starts_at", found.namesakes),
        github_issues=[url for (url,) in await tx.sql.fetch(issues, tickets)],
        entries=await _entries_with(tx, found.traces),
    )


async def erase_contact(
    tx: Transaction, business: Business, contact_id: UUID, now: datetime, namesakes: Collection[UUID] = ()
) -> None:
    """Nobody is emailed. `namesakes` are those of the preview's that are theirs."""
    found = await _find(tx, business, contact_id, namesakes)
    contact, chats = found.contact, found.chats
    await tx.sql.execute(_MAIL, found.traces.mailed_at, [])
    references = [each for (each,) in await tx.sql.fetch(_REFERENCES, contact.id, chats, found.strays)]
    await tx.sql.execute(_COPILOT, "|".join([str(contact.id), *map(str, chats), *references]))
    await tx.sql.execute(_BORROWED_ADDRESS, contact.id, found.traces.mailed_at)
    await blot_out(tx, found.traces)  # It reads every table, so it comes before the lock that bookings need.
    await tx.sql.execute("SELECT FROM conversations WHERE id = ANY($1) ORDER BY id FOR UPDATE", chats)
    await lock_calendars(tx)
    chats = sorted({*chats, *await ids_from(tx, _CHATS, contact.id, contact.email_key)})
    to_come = await _bookings(tx, business, found, _TO_COME, now)
    tickets = await _tickets(tx, chats)
    waiting = await ids_from(tx, "SELECT id FROM waitlist WHERE contact_id = $1", contact.id)

    await tx.sql.execute(_HOLDS, contact.id, chats)
    bookings = await ids_from(tx, _MAKE_NAMELESS, contact.id, NAMELESS, found.strays)
    records = [contact.id, *chats, *tickets, *waiting, *bookings]
    await tx.sql.execute(_MAIL, found.traces.mailed_at, records)
    await tx.sql.execute("DELETE FROM webhook_deliveries WHERE subject = ANY($1)", records)
    await tx.sql.execute(_DRAFTS, tickets)
    await delete_tickets(tx, tickets)
    await delete_chats(tx, chats)
    await tx.sql.execute("DELETE FROM contacts WHERE id = $1", contact.id)

    for booking in to_come:
        await BookingService.silent(tx, business).cancel(booking.id)
    await rewrite_copies(tx, bookings)
    await wake_waitlist(tx)
    await emit(tx, "contact.erased", contact.id, {"id": contact.id})
