"""Parents, children and links between tickets."""

from collections.abc import Sequence
from typing import Any, cast

import msgspec
from sqlmodel import and_, col, delete, or_, select

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, NotFound, TooLarge
from deskbell.infra.text import truncate
from deskbell.tickets.queries import get_ticket, lock_tickets
from deskbell.tickets.schemas import LinkKind, RelatedTicket, TicketLink, TicketRelation
from deskbell.tickets.tables import Ticket, TicketLinkRow

MAX_CHILDREN = 500
MAX_LINKS = 100

_INVERSE_RELATIONS: dict[LinkKind, TicketRelation] = {
    "related": "related",
    "duplicate": "duplicated_by",
    "blocks": "blocked_by",
}
_HAS_ANCESTOR = """
    WITH RECURSIVE line AS (
        SELECT $1::integer AS number
        UNION SELECT parent_number FROM tickets JOIN line USING (number)
    ) SELECT $2 = ANY(array_agg(number)) FROM line
"""


def _to_related_ticket(ticket: Ticket) -> RelatedTicket:
    return msgspec.convert(ticket, RelatedTicket, from_attributes=True)


async def _get_referenced_ticket(tx: Transaction, reference: str) -> Ticket:
    """A ticket that is named in a form, where a missing one is a mistake rather than a missing page."""
    try:
        return await get_ticket(tx, reference)
    except NotFound:
        raise BadInput(
            f"There is no ticket {truncate(reference, 40)}. Give a reference such as T-12."
        ) from None


async def resolve_parent(tx: Transaction, child: Ticket, reference: str) -> int:
    """The caller holds `lock_tickets`, or two changes could each make half of a cycle."""
    parent = await _get_referenced_ticket(tx, reference)
    if parent.number == child.number:
        raise BadInput(f"{child.reference} cannot be part of itself.")
    if await tx.sql.fetchval(_HAS_ANCESTOR, parent.number, child.number):
        raise BadInput(f"{child.reference} cannot be part of {parent.reference}, which is part of it.")
    siblings = "SELECT count(*) FROM tickets WHERE parent_number = $1 AND number <> $2"
    if await tx.sql.fetchval(siblings, parent.number, child.number) >= MAX_CHILDREN:
        raise TooLarge(f"A ticket can have at most {MAX_CHILDREN} tickets under it.")
    return parent.number


async def list_children(tx: Transaction, ticket: Ticket) -> list[RelatedTicket]:
    query = select(Ticket).filter_by(parent_number=ticket.number).order_by(col(Ticket.number))
    return [_to_related_ticket(each) for each in await tx.all(query)]


async def list_links(tx: Transaction, ticket: Ticket) -> list[TicketLink]:
    links = []
    for here, there in (
        (TicketLinkRow.ticket_id, TicketLinkRow.other_id),
        (TicketLinkRow.other_id, TicketLinkRow.ticket_id),
    ):
        query = select(TicketLinkRow, Ticket).where(here == ticket.id, there == Ticket.id)
        rows: Sequence[tuple[TicketLinkRow, Ticket]] = await tx.all(
            cast(Any, query.order_by(col(Ticket.number)))
        )
        for row, other in rows:
            kind = row.kind if row.ticket_id == ticket.id else _INVERSE_RELATIONS[row.kind]
            links.append(TicketLink(kind, _to_related_ticket(other)))
    return links


async def link_tickets(
    tx: Transaction, ticket: Ticket, reference: str, relation: TicketRelation | None
) -> None:
    """Two tickets have one link at most, so this replaces theirs. No relation removes it."""
    await lock_tickets(tx)
    if (other := await _get_referenced_ticket(tx, reference)).id == ticket.id:
        raise BadInput("A ticket cannot be linked to itself.")
    pair = (ticket.id, other.id)
    between = and_(col(TicketLinkRow.ticket_id).in_(pair), col(TicketLinkRow.other_id).in_(pair))
    await tx.execute(delete(TicketLinkRow).where(between))
    tx.notify(tx.tenant_id)
    if not relation:
        return
    for each in pair:
        own = select(TicketLinkRow.kind).where(
            or_(TicketLinkRow.ticket_id == each, TicketLinkRow.other_id == each)
        )
        if len(await tx.all(own)) >= MAX_LINKS:
            raise TooLarge(f"A ticket can have at most {MAX_LINKS} links.")
    kind = next(kind for kind, seen in _INVERSE_RELATIONS.items() if relation in (kind, seen))
    first, second = pair if kind == relation else reversed(pair)
    await tx.save(TicketLinkRow(tenant_id=tx.tenant_id, ticket_id=first, other_id=second, kind=kind))
