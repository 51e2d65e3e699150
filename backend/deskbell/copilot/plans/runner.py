"""Runs an approved plan, replans after a failed step, and verifies the goal.

Each write commits together with its step's status, so a restart repeats nothing.
"""

import dataclasses
import re
from contextlib import suppress
from uuid import UUID

from msgspec.structs import replace

from deskbell.accounts.api_keys import is_active_key_actor
from deskbell.accounts.queries import find_user, get_user_roles
from deskbell.accounts.roles import Role
from deskbell.copilot import prompts
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.drafts import DATA_CHANGED_NOTE
from deskbell.copilot.plans.preview import StepFailed, build_pinned_call, created_ids_by_step, preview_plan
from deskbell.copilot.plans.validation import fill_id_placeholders, flatten_created_ids, validate_steps
from deskbell.copilot.queries import check_plan_version, lock_plan, save_follow_up, save_plan
from deskbell.copilot.retry import describe_llm_error, is_transient
from deskbell.copilot.schemas import CopilotPlan, PlanOutdated, PlanVerdict, StepOutcome
from deskbell.copilot.tool_calls import audit_tool_uses, parse_call, run_read, run_write
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_json
from deskbell.infra.errors import AppError, NotAllowed, NotFound
from deskbell.llm.schemas import LLMUnavailable
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tools.registry import ToolCall

MAX_TICKETS_REREAD = 6

_VERIFY_PROMPT = """\
Their plan has run, and the data has been read again. If the goal is met, answer with the action reply and
one sentence. If not, answer with plan: what is missing as text, and any calls that would do it as a plan.\
"""

_REPLAN_PROMPT = """\
A step of their plan has failed for good. Answer with the action plan and the calls that replace it and all
after it, numbered on from step {number}. You cannot look first:
begin with any search that you need. If nothing else would reach the goal, answer with reply."""


async def _verify_plan(caller: CopilotCaller, plan: CopilotPlan) -> tuple[CopilotPlan, CopilotPlan | None]:
    """Returns the plan with its verdict, and a follow-up plan for what is missing, if there is one."""
    follow_up = None
    if plan.until_empty:
        verdict = await _verify_nothing_left(caller, plan, plan.until_empty - 1)
    elif not caller.has_llm:
        verdict = PlanVerdict(None, "There is no language model to check the goal.")
    else:
        try:
            current = [prompts.summarize_outcome(each) for each in await _reread(caller, plan)]
            facts = prompts.data_turn(plan=prompts.summarize_plan(plan), now=current)
            decision = await prompts.request_decision(caller, _VERIFY_PROMPT, [facts])
            verdict = PlanVerdict(decision.action == "reply" and not decision.steps, decision.text)
            follow_up = await _build_follow_up(caller, plan, decision)
        except LLMUnavailable as error:
            if error.transient:
                raise
            verdict = PlanVerdict(None, describe_llm_error(error))
    return replace(plan, status="done", verdict=verdict), follow_up


async def _verify_nothing_left(caller: CopilotCaller, plan: CopilotPlan, index: int) -> PlanVerdict:
    call = build_pinned_call(plan.steps[index], {})
    result = await run_read(caller, call)
    if not result.data.ids:
        # Such as a class that nobody has booked yet, and that has no teacher.
        changes = [change for step in plan.steps[:index] if step.outcome for change in step.outcome.changes]
        left = [f"{change.subject}: {change.what}" for change in changes if change.warns]
        return PlanVerdict(not left, " ".join(left) or result.text)
    text = f"{result.text} Nothing was cancelled: find another time, or call the customer."
    return PlanVerdict(False, text, StepOutcome.from_result(call.tool, result))


def _build_reread_calls(plan: CopilotPlan) -> list[ToolCall]:
    created = created_ids_by_step(plan.steps, "done")
    done = [step for step in plan.steps if step.status == "done"]
    reads = [step for step in done if not step.writes and not step.needs_llm]
    touched = to_json([created, [fill_id_placeholders(step.pinned, created) for step in done if step.writes]])
    tickets = list(dict.fromkeys(re.findall(r'"(T-\d+)"', touched)))[:MAX_TICKETS_REREAD]
    return [
        *(build_pinned_call(step, created) for step in reads),
        *(parse_call("view_ticket", {"ticket": ticket}) for ticket in tickets),
    ]


async def _reread(caller: CopilotCaller, plan: CopilotPlan) -> list[StepOutcome]:
    found = []
    for call in _build_reread_calls(plan):
        with suppress(AppError):
            found.append(StepOutcome.from_result(call.tool, await run_read(caller, call)))
    return found


async def _build_follow_up(
    caller: CopilotCaller, plan: CopilotPlan, decision: prompts.LLMDecision
) -> CopilotPlan | None:
    with suppress(AppError):
        validate_steps(caller, decision.steps)
        follow_up = CopilotPlan(goal=plan.goal, steps=decision.steps, note="This would do the rest.")
        follow_up = await preview_plan(caller, follow_up)
        return follow_up if follow_up.will_write else None
    return None


async def _current_role(tx: Transaction, person: str) -> Role | None:
    if user := await find_user(tx, person):
        return "owner" if user.is_operator else (await get_user_roles(tx, user)).get(tx.tenant_id)
    return "owner" if await is_active_key_actor(tx, person) else None


