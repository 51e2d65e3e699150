"""The steps of a booking: their order, and a form for each."""

from contextlib import suppress
from typing import Literal

from litestar import Response, get, post
from litestar.params import FromQuery
from msgspec.structs import replace

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.assistant.drafting import current, save, show
from deskbell.flows import editing
from deskbell.flows.template import CORE, DONE, OWN_KINDS, Option, OwnKind, Step, Template
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.forms import read_fields
from deskbell.setup.items import new_key

MOST_OPTIONS = 20

KINDS = {
    "choice": "A question with buttons",
    "text": "A question they type the answer to",
    "address": "Their address",
    "photo": "A photo",
    "consent": "Something they must agree to",
}

# What each built-in step says. The first line is its question.
LINES = {
    "service": {"ask_service": "What the assistant asks"},
    "staff": {"ask_staff": "What the assistant asks", "row_staff": "What the summary calls this person"},
    "contact": {"ask_contact": "What the assistant asks"},
    "slots": {"offer": "When it offers times", "offer_nothing": "When nothing is free"},
    "confirm": {"ask_confirm": "What the assistant asks", "booked": "Once it’s booked"},
}


def _options_from(form: Fields, old: Step) -> list[object]:
    rows = [row for row in form.rows("options") if row.line("label")]
    labels = {str(row.line("label")).casefold() for row in rows}
    if not 2 <= len(rows) <= MOST_OPTIONS or len(labels) < len(rows):
        raise BadInput(f"Give from 2 to {MOST_OPTIONS} buttons to choose from, each with different words.")
    taken, options = {str(each.key) for each in old.options}, list[object]()
    for row in rows:
        kept: Option | None = old.option(row.line("key"))
        taken.add(key := str(kept.key) if kept else new_key(str(row.line("label")), taken))
        typed = {
            "key": key,
            "label": row.line("label"),
            "aliases": row.lines("aliases"),
            "notice": row.text("notice"),
            "escalate": row.on("escalate"),
            "priority": row.line("priority") or "normal",
        }
        options.append((to_plain(kept) if kept else {}) | typed)
    return options


def _own_step(form: Fields, old: Step, key: str) -> Step:
    if not (form.line("label") and form.text("ask")):
        raise BadInput("Fill in both the question and its short name.")
    if form.on("some_services") and not form.all("services"):
        raise BadInput("Choose at least one service to ask this for.")
    typed = {
        "kind": old.kind,
        "key": key if key != old.kind else None,
        "label": form.line("label"),
        "ask": form.text("ask"),
        "optional": form.on("optional"),
        "services": form.all("services") if form.on("some_services") else (),
        "options": _options_from(form, old) if old.kind == "choice" else (),
    }
    return read_fields(to_plain(old) | typed, Step)


def _can_move(template: Template, name: str, by: int) -> bool:
    with suppress(BadInput):
        return editing.move_step(template, name, by) != template
    return False


@get("/")
async def steps(request: OfficeRequest) -> Response[str]:
    draft = await current(request)
    return await show(request, "steps", draft, kinds=KINDS, step_lines=LINES, can_move=_can_move)


@get("/step")
async def step(request: OfficeRequest, name: FromQuery[str] = "contact") -> Response[str]:
    draft = await current(request)
    found = editing.find_step(draft.template, name)
    return await show(request, "step", draft, step=found, is_new=False, kinds=KINDS, step_lines=LINES)


@post("/step", summary="Change a step in the draft")
async def save_step(request: OfficeRequest, name: FromQuery[str] = "contact") -> Response[str]:
    form = await Fields.of(request)

    def edit(template: Template) -> Template:
        old = editing.find_step(template, name)
        if old.kind in OWN_KINDS:
            return editing.replace_step(template, _own_step(form, old, name))
        new = replace(old, phone="required" if old.kind == "contact" and form.on("phone") else "optional")
        lines = {key: form.text(key) or "" for key in LINES[old.kind]}
        return editing.reword(editing.replace_step(template, new), lines)

    return await save(request, edit)


@get("/new-step")
async def new_step(request: OfficeRequest, kind: FromQuery[OwnKind] = "choice") -> Response[str]:
    draft = await current(request)
    return await show(
        request, "step", draft, step=Step(kind=kind), is_new=True, kinds=KINDS, step_lines=LINES
    )


@post("/new-step", summary="Add a step to the draft")
async def add_step(
    request: OfficeRequest, kind: FromQuery[OwnKind | Literal["staff"]] = "choice"
) -> Response[str]:
    form, blank = await Fields.of(request), Step(kind=kind)

    def edit(template: Template) -> Template:
        taken = {*CORE, DONE, "staff", "booking", *(each.name for each in template.steps)}
        key = new_key(form.line("label") or "", taken)
        return editing.add_step(template, blank if kind == "staff" else _own_step(form, blank, key))

    return await save(request, edit)


@post("/step/move", summary="Move a step in the draft")
async def move_step(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    name, by = form.line("up") or form.line("down") or "", -1 if form.line("up") else 1
    return await save(request, lambda template: editing.move_step(template, name, by))


@post("/step/remove", summary="Remove a step from the draft")
async def remove_step(request: OfficeRequest, name: FromQuery[str] = "") -> Response[str]:
    return await save(request, lambda template: editing.remove_step(template, name))


HANDLERS = [steps, step, save_step, new_step, add_step, move_step, remove_step]
