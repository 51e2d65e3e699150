"""Previews a plan: runs its reads, and dry-runs its writes on top of each other."""

from collections.abc import Sequence
from dataclasses import replace as with_attributes
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller, DryRunTransaction
from deskbell.copilot.plans.validation import (
    CreatedIds,
    EmptyReference,
    fill_id_placeholders,
    flatten_created_ids,
    insert_id_placeholders,
    resolve_references,
    validate_steps,
)
from deskbell.copilot.retry import is_transient, retry_llm_call
from deskbell.copilot.schemas import CopilotAnswer, CopilotPlan, PlanStep, StepOutcome
from deskbell.copilot.tool_calls import (
    call_to_input,
    check_permission,
    dry_run_write,
    fingerprint_changes,
    parse_call,
    run_read,
)
from deskbell.copilot.tools.base import input_class
from deskbell.copilot.tools.registry import get_tool
from deskbell.infra.errors import AppError
from deskbell.tools.registry import ToolCall


class StepFailed(AppError):
    status = 409

    def __init__(self, index: int, cause: AppError) -> None:
        super().__init__(f"Step {index + 1}: {cause}")
        self.index, self.cause = index, cause


def created_ids_by_step(steps: Sequence[PlanStep], *statuses: str) -> dict[int, Sequence[str]]:
    return {
        index: step.outcome.made
        for index, step in enumerate(steps)
        if step.outcome and step.status in statuses
    }


def build_pinned_call(step: PlanStep, made: CreatedIds) -> ToolCall:
    return parse_call(step.tool, fill_id_placeholders(step.pinned, made))


async def propose_plan(caller: CopilotCaller, plan: CopilotPlan) -> CopilotAnswer:
    validate_steps(caller, plan.steps)
    plan = await preview_plan(caller, plan)
    if not plan.will_write:
        plan = replace(plan, status="done", note=f"There is nothing to change. {plan.note}".strip())
    return CopilotAnswer("plan", plans=(plan,))


async def preview_plan(caller: CopilotCaller, plan: CopilotPlan) -> CopilotPlan:
    """Changes nothing. A step that was prepared before keeps its input, and is only previewed again."""
    steps: list[PlanStep] = []
    for index, step in enumerate(plan.steps):
        try:
            steps.append(await _preview_step(caller, step, steps) if step.status == "waiting" else step)
        except EmptyReference as nothing:
            steps.append(replace(step, status="void", outcome=None, fingerprint=None, note=str(nothing)))
        except AppError as refusal:
            if is_transient(refusal):
                raise
            raise StepFailed(index, refusal) from refusal
    return replace(plan, steps=tuple(steps))


async def _preview_step(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    check_permission(caller, step)
    if step.pinned is None:
        given = resolve_references(step.input, [*map(_step_data, earlier)])
        step = replace(step, pinned=insert_id_placeholders(given, created_ids_by_step(earlier, "waiting")))
    elif not step.writes:
        return step
    return await (_preview_write if step.writes else _preview_read)(caller, step, earlier)


def _step_data(step: PlanStep) -> dict[str, Any]:
    outcomes = (step.drafted_from, step.outcome) if step.status in ("waiting", "done") else ()
    return {name: value for each in outcomes if each for name, value in (each.data or {}).items()}


async def _replay_writes(
    caller: CopilotCaller, earlier: Sequence[PlanStep], tx: DryRunTransaction
) -> CreatedIds:
    made = created_ids_by_step(earlier, "done")
    for index, step in enumerate(earlier):
        if step.will_write:
            made[index] = (await dry_run_write(caller, tx, build_pinned_call(step, made))).made
    return made


async def _preview_write(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    async with caller.dry_run() as tx:
        made = await _replay_writes(caller, earlier, tx)
        result = await dry_run_write(caller, tx, build_pinned_call(step, made))
    fingerprint = fingerprint_changes(result.changes, [*flatten_created_ids(made), *result.made])
    return replace(step, outcome=StepOutcome.from_result(step.tool, result), fingerprint=fingerprint)


async def _preview_read(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    after_writes = any(each.will_write for each in earlier)
    reader = with_attributes(
        caller, replay_earlier_writes=partial(_replay_writes, caller, earlier) if after_writes else None
    )
    result = await retry_llm_call(
        partial(run_read, reader, build_pinned_call(step, created_ids_by_step(earlier, "waiting", "done")))
    )
    outcome = StepOutcome.from_result(step.tool, result)
    if result.proposal:
        given = insert_id_placeholders(
            call_to_input(result.proposal), created_ids_by_step(earlier, "waiting")
        )
        write = PlanStep(result.proposal.tool, step.input, pinned=given, drafted_from=outcome)
        return await _preview_step(caller, write, earlier)
    # What it saw of rehearsed writes is gone, so it reads again in its turn. A model is not paid twice.
    again = after_writes and not input_class(get_tool(step.tool)).needs_llm
    return replace(step, outcome=outcome, status="waiting" if again else "done")
