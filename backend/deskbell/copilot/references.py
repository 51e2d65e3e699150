"""How a step names an earlier one's result: `$step2.result.id`, or `$step1.result.items.0.id`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened

_REFERENCE = re.compile(r"\$step(\d{1,3})\.result((?:\.\w{1,40}|\[\d{1,3}\]){1,6})")
_MADE = "$made"

Made = Mapping[int, Sequence[str]]
"""The ids that writes have created, by the index of their step."""


class Reference(Struct, frozen=True):
    number: int
    path: tuple[str, ...]


class NothingThere(Exception):
    """The step that was referred to found nothing, so the one that refers to it is void."""

    def __init__(self, number: int) -> None:
        super().__init__(f"Step {number} left nothing to work on.")


def _parsed(value: object) -> Reference | None:
    if not isinstance(value, str) or "$step" not in value:
        return None
    if not (found := _REFERENCE.fullmatch(value)):
        raise BadInput(f"{shortened(value, 60)!r} is not a whole reference such as $step2.result.id.")
    return Reference(int(found[1]), tuple(re.findall(r"\w+", found[2])))


def references_in(value: object) -> Iterator[Reference]:
    if reference := _parsed(value):
        yield reference
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from references_in(each)


def resolved(value: Any, results: Sequence[object]) -> Any:
    """In one pass, so that a stranger's text which looks like a reference stays text."""
    if reference := _parsed(value):
        return _look_up(reference, results)
    if isinstance(value, dict):
        return {name: resolved(each, results) for name, each in value.items()}
    if isinstance(value, list):
        parts = [resolved(each, results) for each in value]
        return [item for part in parts for item in (part if isinstance(part, list | tuple) else [part])]
    return value


def _look_up(reference: Reference, results: Sequence[object]) -> object:
    value = results[reference.number - 1]
    for name in reference.path:
        if isinstance(value, list | tuple):
            value = value[int(name)] if name.isdecimal() and int(name) < len(value) else None
        else:
            value = value.get(name) if isinstance(value, dict) else None
    if value in (None, [], ()):
        raise NothingThere(reference.number)
    return value


def pinned(value: Any, made: Made) -> Any:
    """Ids that a preview made up give way to their places. They are all that is filled in after approval."""
    if isinstance(value, dict):
        return {name: pinned(each, made) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [pinned(each, made) for each in value]
    places = ([step, ids.index(value)] for step, ids in made.items() if value in ids)
    return next(({_MADE: place} for place in places), value)


def filled(value: Any, made: Made) -> Any:
    match value:
        case {"$made": [int(step), int(place)]}:
            if not 0 <= place < len(made.get(step, ())):
                raise NothingThere(step + 1)
            return made[step][place]
        case dict():
            return {name: filled(each, made) for name, each in value.items()}
        case list():
            return [filled(each, made) for each in value]
    return value


def all_of(made: Made) -> list[str]:
    return [each for step in sorted(made) for each in made[step]]
