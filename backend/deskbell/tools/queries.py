"""SQL for the audit trail of tool runs."""

from uuid import UUID

from msgspec.structs import asdict
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import select

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_id
from deskbell.tools.policy import ListedToolRun, ToolCallRecord, ToolRunStatus
from deskbell.tools.tables import ToolRun


async def record_tool_run(
    tx: Transaction,
    record: ToolCallRecord,
    conversation_id: UUID | None,
    run_id: UUID | None = None,
    *,
    decided_by: str | None = None,
) -> None:
    """Stores a run. With the id of one that was waiting, completes its record."""
    run = ToolRun(
        tenant_id=tx.tenant_id,
        id=run_id or new_id(),
        conversation_id=conversation_id,
        decided_by=decided_by,
        **asdict(record),
    )
    outcome = {"status": record.status, "output": record.output, "error": record.error}
    upsert = insert(ToolRun).values(run.model_dump())
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id", "id"], set_=outcome))
    tx.notify(tx.tenant_id)


async def get_tool_run(tx: Transaction, run_id: UUID) -> ToolRun:
    if run := await tx.first(select(ToolRun).filter_by(id=run_id)):
        return run
    raise NotFound("There is no such tool call.")


async def list_tool_runs(
    tx: Transaction,
    status: ToolRunStatus | None = None,
    *,
    conversation_id: UUID | None = None,
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[ListedToolRun]:
    filters = {"status": status, "conversation_id": conversation_id}
    query = select(ToolRun).filter_by(**{name: value for name, value in filters.items() if value})
    return await paginate(tx, query, ListedToolRun, cursor, limit)
