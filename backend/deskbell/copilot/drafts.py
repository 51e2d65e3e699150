"""Drafts: single writes that wait for approval, and whose texts can be edited by hand or by the LLM."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import UUID

from msgspec import Struct, inspect
from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.plans.preview import build_pinned_call
from deskbell.copilot.queries import lock_plan, save_plan
from deskbell.copilot.retry import describe_llm_error, retry_llm_call
from deskbell.copilot.schemas import CopilotPlan, PlanOutdated, PlanStep, StepOutcome
from deskbell.copilot.tool_calls import (
    audit_tool_uses,
    call_to_input,
    check_permission,
    fingerprint_changes,
    parse_call,
    preview_write,
    run_write,
)
from deskbell.copilot.tools.base import LLMForm, fill_form
from deskbell.copilot.tools.registry import get_tool, struct_fields, unwrap_type
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.text import one_line, strip_unprintable, truncate
from deskbell.llm.schemas import LLMUnavailable
from deskbell.tools.registry import ToolCall

MAX_INSTRUCTION_LENGTH = 300
DATA_CHANGED_NOTE = "Something changed after this was shown to you. This is what it would do now."


class DraftField(Struct, frozen=True):
    name: str
    title: str
    text: str
    lines: int
    is_list: bool


def _editable_metadata(kind: inspect.Type) -> inspect.Metadata | None:
    if isinstance(kind, inspect.UnionType):
        return next(filter(None, map(_editable_metadata, kind.types)), None)
    return kind if isinstance(kind, inspect.Metadata) and kind.extra else None


def editable_fields(step: PlanStep) -> list[DraftField]:
    """Lists the editable texts that the write sets."""
    return [
        DraftField(
            field.name,
            (metadata.extra_json_schema or {})["title"],
            value if isinstance(value, str) else "\n".join(value),
            (metadata.extra or {})["lines"],
            isinstance(unwrap_type(field.type), inspect.CollectionType),
        )
        for field in struct_fields(get_tool(step.tool).input_type)
        if (metadata := _editable_metadata(field.type)) and (value := step.input.get(field.name)) is not None
    ]


async def _preview_step(caller: CopilotCaller, call: ToolCall) -> PlanStep:
    fields = call_to_input(call)
    step = PlanStep(call.tool, fields, pinned=fields)
    check_permission(caller, step)
    result = await preview_write(caller, call)
    fingerprint = fingerprint_changes(result.changes, result.made)
    return replace(step, fingerprint=fingerprint, outcome=StepOutcome.from_result(call.tool, result))


async def create_draft(caller: CopilotCaller, call: ToolCall) -> CopilotPlan:
    step = await _preview_step(caller, call)
    return CopilotPlan(kind="draft", goal=step.label, steps=(step,))


def _apply_edits(step: PlanStep, edits: Mapping[str, str]) -> ToolCall:
    fields = {each.name: each for each in editable_fields(step)}
    if unknown := edits.keys() - fields.keys():
        raise BadInput(f"This draft has no field {truncate(min(unknown), 40)!r} to edit.")
    values: dict[str, Any] = {
        name: [*filter(None, map(one_line, text.splitlines()))] if fields[name].is_list else text
        for name, text in edits.items()
    }
    return parse_call(step.tool, step.input | values)


async def accept_draft(caller: CopilotCaller, plan: CopilotPlan, edits: Mapping[str, str]) -> CopilotPlan:
    """Runs the edited draft. If the data has changed under it, it is shown again with the edits kept."""
    shown = plan.steps[0]
    # In this order, so that a change at any moment is caught by one fingerprint or the other.
    edited = await _preview_step(caller, _apply_edits(shown, edits))
    unedited = edited
    if edited.input != shown.input:
        unedited = await _preview_step(caller, build_pinned_call(shown, {}))
    async with caller.transaction() as tx:
        current, _ = await lock_plan(tx, plan.id)
        if current.status == "done":
            return current
        if unedited.fingerprint != shown.fingerprint:
            return await save_plan(tx, replace(plan, steps=(edited,), note=DATA_CHANGED_NOTE))
        result = await run_write(caller, tx, build_pinned_call(edited, {}), edited.fingerprint)
        done = replace(edited, status="done", outcome=StepOutcome.from_result(edited.tool, result))
        return await save_plan(tx, replace(plan, status="done", steps=(done,), note=""))


class _Rewritten(LLMForm, frozen=True):
    text: str


async def refine_draft(
    caller: CopilotCaller, plan_id: UUID, version: int, name: str, instruction: str, edits: Mapping[str, str]
) -> CopilotPlan:
    """Has the LLM rewrite one field. What was typed in the others is kept."""
    async with caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
    if (plan.kind, plan.status, plan.version) != ("draft", "proposed", version):
        raise PlanOutdated
    if len(instruction := one_line(instruction)) > MAX_INSTRUCTION_LENGTH:
        raise BadInput(f"Say what to change in up to {MAX_INSTRUCTION_LENGTH} characters.")
    step = plan.steps[0]
    texts = {each.name: edits.get(each.name, each.text) for each in editable_fields(step)}
    if name not in texts:
        raise BadInput(f"This draft has no field {truncate(name, 40)!r} to refine.")
    _apply_edits(step, {each: text for each, text in edits.items() if text.strip()})  # Checks their lengths.
    instruction = instruction or "make it clearer."
    task = f"Rewrite the draft's {name}, keeping any list to one item a line: {instruction}"
    try:
        rewritten = await retry_llm_call(partial(fill_form, caller, task, _Rewritten, draft=texts))
    except LLMUnavailable as error:
        raise Unavailable(describe_llm_error(error)) from error
    texts[name] = strip_unprintable(rewritten.text)
    async with audit_tool_uses(caller):
        refined = await _preview_step(caller, _apply_edits(step, texts))
    async with caller.transaction() as tx:
        return await save_plan(tx, replace(plan, steps=(refined,), note=""))