async def run_plan(runtime: Runtime, tenant_id: UUID, plan_id: UUID) -> None:
    """Runs the plan step by step. A transient error ends the job, which is retried from the same step."""
    # Whoever else has changed or erased the plan meanwhile has the last word.
    with suppress(PlanOutdated, NotFound):
        while True:
            business = await get_business(runtime.database, tenant_id)
            async with runtime.database.transaction(tenant_id) as tx:
                plan, person = await lock_plan(tx, plan_id)
                if not plan.under_way:
                    return
                if not (role := await _current_role(tx, person)):
                    await save_plan(tx, _stop_plan(plan, "Whoever approved this no longer has access."))
                    return
            caller = CopilotCaller(runtime, business, person, role)
            async with audit_tool_uses(caller):
                await _advance_plan(caller, plan)


async def _advance_plan(caller: CopilotCaller, plan: CopilotPlan) -> None:
    follow_up, index = None, plan.next_index
    if plan.status == "approved":
        plan = await _recheck_preview(caller, plan)
    elif plan.status == "revising":
        plan = await _recover_plan(caller, plan)
    elif plan.status == "checking":
        plan, follow_up = await _verify_plan(caller, plan)
    elif index is None:
        plan = replace(plan, status="checking")
    elif plan.steps[index].writes:
        return await _run_write_step(caller, plan, index)
    else:
        plan = await _run_read_step(caller, plan, index)
    async with caller.transaction() as tx:
        await save_plan(tx, plan)
        if follow_up:
            await save_follow_up(tx, plan, follow_up)
    return None


async def _recheck_preview(caller: CopilotCaller, plan: CopilotPlan) -> CopilotPlan:
    """Previews again before the first write, so that an outdated plan is not left half done."""
    try:
        current = await preview_plan(caller, plan)
    except StepFailed:
        return replace(plan, status="revising")
    if [step.fingerprint for step in current.steps] == [step.fingerprint for step in plan.steps]:
        return replace(plan, status="running")
    return replace(current, status="proposed", note=DATA_CHANGED_NOTE)


async def _run_write_step(caller: CopilotCaller, plan: CopilotPlan, index: int) -> None:
    step, created = plan.steps[index], created_ids_by_step(plan.steps[:index], "done")
    assert step.fingerprint, "a write that was not previewed cannot have been approved"
    async with caller.transaction() as tx:
        await check_plan_version(tx, plan)
        try:
            # Only the person's approval of this version sets a plan running.
            writer = dataclasses.replace(caller, consented=plan.status == "running")
            call = build_pinned_call(step, created)
            result = await run_write(writer, tx, call, step.fingerprint, flatten_created_ids(created))
            plan = plan.with_step(index, status="done", outcome=StepOutcome.from_result(step.tool, result))
        except AppError as error:
            if is_transient(error):
                raise
            plan = replace(plan, status="revising")
        await save_plan(tx, plan)


async def _run_read_step(caller: CopilotCaller, plan: CopilotPlan, index: int) -> CopilotPlan:
    """Runs a read only to fill its card, since every write's input was pinned before approval."""
    step, created = plan.steps[index], created_ids_by_step(plan.steps[:index], "done")
    try:
        result = await run_read(caller, build_pinned_call(step, created))
    except AppError as error:
        if is_transient(error):
            raise
        return plan.with_step(index, status="failed", outcome=None, note=str(error))
    return plan.with_step(index, status="done", outcome=StepOutcome.from_result(step.tool, result))


async def give_up_on_plan(runtime: Runtime, tenant_id: UUID, plan_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        plan, _person = await lock_plan(tx, plan_id)
        if plan.status == "checking":
            note = "I couldn’t check whether the goal is met."
            await save_plan(tx, replace(plan, status="done", note=note))
        elif plan.under_way:
            await save_plan(tx, _stop_plan(plan, "It kept failing, so I gave up. Ask again to do the rest."))


def _stop_plan(plan: CopilotPlan, note: str) -> CopilotPlan:
    return replace(plan, status="stopped", note=note)


async def _recover_plan(caller: CopilotCaller, plan: CopilotPlan) -> CopilotPlan:
    try:
        return _propose_again(await preview_plan(caller, plan), DATA_CHANGED_NOTE)
    except StepFailed as failure:
        failed = plan.with_step(failure.index, status="failed", outcome=None, note=str(failure.cause))
        if caller.has_llm and not isinstance(failure.cause, NotAllowed):
            with suppress(AppError):
                if revised := await _replan(caller, failed, failure.index):
                    return _propose_again(revised, f"{failure} Here is another way.")
        return _stop_plan(failed, f"Step {failure.index + 1} can’t be done, so I stopped.")


def _propose_again(plan: CopilotPlan, note: str) -> CopilotPlan:
    return replace(plan, status="proposed", note=note) if plan.will_write else replace(plan, status="running")


async def _replan(caller: CopilotCaller, plan: CopilotPlan, index: int) -> CopilotPlan | None:
    facts = prompts.data_turn(plan=prompts.summarize_plan(plan))
    try:
        decision = await prompts.request_decision(caller, _REPLAN_PROMPT.format(number=index + 1), [facts])
        if not decision.steps:
            return None
        revised = replace(plan, steps=(*plan.steps[:index], *decision.steps))
        validate_steps(caller, revised.steps, start=index)
        return await preview_plan(caller, revised)
    except LLMUnavailable as error:
        if is_transient(error):
            raise
        return None
