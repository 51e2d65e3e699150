"""A runbook, its validation, and the rule that picks its next step. Steps only lead forward."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Annotated, Literal, get_args

from msgspec import Meta, field
from msgspec.structs import replace

from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.yaml_file import KeyPath
from deskbell.tenants.schemas import Key, Name, Paragraph, Phrases, ShortText, StrictStruct

StepKind = Literal["ask", "instruct", "tool", "verify", "escalate"]
STEP_KINDS: tuple[StepKind, ...] = get_args(StepKind)

ValueName = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]{0,39}\Z")]
Values = Annotated[dict[ValueName, ShortText], Meta(max_length=20)]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FIELDS_BY_KIND: dict[StepKind, set[str]] = {
    "ask": {"options", "save_as", "like", "next"},
    "instruct": {"steps", "otherwise"},
    "tool": {"input", "branches", "next", "otherwise"},
    "verify": {"event", "poll", "input", "expect", "minutes", "otherwise"},
    "escalate": set(),
}


class RunbookOption(StrictStruct, frozen=True, kw_only=True):
    label: Name
    aliases: Phrases = ()
    next: Key | None = None


class RunbookBranch(StrictStruct, frozen=True, kw_only=True):
    when: Values
    next: Key


class RunbookStep(StrictStruct, frozen=True, kw_only=True):
    key: Key
    ask: Paragraph | None = None
    instruct: Paragraph | None = None
    tool: Key | None = None
    verify: Paragraph | None = None
    escalate: Paragraph | None = None
    """What to recommend to staff."""

    options: Annotated[tuple[RunbookOption, ...], Meta(max_length=10)] = ()
    save_as: ValueName | None = None
    like: Name | None = None
    """An example of the answer, such as "EX-1042", by whose shape it is picked out of a message."""
    steps: Annotated[tuple[Paragraph, ...], Meta(max_length=20)] = ()
    input: Values = field(default_factory=dict)
    branches: Annotated[tuple[RunbookBranch, ...], Meta(max_length=20)] = ()
    event: Name | None = None
    poll: Key | None = None
    expect: Values = field(default_factory=dict)
    minutes: Annotated[int, Meta(ge=1, le=24 * 60)] = 10
    next: Key | None = None
    otherwise: Key | None = None

    @property
    def kind(self) -> StepKind:
        return next(kind for kind in STEP_KINDS if getattr(self, kind))

    @property
    def text(self) -> str:
        return str(getattr(self, self.kind))

    @property
    def referenced_values(self) -> set[str]:
        """The saved values that its texts and branches refer to."""
        conditions = [condition for branch in self.branches for condition in branch.when.items()]
        texts = (self.text, *self.steps, *self.input.values(), *self.expect.values())
        placeholders = _PLACEHOLDER.findall(" ".join((*texts, *(wanted for _, wanted in conditions))))
        return {*placeholders, *(name for name, _ in conditions)}

    @property
    def targets(self) -> list[Key]:
        named = (self.next, self.otherwise, *(o.next for o in self.options), *(b.next for b in self.branches))
        return [key for key in named if key]


class Runbook(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    """The problem, as visitors are told it."""
    cause: Paragraph | None = None
    product: Key | None = None
    error_codes: Phrases = ()
    phrases: Phrases = ()
    entries: Phrases = ()
    """Titles or ids of the knowledge entries that lead to it. A title still counts after a rename."""
    steps: Annotated[tuple[RunbookStep, ...], Meta(min_length=1, max_length=50)]

    def step(self, key: str | None) -> RunbookStep | None:
        return next((step for step in self.steps if step.key == key), None)

    def lists_entry(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.entries)

    def steps_after(self, step: RunbookStep) -> tuple[RunbookStep, ...]:
        return self.steps[self.steps.index(step) + 1 :]

    def verify_step_after(self, step: RunbookStep) -> RunbookStep | None:
        """The verify step that follows a fix, if one does."""
        return next((each for each in self.steps_after(step)[:1] if each.verify), None)


def next_step_after_success(
    runbook: Runbook, step: RunbookStep, values: Mapping[str, str], chosen: RunbookOption | None
) -> RunbookStep | None:
    """Returns the step after an answer or a tool's result, or None when the runbook has run out."""
    branch = chosen or next((each for each in step.branches if values_match(each.when, values, values)), None)
    return runbook.step((branch and branch.next) or step.next) or next(iter(runbook.steps_after(step)), None)


def next_step_after_failure(runbook: Runbook, step: RunbookStep) -> RunbookStep | None:
    """Returns the step after a fix that failed or was declined, skipping its verify steps."""
    later = (each for each in runbook.steps_after(step) if not each.verify)
    return runbook.step(step.otherwise) or next(later, None)


