"""Works out all that a plan would do: its reads run, and its writes are rehearsed on top of each other."""

from collections.abc import Sequence
from dataclasses import replace as with_attributes
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskbell.copilot.caller import Caller, Rehearsal
from deskbell.copilot.checking import check_scope, check_steps
from deskbell.copilot.commands import command_of
from deskbell.copilot.exchanges import Answer
from deskbell.copilot.patience import is_passing, patiently
from deskbell.copilot.plans import Outcome, Plan, Step
from deskbell.copilot.references import Made, NothingThere, all_of, filled, pinned, resolved
from deskbell.copilot.running import command_from, fingerprint_of, read, rehearse
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import Refusal
from deskbell.tools.registry import Call


class StepRefused(Refusal):
    status = 409

    def __init__(self, index: int, cause: Refusal) -> None:
        super().__init__(f"Step {index + 1}: {cause}")
        self.index, self.cause = index, cause


def input_of(call: Call) -> dict[str, Any]:
    return {name: value for name, value in to_plain(call).items() if name != "tool"}


def made_by(steps: Sequence[Step], *statuses: str) -> dict[int, Sequence[str]]:
    return {
        index: step.outcome.made
        for index, step in enumerate(steps)
        if step.outcome and step.status in statuses
    }


def pinned_call(step: Step, made: Made) -> Call:
    return command_from(step.tool, filled(step.pinned, made))


async def propose(caller: Caller, plan: Plan) -> Answer:
    check_steps(caller, plan.steps)
    plan = await prepared(caller, plan)
    if not plan.will_write:
        plan = replace(plan, status="done", note=f"There is nothing to change. {plan.note}".strip())
    return Answer("plan", plans=(plan,))


async def prepared(caller: Caller, plan: Plan) -> Plan:
    """Changes nothing. A step that was prepared before keeps its input, and is only previewed again."""
    steps: list[Step] = []
    for index, step in enumerate(plan.steps):
        try:
            steps.append(await _prepared(caller, step, steps) if step.status == "waiting" else step)
        except NothingThere as nothing:
            steps.append(replace(step, status="void", outcome=None, fingerprint=None, note=str(nothing)))
        except Refusal as refusal:
            if is_passing(refusal):
                raise
            raise StepRefused(index, refusal) from refusal
    return replace(plan, steps=tuple(steps))


async def _prepared(caller: Caller, step: Step, earlier: Sequence[Step]) -> Step:
    check_scope(caller, step)
    if step.pinned is None:
        given = resolved(step.input, [*map(_data_of, earlier)])
        step = replace(step, pinned=pinned(given, made_by(earlier, "waiting")))
    elif not step.writes:
        return step
    return await (_previewed if step.writes else _read_ahead)(caller, step, earlier)


def _data_of(step: Step) -> dict[str, Any]:
    outcomes = (step.drafted_from, step.outcome) if step.status in ("waiting", "done") else ()
    return {name: value for each in outcomes if each for name, value in (each.data or {}).items()}


async def _replay(caller: Caller, earlier: Sequence[Step], tx: Rehearsal) -> Made:
    made = made_by(earlier, "done")
    for index, step in enumerate(earlier):
        if step.will_write:
            made[index] = (await rehearse(caller, tx, pinned_call(step, made))).made
    return made


async def _previewed(caller: Caller, step: Step, earlier: Sequence[Step]) -> Step:
    async with caller.rehearsal() as tx:
        made = await _replay(caller, earlier, tx)
        result = await rehearse(caller, tx, pinned_call(step, made))
    fingerprint = fingerprint_of(result.changes, [*all_of(made), *result.made])
    return replace(step, outcome=Outcome.of(step.tool, result), fingerprint=fingerprint)


async def _read_ahead(caller: Caller, step: Step, earlier: Sequence[Step]) -> Step:
    after_writes = any(each.will_write for each in earlier)
    reader = with_attributes(
        caller, earlier_writes=partial(_replay, caller, earlier) if after_writes else None
    )
    result = await patiently(partial(read, reader, pinned_call(step, made_by(earlier, "waiting", "done"))))
    outcome = Outcome.of(step.tool, result)
    if result.proposal:
        given = pinned(input_of(result.proposal), made_by(earlier, "waiting"))
        write = Step(result.proposal.tool, step.input, pinned=given, drafted_from=outcome)
        return await _prepared(caller, write, earlier)
    # What it saw of rehearsed writes is gone, so it reads again in its turn. A model is not paid twice.
    again = after_writes and not command_of(tool_named(step.tool)).needs_model
    return replace(step, outcome=outcome, status="waiting" if again else "done")
