"""The record of every audited call."""

from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.tools.policy import Risk
from deskbell.tools.registry import Use
from deskbell.tools.tables import RunStatus, ToolRun


class ListedRun(Struct, frozen=True):
    id: UUID
    conversation_id: UUID | None
    tool: str
    risk: Risk
    status: RunStatus
    input: dict[str, Any]
    output: Any
    error: str | None
    decided_by: str | None
    created_at: datetime


async def record_use(
    tx: Transaction,
    use: Use,
    conversation_id: UUID | None,
    run_id: UUID | None = None,
    *,
    decided_by: str | None = None,
) -> None:
    """With the id of a run that was waiting, completes its record."""
    run = ToolRun(
        tenant_id=tx.tenant_id,
        id=run_id or new_id(),
        conversation_id=conversation_id,
        decided_by=decided_by,
        **asdict(use),
    )
    outcome = {"status": use.status, "output": use.output, "error": use.error}
    upsert = insert(ToolRun).values(run.model_dump())
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id", "id"], set_=outcome))
    tx.announce(tx.tenant_id)


async def get_run(tx: Transaction, run_id: UUID) -> ToolRun:
    if run := await tx.first(select(ToolRun).filter_by(id=run_id)):
        return run
    raise NotFound("There is no such tool call.")


async def list_runs(
    tx: Transaction,
    status: RunStatus | None = None,
    *,
    conversation_id: UUID | None = None,
    cursor: str | None = None,
    limit: int = DEFAULT_SIZE,
) -> Page[ListedRun]:
    wanted = {"status": status, "conversation_id": conversation_id}
    query = select(ToolRun).filter_by(**{name: value for name, value in wanted.items() if value})
    return await newest_first(tx, query, ListedRun, cursor, limit)
