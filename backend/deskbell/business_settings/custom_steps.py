"""Keys and buttons for the steps that an owner adds to the template."""

from collections.abc import Mapping, Sequence
from typing import Any

from deskbell.business_settings.items import generate_key
from deskbell.flows.template import CORE_STEP_KINDS, DONE, FlowStep, FlowTemplate
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput

MAX_OPTIONS = 20


def merge_options(old: FlowStep, edits: Sequence[Mapping[str, Any]]) -> list[object]:
    """A step's buttons. One whose `key` the step has keeps its other settings, and a new one gets a key."""
    labels = {edit["label"].casefold() for edit in edits}
    if not 2 <= len(edits) <= MAX_OPTIONS or len(labels) < len(edits):
        raise BadInput(f"Give from 2 to {MAX_OPTIONS} buttons to choose from, each with different words.")
    taken = {str(each.key) for each in old.options}
    options: list[object] = []
    for edit in edits:
        kept = old.option(edit["key"])
        key = str(kept.key) if kept else generate_key(edit["label"], taken)
        taken.add(key)
        options.append({**(to_plain(kept) if kept else {}), **edit, "key": key})
    return options


def generate_step_key(template: FlowTemplate, label: str) -> str:
    taken = {*CORE_STEP_KINDS, DONE, "staff", "booking", *(each.name for each in template.steps)}
    return generate_key(label, taken)
