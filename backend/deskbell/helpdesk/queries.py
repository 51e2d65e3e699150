"""SQL for cases, helpdesk settings, tool runs and approvals."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from sqlmodel import col, func, select, update

from deskbell.conversations.schemas import Conversation
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, build_page, decode_cursor
from deskbell.database.transaction import Transaction
from deskbell.helpdesk.schemas import Case, FixCounts, PendingApproval
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.tables import CaseRow, HelpdeskRow
from deskbell.infra.codec import from_json, to_json
from deskbell.tools.schemas import ToolRunStatus
from deskbell.tools.tables import ToolRun

_UPSERT_CASE = """
    INSERT INTO cases (tenant_id, id, created_at, updated_at, conversation_id, customer_id,
                       state, outcome, evidence, ticket_id)
    VALUES ($1, $2, $3, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (tenant_id, id) DO UPDATE
    SET updated_at = $3, state = $6, outcome = $7, evidence = $8, ticket_id = $9
"""

_LIST_APPROVALS = """
    SELECT run.id, run.conversation_id, run.tool, run.risk, run.input::text, run.created_at,
           chat.customer_id, chat.name, chat.email, chat.case_title AS problem
    FROM tool_runs AS run JOIN conversations AS chat ON chat.id = run.conversation_id
    WHERE run.status = 'awaiting_approval'
      AND ($2::timestamptz IS NULL OR (run.created_at, run.id) > ($2, $3))
    ORDER BY run.created_at, run.id LIMIT $1
"""


async def load_case(tx: Transaction, case_id: UUID) -> Case:
    return from_json(await tx.sql.fetchval("SELECT state::text FROM cases WHERE id = $1", case_id), Case)


async def save_case(tx: Transaction, conversation: Conversation, case: Case, now: datetime) -> None:
    await tx.sql.execute(
        _UPSERT_CASE,
        *(tx.tenant_id, case.id, now, conversation.id, conversation.customer_id),
        *(to_json(case), case.outcome, case.evidence, case.ticket_id),
    )


async def mark_verified_by_staff(tx: Transaction, ticket_id: UUID) -> None:
    """Someone on the team has seen that the ticket's problem is gone."""
    unchecked = update(CaseRow).filter_by(ticket_id=ticket_id, evidence=None)
    for _ in range(await tx.execute(unchecked.values(evidence="staff"))):
        tx.count("fixes", "staff")


async def list_approvals(
    tx: Transaction, helpdesk: Helpdesk, limit: int = DEFAULT_PAGE_SIZE, cursor: str | None = None
) -> Page[PendingApproval]:
    """Those that have waited longest first."""
    approvals = []
    for row in await tx.sql.fetch(
        _LIST_APPROVALS, limit + 1, *(decode_cursor(cursor) if cursor else (None, None))
    ):
        tool, given = helpdesk.tool(row["tool"]), from_json(row["input"], dict[str, Any])
        fields: dict[str, Any] = dict(row, input=given, action=tool.name if tool else row["tool"])
        approvals.append(PendingApproval(**fields))
    return build_page(approvals, limit, lambda each: (each.created_at, each.id))


async def count_fixes(tx: Transaction, **of: UUID) -> FixCounts:
    """Of one `ticket_id` or `conversation_id`, or else of the whole business."""
    counts = select(col(CaseRow.evidence), func.count()).filter_by(**of).group_by(col(CaseRow.evidence))
    rows: Sequence[tuple[str | None, int]] = await tx.all(cast(Any, counts))
    return FixCounts(**{evidence: count for evidence, count in rows if evidence})


async def load_helpdesk(tx: Transaction) -> Helpdesk:
    return await tx.first(select(HelpdeskRow.helpdesk)) or Helpdesk()


async def transition_tool_run(
    tx: Transaction, run_id: UUID, old: list[ToolRunStatus], new: ToolRunStatus, **more: object
) -> bool:
    change = update(ToolRun).where(col(ToolRun.id) == run_id, col(ToolRun.status).in_(old))
    tx.notify(tx.tenant_id)
    return bool(await tx.execute(change.values(status=new, **more)))


async def cancel_tool_run(tx: Transaction, run_id: UUID) -> None:
    await transition_tool_run(tx, run_id, ["awaiting_approval", "queued"], "cancelled")


async def count_approvals(tx: Transaction) -> int:
    count: int = await tx.sql.fetchval("SELECT count(*) FROM tool_runs WHERE status = 'awaiting_approval'")
    return count
