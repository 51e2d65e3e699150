"""Answers a message to the copilot, and approves or rejects its plans and drafts."""

import dataclasses
from collections.abc import Awaitable, Mapping, Sequence
from datetime import date
from uuid import UUID

from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.commands import dispatch
from deskbell.copilot.commands.syntax import is_help, parse_exact_command
from deskbell.copilot.drafts import accept_draft
from deskbell.copilot.jobs import RUN_PLAN
from deskbell.copilot.llm_loop import answer_with_llm
from deskbell.copilot.plans.sick_day import answer_absence
from deskbell.copilot.queries import (
    list_exchanges,
    lock_exchange,
    lock_plan,
    replace_waiting_plan,
    save_exchange,
    save_plan,
)
from deskbell.copilot.retry import describe_llm_error
from deskbell.copilot.schemas import CopilotAnswer, CopilotExchange, CopilotPlan, ExactCommand, PlanOutdated
from deskbell.copilot.steps import execute_write, is_complete_write, run_step
from deskbell.copilot.tool_calls import audit_tool_uses, check_permission
from deskbell.copilot.tools.base import resolve_staff
from deskbell.infra.edit_conflicts import idempotency_id
from deskbell.infra.errors import AppError, BadInput, Conflict
from deskbell.infra.ids import new_id
from deskbell.infra.text import strip_unprintable
from deskbell.llm.schemas import LLMUnavailable
from deskbell.understanding.copilot_reader import understand_staff

MAX_MESSAGE_LENGTH = 2000
MAX_HISTORY_EXCHANGES = 5


async def answer_message(caller: CopilotCaller, text: str, client_id: str = "") -> CopilotExchange:
    """Answers and saves a message. Idempotent: with the same `client_id`, nothing is done twice."""
    if not 0 < len(message := strip_unprintable(text)) <= MAX_MESSAGE_LENGTH:
        raise BadInput(f"Write a message of up to {MAX_MESSAGE_LENGTH:,} characters.")
    exchange_id = idempotency_id(client_id, caller.person, message) if client_id else new_id()
    async with caller.transaction() as tx:
        if earlier := await lock_exchange(tx, exchange_id):
            return earlier
        thread = await list_exchanges(tx, caller.person, MAX_HISTORY_EXCHANGES)
    return await _save_answer(caller, exchange_id, message, _route_message(caller, message, thread))


async def report_absence(caller: CopilotCaller, staff: str, day: date) -> CopilotExchange:
    """Proposes the sick-day plan, from a form."""
    name = resolve_staff(caller.business, staff).name
    message = f"{name} is off sick on {caller.business.labels.day(day)}."
    absence: dict[str, object] = {"staff": staff, "day": day.isoformat()}
    return await _save_answer(caller, new_id(), message, answer_absence(caller, absence))


async def _save_answer(
    caller: CopilotCaller, exchange_id: UUID, message: str, answering: Awaitable[CopilotAnswer | ExactCommand]
) -> CopilotExchange:
    try:
        answer = await answering
    except AppError as error:
        answer = CopilotAnswer("none", str(error))
    except LLMUnavailable as error:
        answer = CopilotAnswer("none", describe_llm_error(error))
    async with audit_tool_uses(caller), caller.transaction() as tx:
        if earlier := await lock_exchange(tx, exchange_id):
            return earlier
        if isinstance(answer, ExactCommand):
            answer = await execute_write(caller, tx, answer)
        for plan in answer.plans:
            # So that both cannot be approved. The LLM may be revising any plan; a built-in one, only itself.
            goal = plan.goal if plan.is_built_in else None
            if plan.kind == "plan" and (replaced := await replace_waiting_plan(tx, caller.person, goal)):
                text = f"{answer.text} This replaces the waiting plan “{replaced}”."
                answer = replace(answer, text=text.strip())
        return await save_exchange(tx, exchange_id, caller.person, message, answer)


async def _route_message(
    caller: CopilotCaller, message: str, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | ExactCommand:
    """Finds the answer, changing nothing. A spelled-out write is returned, to commit with its exchange."""
    if is_help(message):
        return CopilotAnswer("none", dispatch.HELP)
    if exact := parse_exact_command(message):
        at_once = exact.spelled_out and is_complete_write(exact.step)
        return exact if at_once else await run_step(caller, exact.step)
    understood = await understand_staff(message, dispatch.build_reader_context(caller))
    if sure := await dispatch.answer_if_sure(caller, understood, thread):
        return sure
    if caller.has_llm:
        return await answer_with_llm(caller, understood, thread)
    return await dispatch.answer_without_llm(caller, understood, thread) or CopilotAnswer(
        "none", dispatch.NOT_UNDERSTOOD
    )


async def get_plan(caller: CopilotCaller, plan_id: UUID) -> CopilotPlan:
    async with caller.transaction() as tx:
        return (await lock_plan(tx, plan_id, caller.person))[0]


async def approve_plan(
    caller: CopilotCaller, plan_id: UUID, version: int, edits: Mapping[str, str]
) -> CopilotPlan:
    """Runs a draft at once, or queues a plan's job. A second click does nothing."""
    async with audit_tool_uses(caller), caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
        if plan.under_way or plan.status == "done":
            return plan
        if (plan.status, plan.version) != ("proposed", version):
            raise PlanOutdated
        if plan.kind == "plan":
            if edits:
                raise BadInput("Only a draft can be edited. To change a plan, say what should be different.")
            for step in plan.steps:
                if step.status == "waiting":
                    check_permission(caller, step)
            await RUN_PLAN.enqueue(tx, plan.id)
            return await save_plan(tx, replace(plan, status="approved", note=""))
    async with audit_tool_uses(caller):
        return await accept_draft(dataclasses.replace(caller, consented=True), plan, edits)


async def reject_plan(caller: CopilotCaller, plan_id: UUID) -> CopilotPlan:
    """Stops a plan that is under way after its current step. What it has done stays done."""
    async with caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
        if plan.status == "done":
            raise Conflict("This has been done already.")
        if plan.under_way or plan.status == "proposed":
            begun = any(step.writes and step.status == "done" for step in plan.steps)
            return await save_plan(tx, replace(plan, status="stopped" if begun else "rejected", note=""))
    return plan
