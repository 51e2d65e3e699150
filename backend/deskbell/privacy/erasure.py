"""Erases a contact, a conversation or a booking. Bookings stay, anonymized, so that no deposit is lost."""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.bookings.notifications import remove_phone_tasks
from deskbell.bookings.queries.bookings import get_booking, list_bookings_by_id
from deskbell.bookings.service import BookingService
from deskbell.bookings.signals import enqueue_waitlist_check
from deskbell.calendars.sync import enqueue_event_rewrites
from deskbell.contacts.queries import get_contact
from deskbell.contacts.tables import Contact
from deskbell.conversations.queries import get_conversation
from deskbell.database.text_search import MAX_SEARCH_RESULTS
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.privacy import queries
from deskbell.privacy.personal_data import (
    PersonalIdentifiers,
    PersonMatches,
    combine_patterns,
    find_unlinked_records,
    load_identifiers,
    redact_identifiers,
    search_candidates,
)
from deskbell.privacy.schemas import ErasurePreview
from deskbell.tenants.business import Business
from deskbell.webhooks.deliveries import emit_webhook_event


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
    """Finds a contact's records. `index_only` reads no table whole, and can miss an address in a message."""
    contact = await get_contact(tx, contact_id)
    given = await load_identifiers(tx, business, contact, include_shared=True)
    identifiers = given if index_only else await load_identifiers(tx, business, contact)
    candidates = None
    if index_only:
        candidates = await search_candidates(tx, "conversations", identifiers.all_emails, MAX_SEARCH_RESULTS)
    chats = set(await queries.list_conversation_ids(tx, contact, candidates))
    if identifiers.emails:  # As when someone asks for the link to their booking.
        loose, exact = combine_patterns(identifiers.emails)
        messages = await queries.list_messages_matching(tx, loose, candidates)
        mentioning = [chat for chat, text in messages if exact.search(text)]
        chats.update(await queries.filter_anonymous_conversations(tx, mentioning))

    matches = await find_unlinked_records(tx, contact, given, identifiers)
    unlinked_bookings = matches.bookings | {
        id_: chat for id_, chat in matches.possible_bookings.items() if id_ in chosen_bookings
    }
    chats.update(matches.chats, (each.id for each in matches.possible_chats if each.id in chosen_chats))
    if not unlinked_bookings.keys() >= set(chosen_bookings) or not chats.issuperset(chosen_chats):
        raise Conflict(
            "One of the chosen records has neither their name nor their number. Nothing was erased."
        )
    if unlinked_bookings:
        chats.update(await queries.filter_anonymous_conversations(tx, list(unlinked_bookings.values())))
    return _ErasureScope(contact, identifiers, matches, sorted(chats), list(unlinked_bookings))


async def _find_mentions(tx: Transaction, identifiers: PersonalIdentifiers) -> dict[UUID, str]:
    """Returns the titles of the knowledge entries that mention them, by id."""
    loose, exact = combine_patterns(identifiers.all)
    entries = await queries.list_entries_matching(tx, loose)
    return {id_: title for id_, title, text in entries if exact.search(text.replace("\\n", " "))}


async def preview_erasure(
    tx: Transaction, business: Business, contact_id: UUID, now: datetime
) -> ErasurePreview:
    scope = await _find_erasure_scope(tx, business, contact_id, index_only=True)
    # These depend on which identifiers are theirs alone, which takes the full search.
    if scope.unlinked_bookings or scope.matches.chats or await _find_mentions(tx, scope.identifiers):
        scope = await _find_erasure_scope(tx, business, contact_id)
    tickets = await queries.list_ticket_ids(tx, scope.chats)
    bookings = await queries.list_booking_ids(tx, contact_id, scope.unlinked_bookings)
    return ErasurePreview(
        chats=len(scope.chats),
        tickets=len(tickets),
        cancelled=await queries.list_bookings_to_cancel(tx, business, bookings, now),
        unsettled=await queries.list_unsettled_bookings(tx, business, bookings, now),
        namesakes=await list_bookings_by_id(tx, business, list(scope.matches.possible_bookings)),
        possible_chats=[each for each in scope.matches.possible_chats if each.id not in scope.chats],
        possible_contacts=scope.matches.possible_contacts,
        other_names=await queries.list_other_booking_names(tx, scope.contact),
        github_issues=await queries.list_github_issue_urls(tx, tickets),
        entries=await _find_mentions(tx, scope.identifiers),
    )


async def _erase_records(
    tx: Transaction,
    business: Business,
    now: datetime,
    *,
    chats: Sequence[UUID] = (),
    bookings: Sequence[UUID] = (),
    waitlist: Sequence[UUID] = (),
    contacts: Sequence[UUID] = (),
) -> None:
    """Erases the records and all that copies or quotes them. Call it after `lock_for_erasure`."""
    tickets = await queries.list_ticket_ids(tx, chats)
    to_cancel = await queries.list_bookings_to_cancel(tx, business, bookings, now)
    reports = await queries.list_report_ids(tx, chats)
    records = [*contacts, *chats, *tickets, *reports, *waitlist, *bookings]
    await queries.delete_copilot_exchanges(tx, records, tickets)
    await queries.delete_holds(tx, chats, waitlist)
    await queries.anonymize_bookings(tx, bookings)
    await remove_phone_tasks(tx, *bookings)
    await queries.delete_emails(tx, about=records)
    await queries.delete_webhook_deliveries(tx, records)
    await queries.delete_draft_entries(tx, tickets)
    await queries.erase_tickets(tx, tickets, chats)
    await queries.delete_conversations(tx, chats)
    await queries.delete_contacts(tx, contacts)

    for booking in to_cancel:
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
    """Erases a contact, with the preview's `namesakes` and `chosen_chats`. Nobody is emailed."""
    scope = await _find_erasure_scope(tx, business, contact_id, namesakes, chosen_chats)
    addresses = scope.identifiers.all_emails
    await queries.delete_emails(tx, to=addresses)
    await queries.reset_borrowed_addresses(tx, contact_id, addresses)
    # Redacting reads every table, so it comes before the lock that bookings need.
    await redact_identifiers(tx, scope.identifiers)
    await queries.lock_for_erasure(tx, scope.chats)
    await queries.delete_emails(tx, to=addresses)  # Any that were written meanwhile.
    chats = sorted({*scope.chats, *await queries.list_conversation_ids(tx, scope.contact)})
    bookings = await queries.list_booking_ids(tx, contact_id, scope.unlinked_bookings)
    waitlist = await queries.list_waitlist_ids(tx, contact_id)
    await _erase_records(
        tx, business, now, chats=chats, bookings=bookings, waitlist=waitlist, contacts=[contact_id]
    )
    await emit_webhook_event(tx, "contact.erased", contact_id, {"id": contact_id})


async def erase_conversation(tx: Transaction, business: Business, chat_id: UUID, now: datetime) -> None:
    """Erases a conversation and its tickets. Its bookings and its contact stay."""
    await queries.lock_for_erasure(tx, [chat_id])
    await get_conversation(tx, chat_id)
    await _erase_records(tx, business, now, chats=[chat_id])


async def erase_booking(tx: Transaction, business: Business, booking_id: UUID, now: datetime) -> None:
    """Anonymizes a booking, and silently cancels it if it is upcoming. Its conversation and contact stay."""
    await queries.lock_for_erasure(tx, [])
    booking = await get_booking(tx, business, booking_id)
    if booking.status == "held":
        raise NotFound("There is no such booking.")
    await _erase_records(tx, business, now, bookings=[booking_id])
