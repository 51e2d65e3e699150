"""Searches contacts, conversations, bookings, tickets, knowledge and the audit log at once."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, get_args
from uuid import UUID

import msgspec
from msgspec import Struct

from deskbell.accounts.schemas import ListedAuditEntry
from deskbell.accounts.tables import AuditEntry
from deskbell.bookings.queries.bookings import list_bookings_by_id
from deskbell.bookings.schemas import Booking
from deskbell.contacts.schemas import ListedContact
from deskbell.contacts.tables import Contact
from deskbell.conversations.schemas import InboxItem
from deskbell.conversations.tables import ConversationRow
from deskbell.database.text_search import clean_search, search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.knowledge.queries import list_entries
from deskbell.knowledge.schemas import EntryFilters, ListedEntry
from deskbell.search.queries import list_rows_by_id
from deskbell.tenants.business import Business
from deskbell.tickets.schemas import ListedTicket
from deskbell.tickets.tables import Ticket

SearchKind = Literal["contacts", "chats", "bookings", "tickets", "knowledge", "audit"]
SEARCH_KINDS: tuple[SearchKind, ...] = get_args(SearchKind)

_TABLE_AND_SCHEMA: dict[SearchKind, tuple[Any, type]] = {
    "contacts": (Contact, ListedContact),
    "chats": (ConversationRow, InboxItem),
    "tickets": (Ticket, ListedTicket),
    "audit": (AuditEntry, ListedAuditEntry),
}


class SearchResults(Struct, frozen=True, kw_only=True):
    contacts: Sequence[ListedContact] = ()
    chats: Sequence[InboxItem] = ()
    bookings: Sequence[Booking] = ()
    tickets: Sequence[ListedTicket] = ()
    knowledge: Sequence[ListedEntry] = ()
    audit: Sequence[ListedAuditEntry] = ()
    more: Sequence[SearchKind] = ()
    """The kinds that have more than was asked for."""


async def search_everything(
    tx: Transaction, business: Business, search: str, kinds: Collection[SearchKind], limit: int
) -> SearchResults:
    """Returns up to `limit` matches of each kind."""
    if not (search := clean_search(search)):
        return SearchResults()
    found = {kind: await _search_kind(tx, business, kind, search, limit + 1) for kind in kinds}
    shown: dict[str, Any] = {kind: items[:limit] for kind, items in found.items()}
    return SearchResults(**shown, more=[kind for kind, items in found.items() if items[limit:]])


async def _search_kind(
    tx: Transaction, business: Business, kind: SearchKind, search: str, limit: int
) -> list[Any]:
    if kind == "knowledge":
        today = business.today(clock.now())
        return (await list_entries(tx, today, EntryFilters(search=search), limit=limit)).items
    if kind == "bookings":
        ids = await search_ids(tx, "bookings", search, limit)
        return _sort_by_ids(ids, await list_bookings_by_id(tx, business, ids))
    table, schema = _TABLE_AND_SCHEMA[kind]
    ids = await search_ids(tx, table.__tablename__, search, limit)
    rows = await list_rows_by_id(tx, table, ids)
    return [msgspec.convert(row, schema, from_attributes=True) for row in _sort_by_ids(ids, rows)]


def _sort_by_ids(ids: list[UUID], rows: Sequence[Any]) -> list[Any]:
    return sorted(rows, key=lambda row: ids.index(row.id))


def list_search_kinds(*, as_admin: bool) -> list[SearchKind]:
    return [each for each in SEARCH_KINDS if each != "audit" or as_admin]
