"""Starting a business from a stock template. Its website is imported while the owner checks the settings."""

import secrets
from typing import Literal

from litestar import Response, Router, get, post
from litestar.params import FromQuery, URLEncodedBody
from msgspec.structs import replace

from deskbell.accounts.queries import record_audit_entry
from deskbell.business_settings.edits import pick_settings, read_settings, update_settings
from deskbell.business_settings.items import generate_key, replace_duration, replace_name
from deskbell.business_settings.new_business import (
    NEW_BUSINESSES_PER_CLIENT,
    NEW_BUSINESSES_PER_USER,
    build_starter_business,
    list_industries,
    list_time_zones,
)
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import SettingsDict
from deskbell.business_settings.service import create_business
from deskbell.dashboard.forms import FormFields, read_form_values
from deskbell.dashboard.pages.install import install_snippets
from deskbell.dashboard.pages.knowledge import WebsiteImportForm
from deskbell.dashboard.pages.settings.details import currencies
from deskbell.dashboard.pages.settings.forms import (
    load_with_version,
    parse_week,
    save_change,
    submitted_version,
)
from deskbell.dashboard.rendering import ROOT, redirect, render
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, NotAllowed
from deskbell.infra.text import one_line, pluralize
from deskbell.knowledge.imports import import_website, list_publishable_drafts, publish_drafts
from deskbell.knowledge.queries import list_imports
from deskbell.knowledge.schemas import KnowledgeImport
from deskbell.privacy.queries import is_slug_retired
from deskbell.rate_limits import hit_limit
from deskbell.tenants.queries import load_business, load_resources
from deskbell.tenants.widget import create_preview_url
from deskbell.web.requests import Request, get_client_key, get_runtime

START_PAGE = f"{ROOT}/_/start"

MAX_TITLES = 8
_SERVICES_STEP_SETTINGS = ("services", "currency")
_HOURS_STEP_SETTINGS = ("hours", "address", "phone")


def can_start_business(request: Request) -> bool:
    return get_runtime(request).settings.sign_up == "on" or bool(request.state.account.user.is_operator)


def _require_can_start(request: Request) -> None:
    if not can_start_business(request):
        raise NotAllowed("New businesses can’t be started here. Ask the person who set up Deskbell.")


@get("/")
async def new_business_page(request: Request) -> Response[str]:
    _require_can_start(request)
    return render(
        "entrance/start.html",
        account=request.state.account,
        industries=list_industries(),
        zones=list_time_zones(),
    )


@post("/")
async def start_business(request: Request) -> Response[str]:
    _require_can_start(request)
    user = request.state.account.user
    name, industry, zone = await read_form_values(request, "name", "industry", "timezone")
    wanted = blueprint = build_starter_business(one_line(name), industry, zone, user.email)
    async with get_runtime(request).database.transaction(None) as tx:
        await hit_limit(tx, NEW_BUSINESSES_PER_USER, get_client_key(request), user.id.hex)
        await hit_limit(tx, NEW_BUSINESSES_PER_CLIENT, get_client_key(request), "installation")
        while await is_slug_retired(tx, blueprint.slug) or not await create_business(tx, blueprint):
            blueprint = replace(wanted, slug=f"{wanted.slug}-{secrets.token_hex(2)}")
        await record_audit_entry(tx, user.email, "Start the business", "business")
    return redirect(request, f"{ROOT}/{blueprint.slug}/welcome")


new_business_router = Router("/_/start", route_handlers=[new_business_page, start_business])


async def _latest_website_import(request: DashboardRequest) -> KnowledgeImport | None:
    async with request.transaction() as tx:
        sites = [each for each in await list_imports(tx) if each.url]
    return max(sites, key=lambda each: each.updated_at, default=None)


@get("/")
async def website_page(request: DashboardRequest) -> Response[str]:
    return await request.render("welcome/website.html", site=await _latest_website_import(request))


