"""One search across all that a business keeps."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, get_args
from uuid import UUID

import msgspec
from msgspec import Struct
from sqlmodel import select

from deskbell.contacts.listing import ListedContact
from deskbell.contacts.tables import Contact
from deskbell.conversations.inbox import InboxItem
from deskbell.conversations.tables import ConversationRow
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.words import find_ids, tidy_search
from deskbell.knowledge.listing import Filters, ListedEntry, list_entries
from deskbell.scheduling.booking import Booking, find_bookings
from deskbell.tenants.audit import ListedChange
from deskbell.tenants.business import Business
from deskbell.tenants.tables import AuditEntry
from deskbell.tickets.listing import ListedTicket
from deskbell.tickets.tables import Ticket

Kind = Literal["contacts", "chats", "bookings", "tickets", "knowledge", "audit"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_LISTED: dict[Kind, tuple[Any, type]] = {
    "contacts": (Contact, ListedContact),
    "chats": (ConversationRow, InboxItem),
    "tickets": (Ticket, ListedTicket),
    "audit": (AuditEntry, ListedChange),
}


class Found(Struct, frozen=True, kw_only=True):
    contacts: Sequence[ListedContact] = ()
    chats: Sequence[InboxItem] = ()
    bookings: Sequence[Booking] = ()
    tickets: Sequence[ListedTicket] = ()
    knowledge: Sequence[ListedEntry] = ()
    audit: Sequence[ListedChange] = ()
    more: Sequence[Kind] = ()
    """The kinds that have more than was asked for."""


async def search_everything(
    tx: Transaction, business: Business, search: str, kinds: Collection[Kind], limit: int
) -> Found:
    """Up to `limit` of each kind."""
    if not (search := tidy_search(search)):
        return Found()
    found = {kind: await _search(tx, business, kind, search, limit + 1) for kind in kinds}
    shown: dict[str, Any] = {kind: items[:limit] for kind, items in found.items()}
    return Found(**shown, more=[kind for kind, items in found.items() if items[limit:]])


async def _search(tx: Transaction, business: Business, kind: Kind, search: str, limit: int) -> list[Any]:
    if kind == "knowledge":
        today = business.today(clock.now())
        return (await list_entries(tx, today, Filters(search=search), limit=limit)).items
    if kind == "bookings":
        ids = await find_ids(tx, "bookings", search, limit)
        return _in_order(ids, await find_bookings(tx, business, "b.id = ANY($1)", ids)) if ids else []
    table, listed = _LISTED[kind]
    ids = await find_ids(tx, table.__tablename__, search, limit)
    rows = await tx.all(select(table).where(table.id.in_(ids))) if ids else ()
    return [msgspec.convert(row, listed, from_attributes=True) for row in _in_order(ids, rows)]


def _in_order(ids: list[UUID], rows: Sequence[Any]) -> list[Any]:
    return sorted(rows, key=lambda row: ids.index(row.id))
