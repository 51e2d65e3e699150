"""A template: everything particular to an industry, as data."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from deskbell.conversations.wording import problem_with
from deskbell.escalation.tables import Priority
from deskbell.flows.examples import Example
from deskbell.infra.yaml_file import Place
from deskbell.tenants.hours import Week
from deskbell.tenants.profile import (
    BookingRules,
    Described,
    Key,
    Line,
    Name,
    Paragraph,
    Phrases,
    Resource,
    Service,
)

CoreKind = Literal["service", "contact", "slots", "confirm"]
OwnKind = Literal["choice", "text", "address", "photo", "consent"]

CORE = ("service", "contact", "slots", "confirm")
OWN_KINDS = ("choice", "text", "address", "photo", "consent")
DONE = "done"


class ServiceNotice(Described, frozen=True, kw_only=True):
    services_named: Annotated[tuple[Line, ...], Meta(min_length=1, max_length=50)]
    """Each is looked for at the start of any word of a service's name: "electric" fits "Electrical fault"."""
    text: Paragraph

    def fits(self, service_name: str) -> bool:
        return any(
            re.search(rf"(?<!\w){re.escape(each)}", service_name, re.IGNORECASE)
            for each in self.services_named
        )


class Option(Described, frozen=True, kw_only=True):
    key: Key
    label: Name
    aliases: Phrases = ()
    asked_as: Phrases = ()
    notice: Paragraph | None = None
    notices: Annotated[tuple[ServiceNotice, ...], Meta(max_length=20)] = ()
    """The first that fits a chosen service is shown in place of `notice`."""
    escalate: bool = False
    priority: Priority = "normal"

    def notice_for(self, service_names: Sequence[str]) -> str | None:
        return next((each.text for each in self.notices if any(map(each.fits, service_names))), self.notice)


class Step(Described, frozen=True, kw_only=True):
    kind: CoreKind | OwnKind | Literal["staff", "booking"]
    key: Key | None = None
    """Its kind, unless given."""
    label: Name | None = None
    """Names the answer in the summary, and to the owner."""
    ask: Paragraph | None = None
    optional: bool = False
    services: tuple[Key, ...] = ()
    """Asked for these services only. Empty means all."""
    options: Annotated[tuple[Option, ...], Meta(max_length=20)] = ()
    takes_the_story: bool = False
    """A text step is answered by an opening message that describes a need: "it rattles when I brake"."""
    like: Annotated[str, Meta(pattern=r"^\d+ \S", max_length=100)] | None = None
    """An answer that starts with a number, "2015 Honda Civic". One like it is found when told early."""
    phone: Literal["required", "optional"] = "optional"

    @property
    def name(self) -> str:
        return str(self.key or self.kind)

    @property
    def wants_a_yes(self) -> bool:
        return self.kind in ("confirm", "consent")

    def option(self, key: str | None) -> Option | None:
        return next((option for option in self.options if option.key == key), None)


class Danger(Described, frozen=True, kw_only=True):
    phrases: Annotated[tuple[Line, ...], Meta(min_length=1, max_length=200)]
    advice: Paragraph


class Starter(Described, frozen=True, kw_only=True):
    """What a business has until its owner says otherwise."""

    hours: Week | None = None
    booking: BookingRules = BookingRules()
    services: Annotated[tuple[Service, ...], Meta(max_length=500)] = ()
    resources: Annotated[tuple[Resource, ...], Meta(max_length=100)] = ()
    """Those that its services need."""
    helpdesk: Any = None
    """Checked when a business takes it on, as flows know nothing of the helpdesk."""


class Template(Described, frozen=True, kw_only=True):
    name: Name
    steps: Annotated[tuple[Step, ...], Meta(max_length=30)]
    wording: dict[str, Paragraph] = field(default_factory=dict)
    sample_questions: Annotated[tuple[Name, ...], Meta(max_length=4)] = ()
    help_first: bool = False
    """A new chat offers Get help before booking."""
    safety: Annotated[tuple[Danger, ...], Meta(max_length=20)] = ()
    starter: Starter = Starter()
    examples: Annotated[tuple[Example, ...], Meta(max_length=200)] = ()

    def step(self, name: str | None) -> Step | None:
        return next((step for step in self.steps if step.name == name), None)

    def first(self, kind: str) -> Step | None:
        return next((step for step in self.steps if step.kind == kind), None)


def problems(template: Template) -> Iterator[tuple[str, Place]]:
    """Why this flow could not work, and where in its file."""
    kinds = [step.kind for step in template.steps]
    for kind in CORE:
        if kind not in kinds:
            yield f"a flow needs a {kind} step", ("steps",)
    if (
        tuple(kind for kind in kinds if kind in CORE) != CORE
        or kinds[0] != "service"
        or kinds[-1] != "confirm"
    ):
        yield (
            "service comes first and confirm last, with contact and then slots between them, each once",
            ("steps",),
        )
    for index, step in enumerate(template.steps):
        if step.name == DONE or step.name in (earlier.name for earlier in template.steps[:index]):
            yield f"the name {step.name} is taken: give this step a key of its own", ("steps", index)
        if step.kind == "staff" and "slots" in kinds[:index]:
            yield "staff must be chosen before slots", ("steps", index)
        if problem := _problem_with_step(step):
            yield problem, ("steps", index)
    for key, line in template.wording.items():
        if problem := problem_with(key, line):
            yield problem, ("wording", key)


def _problem_with_step(step: Step) -> str | None:
    if (step.takes_the_story or step.like) and step.kind != "text":
        return "only a text step has `takes_the_story` or `like`"
    if step.kind == "booking":
        return "the booking step is only for moving and cancelling"
    if step.kind not in OWN_KINDS:
        if step.key or step.ask or step.label or step.optional or step.services or step.options:
            return f"the {step.kind} step takes no settings of this kind: reword it under `wording`"
    elif not step.ask or not step.label:
        return f"the {step.name} step needs `ask` and `label`"
    elif step.name in (*CORE, "staff", "booking"):
        return f"the name {step.name} belongs to a built-in step"
    elif step.kind == "choice" and len({option.key for option in step.options}) < max(2, len(step.options)):
        return "a choice needs at least two options, each with a key of its own"
    elif step.kind != "choice" and step.options:
        return "only a choice has options"
    return (
        "only the contact step has `phone`" if step.phone == "required" and step.kind != "contact" else None
    )
