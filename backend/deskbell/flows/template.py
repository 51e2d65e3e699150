"""A template (an industry's steps, wording and examples): its format, validation and stock files."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, field

from deskbell.conversations.schemas import ConversationStatus
from deskbell.conversations.wording import wording_error
from deskbell.escalation.schemas import EscalationPriority
from deskbell.infra.paths import TENANT_TEMPLATES
from deskbell.infra.yaml_file import KeyPath, YamlFile
from deskbell.tenants.hours import WeeklyHours
from deskbell.tenants.schemas import BookingRules, Key, Name, Paragraph, Phrases, ShortText, StrictStruct
from deskbell.tenants.services_and_staff import Resource, Service

CoreStepKind = Literal["service", "contact", "slots", "confirm"]
CustomStepKind = Literal["choice", "text", "address", "photo", "consent"]

CORE_STEP_KINDS: tuple[CoreStepKind, ...] = get_args(CoreStepKind)
CUSTOM_STEP_KINDS: tuple[CustomStepKind, ...] = get_args(CustomStepKind)
MAX_STEPS = 30
DONE = "done"


class ExampleOwnerAction(StrictStruct, frozen=True, kw_only=True):
    """What the owner does: to the visitor's requests, or to the class that starts `at`."""

    does: Literal["approve", "decline", "substitute", "cancel_class"]
    at: Annotated[datetime, Meta(tz=False)] | None = None
    staff: Key | None = None


class ExampleTurn(StrictStruct, frozen=True, kw_only=True):
    """One message from a visitor, or something that happens meanwhile, and what must be true of the reply."""

    say: Paragraph | None = None
    tap: ShortText | None = None
    """The label or id of a chip."""
    owner: ExampleOwnerAction | None = None
    wait_days: Annotated[int, Meta(ge=1, le=1200)] | None = None
    visitor: Name | None = None
    """Names another visitor, who has a chat of their own."""
    step: Name | None = None
    """`none` means outside a flow."""
    hear: ShortText | None = None
    """Words that the reply or its card must hold."""

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.say, self.tap, self.owner, self.wait_days)) != 1:
            raise ValueError("give one of `say`, `tap`, `owner` and `wait_days`")


class ExampleConversation(StrictStruct, frozen=True, kw_only=True):
    name: Name
    staff: Phrases = ()
    chat: Annotated[tuple[ExampleTurn, ...], Meta(min_length=1, max_length=100)]
    booked: Phrases = ()
    """All that must stand at the end, each a beginning of "cut 2027-03-09 15:00 with Ana for Sam"."""
    mailed: Phrases = ()
    """Some of the emails, each like "offer to sam@example.com"."""
    status: ConversationStatus = "open"


class ServiceNotice(StrictStruct, frozen=True, kw_only=True):
    services_named: Annotated[tuple[ShortText, ...], Meta(min_length=1, max_length=50)]
    """Each is looked for at the start of any word of a service's name: "electric" fits "Electrical fault"."""
    text: Paragraph

    def fits(self, service_name: str) -> bool:
        patterns = (rf"(?<!\w){re.escape(each)}" for each in self.services_named)
        return any(re.search(each, service_name, re.IGNORECASE) for each in patterns)


class StepOption(StrictStruct, frozen=True, kw_only=True):
    key: Key
    label: Name
    aliases: Phrases = ()
    asked_as: Phrases = ()
    notice: Paragraph | None = None
    notices: Annotated[tuple[ServiceNotice, ...], Meta(max_length=20)] = ()
    """The first that fits a chosen service is shown in place of `notice`."""
    escalate: bool = False
    priority: EscalationPriority = "normal"

    def notice_for(self, service_names: Sequence[str]) -> str | None:
        return next((each.text for each in self.notices if any(map(each.fits, service_names))), self.notice)


class FlowStep(StrictStruct, frozen=True, kw_only=True):
    kind: CoreStepKind | CustomStepKind | Literal["staff", "booking"]
    key: Key | None = None
    """Its kind, unless given."""
    label: Name | None = None
    """Names the answer in the summary, and to the owner."""
    ask: Paragraph | None = None
    optional: bool = False
    services: tuple[Key, ...] = ()
    """Asked for these services only. Empty means all."""
    options: Annotated[tuple[StepOption, ...], Meta(max_length=20)] = ()
    takes_the_story: bool = False
    """A text step is answered by an opening message that describes a need: "it rattles when I brake"."""
    like: Annotated[str, Meta(pattern=r"^\d+ \S", max_length=100)] | None = None
    """An answer that starts with a number, "2015 Honda Civic". One like it is found when told early."""
    phone: Literal["required", "optional"] = "optional"

    @property
    def name(self) -> str:
        return str(self.key or self.kind)

    @property
    def needs_consent(self) -> bool:
        return self.kind in ("confirm", "consent")

    def option(self, key: str | None) -> StepOption | None:
        return next((option for option in self.options if option.key == key), None)


