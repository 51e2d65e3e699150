"""What can be known of a plan without running any of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from msgspec import inspect, structs

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import command_of
from deskbell.copilot.plans import MOST_STEPS, Step
from deskbell.copilot.references import Reference, references_in
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.errors import BadInput, NotAllowed
from deskbell.infra.text import mid_sentence, shortened
from deskbell.tools.audit import record_use
from deskbell.tools.policy import lasting_objection_to
from deskbell.tools.registry import Tool, Use


def check_scope(caller: Caller, step: Step) -> None:
    """Whether this person could run it, once they had said yes."""
    tool = tool_named(step.tool)
    if objection := lasting_objection_to(tool.terms, caller.rights):
        why = f"You can’t {mid_sentence(command_of(tool).label)} {objection}."
        caller.uses.append(Use(tool.name, tool.terms.risk, "refused", step.input, error=why))
        raise NotAllowed(why)


@asynccontextmanager
async def recording_refusals(caller: Caller) -> AsyncIterator[None]:
    """Around all that is done for a person, and outside any transaction that a refusal would undo."""
    try:
        yield
    finally:
        while caller.uses:
            async with caller.transaction() as tx:
                await record_use(tx, caller.uses.pop(0), None, decided_by=caller.person)


def missing_fields(tool: Tool, given: dict[str, object]) -> list[str]:
    required = [each.encode_name for each in structs.fields(tool.takes) if each.required]
    if not any(map(given.get, choices := command_of(tool).needs_one_of)):
        required += choices[:1]
    return [name for name in required if given.get(name) in (None, "")]


def check_steps(caller: Caller, steps: Sequence[Step], start: int = 0) -> None:
    """Those before `start` have been dealt with already."""
    if not 0 < len(steps) <= MOST_STEPS:
        raise BadInput(f"A plan has 1 to {MOST_STEPS} steps, and this one has {len(steps)}.")
    for index in range(start, len(steps)):
        try:
            _check_step(caller, steps[index], steps[:index])
        except BadInput as error:
            raise BadInput(f"Step {index + 1}: {error}") from None


def _check_step(caller: Caller, step: Step, earlier: Sequence[Step]) -> None:
    tool = tool_named(step.tool)
    check_scope(caller, step)
    if unknown := step.input.keys() - set(tool.takes.__struct_encode_fields__):
        raise BadInput(f"{tool.name} takes no {shortened(min(unknown), 40)!r}.")
    if missing := missing_fields(tool, step.input):
        raise BadInput(f"{tool.name} needs {missing[0]!r}.")
    for reference in references_in(step.input):
        _check_reference(reference, earlier)


def _check_reference(reference: Reference, earlier: Sequence[Step]) -> None:
    if not 0 < reference.number <= len(earlier):
        raise BadInput(f"It refers to step {reference.number}, which does not come before it.")
    step = earlier[reference.number - 1]
    tools = [step.tool, *([step.drafted_from.tool] if step.drafted_from else [])]
    if not any(_has(inspect.type_info(tool_named(each).gives), reference.path) for each in tools):
        raise BadInput(f"The result of step {reference.number} has no {'.'.join(reference.path)!r}.")


def _has(kind: inspect.Type, path: Sequence[str]) -> bool:
    if not path:
        return True
    match kind:
        case inspect.Metadata():
            return _has(kind.type, path)
        case inspect.UnionType():
            return any(_has(each, path) for each in kind.types)
        case inspect.StructType():
            return any(each.encode_name == path[0] and _has(each.type, path[1:]) for each in kind.fields)
        case inspect.CollectionType():
            return path[0].isdecimal() and _has(kind.item_type, path[1:])
    return False
