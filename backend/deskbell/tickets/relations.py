"""How tickets hang together: parents and children, and links."""

from collections.abc import Sequence
from typing import Any, Literal, cast
from uuid import UUID

import msgspec
from msgspec import Struct
from sqlmodel import and_, col, delete, or_, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound, TooLarge
from deskbell.infra.text import shortened
from deskbell.tickets.tables import LinkKind, LinkRow, Ticket, TicketStatus
from deskbell.tickets.tickets import get_ticket, lock_tickets

MOST_CHILDREN = 500
MOST_LINKS = 100

Relation = LinkKind | Literal["duplicated_by", "blocked_by"]
"""Read from one ticket to the other: T-2 is a `duplicate` of T-1, which is `duplicated_by` T-2."""

_SEEN_FROM_THE_OTHER: dict[LinkKind, Relation] = {
    "related": "related",
    "duplicate": "duplicated_by",
    "blocks": "blocked_by",
}
_LINEAGE = """
    WITH RECURSIVE line AS (
        SELECT $1::integer AS number
        UNION SELECT parent_number FROM tickets JOIN line USING (number)
    ) SELECT $2 = ANY(array_agg(number)) FROM line
"""


class Relative(Struct, frozen=True):
    id: UUID
    reference: str
    title: str
    status: TicketStatus
    finished: bool


class Link(Struct, frozen=True):
    kind: Relation
    ticket: Relative


def as_relative(ticket: Ticket) -> Relative:
    return msgspec.convert(ticket, Relative, from_attributes=True)


async def _other(tx: Transaction, reference: str) -> Ticket:
    """A ticket that is named in a form, where a missing one is a mistake rather than a missing page."""
    try:
        return await get_ticket(tx, reference)
    except NotFound:
        raise BadInput(
            f"There is no ticket {shortened(reference, 40)}. Give a reference such as T-12."
        ) from None


async def parent_for(tx: Transaction, child: Ticket, reference: str) -> int:
    """The caller holds `lock_tickets`, or two changes could each make half of a cycle."""
    parent = await _other(tx, reference)
    if parent.number == child.number:
        raise BadInput(f"{child.reference} cannot be part of itself.")
    if await tx.sql.fetchval(_LINEAGE, parent.number, child.number):
        raise BadInput(f"{child.reference} cannot be part of {parent.reference}, which is part of it.")
    siblings = "SELECT count(*) FROM tickets WHERE parent_number = $1 AND number <> $2"
    if await tx.sql.fetchval(siblings, parent.number, child.number) >= MOST_CHILDREN:
        raise TooLarge(f"A ticket can have at most {MOST_CHILDREN} tickets under it.")
    return parent.number


async def children_of(tx: Transaction, ticket: Ticket) -> list[Relative]:
    query = select(Ticket).filter_by(parent_number=ticket.number).order_by(col(Ticket.number))
    return [as_relative(each) for each in await tx.all(query)]


async def links_of(tx: Transaction, ticket: Ticket) -> list[Link]:
    links = []
    for here, there in ((LinkRow.ticket_id, LinkRow.other_id), (LinkRow.other_id, LinkRow.ticket_id)):
        query = select(LinkRow, Ticket).where(here == ticket.id, there == Ticket.id)
        rows: Sequence[tuple[LinkRow, Ticket]] = await tx.all(cast(Any, query.order_by(col(Ticket.number))))
        for row, other in rows:
            kind = row.kind if row.ticket_id == ticket.id else _SEEN_FROM_THE_OTHER[row.kind]
            links.append(Link(kind, as_relative(other)))
    return links


async def link_tickets(tx: Transaction, ticket: Ticket, reference: str, relation: Relation | None) -> None:
    """Two tickets have one link at most, so this replaces theirs. No relation removes it."""
    await lock_tickets(tx)
    if (other := await _other(tx, reference)).id == ticket.id:
        raise BadInput("A ticket cannot be linked to itself.")
    pair = (ticket.id, other.id)
    between = and_(col(LinkRow.ticket_id).in_(pair), col(LinkRow.other_id).in_(pair))
    await tx.execute(delete(LinkRow).where(between))
    tx.announce(tx.tenant_id)
    if not relation:
        return
    for each in pair:
        own = select(LinkRow.kind).where(or_(LinkRow.ticket_id == each, LinkRow.other_id == each))
        if len(await tx.all(own)) >= MOST_LINKS:
            raise TooLarge(f"A ticket can have at most {MOST_LINKS} links.")
    kind = next(kind for kind, seen in _SEEN_FROM_THE_OTHER.items() if relation in (kind, seen))
    first, second = pair if kind == relation else reversed(pair)
    await tx.save(LinkRow(tenant_id=tx.tenant_id, ticket_id=first, other_id=second, kind=kind))