class SafetyRule(StrictStruct, frozen=True, kw_only=True):
    phrases: Annotated[tuple[ShortText, ...], Meta(min_length=1, max_length=200)]
    advice: Paragraph


class StarterSettings(StrictStruct, frozen=True, kw_only=True):
    """What a business has until its owner says otherwise."""

    hours: WeeklyHours | None = None
    booking: BookingRules = BookingRules()
    services: Annotated[tuple[Service, ...], Meta(max_length=500)] = ()
    resources: Annotated[tuple[Resource, ...], Meta(max_length=100)] = ()
    """Those that its services need."""
    helpdesk: Any = None
    """Checked when a business takes it on, as flows know nothing of the helpdesk."""


class FlowTemplate(StrictStruct, frozen=True, kw_only=True):
    name: Name
    steps: Annotated[tuple[FlowStep, ...], Meta(max_length=MAX_STEPS)]
    wording: dict[str, Paragraph] = field(default_factory=dict)
    sample_questions: Annotated[tuple[Name, ...], Meta(max_length=4)] = ()
    help_first: bool = False
    """A new chat offers Get help before booking."""
    safety: Annotated[tuple[SafetyRule, ...], Meta(max_length=20)] = ()
    starter: StarterSettings = StarterSettings()
    examples: Annotated[tuple[ExampleConversation, ...], Meta(max_length=200)] = ()

    def step(self, name: str | None) -> FlowStep | None:
        return next((step for step in self.steps if step.name == name), None)

    def first_step(self, kind: str) -> FlowStep | None:
        return next((step for step in self.steps if step.kind == kind), None)


def template_errors(template: FlowTemplate) -> Iterator[tuple[str, KeyPath]]:
    """Why this flow could not work, and where in its file."""
    kinds = [step.kind for step in template.steps]
    for kind in CORE_STEP_KINDS:
        if kind not in kinds:
            yield f"a flow needs a {kind} step", ("steps",)
    core = tuple(kind for kind in kinds if kind in CORE_STEP_KINDS)
    if core != CORE_STEP_KINDS or kinds[0] != "service" or kinds[-1] != "confirm":
        rule = "service comes first and confirm last, with contact and then slots between them, each once"
        yield rule, ("steps",)
    for index, step in enumerate(template.steps):
        if step.name == DONE or step.name in (earlier.name for earlier in template.steps[:index]):
            yield f"the name {step.name} is taken: give this step a key of its own", ("steps", index)
        if step.kind == "staff" and "slots" in kinds[:index]:
            yield "staff must be chosen before slots", ("steps", index)
        if problem := _step_error(step):
            yield problem, ("steps", index)
    for key, line in template.wording.items():
        if problem := wording_error(key, line):
            yield problem, ("wording", key)


def _step_error(step: FlowStep) -> str | None:
    if (step.takes_the_story or step.like) and step.kind != "text":
        return "only a text step has `takes_the_story` or `like`"
    if step.kind == "booking":
        return "the booking step is only for moving and cancelling"
    if step.kind not in CUSTOM_STEP_KINDS:
        if step.key or step.ask or step.label or step.optional or step.services or step.options:
            return f"the {step.kind} step takes no settings of this kind: reword it under `wording`"
    elif not step.ask or not step.label:
        return f"the {step.name} step needs `ask` and `label`"
    elif step.name in (*CORE_STEP_KINDS, "staff", "booking"):
        return f"the name {step.name} belongs to a built-in step"
    elif step.kind == "choice" and len({option.key for option in step.options}) < max(2, len(step.options)):
        return "a choice needs at least two options, each with a key of its own"
    elif step.kind != "choice" and step.options:
        return "only a choice has options"
    if step.phone == "required" and step.kind != "contact":
        return "only the contact step has `phone`"
    return None


def stock_template_names() -> list[str]:
    return sorted(file.stem for file in TENANT_TEMPLATES.glob("*.yaml"))


def stock_template_file(name: str) -> YamlFile:
    return YamlFile.from_path(TENANT_TEMPLATES / f"{name}.yaml")


def read_template(file: YamlFile, *place: str) -> FlowTemplate:
    template = file.read(FlowTemplate, *place)
    for problem, inner in template_errors(template):
        raise file.error(problem, *place, *inner)
    return template


@cache
def stock_template(name: str) -> FlowTemplate:
    """A stock template, cached since every change of a business's settings reads one."""
    return read_template(stock_template_file(name))
