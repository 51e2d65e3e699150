"""The helpdesk's settings: rules, runbooks and their steps, tools and connections."""

import json
from contextlib import suppress
from typing import Annotated, Literal

import yaml
from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from deskbell.accounts.audit_log import set_audit_details
from deskbell.chat.tools import get_tool_registry
from deskbell.dashboard.forms import Form, Verbatim, YamlForm, narrow_form
from deskbell.dashboard.request import DashboardRequest
from deskbell.helpdesk.queries import load_helpdesk
from deskbell.helpdesk.runbook import (
    Runbook,
    RunbookStep,
    StepKind,
    first_runbook_steps,
    get_step_index,
    insert_runbook_step,
    move_runbook_step,
    next_step_after_failure,
    next_step_after_success,
    next_step_key,
    replace_runbook_step,
)
from deskbell.helpdesk.settings import ConfidenceBand, Helpdesk, HttpTool, NeedsPersonRule, Product
from deskbell.helpdesk.settings_store import (
    HelpdeskItem,
    HelpdeskSection,
    SecretName,
    get_runbook,
    has_authorization,
    reveal_secret,
    rotate_secret,
    save_item,
    set_authorization,
    set_helpdesk_enabled,
)
from deskbell.infra.codec import to_json
from deskbell.infra.edit_conflicts import EditConflict, compute_revision
from deskbell.infra.errors import BadInput, NotFound, attach_field
from deskbell.infra.yaml_file import YamlFile
from deskbell.knowledge.causes import find_entries_by_name
from deskbell.tenants.schemas import Key, Name, Paragraph, Phrases
from deskbell.tickets.github.repository import GitHubAccess, connect_repository, disconnect_repository
from deskbell.tickets.queries import find_repository
from deskbell.tools.policy import ToolRunStatus
from deskbell.tools.queries import list_tool_runs
from deskbell.web.requests import get_client_key

FIELD_LABELS = {
    "key": "Short name",
    "url": "Address",
    "high": "Go ahead from (%)",
    "low": "Hand over under (%)",
    "save_as": "Keep the answer as",
    "like": "An example of the answer",
    "when": "If",
    "next": "Go to",
}


def _parse_percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 100:
            return round(float(text) / 100, 6)
    raise BadInput("Give a percentage from 0 to 100.")


class ProductForm(Product, frozen=True):
    field_labels = FIELD_LABELS


class BandForm(ConfidenceBand, frozen=True, kw_only=True):
    high: Annotated[float, _parse_percentage] = ConfidenceBand().high
    low: Annotated[float, _parse_percentage] = ConfidenceBand().low


class RunbookForm(Struct, kw_only=True):
    field_labels = FIELD_LABELS

    name: Name
    cause: Paragraph | None = None
    product: Key | None = None
    error_codes: Phrases = ()
    phrases: Phrases = ()
    entries: Phrases = ()


class NewRunbookForm(RunbookForm):
    key: Key


class RunbookStepForm(RunbookStep, frozen=True, kw_only=True):
    field_labels = FIELD_LABELS

    key: Key = field(default_factory=Key)

    def to_step(self, key: str) -> RunbookStep:
        return replace(narrow_form(self, RunbookStep), key=Key(key))


class ToolForm(HttpTool, frozen=True, kw_only=True):
    field_labels = FIELD_LABELS

    authorization: Verbatim = ""
    forget_authorization: bool = False


async def _current_helpdesk(request: DashboardRequest) -> Helpdesk:
    async with request.transaction() as tx:
        return await load_helpdesk(tx)


async def _save_item(
    request: DashboardRequest,
    part: HelpdeskSection,
    was: str | None,
    item: HelpdeskItem | None,
    *onward: str,
    file: YamlFile | None = None,
) -> Response[str]:
    async with request.transaction() as tx:
        await save_item(tx, part, was, item, file)
    return request.done("Saved." if item else "Removed.", request.link("helpdesk", *onward))


async def _get_unchanged_runbook(request: DashboardRequest, key: str, was: str) -> Runbook:
    if compute_revision(runbook := get_runbook(await _current_helpdesk(request), key)) != was:
        raise EditConflict
    return runbook


async def _save_runbook(
    request: DashboardRequest, was: str | None, runbook: Runbook, file: YamlFile | None = None
) -> Response[str]:
    return await _save_item(request, "runbooks", was, runbook, "runbooks", runbook.key, file=file)


@get("/")
async def rules_page(request: DashboardRequest) -> Response[str]:
    return await request.render(
        "helpdesk/rules.html", helpdesk=await _current_helpdesk(request), usual_band=ConfidenceBand()
    )


@post("/switch", summary="Turn the helpdesk on or off")
async def switch(request: DashboardRequest, to: FromQuery[Literal["on", "off"]]) -> Response[str]:
    async with request.transaction() as tx:
        await set_helpdesk_enabled(tx, enabled=to == "on")
    return request.done(f"The helpdesk is {to}.", request.link("helpdesk"))


