"""Opening tickets, and finding them."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

import msgspec
from sqlmodel import col, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.tickets.github.mirroring import find_repository, goes_by_itself, queue_mirror
from deskbell.tickets.listing import ListedTicket, number_in
from deskbell.tickets.tables import UNFINISHED, Ticket
from deskbell.tickets.vectors import queue_embedding
from deskbell.webhooks.events import emit

MOST_PUBLIC = 200


async def lock_tickets(tx: Transaction) -> None:
    """For whatever spans tickets: numbers, parents, links and milestones. Take it before any ticket's row."""
    await tx.sql.execute("SELECT pg_advisory_xact_lock(5, hashtext($1))", tx.tenant_id.hex)


async def open_ticket(tx: Transaction, ticket: Ticket) -> Ticket:
    """Gives it the next number."""
    await lock_tickets(tx)
    ticket.number = await tx.sql.fetchval("SELECT coalesce(max(number), 0) + 1 FROM tickets")
    await tx.save(ticket)
    await queue_embedding(tx)
    await emit_ticket(tx, "ticket.created", ticket)
    if (repository := await find_repository(tx)) and goes_by_itself(ticket, repository):
        await queue_mirror(tx, ticket)
    tx.announce(tx.tenant_id)
    return ticket


async def emit_ticket(
    tx: Transaction, event: Literal["ticket.created", "ticket.updated"], ticket: Ticket
) -> None:
    await emit(tx, event, ticket.id, msgspec.convert(ticket, ListedTicket, from_attributes=True))


async def get_ticket(tx: Transaction, id_or_reference: UUID | str, *, lock: bool = False) -> Ticket:
    try:
        query = select(Ticket).filter_by(id=UUID(str(id_or_reference)))
    except ValueError:
        query = select(Ticket).filter_by(number=number_in(str(id_or_reference)))
    # What was read earlier in this transaction, before the lock, may be out of date.
    query = query.execution_options(populate_existing=True)
    if ticket := await tx.first(query.with_for_update(key_share=True) if lock else query):
        return ticket
    raise NotFound("There is no such ticket.")


async def public_issues(tx: Transaction) -> Sequence[Ticket]:
    """The newest that are not finished."""
    query = select(Ticket).filter_by(public=True).where(col(Ticket.status).in_(UNFINISHED))
    return await tx.all(query.order_by(col(Ticket.number).desc()).limit(MOST_PUBLIC))
