"""The template editor: the assistant's steps, wording and safety advice, with publishing and history."""

from collections.abc import Callable
from typing import Annotated, Literal

import yaml
from litestar import Response, Router, get, post
from litestar.params import FromQuery, QueryParameter
from msgspec.structs import replace

from deskbell.business_settings.items import generate_key
from deskbell.conversations.wording import stock_lines
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.request import DashboardRequest
from deskbell.flows import editor, versions
from deskbell.flows.editor import can_move_step, search_wording, step_title, update_wording
from deskbell.flows.schemas import TemplateDraft
from deskbell.flows.template import (
    CORE_STEP_KINDS,
    CUSTOM_STEP_KINDS,
    DONE,
    CustomStepKind,
    FlowStep,
    FlowTemplate,
    SafetyRule,
    StepOption,
    read_template,
)
from deskbell.flows.versions import list_versions, load_draft, update_draft
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.validation import parse_fields
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.widget import create_preview_url

SAVED_NOTICE = "Saved. Try it in the preview, then publish."

MAX_OPTIONS = 20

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
MAX_QUESTIONS = 4
MAX_QUESTION_LENGTH = 120
MAX_DANGERS = 20
OFTEN_CHANGED_LINES = ("chip_book", "booked", "anything_else", "unknown", "escalated", "miss_outside_flow")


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
        preview=create_preview_url(request.runtime.settings, request.business),
        **context,
    )


def _submitted_revision(request: DashboardRequest) -> str:
    """Never None, which would skip the check."""
    return str(request.query_params.get("was", ""))


async def _save_draft(
    request: DashboardRequest, edit: Callable[[FlowTemplate], FlowTemplate], *onward: str
) -> Response[str]:
    async with request.transaction() as tx:
        await update_draft(tx, _submitted_revision(request), edit)
    return request.done(SAVED_NOTICE, request.link("assistant", *onward))


def _parse_options(form: FormFields, old: FlowStep) -> list[object]:
    rows = [row for row in form.rows("options") if row.line("label")]
    labels = {str(row.line("label")).casefold() for row in rows}
    if not 2 <= len(rows) <= MAX_OPTIONS or len(labels) < len(rows):
        raise BadInput(f"Give from 2 to {MAX_OPTIONS} buttons to choose from, each with different words.")
    taken, options = {str(each.key) for each in old.options}, list[object]()
    for row in rows:
        kept: StepOption | None = old.option(row.line("key"))
        taken.add(key := str(kept.key) if kept else generate_key(str(row.line("label")), taken))
        typed = {
            "key": key,
            "label": row.line("label"),
            "aliases": row.lines("aliases"),
            "notice": row.text("notice"),
            "escalate": row.is_checked("escalate"),
            "priority": row.line("priority") or "normal",
        }
        options.append((to_plain(kept) if kept else {}) | typed)
    return options


def _parse_custom_step(form: FormFields, old: FlowStep, key: str) -> FlowStep:
    if not (form.line("label") and form.text("ask")):
        raise BadInput("Fill in both the question and its short name.")
    if form.is_checked("some_services") and not form.all("services"):
        raise BadInput("Choose at least one service to ask this for.")
    typed = {
        "kind": old.kind,
        "key": key if key != old.kind else None,
        "label": form.line("label"),
        "ask": form.text("ask"),
        "optional": form.is_checked("optional"),
        "services": form.all("services") if form.is_checked("some_services") else (),
        "options": _parse_options(form, old) if old.kind == "choice" else (),
    }
    return parse_fields(to_plain(old) | typed, FlowStep)


@get("/")
async def steps_page(request: DashboardRequest) -> Response[str]:
    draft = await _current_draft(request)
    return await _render(
        request, "steps", draft, kinds=STEP_KIND_LABELS, step_lines=STEP_LINES, can_move=can_move_step
    )


@get("/step")
async def step_page(request: DashboardRequest, name: FromQuery[str] = "contact") -> Response[str]:
    draft = await _current_draft(request)
    found = editor.get_step(draft.template, name)
    return await _render(
        request, "step", draft, step=found, is_new=False, kinds=STEP_KIND_LABELS, step_lines=STEP_LINES
    )


@post("/step", summary="Change a step in the draft")
async def save_step(request: DashboardRequest, name: FromQuery[str] = "contact") -> Response[str]:
    form = await FormFields.from_request(request)

    def edit(template: FlowTemplate) -> FlowTemplate:
        old = editor.get_step(template, name)
        if old.kind in CUSTOM_STEP_KINDS:
            return editor.replace_step(template, _parse_custom_step(form, old, name))
        new = replace(
            old, phone="required" if old.kind == "contact" and form.is_checked("phone") else "optional"
        )
        lines = {key: form.text(key) or "" for key in STEP_LINES[old.kind]}
        return editor.update_wording(editor.replace_step(template, new), lines)

    return await _save_draft(request, edit)