@post("/rules/products", summary="Change the helpdesk’s rules")
async def save_product(
    request: DashboardRequest, form: Form[ProductForm], was: FromQuery[str | None] = None
) -> Response[str]:
    set_audit_details(request, record="products")
    return await _save_item(request, "products", was, narrow_form(form, Product))


@post("/rules/bands", summary="Change the helpdesk’s rules")
async def save_band(
    request: DashboardRequest, form: Form[BandForm], was: FromQuery[str | None] = None
) -> Response[str]:
    set_audit_details(request, record="bands")
    return await _save_item(request, "bands", was, narrow_form(form, ConfidenceBand))


@post("/rules/needs_a_person", summary="Change the helpdesk’s rules")
async def save_needs_person_rule(
    request: DashboardRequest, form: Form[NeedsPersonRule], was: FromQuery[str | None] = None
) -> Response[str]:
    set_audit_details(request, record="needs_a_person")
    return await _save_item(request, "needs_a_person", was, form)


@post("/remove/{part:str}", summary="Remove a part of the helpdesk")
async def remove_part(
    request: DashboardRequest, part: FromPath[HelpdeskSection], was: FromQuery[str]
) -> Response[str]:
    return await _save_item(request, part, was, None, *([part] if part in ("runbooks", "tools") else []))


@get("/runbooks")
async def runbooks_page(request: DashboardRequest) -> Response[str]:
    return await request.render("helpdesk/runbooks.html", helpdesk=await _current_helpdesk(request))


@post("/runbooks", summary="Add a runbook")
async def add_runbook(request: DashboardRequest, form: Form[NewRunbookForm]) -> Response[str]:
    new = Runbook(**asdict(form), steps=first_runbook_steps())
    return await _save_runbook(request, None, new)


@get("/runbooks/{runbook:str}")
async def runbook_page(request: DashboardRequest, runbook: FromPath[str]) -> Response[str]:
    async with request.transaction() as tx:
        helpdesk = await load_helpdesk(tx)
        found = get_runbook(helpdesk, runbook)
        entries = await find_entries_by_name(tx, found.entries)
    return await request.render(
        "helpdesk/runbook.html",
        helpdesk=helpdesk,
        runbook=found,
        entries=entries,
        after_success=next_step_after_success,
        after_failure=next_step_after_failure,
    )


@post("/runbooks/{runbook:str}", summary="Edit a runbook")
async def save_runbook(
    request: DashboardRequest, runbook: FromPath[str], was: FromQuery[str], form: Form[RunbookForm]
) -> Response[str]:
    old = get_runbook(await _current_helpdesk(request), runbook)
    new = replace(old, **asdict(form))
    return await _save_runbook(request, was, new)


@get("/runbooks/{runbook:str}/yaml")
async def runbook_yaml_page(request: DashboardRequest, runbook: FromPath[str]) -> Response[str]:
    found = get_runbook(await _current_helpdesk(request), runbook)
    text = yaml.safe_dump(json.loads(to_json(found)), sort_keys=False, allow_unicode=True, width=10_000)
    return await request.render("helpdesk/yaml.html", runbook=found, text=text)


@post("/runbooks/{runbook:str}/yaml", summary="Edit a runbook as YAML")
async def save_runbook_yaml(
    request: DashboardRequest, runbook: FromPath[str], was: FromQuery[str], form: Form[YamlForm]
) -> Response[str]:
    get_runbook(await _current_helpdesk(request), runbook)
    file = YamlFile("The runbook", form.yaml.encode())
    return await _save_runbook(request, was, file.read(Runbook), file)


@get("/runbooks/{runbook:str}/new-step")
async def new_step_page(
    request: DashboardRequest,
    runbook: FromPath[str],
    kind: FromQuery[StepKind] = "ask",
    before: FromQuery[str] = "",
) -> Response[str]:
    helpdesk = await _current_helpdesk(request)
    found = get_runbook(helpdesk, runbook)
    later = found.steps[get_step_index(found, before) :] if before else ()
    return await request.render(
        "helpdesk/step.html",
        helpdesk=helpdesk,
        runbook=found,
        step=RunbookStep(key=Key()),
        kind=kind,
        later=later,
    )


