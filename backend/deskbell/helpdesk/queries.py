"""SQL for cases, product events, helpdesk settings, tool runs and approvals.

Raw: loading and saving a case (each chat turn), and approvals (counted on each dashboard page).
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import and_, col, func, or_, select, update

from deskbell.conversations.schemas import Conversation
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, build_page, decode_cursor
from deskbell.database.transaction import Transaction
from deskbell.helpdesk.schemas import Case, FixCounts, FixEvidence, PendingApproval
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.tables import CaseRow, HelpdeskRow, ProductEventRow
from deskbell.infra.codec import from_json, to_json
from deskbell.tools.policy import ToolRunStatus
from deskbell.tools.tables import ToolRun

MAX_CASES_PER_EVENT = 50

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
        tx.tenant_id,
        case.id,
        now,
        conversation.id,
        conversation.customer_id,
        to_json(case),
        case.outcome,
        case.evidence,
        case.ticket_id,
    )


async def find_recorded_fix(tx: Transaction, case_id: UUID) -> tuple[datetime, FixEvidence] | None:
    """Returns when the case ended, and how its fix is known."""
    query: Any = select(CaseRow.updated_at, CaseRow.evidence).filter_by(id=case_id)
    return await tx.first(query.where(col(CaseRow.evidence).is_not(None)))


async def lock_cases_awaiting_evidence(
    tx: Transaction, case_id: UUID | None, customer_id: str | None, late_since: datetime
) -> Sequence[CaseRow]:
    """Locks the latest cases that are open, or ended on the visitor's word after `late_since`."""
    filters = {"id": case_id, "customer_id": customer_id}
    query = select(CaseRow).filter_by(**{name: value for name, value in filters.items() if value})
    ended_unverified = and_(CaseRow.evidence == "said_so", CaseRow.updated_at > late_since)
    query = query.where(or_(col(CaseRow.outcome).is_(None), ended_unverified))
    return await tx.all(query.order_by(col(CaseRow.id).desc()).limit(MAX_CASES_PER_EVENT).with_for_update())


async def insert_product_event(tx: Transaction, event: ProductEventRow) -> None:
    await tx.execute(insert(ProductEventRow).values(event.model_dump()).on_conflict_do_nothing())


async def list_event_data(
    tx: Transaction, case_id: UUID, kind: str, since: datetime
) -> Sequence[dict[str, str]]:
    events: Any = select(ProductEventRow.data).filter_by(case_id=case_id, type=kind)
    return await tx.all(events.where(ProductEventRow.received_at >= since))


async def mark_verified_by_event(tx: Transaction, case_id: UUID) -> datetime | None:
    """Returns when the case ended, or None unless it had ended on the visitor's word."""
    unverified = update(CaseRow).filter_by(id=case_id, evidence="said_so")
    if await tx.execute(unverified.values(evidence="verified")):
        return await tx.first(select(CaseRow.updated_at).filter_by(id=case_id))
    return None


async def mark_verified_by_staff(tx: Transaction, ticket_id: UUID) -> None:
    """Someone on the team has seen that the ticket's problem is gone."""
    unchecked = update(CaseRow).filter_by(ticket_id=ticket_id, evidence=None)
    for _ in range(await tx.execute(unchecked.values(evidence="staff"))):
        tx.count("fixes", "staff")


async def list_approvals(
    tx: Transaction, helpdesk: Helpdesk, limit: int = DEFAULT_PAGE_SIZE, cursor: str | None = None
) -> Page[PendingApproval]:
    """Lists the tool runs that wait for approval, oldest first."""
    after = decode_cursor(cursor) if cursor else (None, None)
    approvals = []
    for row in await tx.sql.fetch(_LIST_APPROVALS, limit + 1, *after):
        tool, arguments = helpdesk.tool(row["tool"]), from_json(row["input"], dict[str, Any])
        fields: dict[str, Any] = dict(row, input=arguments, action=tool.name if tool else row["tool"])
        approvals.append(PendingApproval(**fields))
    return build_page(approvals, limit, lambda each: (each.created_at, each.id))


async def count_fixes(tx: Transaction, **filters: UUID) -> FixCounts:
    """Counts the fixes of one `ticket_id` or `conversation_id`, or else of the whole business."""
    counts = select(col(CaseRow.evidence), func.count()).filter_by(**filters).group_by(col(CaseRow.evidence))
    rows: Sequence[tuple[str | None, int]] = await tx.all(cast(Any, counts))
    return FixCounts(**{evidence: count for evidence, count in rows if evidence})


async def load_helpdesk(tx: Transaction) -> Helpdesk:
    return await tx.first(select(HelpdeskRow.helpdesk)) or Helpdesk()


async def upsert_helpdesk(tx: Transaction, helpdesk: Helpdesk) -> None:
    upsert = insert(HelpdeskRow).values(tenant_id=tx.tenant_id, helpdesk=helpdesk)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_={"helpdesk": helpdesk}))


async def lock_tool_run(tx: Transaction, run_id: UUID) -> ToolRun | None:
    return await tx.first(select(ToolRun).filter_by(id=run_id).with_for_update())


async def transition_tool_run(
    tx: Transaction, run_id: UUID, old: list[ToolRunStatus], new: ToolRunStatus, **values: object
) -> bool:
    change = update(ToolRun).where(col(ToolRun.id) == run_id, col(ToolRun.status).in_(old))
    tx.notify(tx.tenant_id)
    return bool(await tx.execute(change.values(status=new, **values)))


async def cancel_tool_run(tx: Transaction, run_id: UUID) -> None:
    await transition_tool_run(tx, run_id, ["awaiting_approval", "queued"], "cancelled")


async def count_approvals(tx: Transaction) -> int:
    count: int = await tx.sql.fetchval("SELECT count(*) FROM tool_runs WHERE status = 'awaiting_approval'")
    return count