def fill_placeholders(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def values_match(expected: Mapping[str, str], actual: Mapping[str, str], values: Mapping[str, str]) -> bool:
    return all(
        name in actual and actual[name].casefold() == fill_placeholders(wanted, values).casefold()
        for name, wanted in expected.items()
    )


def values_contradict(
    expected: Mapping[str, str], actual: Mapping[str, str], values: Mapping[str, str]
) -> bool:
    """Whether they have the saved values that are expected, such as an order's number, but another result."""
    subject = {name: wanted for name, wanted in expected.items() if _PLACEHOLDER.search(wanted)}
    reported = {name: wanted for name, wanted in expected.items() if name in actual}
    return values_match(subject, actual, values) and not values_match(reported, actual, values)


def extract_by_example(example: str, text: str) -> str | None:
    """Finds the one value in the text that is shaped like the example, with any digits and letter case."""
    parts = re.split(r"\d+", example)
    digits = r"(\d{1,30})"
    shape = re.compile(rf"(?<!\w){digits.join(map(re.escape, parts))}(?!\w)", re.IGNORECASE)
    found = {each.groups() for each in shape.finditer(text)}
    return "".join(a + b for a, b in zip(parts, (*found.pop(), ""), strict=True)) if len(found) == 1 else None


def parse_answer_by_example(example: str, text: str) -> str | None:
    """Like `extract_by_example`, but in a direct answer the number alone will do."""
    is_bare = (number := text.strip(" #.")).isdecimal() and len(re.findall(r"\d+", example)) == 1
    return extract_by_example(example, re.sub(r"\d+", number, example) if is_bare else text)


def validate_runbook(runbook: Runbook) -> Iterator[tuple[str, KeyPath]]:
    keys = [step.key for step in runbook.steps]
    for index, step in enumerate(runbook.steps):
        if problem := _validate_step(step, keys[:index], keys[index + 1 :]):
            yield problem, ("steps", index)


def _validate_step(step: RunbookStep, earlier: list[Key], later: list[Key]) -> str | None:
    if sum(bool(getattr(step, kind)) for kind in STEP_KINDS) != 1:
        return "a step needs exactly one of ask, instruct, tool, verify and escalate"
    defaults = RunbookStep(key=step.key)
    fields_set = {
        name for name in RunbookStep.__struct_fields__ if getattr(step, name) != getattr(defaults, name)
    }
    if stray := fields_set - {step.kind} - _FIELDS_BY_KIND[step.kind]:
        return f"`{min(stray)}` does not belong on this kind of step ({step.kind})"
    if step.key in earlier:
        return f"the key {step.key} is used twice"
    if missing := [key for key in step.targets if key not in later]:
        return f"{missing[0]} is not a later step: a runbook only goes forward"
    if step.verify and bool(step.event) == bool(step.poll):
        return "a verify step needs either `event` or `poll`"
    if step.poll and not step.expect:
        return "`poll` needs `expect`, the result that shows that the fix worked"
    if step.like and (step.options or not step.save_as or not re.search(r"\d", step.like)):
        return "`like` needs `save_as`, no options, and an example with digits in it"
    return None


def get_step_index(runbook: Runbook, key: str) -> int:
    if not (step := runbook.step(key)):
        raise NotFound("There is no such step.")
    return runbook.steps.index(step)


def first_runbook_steps() -> tuple[RunbookStep, ...]:
    """A new runbook hands its cases to the team until it has steps of its own."""
    return (RunbookStep(key=Key("hand-over"), escalate="The steps did not fix it. Please take a look."),)


def next_step_key(runbook: Runbook) -> str:
    return next(f"step-{number}" for number in count(1) if not runbook.step(f"step-{number}"))


def insert_runbook_step(runbook: Runbook, step: RunbookStep, before: str = "") -> Runbook:
    index = get_step_index(runbook, before) if before else len(runbook.steps)
    return replace(runbook, steps=(*runbook.steps[:index], step, *runbook.steps[index:]))


def replace_runbook_step(runbook: Runbook, step: RunbookStep) -> Runbook:
    steps = list(runbook.steps)
    steps[get_step_index(runbook, step.key)] = step
    return replace(runbook, steps=tuple(steps))


def move_runbook_step(runbook: Runbook, key: str, to: Literal["earlier", "later", "out"]) -> Runbook:
    steps = list(runbook.steps)
    index = get_step_index(runbook, key)
    moved = steps.pop(index)
    if to != "out":
        steps.insert(max(index - 1, 0) if to == "earlier" else index + 1, moved)
    if not steps:
        raise BadInput("A runbook needs at least one step.")
    return replace(runbook, steps=tuple(steps))
