"""The helpdesk's settings: rules, runbooks and their steps, tools and connections."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, Literal, TypeVar

import yaml
from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec.structs import replace

from deskbell.accounts.audit_log import set_audit_details
from deskbell.chat.tools import get_tool_registry
from deskbell.dashboard.request import DashboardRequest
from deskbell.helpdesk.queries import load_helpdesk
from deskbell.helpdesk.runbook import (
    Runbook,
    RunbookBranch,
    RunbookOption,
    RunbookStep,
    StepKind,
    get_step_index,
    next_step_after_failure,
    next_step_after_success,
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
from deskbell.infra.codec import to_json, to_plain
from deskbell.infra.edit_conflicts import EditConflict, compute_revision
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.text import truncate
from deskbell.infra.validation import parse_fields
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.schemas import Key
from deskbell.tickets.github.repository import GitHubAccess, connect_repository, disconnect_repository
from deskbell.tickets.queries import find_repository
from deskbell.tools.queries import list_tool_runs
from deskbell.tools.schemas import ToolRunStatus
from deskbell.web.requests import get_client_key

T = TypeVar("T")

_LIST_FIELDS = {"aliases", "phrases", "error_codes", "entries", "steps"}
_MAPPING_FIELDS = {"input", "output", "expect", "when"}
_PERCENT_FIELDS = {"high", "low"}

RuleKind = Literal["products", "bands", "needs_a_person"]

_RULE_TYPES: dict[RuleKind, type[HelpdeskItem]] = {
    "products": Product,
    "bands": ConfidenceBand,
    "needs_a_person": NeedsPersonRule,
}

NEW_RUNBOOK_STEPS = [{"key": "hand-over", "escalate": "The steps did not fix it. Please take a look."}]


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


async def _parse_form(request: DashboardRequest, kind: type[T], **known: object) -> T:
    return parse_fields(_parse_values(await request.form(), kind) | known, kind)


def _parse_values(form: Mapping[str, Any], kind: Any, prefix: str = "") -> dict[str, object]:
    typed = {name: str(form.get(prefix + name, "")).strip() for name in kind.__struct_fields__}
    return {name: _parse_value(name, text) for name, text in typed.items() if text}


def _parse_rows(form: Mapping[str, Any], kind: Any, name: str) -> Iterator[dict[str, object]]:
    """Fields named like `options.0.label`. An empty row is no row."""
    for number in count():
        if f"{name}.{number}.next" not in form:
            return
        if row := _parse_values(form, kind, f"{name}.{number}."):
            yield row


def _parse_value(name: str, text: str) -> object:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if name in _MAPPING_FIELDS:
        return _parse_pairs(name, lines)
    if name in _PERCENT_FIELDS:
        with suppress(ValueError):
            if 0 <= float(text) <= 100:
                return round(float(text) / 100, 6)
        raise BadInput(f"{name}: give a percentage from 0 to 100")
    return lines if name in _LIST_FIELDS else text


def _parse_pairs(field: str, lines: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for line in lines:
        name, colon, value = map(str.strip, line.partition(":"))
        if not colon or name in pairs:
            raise BadInput(f"{field}: write each name once, as name: value. Look at “{truncate(line, 60)}”.")
        pairs[name] = value
    return pairs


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


@post("/rules/{part:str}", summary="Change the helpdesk’s rules")
async def save_rule(
    request: DashboardRequest, part: FromPath[RuleKind], was: FromQuery[str | None] = None
) -> Response[str]:
    return await _save_item(request, part, was, await _parse_form(request, _RULE_TYPES[part]))


@post("/remove/{part:str}", summary="Remove a part of the helpdesk")
async def remove_part(
    request: DashboardRequest, part: FromPath[HelpdeskSection], was: FromQuery[str]
) -> Response[str]:
    return await _save_item(request, part, was, None, *([] if part in _RULE_TYPES else [part]))


_rules_router = Router("/", route_handlers=[rules_page, switch, save_rule, remove_part])


@get("/runbooks")
async def runbooks_page(request: DashboardRequest) -> Response[str]:
    return await request.render("helpdesk/runbooks.html", helpdesk=await _current_helpdesk(request))


@post("/runbooks", summary="Add a runbook")
async def add_runbook(request: DashboardRequest) -> Response[str]:
    new = await _parse_form(request, Runbook, steps=NEW_RUNBOOK_STEPS)
    return await _save_item(request, "runbooks", None, new, "runbooks", new.key)


@get("/runbooks/{runbook:str}")
async def runbook_page(request: DashboardRequest, runbook: FromPath[str]) -> Response[str]:
    helpdesk = await _current_helpdesk(request)
    return await request.render(
        "helpdesk/runbook.html",
        helpdesk=helpdesk,
        runbook=get_runbook(helpdesk, runbook),
        after_success=next_step_after_success,
        after_failure=next_step_after_failure,
    )


@post("/runbooks/{runbook:str}", summary="Edit a runbook")
async def save_runbook(
    request: DashboardRequest, runbook: FromPath[str], was: FromQuery[str]
) -> Response[str]:
    old = get_runbook(await _current_helpdesk(request), runbook)
    new = await _parse_form(request, Runbook, key=old.key.serialize(), steps=to_plain(old.steps))
    return await _save_item(request, "runbooks", was, new, "runbooks", new.key)


@get("/runbooks/{runbook:str}/yaml")
async def runbook_yaml_page(request: DashboardRequest, runbook: FromPath[str]) -> Response[str]:
    found = get_runbook(await _current_helpdesk(request), runbook)
    text = yaml.safe_dump(json.loads(to_json(found)), sort_keys=False, allow_unicode=True, width=10_000)
    return await request.render("helpdesk/yaml.html", runbook=found, text=text)


@post("/runbooks/{runbook:str}/yaml", summary="Edit a runbook as YAML")
async def save_runbook_yaml(
    request: DashboardRequest, runbook: FromPath[str], was: FromQuery[str]
) -> Response[str]:
    get_runbook(await _current_helpdesk(request), runbook)
    file = YamlFile("The runbook", (await request.field("yaml")).encode())
    new = file.read(Runbook)
    return await _save_item(request, "runbooks", was, new, "runbooks", new.key, file=file)


_runbooks_router = Router(
    "/",
    route_handlers=[
        runbooks_page,
        add_runbook,
        runbook_page,
        save_runbook,
        runbook_yaml_page,
        save_runbook_yaml,
    ],
)


async def _get_unchanged_runbook(request: DashboardRequest, key: str, was: str) -> Runbook:
    if compute_revision(runbook := get_runbook(await _current_helpdesk(request), key)) != was:
        raise EditConflict
    return runbook


async def _parse_step(request: DashboardRequest, key: str) -> RunbookStep:
    form = await request.form()
    options, branches = (
        list(_parse_rows(form, RunbookOption, "options")),
        list(_parse_rows(form, RunbookBranch, "branches")),
    )
    return await _parse_form(request, RunbookStep, key=key, options=options, branches=branches)


async def _save_steps(request: DashboardRequest, runbook: Runbook, steps: list[RunbookStep]) -> Response[str]:
    if not steps:
        raise BadInput("A runbook needs at least one step.")
    new = replace(runbook, steps=tuple(steps))
    return await _save_item(request, "runbooks", compute_revision(runbook), new, "runbooks", runbook.key)


@get("/new-step")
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


@post("/new-step", summary="Add a step to a runbook")
async def add_step(
    request: DashboardRequest, runbook: FromPath[str], was: FromQuery[str], before: FromQuery[str] = ""
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    key = next(f"step-{number}" for number in count(1) if not found.step(f"step-{number}"))
    steps = list(found.steps)
    steps.insert(get_step_index(found, before) if before else len(steps), await _parse_step(request, key))
    return await _save_steps(request, found, steps)


@get("/steps/{step:str}")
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


@post("/steps/{step:str}", summary="Edit a step of a runbook")
async def save_step(
    request: DashboardRequest, runbook: FromPath[str], step: FromPath[str], was: FromQuery[str]
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    steps = list(found.steps)
    steps[get_step_index(found, step)] = await _parse_step(request, step)
    return await _save_steps(request, found, steps)


@post("/steps/{step:str}/move", summary="Move or remove a step of a runbook")
async def move_step(
    request: DashboardRequest,
    runbook: FromPath[str],
    step: FromPath[str],
    was: FromQuery[str],
    to: FromQuery[Literal["earlier", "later", "out"]],
) -> Response[str]:
    found = await _get_unchanged_runbook(request, runbook, was)
    steps, place = list(found.steps), get_step_index(found, step)
    moved = steps.pop(place)
    if to != "out":
        steps.insert(max(place - 1, 0) if to == "earlier" else place + 1, moved)
    return await _save_steps(request, found, steps)


_steps_router = Router(
    "/runbooks/{runbook:str}", route_handlers=[new_step_page, add_step, step_page, save_step, move_step]
)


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
async def save_tool(request: DashboardRequest, was: FromQuery[str | None] = None) -> Response[str]:
    form, settings = await request.form(), request.runtime.settings
    tool = await _parse_form(request, HttpTool, products=form.getall("products", []))
    header, forget = (await request.field("authorization")).strip(), "forget_authorization" in form
    async with request.transaction() as tx:
        had_one = await has_authorization(tx, settings, tool.key)
        await save_item(tx, "tools", was, tool)
        if header or forget:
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


_tools_router = Router("/", route_handlers=[tools_page, new_tool_page, tool_page, save_tool, tool_calls_page])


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
async def submit_github(request: DashboardRequest) -> Response[str]:
    access = parse_fields(await request.fields(*GitHubAccess.__struct_fields__), GitHubAccess)
    await connect_repository(request.runtime, request.business, access, get_client_key(request))
    return request.done("Connected. New tickets go to GitHub.", request.link("helpdesk", "connections"))


@post("/github/disconnect", summary="Disconnect GitHub")
async def remove_github(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await disconnect_repository(tx, request.runtime.settings)
    return request.done("Disconnected.", request.link("helpdesk", "connections"))


_connections_router = Router(
    "/", route_handlers=[connections_page, show_secret, renew_secret, submit_github, remove_github]
)

router = Router(
    "/helpdesk",
    route_handlers=[_rules_router, _runbooks_router, _steps_router, _tools_router, _connections_router],
)
