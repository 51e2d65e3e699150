"""Notices when a business's file would undo what was changed in the dashboard since it was last applied."""

from collections.abc import Iterator, Mapping
from typing import Any

from deskbell.infra.errors import Conflict
from deskbell.infra.text import listed

MOST_NAMED = 8


def _settings_in(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, list) and value and all(isinstance(each, dict) and "key" in each for each in value):
        value = {each["key"]: each for each in value}
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _settings_in(inner, (*place, name))
    elif value not in (None, []):
        yield place, value


def refuse_to_undo(filed: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    """Each is the business as a file. Where the file gives a new value, that is its author's choice."""
    old, edited, new = (dict(_settings_in({**each, "template": None})) for each in (filed, before, after))
    undone = [place for place in edited | old if edited.get(place) != old.get(place) == new.get(place)]
    if names := list(dict.fromkeys(" ".join(place[:2]) for place in undone)):
        raise Conflict(
            f"The file would undo changes made in the dashboard or by the API: {listed(names[:MOST_NAMED])}. "
            "Nothing was saved. Start from `tenant export`, or add --replace."
        )
