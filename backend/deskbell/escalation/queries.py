"""The SQL for escalations, and for their tickets' first replies."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, select, update

from deskbell.database.transaction import Transaction
from deskbell.escalation.tables import Escalation
from deskbell.tickets.tables import Ticket


async def get_open_escalations(tx: Transaction, conversation_ids: Sequence[UUID]) -> dict[UUID, Escalation]:
    """The latest of each conversation that has one."""
    query = (
        select(Escalation)
        .filter_by(resolved_at=None)
        .where(col(Escalation.conversation_id).in_(conversation_ids))
    )
    return {each.conversation_id: each for each in await tx.all(query.order_by(col(Escalation.id)))}


async def close_escalations(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    unresolved = update(Escalation).filter_by(conversation_id=conversation_id, resolved_at=None)
    await tx.execute(unresolved.values(resolved_at=now))


async def record_first_reply(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    waiting = update(Ticket).filter_by(conversation_id=conversation_id, replied_at=None)
    await tx.execute(waiting.values(replied_at=now))
