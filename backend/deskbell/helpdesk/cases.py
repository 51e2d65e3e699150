"""Storing cases. One under way is written with its conversation, whose version guards both."""

from datetime import datetime
from uuid import UUID

from sqlmodel import update

from deskbell.conversations.conversation import Conversation
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.tables import CaseRow
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal

CASE_NEWS = Signal("helpdesk.news")
"""Something that a conversation's case waits for may have happened. Its subject is the conversation."""

_SAVE = """
    INSERT INTO cases (tenant_id, id, created_at, updated_at, conversation_id, customer_id,
                       state, outcome, evidence, ticket_id)
    VALUES ($1, $2, $3, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (tenant_id, id) DO UPDATE
    SET updated_at = $3, state = $6, outcome = $7, evidence = $8, ticket_id = $9
"""


async def load_case(tx: Transaction, case_id: UUID) -> Case:
    return from_json(await tx.sql.fetchval("SELECT state::text FROM cases WHERE id = $1", case_id), Case)


async def save_case(tx: Transaction, conversation: Conversation, case: Case, now: datetime) -> None:
    await tx.sql.execute(
        _SAVE,
        *(tx.tenant_id, case.id, now, conversation.id, conversation.customer_id),
        *(to_json(case), case.outcome, case.evidence, case.ticket_id),
    )


async def verify_by_staff(tx: Transaction, ticket_id: UUID) -> None:
    """Someone on the team has seen that the ticket's problem is gone."""
    unchecked = update(CaseRow).filter_by(ticket_id=ticket_id, evidence=None)
    for _ in range(await tx.execute(unchecked.values(evidence="staff"))):
        tx.count("fixes", "staff")
