"""Resolves references such as `$step2.result.id`, and checks a plan without running any of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct, inspect

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.schemas import MAX_PLAN_STEPS, PlanStep
from deskbell.copilot.tool_calls import check_permission
from deskbell.copilot.tools.registry import get_tool, missing_fields
from deskbell.infra.errors import BadInput
from deskbell.infra.text import truncate

_REFERENCE = re.compile(r"\$step(\d{1,3})\.result((?:\.\w{1,40}|\[\d{1,3}\]){1,6})")
_CREATED_ID_KEY = "$made"

CreatedIds = Mapping[int, Sequence[str]]
"""The ids that writes have created, by the index of their step."""


class StepReference(Struct, frozen=True):
    number: int
    path: tuple[str, ...]


class EmptyReference(Exception):
    """The step that was referred to found nothing, so the one that refers to it is void."""

    def __init__(self, number: int) -> None:
        super().__init__(f"Step {number} left nothing to work on.")


def _parse_reference(value: object) -> StepReference | None:
    if not isinstance(value, str) or "$step" not in value:
        return None
    if not (found := _REFERENCE.fullmatch(value)):
        raise BadInput(f"{truncate(value, 60)!r} is not a whole reference such as $step2.result.id.")
    return StepReference(int(found[1]), tuple(re.findall(r"\w+", found[2])))


def find_references(value: object) -> Iterator[StepReference]:
    if reference := _parse_reference(value):
        yield reference
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from find_references(each)


def resolve_references(value: Any, results: Sequence[object]) -> Any:
    """Replaces references with results, in one pass, so that a result which looks like one stays text."""
    if reference := _parse_reference(value):
        return _look_up(reference, results)
    if isinstance(value, dict):
        return {name: resolve_references(each, results) for name, each in value.items()}
    if isinstance(value, list):
        parts = [resolve_references(each, results) for each in value]
        return [item for part in parts for item in (part if isinstance(part, list | tuple) else [part])]
    return value


def _look_up(reference: StepReference, results: Sequence[object]) -> object:
    value = results[reference.number - 1]
    for name in reference.path:
        if isinstance(value, list | tuple):
            value = value[int(name)] if name.isdecimal() and int(name) < len(value) else None
        else:
            value = value.get(name) if isinstance(value, dict) else None
    if value in (None, [], ()):
        raise EmptyReference(reference.number)
    return value


def insert_id_placeholders(value: Any, created: CreatedIds) -> Any:
    """Replaces ids that a preview made up with placeholders. Only these are filled in after approval."""
    if isinstance(value, dict):
        return {name: insert_id_placeholders(each, created) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [insert_id_placeholders(each, created) for each in value]
    positions = ([step, ids.index(value)] for step, ids in created.items() if value in ids)
    return next(({_CREATED_ID_KEY: position} for position in positions), value)


def fill_id_placeholders(value: Any, created: CreatedIds) -> Any:
    match value:
        case {"$made": [int(step), int(position)]}:
            if not 0 <= position < len(created.get(step, ())):
                raise EmptyReference(step + 1)
            return created[step][position]
        case dict():
            return {name: fill_id_placeholders(each, created) for name, each in value.items()}
        case list():
            return [fill_id_placeholders(each, created) for each in value]
    return value


def flatten_created_ids(created: CreatedIds) -> list[str]:
    return [each for step in sorted(created) for each in created[step]]


def validate_steps(caller: CopilotCaller, steps: Sequence[PlanStep], start: int = 0) -> None:
    """Checks the steps from `start` on."""
    if not 0 < len(steps) <= MAX_PLAN_STEPS:
        raise BadInput(f"A plan has 1 to {MAX_PLAN_STEPS} steps, and this one has {len(steps)}.")
    for index in range(start, len(steps)):
        try:
            _validate_step(caller, steps[index], steps[:index])
        except BadInput as error:
            raise BadInput(f"Step {index + 1}: {error}") from None


def _validate_step(caller: CopilotCaller, step: PlanStep, earlier: Sequence[PlanStep]) -> None:
    tool = get_tool(step.tool)
    check_permission(caller, step)
    if unknown := step.input.keys() - set(tool.input_type.__struct_encode_fields__):
        raise BadInput(f"{tool.name} takes no {truncate(min(unknown), 40)!r}.")
    if missing := missing_fields(tool, step.input):
        raise BadInput(f"{tool.name} needs {missing[0]!r}.")
    for reference in find_references(step.input):
        _validate_reference(reference, earlier)


def _validate_reference(reference: StepReference, earlier: Sequence[PlanStep]) -> None:
    if not 0 < reference.number <= len(earlier):
        raise BadInput(f"It refers to step {reference.number}, which does not come before it.")
    step = earlier[reference.number - 1]
    tools = [step.tool, *([step.drafted_from.tool] if step.drafted_from else [])]
    if not any(_has_path(inspect.type_info(get_tool(each).output_type), reference.path) for each in tools):
        raise BadInput(f"The result of step {reference.number} has no {'.'.join(reference.path)!r}.")


def _has_path(kind: inspect.Type, path: Sequence[str]) -> bool:
    if not path:
        return True
    match kind:
        case inspect.Metadata():
            return _has_path(kind.type, path)
        case inspect.UnionType():
            return any(_has_path(each, path) for each in kind.types)
        case inspect.StructType():
            return any(each.encode_name == path[0] and _has_path(each.type, path[1:]) for each in kind.fields)
        case inspect.CollectionType():
            return path[0].isdecimal() and _has_path(kind.item_type, path[1:])
    return False
