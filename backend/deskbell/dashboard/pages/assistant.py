"""The template editor: the assistant's steps, wording and safety advice, with publishing and history."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

import yaml
from litestar import Response, Router, get, post
from litestar.params import FromQuery, QueryParameter
from msgspec import Struct
from msgspec.structs import asdict, replace

from deskbell.business_settings.custom_steps import generate_step_key, merge_options
from deskbell.conversations.wording import stock_lines
from deskbell.dashboard.forms import Form, Line, YamlForm
from deskbell.dashboard.request import DashboardRequest
from deskbell.flows import editor, versions
from deskbell.flows.editor import (
    can_move_step,
    replace_safety_rules,
    replace_sample_questions,
    search_wording,
    step_title,
    update_wording,
)
from deskbell.flows.schemas import TemplateDraft
from deskbell.flows.template import (
    CUSTOM_STEP_KINDS,
    CustomStepKind,
    FlowStep,
    FlowTemplate,
    SafetyRule,
    read_template,
)
from deskbell.flows.versions import load_draft, update_draft
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput, attach_field
from deskbell.infra.text import one_line
from deskbell.infra.validation import parse_fields
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.schemas import Name, Paragraph, Phrases
from deskbell.tenants.widget import create_preview_url

STEP_KIND_LABELS = {
    "choice": "A question with buttons",
    "text": "A question they type the answer to",
    "address": "Their address",
    "photo": "A photo",
    "consent": "Something they must agree to",
}

# What each built-in step says. The first line is its question.
STEP_LINES = {
    "service": {"ask_service": "What the assistant asks"},
    "staff": {"ask_staff": "What the assistant asks", "row_staff": "What the summary calls this person"},
    "contact": {"ask_contact": "What the assistant asks"},
    "slots": {"offer": "When it offers times", "offer_nothing": "When nothing is free"},
    "confirm": {"ask_confirm": "What the assistant asks", "booked": "Once it’s booked"},
}

MAX_LINES_SHOWN = 40

OFTEN_CHANGED_LINES = ("chip_book", "booked", "anything_else", "unknown", "escalated", "miss_outside_flow")

DraftRevision = Annotated[str, QueryParameter(name="was")]
"""Of the draft as the page showed it. Never None, which would skip the check."""


class OptionRow(Struct):
    key: Line | None = None
    label: Annotated[Name, one_line] | None = None
    aliases: Phrases = ()
    notice: Paragraph | None = None
    escalate: bool = False
    priority: Line = "normal"


class CustomStepForm(Struct):
    field_labels: ClassVar = {"ask": "What the assistant asks", "label": "Short name", "notice": "Tell them"}

    ask: Paragraph | None = None
    label: Annotated[Name, one_line] | None = None
    options: tuple[OptionRow, ...] = ()
    optional: bool = False
    some_services: bool = False
    services: tuple[str, ...] = ()

    def to_step(self, old: FlowStep, key: str) -> FlowStep:
        if not (self.label and self.ask):
            raise BadInput(
                "Fill in both the question and its short name.", field="label" if self.ask else "ask"
            )
        if self.some_services and not self.services:
            raise BadInput("Choose at least one service to ask this for.", field="services")
        options = [asdict(row) for row in self.options if row.label]
        with attach_field("options"):
            changes = {
                "kind": old.kind,
                "key": key if key != old.kind else None,
                "label": self.label,
                "ask": self.ask,
                "optional": self.optional,
                "services": self.services if self.some_services else (),
                "options": merge_options(old, options) if old.kind == "choice" else (),
            }
        return parse_fields(to_plain(old) | changes, FlowStep)


class AnyStepForm(CustomStepForm):
    """Adds the fields of the built-in steps, whose lines are listed in STEP_LINES."""

    phone: bool = False
    ask_service: str = ""
    ask_staff: str = ""
    row_staff: str = ""
    ask_contact: str = ""
    offer: str = ""
    offer_nothing: str = ""
    ask_confirm: str = ""
    booked: str = ""


class MoveStepForm(Struct):
    """The button that was pressed holds the step's name."""

    up: Line = ""
    down: Line = ""


