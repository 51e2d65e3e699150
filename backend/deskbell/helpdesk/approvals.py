"""The tool calls that wait for a person, with what that person needs to know."""

from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Struct

from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.codec import from_json
from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, Page, page_of, position_of
from deskbell.tools.policy import Risk

_WAITING = """
    SELECT run.id, run.conversation_id, run.tool, run.risk, run.input::text, run.created_at,
           chat.customer_id, chat.name, chat.email, chat.case_title AS problem
    FROM tool_runs AS run JOIN conversations AS chat ON chat.id = run.conversation_id
    WHERE run.status = 'awaiting_approval'
      AND ($2::timestamptz IS NULL OR (run.created_at, run.id) > ($2, $3))
    ORDER BY run.created_at, run.id LIMIT $1
"""


class Approval(Struct, frozen=True):
    id: UUID
    conversation_id: UUID
    tool: str
    action: str
    """The tool's name, as the visitor was told it."""
    risk: Risk
    input: dict[str, Any]
    customer_id: str | None
    """From the signed identity. A name or an email may only have been typed."""
    name: str | None
    email: str | None
    problem: str | None
    created_at: datetime


async def list_approvals(
    tx: Transaction, helpdesk: Helpdesk, limit: int = DEFAULT_SIZE, cursor: str | None = None
) -> Page[Approval]:
    """Those that have waited longest first."""
    approvals = []
    for row in await tx.sql.fetch(_WAITING, limit + 1, *(position_of(cursor) if cursor else (None, None))):
        tool, given = helpdesk.tool(row["tool"]), from_json(row["input"], dict[str, Any])
        fields: dict[str, Any] = dict(row, input=given, action=tool.name if tool else row["tool"])
        approvals.append(Approval(**fields))
    return page_of(approvals, limit, lambda each: (each.created_at, each.id))
