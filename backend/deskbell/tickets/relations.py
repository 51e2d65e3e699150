"""Parents, children and links between tickets."""

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.text import truncate
from deskbell.tickets import queries
from deskbell.tickets.schemas import INVERSE_RELATIONS, TicketRelation
from deskbell.tickets.tables import Ticket, TicketLinkRow

MAX_CHILDREN = 500
MAX_LINKS = 100


async def _get_referenced_ticket(tx: Transaction, reference: str) -> Ticket:
    """Gets a ticket that is named in a form, where a missing one is bad input rather than a missing page."""
    if ticket := await queries.find_ticket(tx, reference):
        return ticket
    raise BadInput(f"There is no ticket {truncate(reference, 40)}. Give a reference such as T-12.")


async def resolve_parent(tx: Transaction, child: Ticket, reference: str) -> int:
    """The caller holds `lock_tickets`, or two changes could each make half of a cycle."""
    parent = await _get_referenced_ticket(tx, reference)
    if parent.number == child.number:
        raise BadInput(f"{child.reference} cannot be part of itself.")
    if await queries.has_ancestor(tx, parent, child):
        raise BadInput(f"{child.reference} cannot be part of {parent.reference}, which is part of it.")
    if await queries.count_other_children(tx, parent, child) >= MAX_CHILDREN:
        raise TooLarge(f"A ticket can have at most {MAX_CHILDREN} tickets under it.")
    return parent.number


async def link_tickets(
    tx: Transaction, ticket: Ticket, reference: str, relation: TicketRelation | None
) -> None:
    """Replaces the one link that two tickets may have. A `relation` of None removes it."""
    await queries.lock_tickets(tx)
    if (other := await _get_referenced_ticket(tx, reference)).id == ticket.id:
        raise BadInput("A ticket cannot be linked to itself.")
    pair = (ticket.id, other.id)
    await queries.delete_link(tx, pair)
    tx.notify(tx.tenant_id)
    if not relation:
        return
    for each in pair:
        if await queries.count_links(tx, each) >= MAX_LINKS:
            raise TooLarge(f"A ticket can have at most {MAX_LINKS} links.")
    kind = next(kind for kind, inverse in INVERSE_RELATIONS.items() if relation in (kind, inverse))
    first, second = pair if kind == relation else reversed(pair)
    await tx.save(TicketLinkRow(tenant_id=tx.tenant_id, ticket_id=first, other_id=second, kind=kind))