class WordingRow(Struct):
    key: Line = ""
    text: str = ""


class WordingForm(Struct):
    lines: tuple[WordingRow, ...] = ()


class SampleQuestionsForm(Struct):
    questions: tuple[Line, ...] = ()


class SafetyForm(Struct):
    safety: tuple[SafetyRule, ...] = ()


async def _current_draft(request: DashboardRequest) -> TemplateDraft:
    async with request.transaction() as tx:
        return await load_draft(tx)


async def _render(
    request: DashboardRequest, page: str, draft: TemplateDraft, **context: object
) -> Response[str]:
    return await request.render(
        f"assistant/{page}.html",
        draft=draft,
        lines=stock_lines() | draft.template.wording,
        title_of=step_title,
        kinds=STEP_KIND_LABELS,
        step_lines=STEP_LINES,
        preview=create_preview_url(request.runtime.settings, request.business),
        **context,
    )


async def _save_draft(
    request: DashboardRequest, revision: str, edit: Callable[[FlowTemplate], FlowTemplate], *onward: str
) -> Response[str]:
    async with request.transaction() as tx:
        await update_draft(tx, revision, edit)
    return request.done("Saved. Try it in the preview, then publish.", request.link("assistant", *onward))


@get("/")
async def steps_page(request: DashboardRequest) -> Response[str]:
    return await _render(request, "steps", await _current_draft(request), can_move=can_move_step)


@get("/step")
async def step_page(request: DashboardRequest, name: FromQuery[str] = "contact") -> Response[str]:
    draft = await _current_draft(request)
    return await _render(request, "step", draft, step=editor.get_step(draft.template, name), is_new=False)


@post("/step", summary="Change a step in the draft")
async def save_step(
    request: DashboardRequest,
    form: Form[AnyStepForm],
    name: FromQuery[str] = "contact",
    revision: DraftRevision = "",
) -> Response[str]:
    def edit(template: FlowTemplate) -> FlowTemplate:
        old = editor.get_step(template, name)
        if old.kind in CUSTOM_STEP_KINDS:
            return editor.replace_step(template, form.to_step(old, name))
        new = replace(old, phone="required" if old.kind == "contact" and form.phone else "optional")
        lines = {key: getattr(form, key) for key in STEP_LINES[old.kind]}
        return editor.update_wording(editor.replace_step(template, new), lines)

    return await _save_draft(request, revision, edit)


@get("/new-step")
async def new_step_page(
    request: DashboardRequest, kind: FromQuery[CustomStepKind] = "choice"
) -> Response[str]:
    draft = await _current_draft(request)
    return await _render(request, "step", draft, step=FlowStep(kind=kind), is_new=True)


@post("/new-step", summary="Add a step to the draft")
async def add_step(
    request: DashboardRequest,
    form: Form[CustomStepForm],
    kind: FromQuery[CustomStepKind | Literal["staff"]] = "choice",
    revision: DraftRevision = "",
) -> Response[str]:
    def edit(template: FlowTemplate) -> FlowTemplate:
        step = FlowStep(kind=kind)
        if kind != "staff":
            step = form.to_step(step, generate_step_key(template, form.label or ""))
        return editor.add_step(template, step)

    return await _save_draft(request, revision, edit)


@post("/step/move", summary="Move a step in the draft")
async def move_step(
    request: DashboardRequest, form: Form[MoveStepForm], revision: DraftRevision = ""
) -> Response[str]:
    name, by = (form.up, -1) if form.up else (form.down, 1)
    return await _save_draft(request, revision, lambda template: editor.move_step(template, name, by))


@post("/step/remove", summary="Remove a step from the draft")
async def remove_step(
    request: DashboardRequest, name: FromQuery[str] = "", revision: DraftRevision = ""
) -> Response[str]:
    return await _save_draft(request, revision, lambda template: editor.remove_step(template, name))


