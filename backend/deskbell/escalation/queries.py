"""The SQL for escalations, and for their tickets' first replies."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, select, update

from deskbell.database.transaction import Transaction
from deskbell.escalation.tables import Escalation
from deskbell.tickets.schemas import UNFINISHED_STATUSES
from deskbell.tickets.tables import Ticket


async def get_open_escalations(tx: Transaction, conversation_ids: Sequence[UUID]) -> dict[UUID, Escalation]:
    """The latest open escalation of each conversation that has one."""
    query = select(Escalation).where(col(Escalation.conversation_id).in_(conversation_ids))
    escalations = await tx.all(query.filter_by(resolved_at=None).order_by(col(Escalation.id)))
    return {each.conversation_id: each for each in escalations}


async def was_ever_escalated(tx: Transaction, conversation_id: UUID) -> bool:
    return bool(await tx.first(select(Escalation.id).filter_by(conversation_id=conversation_id)))


async def close_escalations(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    unresolved = update(Escalation).filter_by(conversation_id=conversation_id, resolved_at=None)
    await tx.execute(unresolved.values(resolved_at=now))


async def record_first_reply(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    waiting = update(Ticket).filter_by(conversation_id=conversation_id, replied_at=None)
    await tx.execute(waiting.values(replied_at=now))


async def lock_unanswered_ticket(tx: Transaction, ticket_id: UUID) -> Ticket | None:
    """The ticket, if it is unfinished and has had neither a reply nor a reminder."""
    query = select(Ticket).filter_by(id=ticket_id, replied_at=None, reminded_at=None)
    return await tx.first(query.where(col(Ticket.status).in_(UNFINISHED_STATUSES)).with_for_update())
