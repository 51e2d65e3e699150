"""SQL for the copilot's threads and plans. Raw: locks, and statements that look inside a plan's JSON."""

from collections.abc import Sequence
from uuid import UUID

from msgspec.structs import asdict, replace
from sqlmodel import col, select, update

from deskbell.copilot.schemas import (
    IN_PROGRESS_STATUSES,
    CopilotAnswer,
    CopilotExchange,
    CopilotPlan,
    PlanOutdated,
)
from deskbell.copilot.tables import ExchangeRow, PlanRow
from deskbell.database.locks import lock_key
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import from_json
from deskbell.infra.errors import NotFound

MAX_THREAD_EXCHANGES = 30

_LOCK_PLAN = """
    SELECT p.plan::text, e.person FROM copilot_plans p JOIN copilot_exchanges e ON e.id = p.exchange_id
    WHERE p.id = $1 FOR UPDATE OF p
"""
_REPLACE_WAITING = """
    UPDATE copilot_plans SET plan = plan || jsonb_build_object(
        'status', 'replaced', 'version', (plan ->> 'version')::int + 1)
    WHERE plan ->> 'status' = 'proposed' AND id = (
        SELECT p.id FROM copilot_plans p JOIN copilot_exchanges e ON e.id = p.exchange_id
        WHERE e.person = $1 AND plan ->> 'status' = 'proposed' AND plan ->> 'kind' = 'plan'
          AND ($2::text IS NULL OR plan ->> 'goal' = $2)
        ORDER BY p.created_at DESC, p.id DESC LIMIT 1)
    RETURNING plan ->> 'goal'
"""
_CLEAR_THREAD = """
    DELETE FROM copilot_exchanges e WHERE person = $1 AND NOT EXISTS (
        SELECT FROM copilot_plans WHERE exchange_id = e.id AND plan ->> 'status' = ANY($2))
"""


def _to_exchange(row: ExchangeRow, plans: tuple[CopilotPlan, ...]) -> CopilotExchange:
    answer = asdict(replace(row.answer, plans=plans))
    return CopilotExchange(id=row.id, created_at=row.created_at, message=row.message, **answer)


async def replace_waiting_plan(tx: Transaction, person: str, goal: str | None) -> str | None:
    """Marks the user's latest proposed plan (with this goal, if given) as replaced, and returns its goal."""
    replaced: str | None = await tx.sql.fetchval(_REPLACE_WAITING, person, goal)
    return replaced


async def save_exchange(
    tx: Transaction, exchange_id: UUID, person: str, message: str, answer: CopilotAnswer
) -> CopilotExchange:
    stored = replace(answer, plans=())
    row = ExchangeRow(tenant_id=tx.tenant_id, id=exchange_id, person=person, message=message, answer=stored)
    await tx.save(row)
    for plan in answer.plans:
        await tx.save(PlanRow(tenant_id=tx.tenant_id, id=plan.id, exchange_id=row.id, plan=plan))
    tx.notify(tx.tenant_id)
    return _to_exchange(row, answer.plans)


async def list_exchanges(
    tx: Transaction, person: str, limit: int = MAX_THREAD_EXCHANGES
) -> list[CopilotExchange]:
    """Lists the latest exchanges, oldest first."""
    newest = col(ExchangeRow.created_at).desc(), col(ExchangeRow.id).desc()
    rows = await tx.all(select(ExchangeRow).filter_by(person=person).order_by(*newest).limit(limit))
    return await _attach_plans(tx, rows[::-1])


async def lock_exchange(tx: Transaction, exchange_id: UUID) -> CopilotExchange | None:
    """Returns the exchange if it is saved, and keeps others from saving it until `tx` ends."""
    await lock_key(tx, exchange_id.hex)
    rows = await tx.all(select(ExchangeRow).filter_by(id=exchange_id))
    return (await _attach_plans(tx, rows))[0] if rows else None


async def _attach_plans(tx: Transaction, rows: Sequence[ExchangeRow]) -> list[CopilotExchange]:
    query = select(PlanRow).where(col(PlanRow.exchange_id).in_([row.id for row in rows]))
    plans = await tx.all(query.order_by(col(PlanRow.created_at)))
    return [
        _to_exchange(row, tuple(each.plan for each in plans if each.exchange_id == row.id)) for row in rows
    ]


async def clear_thread(tx: Transaction, person: str) -> None:
    """Deletes the user's exchanges, except those with a plan under way."""
    await tx.sql.execute(_CLEAR_THREAD, person, IN_PROGRESS_STATUSES)


async def lock_plan(tx: Transaction, plan_id: UUID, person: str | None = None) -> tuple[CopilotPlan, str]:
    """Locks and returns the plan and its user. Someone else's plan looks like a missing one."""
    row = await tx.sql.fetchrow(_LOCK_PLAN, plan_id)
    if not row or person not in (None, row["person"]):
        raise NotFound("There is no such plan.")
    return from_json(row["plan"], CopilotPlan), row["person"]


async def check_plan_version(tx: Transaction, plan: CopilotPlan) -> None:
    """Locks the plan, and raises PlanOutdated if it has changed."""
    if (await lock_plan(tx, plan.id))[0].version != plan.version:
        raise PlanOutdated


async def save_plan(tx: Transaction, plan: CopilotPlan) -> CopilotPlan:
    """Saves the plan as its next version, unless it has changed meanwhile."""
    await check_plan_version(tx, plan)
    saved = replace(plan, version=plan.version + 1)
    await tx.execute(update(PlanRow).filter_by(id=plan.id).values(plan=saved))
    tx.notify(tx.tenant_id)
    return saved


async def save_follow_up(tx: Transaction, after: CopilotPlan, plan: CopilotPlan) -> None:
    (exchange_id,) = await tx.all(select(PlanRow.exchange_id).filter_by(id=after.id))
    await tx.save(PlanRow(tenant_id=tx.tenant_id, id=plan.id, exchange_id=exchange_id, plan=plan))