@get("/wording")
async def wording_page(request: DashboardRequest, q: FromQuery[str] = "") -> Response[str]:
    draft = await _current_draft(request)
    wanted = q.strip()[:200]
    usual = list(dict.fromkeys([*draft.template.wording, *OFTEN_CHANGED_LINES]))
    found = search_wording(draft.template, wanted) if wanted else usual
    shown = found[:MAX_LINES_SHOWN] if wanted else found
    return await _render(
        request, "wording", draft, q=wanted, shown=shown, found=len(found), stock=stock_lines()
    )


@post("/wording", summary="Reword lines in the draft")
async def save_wording(
    request: DashboardRequest, form: Form[WordingForm], revision: DraftRevision = ""
) -> Response[str]:
    lines = {row.key: row.text for row in form.lines}
    return await _save_draft(request, revision, lambda template: update_wording(template, lines), "wording")


@post("/questions", summary="Change the suggested questions in the draft")
async def save_questions(
    request: DashboardRequest, form: Form[SampleQuestionsForm], revision: DraftRevision = ""
) -> Response[str]:
    with attach_field("questions"):
        return await _save_draft(
            request, revision, lambda template: replace_sample_questions(template, form.questions)
        )


@get("/safety")
async def safety_page(request: DashboardRequest) -> Response[str]:
    return await _render(request, "safety", await _current_draft(request))


@post("/safety", summary="Change the safety advice in the draft")
async def save_safety(
    request: DashboardRequest, form: Form[SafetyForm], revision: DraftRevision = ""
) -> Response[str]:
    return await _save_draft(
        request, revision, lambda template: replace_safety_rules(template, form.safety), "safety"
    )


@post("/publish", summary="Publish the template")
async def publish(request: DashboardRequest, revision: DraftRevision = "") -> Response[str]:
    async with request.transaction() as tx:
        await versions.publish_draft(tx, revision, request.author)
    return request.done("Published. New chats use it from now on.", request.link("assistant"))


@post("/discard", summary="Discard the template's draft")
async def discard(request: DashboardRequest, revision: DraftRevision = "") -> Response[str]:
    async with request.transaction() as tx:
        await versions.discard_draft(tx, revision)
    return request.done("Your changes were discarded.", request.link("assistant"))


@get("/history")
async def history_page(
    request: DashboardRequest, before: Annotated[int, QueryParameter(ge=0, lt=2**31)] = 0
) -> Response[str]:
    async with request.transaction() as tx:
        published = await versions.list_versions(tx, before)
    return await _render(request, "history", await _current_draft(request), versions=published)


@post("/history", summary="Roll the template back")
async def roll_back(request: DashboardRequest, number: FromQuery[int] = 0) -> Response[str]:
    async with request.transaction() as tx:
        await versions.roll_back_template(tx, number, request.author)
    return request.done(f"Back to how it was in version {number}.", request.link("assistant", "history"))


@get("/yaml")
async def yaml_page(request: DashboardRequest) -> Response[str]:
    draft = await _current_draft(request)
    text = yaml.safe_dump(
        versions.editable_fields(draft.template), sort_keys=False, allow_unicode=True, width=10_000
    )
    return await _render(request, "yaml", draft, text=text)


@post("/yaml", summary="Edit the template's draft as YAML")
async def save_yaml(
    request: DashboardRequest, form: Form[YamlForm], revision: DraftRevision = ""
) -> Response[str]:
    template = read_template(YamlFile("The template", form.yaml.encode()))
    return await _save_draft(request, revision, lambda _: template)


router = Router(
    "/assistant",
    route_handlers=[
        steps_page,
        step_page,
        save_step,
        new_step_page,
        add_step,
        move_step,
        remove_step,
        wording_page,
        save_wording,
        save_questions,
        safety_page,
        save_safety,
        publish,
        discard,
        history_page,
        roll_back,
        yaml_page,
        save_yaml,
    ],
)