@post("/", summary="Import a website")
async def save_website(request: DashboardRequest, data: URLEncodedBody[WebsiteImportForm]) -> Response[str]:
    async with request.transaction() as tx:
        await import_website(tx, data.url, request.author, as_drafts=True)
    return request.done("We’re reading your website while you carry on.", request.link("welcome", "services"))


@get("/services")
async def services_page(request: DashboardRequest) -> Response[str]:
    business, version = await load_with_version(
        request, lambda settings: pick_settings(settings, _SERVICES_STEP_SETTINGS)
    )
    async with request.transaction() as tx:
        resources = await load_resources(tx)
    return await request.render(
        "welcome/services.html",
        resources=resources,
        services=business.services.values(),
        currencies=currencies(business.profile.currency),
        version=version,
    )


async def _parse_services(tx: Transaction, form: FormFields) -> list[SettingsDict]:
    """A service keeps only what its row shows. An example that is written over makes way for a new one."""
    examples = (await load_business(tx)).example_services
    known = {each["key"]: each for each in (await read_settings(tx))["services"]}
    taken, services = {*known, *await list_archived_items(tx, "services")}, []
    for row in form.rows("services"):
        if not (name := row.line("name")):
            continue
        service = known.get(row.line("key"), {})
        if not service or (service["key"] in examples and service["name"].casefold() not in name.casefold()):
            service = service | {"key": generate_key(name, taken)}
        taken.add(service["key"])
        money = {
            part: row.line(part)
            for part in (("price", "deposit") if form.is_checked("deposits") else ("price",))
        }
        services.append(replace_duration(replace_name(service, name), row.line("minutes") or "") | money)
    if not services:
        raise BadInput("Add at least one service that people can book.")
    return services


@post("/services", summary="Change the services")
async def save_services(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)

    async def change(tx: Transaction) -> None:
        changes = {"services": await _parse_services(tx, form), "currency": form.line("currency") or ""}
        await update_settings(tx, changes, submitted_version(form), server=request.runtime.settings)

    return await save_change(request, change, "Services saved.", request.link("welcome", "hours"))


@get("/hours")
async def hours_page(request: DashboardRequest) -> Response[str]:
    business, version = await load_with_version(
        request, lambda settings: pick_settings(settings, _HOURS_STEP_SETTINGS)
    )
    return await request.render("welcome/hours.html", week=business.hours, version=version)


@post("/hours", summary="Change the hours and address")
async def save_hours(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    changes = {"hours": parse_week(form), "address": form.line("address"), "phone": form.line("phone")}
    version, onward = submitted_version(form), request.link("welcome", "try")
    return await save_change(
        request, lambda tx: update_settings(tx, changes, version), "Hours saved.", onward
    )


async def _import_context(request: DashboardRequest) -> dict[str, object]:
    site = await _latest_website_import(request)
    async with request.transaction() as tx:
        waiting = await list_publishable_drafts(tx, site.id) if site else []
    titles = [entry.content.title for entry in waiting[:MAX_TITLES]]
    return {"site": site, "waiting": len(waiting), "titles": titles}


@get("/try")
async def try_page(request: DashboardRequest) -> Response[str]:
    preview = create_preview_url(request.runtime.settings, request.business)
    return await request.render("welcome/try.html", preview=preview, **await _import_context(request))


@post("/publish", summary="Publish an import's drafts")
async def publish(
    request: DashboardRequest, then: FromQuery[Literal["try", "finish"]] = "try"
) -> Response[str]:
    onward = request.link("welcome", then)
    if not (site := await _latest_website_import(request)):
        return redirect(request, onward)
    published = await publish_drafts(request.runtime, request.business, site.id, request.author)
    return request.done(f"Published {pluralize(published, 'answer')}.", onward)


@get("/finish")
async def finish_page(request: DashboardRequest) -> Response[str]:
    return await request.render(
        "welcome/finish.html", **install_snippets(request), **await _import_context(request)
    )


router = Router(
    "/welcome",
    route_handlers=[
        website_page,
        save_website,
        services_page,
        save_services,
        hours_page,
        save_hours,
        try_page,
        publish,
        finish_page,
    ],
)
