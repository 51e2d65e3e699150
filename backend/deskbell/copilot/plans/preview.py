"""Previews a plan: runs its reads, and dry-runs its writes on top of each other."""

import dataclasses
from collections.abc import Sequence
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


def build_pinned_call(step: PlanStep, created: CreatedIds) -> ToolCall:
    return parse_call(step.tool, fill_id_placeholders(step.pinned, created))


async def propose_plan(caller: CopilotCaller, plan: CopilotPlan) -> CopilotAnswer:
    validate_steps(caller, plan.steps)
    plan = await preview_plan(caller, plan)
    if not plan.will_write:
        plan = replace(plan, status="done", note=f"There is nothing to change. {plan.note}".strip())
    return CopilotAnswer("plan", plans=(plan,))


async def preview_plan(caller: CopilotCaller, plan: CopilotPlan) -> CopilotPlan:
    """Previews the waiting steps, changing nothing. A step that was pinned before keeps its input."""
    steps: list[PlanStep] = []
    for index, step in enumerate(plan.steps):
        try:
            steps.append(await _preview_step(caller, step, steps) if step.status == "waiting" else step)
        except EmptyReference as error:
            steps.append(replace(step, status="void", outcome=None, fingerprint=None, note=str(error)))
        except AppError as error:
            if is_transient(error):
                raise
            raise StepFailed(index, error) from error
    return replace(plan, steps=tuple(steps))


async def _preview_step(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    check_permission(caller, step)
    if step.pinned is None:
        fields = resolve_references(step.input, [*map(_step_data, earlier)])
        step = replace(step, pinned=insert_id_placeholders(fields, created_ids_by_step(earlier, "waiting")))
    elif not step.writes:
        return step
    return await (_preview_write if step.writes else _preview_read)(caller, step, earlier)


def _step_data(step: PlanStep) -> dict[str, Any]:
    outcomes = (step.drafted_from, step.outcome) if step.status in ("waiting", "done") else ()
    return {name: value for each in outcomes if each for name, value in (each.data or {}).items()}


async def _replay_writes(
    caller: CopilotCaller, earlier: Sequence[PlanStep], tx: DryRunTransaction
) -> CreatedIds:
    created = created_ids_by_step(earlier, "done")
    for index, step in enumerate(earlier):
        if step.will_write:
            created[index] = (await dry_run_write(caller, tx, build_pinned_call(step, created))).made
    return created


async def _preview_write(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    async with caller.dry_run() as tx:
        created = await _replay_writes(caller, earlier, tx)
        result = await dry_run_write(caller, tx, build_pinned_call(step, created))
    fingerprint = fingerprint_changes(result.changes, [*flatten_created_ids(created), *result.made])
    return replace(step, outcome=StepOutcome.from_result(step.tool, result), fingerprint=fingerprint)


async def _preview_read(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> PlanStep:
    after_writes = any(each.will_write for each in earlier)
    replay = partial(_replay_writes, caller, earlier) if after_writes else None
    reader = dataclasses.replace(caller, replay_earlier_writes=replay)
    call = build_pinned_call(step, created_ids_by_step(earlier, "waiting", "done"))
    result = await retry_llm_call(partial(run_read, reader, call))
    outcome = StepOutcome.from_result(step.tool, result)
    if result.proposal:
        created = created_ids_by_step(earlier, "waiting")
        fields = insert_id_placeholders(call_to_input(result.proposal), created)
        write = PlanStep(result.proposal.tool, step.input, pinned=fields, drafted_from=outcome)
        return await _preview_step(caller, write, earlier)
    # What it saw of dry-run writes is gone, so it reads again in its turn. The LLM is not paid twice.
    again = after_writes and not step.needs_llm
    return replace(step, outcome=outcome, status="waiting" if again else "done")
