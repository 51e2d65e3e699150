"""Pure edits of a template, and a description of how two templates differ."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from deskbell.conversations.wording import stock_lines, wording_error
from deskbell.flows.template import CORE_STEP_KINDS, MAX_STEPS, FlowStep, FlowTemplate, SafetyRule
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.text import truncate

_BUILT_IN_TITLES = {
    "service": "Service",
    "staff": "Who they see",
    "contact": "Contact details",
    "slots": "Time",
    "confirm": "Confirmation",
}

MAX_LINE_LENGTH = 2000

_REQUIRED_STEP_REASONS = {
    "service": "the assistant must know what to book",
    "contact": "you must know who is coming",
    "slots": "every booking has a time",
    "confirm": "nothing is booked until the customer says yes",
}

MAX_SAMPLE_QUESTIONS = 4
MAX_SAMPLE_LENGTH = 120
MAX_SAFETY_RULES = 20


def step_title(step: FlowStep) -> str:
    return step.label or _BUILT_IN_TITLES.get(step.kind, step.name)


def describe_template_changes(old: FlowTemplate, new: FlowTemplate) -> list[str]:
    """A line for each difference between two templates. Empty only if they are the same."""
    before, after = ({step.name: step for step in each.steps} for each in (old, new))
    kept = [name for name in after if name in before]
    found = [
        *(f"Added “{step_title(step)}”" for name, step in after.items() if name not in before),
        *(f"Removed “{step_title(step)}”" for name, step in before.items() if name not in after),
        *(f"Changed “{step_title(after[name])}”" for name in kept if before[name] != after[name]),
    ]
    reworded = sum(old.wording.get(key) != new.wording.get(key) for key in {*old.wording, *new.wording})
    rest = replace(
        new, steps=old.steps, wording=old.wording, sample_questions=old.sample_questions, safety=old.safety
    )
    others = {
        "Changed the order of the steps": kept != [name for name in before if name in after],
        f"Reworded {reworded} line{'s' * (reworded != 1)}": reworded,
        "Changed the suggested questions": old.sample_questions != new.sample_questions,
        "Changed the safety advice": old.safety != new.safety,
        "Changed other settings": to_plain(rest) != to_plain(old),
    }
    return found + [words for words, happened in others.items() if happened]


def get_step(template: FlowTemplate, name: str) -> FlowStep:
    if not (step := template.step(name)):
        raise NotFound("There is no such step.")
    return step


def _set_steps(template: FlowTemplate, steps: Sequence[FlowStep]) -> FlowTemplate:
    kinds = [step.kind for step in steps]
    if len(steps) > MAX_STEPS:
        raise BadInput(f"A booking can have at most {MAX_STEPS} steps.")
    if kinds[0] != "service":
        raise BadInput("“Service” must come first, because the other steps depend on it.")
    if kinds[-1] != "confirm":
        raise BadInput("“Confirmation” must come last, because it shows all that the customer agrees to.")
    if kinds.index("slots") < kinds.index("contact"):
        raise BadInput("“Contact details” must come before “Time”, because a time is held for someone.")
    if "staff" in kinds[kinds.index("slots") :]:
        raise BadInput("“Who they see” must come before “Time”, because it decides which times are free.")
    return replace(template, steps=tuple(steps))


def add_step(template: FlowTemplate, step: FlowStep) -> FlowTemplate:
    """Adds a step before the contact details, where customers still expect questions about the visit."""
    if template.step(step.name):
        raise BadInput(f"There is already a step “{step_title(step)}”.")
    place = [each.kind for each in template.steps].index("contact")
    return _set_steps(template, [*template.steps[:place], step, *template.steps[place:]])


def replace_step(template: FlowTemplate, step: FlowStep) -> FlowTemplate:
    old = get_step(template, step.name)
    return _set_steps(template, [step if each is old else each for each in template.steps])


def remove_step(template: FlowTemplate, name: str) -> FlowTemplate:
    step = get_step(template, name)
    if step.kind in CORE_STEP_KINDS:
        raise BadInput(f"“{step_title(step)}” can’t be removed, because {_REQUIRED_STEP_REASONS[step.kind]}.")
    return _set_steps(template, [each for each in template.steps if each is not step])


def move_step(template: FlowTemplate, name: str, by: int) -> FlowTemplate:
    step = get_step(template, name)
    steps = list(template.steps)
    place = steps.index(step)
    steps.insert(max(place + by, 0), steps.pop(place))
    return _set_steps(template, steps)


def update_wording(template: FlowTemplate, lines: Mapping[str, str]) -> FlowTemplate:
    """Rewords lines. An empty one goes back to the stock wording."""
    wording = dict(template.wording)
    for key, line in lines.items():
        too_long = len(line) > MAX_LINE_LENGTH and f"it is longer than {MAX_LINE_LENGTH:,} characters"
        if problem := wording_error(key, line) or too_long:
            raise BadInput(f"“{truncate(line, 60)}”: {problem}.")
        if line in ("", stock_lines()[key]):
            wording.pop(key, None)
        else:
            wording[key] = line
    return replace(template, wording=wording)


def can_move_step(template: FlowTemplate, name: str, by: int) -> bool:
    with suppress(BadInput):
        return move_step(template, name, by) != template
    return False


def search_wording(template: FlowTemplate, wanted: str) -> list[str]:
    """The keys of the rewordable lines that hold every word, in their stock or reworded text."""
    words = _fold(wanted).split()
    texts = {key: _fold(f"{line} {template.wording.get(key, '')}") for key, line in stock_lines().items()}
    return [
        key
        for key, line in stock_lines().items()
        if not wording_error(key, line) and all(word in texts[key] for word in words)
    ]


def _fold(text: str) -> str:
    return text.replace("’", "'").casefold()


def replace_sample_questions(template: FlowTemplate, questions: tuple[str, ...]) -> FlowTemplate:
    if len(questions) > MAX_SAMPLE_QUESTIONS or any(len(each) > MAX_SAMPLE_LENGTH for each in questions):
        raise BadInput(
            f"Give up to {MAX_SAMPLE_QUESTIONS} questions of up to {MAX_SAMPLE_LENGTH} characters each."
        )
    return replace(template, sample_questions=questions)


def replace_safety_rules(template: FlowTemplate, rules: tuple[SafetyRule, ...]) -> FlowTemplate:
    if len(rules) > MAX_SAFETY_RULES:
        raise BadInput(f"You can have up to {MAX_SAFETY_RULES} emergencies.")
    return replace(template, safety=rules)