@post("/runbooks/{runbook:str}/new-step", summary="Add a step to a runbook")
async def add_step(
    request: DashboardRequest,
    runbook: FromPath[str],
    was: FromQuery[str],
    form: Form[RunbookStepForm],
    before: FromQuery[str] = "",
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    step = form.to_step(next_step_key(found))
    return await _save_runbook(request, was, insert_runbook_step(found, step, before))


@get("/runbooks/{runbook:str}/steps/{step:str}")
async def step_page(request: DashboardRequest, runbook: FromPath[str], step: FromPath[str]) -> Response[str]:
    helpdesk = await _current_helpdesk(request)
    found = get_runbook(helpdesk, runbook)
    shown = found.steps[get_step_index(found, step)]
    return await request.render(
        "helpdesk/step.html",
        helpdesk=helpdesk,
        runbook=found,
        step=shown,
        kind=shown.kind,
        later=found.steps_after(shown),
    )


@post("/runbooks/{runbook:str}/steps/{step:str}", summary="Edit a step of a runbook")
async def save_step(
    request: DashboardRequest,
    runbook: FromPath[str],
    step: FromPath[str],
    was: FromQuery[str],
    form: Form[RunbookStepForm],
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    return await _save_runbook(request, was, replace_runbook_step(found, form.to_step(step)))


@post("/runbooks/{runbook:str}/steps/{step:str}/move", summary="Move or remove a step of a runbook")
async def move_step(
    request: DashboardRequest,
    runbook: FromPath[str],
    step: FromPath[str],
    was: FromQuery[str],
    to: FromQuery[Literal["earlier", "later", "out"]],
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    return await _save_runbook(request, was, move_runbook_step(found, step, to))


@get("/tools")
async def tools_page(request: DashboardRequest) -> Response[str]:
    helpdesk = await _current_helpdesk(request)
    return await request.render(
        "helpdesk/tools.html", helpdesk=helpdesk, registry=list(get_tool_registry(helpdesk))
    )


@get("/new-tool")
async def new_tool_page(request: DashboardRequest) -> Response[str]:
    return await request.render(
        "helpdesk/tool.html", helpdesk=await _current_helpdesk(request), tool=None, authorized=False
    )


@get("/tools/{tool:str}")
async def tool_page(request: DashboardRequest, tool: FromPath[str]) -> Response[str]:
    helpdesk = await _current_helpdesk(request)
    if not (found := helpdesk.tool(tool)):
        raise NotFound("There is no such tool.")
    async with request.transaction() as tx:
        authorized = await has_authorization(tx, request.runtime.settings, tool)
    return await request.render("helpdesk/tool.html", helpdesk=helpdesk, tool=found, authorized=authorized)


@post("/tools", summary="Save a tool")
async def save_tool(
    request: DashboardRequest, form: Form[ToolForm], was: FromQuery[str | None] = None
) -> Response[str]:
    settings = request.runtime.settings
    tool = narrow_form(form, HttpTool)
    header = form.authorization.strip()
    async with request.transaction() as tx:
        had_one = await has_authorization(tx, settings, tool.key)
        await save_item(tx, "tools", was, tool)
        if header or form.forget_authorization:
            with attach_field("authorization"):
                await set_authorization(tx, settings, tool.key, header or None)
        lost = had_one and not await has_authorization(tx, settings, tool.key)
    set_audit_details(request, record=tool.key)
    notice = "Saved. It no longer has an Authorization header." if lost else "Saved."
    return request.done(notice, request.link("helpdesk", "tools"))


@get("/calls")
async def tool_calls_page(
    request: DashboardRequest,
    status: FromQuery[ToolRunStatus | Literal[""]] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_tool_runs(tx, status or None, cursor=cursor)
    return await request.render("helpdesk/calls.html", page=page, status=status, cursor=cursor)


async def _render_connections(request: DashboardRequest, revealed: dict[SecretName, str]) -> Response[str]:
    async with request.transaction() as tx:
        repository = await find_repository(tx)
    return await request.render("helpdesk/connections.html", repository=repository, revealed=revealed)


@get("/connections")
async def connections_page(request: DashboardRequest) -> Response[str]:
    return await _render_connections(request, {})


@post("/secrets/{secret:str}/reveal", summary="Reveal a secret", status_code=200)
async def show_secret(request: DashboardRequest, secret: FromPath[SecretName]) -> Response[str]:
    async with request.transaction() as tx:
        value = await reveal_secret(tx, request.runtime.settings, secret)
    return await _render_connections(request, {secret: value})


@post("/secrets/{secret:str}/replace", summary="Replace a secret")
async def renew_secret(request: DashboardRequest, secret: FromPath[SecretName]) -> Response[str]:
    async with request.transaction() as tx:
        await rotate_secret(tx, request.runtime.settings, secret)
    return request.done(
        "Replaced. Reveal the new one, and put it in your product.", request.link("helpdesk", "connections")
    )


@post("/github", summary="Connect GitHub")
async def submit_github(request: DashboardRequest, form: Form[GitHubAccess]) -> Response[str]:
    await connect_repository(request.runtime, request.business, form, get_client_key(request))
    return request.done("Connected. New tickets go to GitHub.", request.link("helpdesk", "connections"))


@post("/github/disconnect", summary="Disconnect GitHub")
async def remove_github(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await disconnect_repository(tx, request.runtime.settings)
    return request.done("Disconnected.", request.link("helpdesk", "connections"))


router = Router(
    "/helpdesk",
    route_handlers=[
        rules_page,
        switch,
        save_product,
        save_band,
        save_needs_person_rule,
        remove_part,
        runbooks_page,
        add_runbook,
        runbook_page,
        save_runbook,
        runbook_yaml_page,
        save_runbook_yaml,
        new_step_page,
        add_step,
        step_page,
        save_step,
        move_step,
        tools_page,
        new_tool_page,
        tool_page,
        save_tool,
        tool_calls_page,
        connections_page,
        show_secret,
        renew_secret,
        submit_github,
        remove_github,
    ],
)