@get("/new-step")
async def new_step_page(
    request: DashboardRequest, kind: FromQuery[CustomStepKind] = "choice"
) -> Response[str]:
    draft = await _current_draft(request)
    return await _render(
        request,
        "step",
        draft,
        step=FlowStep(kind=kind),
        is_new=True,
        kinds=STEP_KIND_LABELS,
        step_lines=STEP_LINES,
    )


@post("/new-step", summary="Add a step to the draft")
async def add_step(
    request: DashboardRequest, kind: FromQuery[CustomStepKind | Literal["staff"]] = "choice"
) -> Response[str]:
    form, blank = await FormFields.from_request(request), FlowStep(kind=kind)

    def edit(template: FlowTemplate) -> FlowTemplate:
        taken = {*CORE_STEP_KINDS, DONE, "staff", "booking", *(each.name for each in template.steps)}
        key = generate_key(form.line("label") or "", taken)
        return editor.add_step(template, blank if kind == "staff" else _parse_custom_step(form, blank, key))

    return await _save_draft(request, edit)


@post("/step/move", summary="Move a step in the draft")
async def move_step(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    name, by = form.line("up") or form.line("down") or "", -1 if form.line("up") else 1
    return await _save_draft(request, lambda template: editor.move_step(template, name, by))


@post("/step/remove", summary="Remove a step from the draft")
async def remove_step(request: DashboardRequest, name: FromQuery[str] = "") -> Response[str]:
    return await _save_draft(request, lambda template: editor.remove_step(template, name))


_STEP_HANDLERS = [steps_page, step_page, save_step, new_step_page, add_step, move_step, remove_step]


@get("/wording")
async def wording_page(request: DashboardRequest, q: FromQuery[str] = "") -> Response[str]:
    draft, wanted = await _current_draft(request), q.strip()[:200]
    usual = list(dict.fromkeys([*draft.template.wording, *OFTEN_CHANGED_LINES]))
    found = search_wording(draft.template, wanted) if wanted else usual
    shown = found[:MAX_LINES_SHOWN] if wanted else found
    return await _render(
        request, "wording", draft, q=wanted, shown=shown, found=len(found), stock=stock_lines()
    )


@post("/wording", summary="Reword lines in the draft")
async def save_wording(request: DashboardRequest) -> Response[str]:
    rows = (await FormFields.from_request(request)).rows("lines")
    lines = {row.line("key") or "": (row.text("text") or "").replace("\r\n", "\n") for row in rows}
    return await _save_draft(request, lambda template: update_wording(template, lines), "wording")


@post("/questions", summary="Change the suggested questions in the draft")
async def save_questions(request: DashboardRequest) -> Response[str]:
    questions = tuple((await FormFields.from_request(request)).lines("questions"))
    if len(questions) > MAX_QUESTIONS or any(len(each) > MAX_QUESTION_LENGTH for each in questions):
        raise BadInput(
            f"Give up to {MAX_QUESTIONS} questions of up to {MAX_QUESTION_LENGTH} characters each."
        )
    return await _save_draft(request, lambda template: replace(template, sample_questions=questions))


@get("/safety")
async def safety_page(request: DashboardRequest) -> Response[str]:
    return await _render(request, "safety", await _current_draft(request))


@post("/safety", summary="Change the safety advice in the draft")
async def save_safety(request: DashboardRequest) -> Response[str]:
    rows = (await FormFields.from_request(request)).rows("safety")
    typed = [{"phrases": row.lines("phrases"), "advice": row.text("advice")} for row in rows]
    if len(typed) > MAX_DANGERS or any(bool(each["phrases"]) != bool(each["advice"]) for each in typed):
        raise BadInput(f"Each emergency needs both its phrases and its advice. You can have {MAX_DANGERS}.")
    dangers = tuple(parse_fields(each, SafetyRule) for each in typed if each["advice"])
    return await _save_draft(request, lambda template: replace(template, safety=dangers), "safety")


_WORDING_HANDLERS = [wording_page, save_wording, save_questions, safety_page, save_safety]


@post("/publish", summary="Publish the template")
async def publish(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await versions.publish_draft(tx, _submitted_revision(request), request.author)
    return request.done("Published. New chats use it from now on.", request.link("assistant"))


@post("/discard", summary="Discard the template's draft")
async def discard(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await versions.discard_draft(tx, _submitted_revision(request))
    return request.done("Your changes were discarded.", request.link("assistant"))


@get("/history")
async def history_page(
    request: DashboardRequest, before: Annotated[int, QueryParameter(ge=0, lt=2**31)] = 0
) -> Response[str]:
    async with request.transaction() as tx:
        versions = await list_versions(tx, before)
    return await _render(request, "history", await _current_draft(request), versions=versions)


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
async def save_yaml(request: DashboardRequest) -> Response[str]:
    template = read_template(YamlFile("The template", (await request.field("yaml")).encode()))
    return await _save_draft(request, lambda _: template)


_VERSION_HANDLERS = [publish, discard, history_page, roll_back, yaml_page, save_yaml]

router = Router("/assistant", route_handlers=[*_STEP_HANDLERS, *_WORDING_HANDLERS, *_VERSION_HANDLERS])
