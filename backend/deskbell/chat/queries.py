"""The SQL of a turn that belongs to no other package: a visitor's tickets, and undoing a preview."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from uuid import UUID

from sqlmodel import col, or_, select

from deskbell.database.transaction import Transaction
from deskbell.helpdesk.tables import CaseRow
from deskbell.tickets.schemas import parse_ticket_number
from deskbell.tickets.tables import Ticket

MAX_TICKETS = 5


async def list_visitor_tickets(
    tx: Transaction, conversation_id: UUID, reference: str | None
) -> Sequence[Ticket]:
    """This chat's latest tickets, or the one that is named if it is this chat's or public."""
    linked = select(CaseRow.ticket_id).filter_by(conversation_id=conversation_id)
    is_own = or_(col(Ticket.conversation_id) == conversation_id, col(Ticket.id).in_(linked))
    query = select(Ticket).order_by(col(Ticket.number).desc()).limit(MAX_TICKETS)
    if not reference:
        return await tx.all(query.where(is_own))
    named = query.filter_by(number=parse_ticket_number(reference))
    return await tx.all(named.where(or_(is_own, col(Ticket.public))))


@asynccontextmanager
async def rolled_back(tx: Transaction) -> AsyncIterator[None]:
    await tx.sql.execute("SAVEPOINT preview")
    yield
    await tx.sql.execute("ROLLBACK TO preview")
    tx.counted.clear()
