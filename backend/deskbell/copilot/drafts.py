"""One write that waits for a yes. Its texts can be edited, by hand or by the model."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import UUID

from msgspec import Struct, inspect
from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.catalogue import bare, fields_of
from deskbell.copilot.checking import check_scope, recording_refusals
from deskbell.copilot.patience import patiently, why_no_answer
from deskbell.copilot.plans import Outcome, Plan, Step
from deskbell.copilot.preparing import input_of, pinned_call
from deskbell.copilot.running import command_from, fingerprint_of, preview, write
from deskbell.copilot.storing import Outdated, lock_plan, save_plan
from deskbell.copilot.toolbox import tool_named
from deskbell.copilot.tools.tickets.consulting import Form, consult
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import one_line, printable, shortened
from deskbell.tools.registry import Call

LONGEST_WISH = 300
CHANGED = "Something changed after this was shown to you. This is what it would do now."


class DraftField(Struct, frozen=True):
    name: str
    title: str
    text: str
    lines: int
    is_list: bool


def _annotation(kind: inspect.Type) -> inspect.Metadata | None:
    if isinstance(kind, inspect.UnionType):
        return next(filter(None, map(_annotation, kind.types)), None)
    return kind if isinstance(kind, inspect.Metadata) and kind.extra else None


def editable_fields(step: Step) -> list[DraftField]:
    """A field that the write leaves alone is not offered."""
    return [
        DraftField(
            field.name,
            (marked.extra_json_schema or {})["title"],
            value if isinstance(value, str) else "\n".join(value),
            (marked.extra or {})["lines"],
            isinstance(bare(field.type), inspect.CollectionType),
        )
        for field in fields_of(tool_named(step.tool).takes)
        if (marked := _annotation(field.type)) and (value := step.input.get(field.name)) is not None
    ]


async def _previewed(caller: Caller, call: Call) -> Step:
    given = input_of(call)
    check_scope(caller, Step(call.tool, given))
    result = await preview(caller, call)
    fingerprint = fingerprint_of(result.changes, result.made)
    return Step(
        call.tool, given, pinned=given, fingerprint=fingerprint, outcome=Outcome.of(call.tool, result)
    )


async def draft_of(caller: Caller, call: Call) -> Plan:
    step = await _previewed(caller, call)
    return Plan(kind="draft", goal=step.label, steps=(step,))


def _with_edits(step: Step, edits: Mapping[str, str]) -> Call:
    fields = {each.name: each for each in editable_fields(step)}
    if unknown := edits.keys() - fields.keys():
        raise BadInput(f"This draft has no field {shortened(min(unknown), 40)!r} to edit.")
    values: dict[str, Any] = {
        name: [*filter(None, map(one_line, text.splitlines()))] if fields[name].is_list else text
        for name, text in edits.items()
    }
    return command_from(step.tool, step.input | values)


async def accept(caller: Caller, plan: Plan, edits: Mapping[str, str]) -> Plan:
    """If the data has changed under it, it is shown again with the edits kept."""
    shown = plan.steps[0]
    # In this order, so that a change at any moment is caught by one fingerprint or the other.
    edited = await _previewed(caller, _with_edits(shown, edits))
    unedited = edited if edited.input == shown.input else await _previewed(caller, pinned_call(shown, {}))
    async with caller.transaction() as tx:
        current, _ = await lock_plan(tx, plan.id)
        if current.status == "done":
            return current
        if unedited.fingerprint != shown.fingerprint:
            return await save_plan(tx, replace(plan, steps=(edited,), note=CHANGED))
        result = await write(caller, tx, pinned_call(edited, {}), edited.fingerprint)
        done = replace(edited, status="done", outcome=Outcome.of(edited.tool, result))
        return await save_plan(tx, replace(plan, status="done", steps=(done,), note=""))


class _Rewritten(Form, frozen=True):
    text: str


async def refine(
    caller: Caller, plan_id: UUID, version: int, name: str, wish: str, edits: Mapping[str, str]
) -> Plan:
    """The model rewrites this one field. What was typed in the others is kept."""
    async with caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
    if (plan.kind, plan.status, plan.version) != ("draft", "proposed", version):
        raise Outdated
    if len(wish := one_line(wish)) > LONGEST_WISH:
        raise BadInput(f"Say what to change in up to {LONGEST_WISH} characters.")
    step = plan.steps[0]
    texts = {each.name: edits.get(each.name, each.text) for each in editable_fields(step)}
    if name not in texts:
        raise BadInput(f"This draft has no field {shortened(name, 40)!r} to refine.")
    _with_edits(step, {each: text for each, text in edits.items() if text.strip()})  # too long is not sent
    task = f"Rewrite the draft's {name}, keeping any list to one item a line: {wish or 'make it clearer.'}"
    try:
        rewritten = await patiently(partial(consult, caller, task, _Rewritten, draft=texts))
    except ModelUnavailable as error:
        raise Unavailable(why_no_answer(error)) from error
    async with recording_refusals(caller):
        refined = await _previewed(caller, _with_edits(step, texts | {name: printable(rewritten.text)}))
    async with caller.transaction() as tx:
        return await save_plan(tx, replace(plan, steps=(refined,), note=""))
