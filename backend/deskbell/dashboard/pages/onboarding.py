"""Starting a business from a stock template. Its website is imported, and proposes settings to check."""

from decimal import Decimal
from typing import Literal

from litestar import Response, Router, get, post
from litestar.params import FromQuery
from msgspec import Struct

from deskbell.business_settings.edits import update_settings
from deskbell.business_settings.items import merge_service_basics
from deskbell.business_settings.new_business import create_starter_business, list_industries, list_time_zones
from deskbell.business_settings.website_proposal import (
    WebsiteProposal,
    list_proposed_services,
    load_website_proposal,
)
from deskbell.dashboard.forms import Form, Line, Row
from deskbell.dashboard.pages.install import install_snippets
from deskbell.dashboard.pages.knowledge import WebsiteImportForm
from deskbell.dashboard.pages.settings.details import currency_choices
from deskbell.dashboard.pages.settings.forms import (
    SettingsForm,
    WeekForm,
    load_settings,
    pick_fields,
    save_change,
)
from deskbell.dashboard.rendering import ROOT, is_htmx, redirect, render
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotAllowed, attach_field
from deskbell.infra.text import pluralize
from deskbell.knowledge.imports import (
    complete_website_url,
    find_latest_website_import,
    import_website,
    list_publishable_drafts,
    publish_drafts,
)
from deskbell.knowledge.schemas import KnowledgeImport
from deskbell.privacy.queries import is_slug_retired
from deskbell.tenants.queries import load_resources
from deskbell.tenants.widget import create_preview_url
from deskbell.web.requests import get_client_key

START_PAGE = f"{ROOT}/_/start"

MAX_TITLES = 8

FormSource = Literal["website", "settings"]
"""What a step's form is filled from."""


class NewBusinessForm(Struct):
    name: Line
    industry: str = ""
    timezone: str = ""


class OfferedServiceRow(Row):
    key: Line | None = None
    name: Line = ""
    minutes: int | None = None
    price: Decimal | None = None
    deposit: Decimal | None = None


class OfferedServicesForm(SettingsForm):
    currency: Line = ""
    services: tuple[OfferedServiceRow, ...] = ()
    deposits: bool = False
    """Whether the rows have a field for the deposit."""


class HoursAndAddressForm(WeekForm):
    address: Line | None = None
    phone: Line | None = None


def can_start_business(request: DashboardRequest) -> bool:
    return request.runtime.settings.sign_up == "on" or request.account.user.is_operator


def _require_can_start(request: DashboardRequest) -> None:
    if not can_start_business(request):
        raise NotAllowed("New businesses can’t be started here. Ask the person who set up Deskbell.")


@get("/")
async def new_business_page(request: DashboardRequest) -> Response[str]:
    _require_can_start(request)
    return render(
        "auth/start.html", account=request.account, industries=list_industries(), zones=list_time_zones()
    )


@post("/")
async def start_business(request: DashboardRequest, form: Form[NewBusinessForm]) -> Response[str]:
    _require_can_start(request)
    async with request.runtime.database.transaction(None) as tx:
        slug = await create_starter_business(
            tx,
            request.account.user,
            form.name,
            form.industry,
            form.timezone,
            client=get_client_key(request),
            is_slug_retired=is_slug_retired,
        )
    return redirect(request, f"{ROOT}/{slug}/welcome")


new_business_router = Router("/_/start", route_handlers=[new_business_page, start_business])


@get("/")
async def website_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        site = await find_latest_website_import(tx)
    return await request.render("welcome/website.html", site=site)


@post("/", summary="Import a website")
async def save_website(request: DashboardRequest, form: Form[WebsiteImportForm]) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("address"):
            await import_website(tx, complete_website_url(form.address), request.author, as_drafts=True)
    return request.done("We’re reading your website while you carry on.", request.link("welcome", "services"))


async def _load_proposal(request: DashboardRequest) -> tuple[KnowledgeImport | None, WebsiteProposal]:
    async with request.transaction() as tx:
        site = await find_latest_website_import(tx)
        return site, await load_website_proposal(tx, request.business, site)


def _uses_website(request: DashboardRequest, source: FormSource | None, *, is_unsaved: bool) -> bool:
    """Unasked, the website replaces only examples, and never in a form that is already open."""
    return source == "website" or (source is None and is_unsaved and not is_htmx(request))


@get("/services")
async def services_page(
    request: DashboardRequest, source: FromQuery[FormSource | None] = None
) -> Response[str]:
    business, version = await load_settings(request, "services", "currency")
    async with request.transaction() as tx:
        resources = await load_resources(tx)
    site, proposal = await _load_proposal(request)
    is_proposed = bool(proposal.services) and _uses_website(
        request, source, is_unsaved=business.starter_services
    )
    currency = (is_proposed and proposal.currency) or business.profile.currency
    return await request.render(
        "welcome/services.html",
        site=site,
        proposal=proposal,
        is_proposed=is_proposed,
        resources=resources,
        services=list_proposed_services(business, proposal) if is_proposed else business.services.values(),
        currency=currency,
        currencies=currency_choices(currency),
        version=version,
    )


@post("/services", summary="Change the services")
async def save_services(request: DashboardRequest, form: Form[OfferedServicesForm]) -> Response[str]:
    form.services = tuple(row for row in form.services if row.name)
    prices = ("price", "deposit") if form.deposits else ("price",)
    edits = [pick_fields(row, "key", "name", "minutes", *prices) for row in form.services]

    async def change(tx: Transaction) -> None:
        changes = {"services": await merge_service_basics(tx, edits), "currency": form.currency}
        await update_settings(tx, changes, form.version, server=request.runtime.settings)

    return await save_change(request, change, "Services saved.", request.link("welcome", "hours"), form)


@get("/hours")
async def hours_page(request: DashboardRequest, source: FromQuery[FormSource | None] = None) -> Response[str]:
    business, version = await load_settings(request, "hours", "address", "phone")
    site, proposal = await _load_proposal(request)
    is_proposed = proposal.has_details and _uses_website(request, source, is_unsaved=business.starter_hours)
    used = proposal if is_proposed else WebsiteProposal()
    return await request.render(
        "welcome/hours.html",
        site=site,
        proposal=proposal,
        is_proposed=is_proposed,
        week=used.hours or business.hours,
        address=used.address or business.profile.address,
        phone=used.phone or business.profile.phone,
        version=version,
    )


@post("/hours", summary="Change the hours and address")
async def save_hours(request: DashboardRequest, form: Form[HoursAndAddressForm]) -> Response[str]:
    changes = {"hours": form.week(), "address": form.address, "phone": form.phone}
    onward = request.link("welcome", "try")
    return await save_change(
        request, lambda tx: update_settings(tx, changes, form.version), "Hours saved.", onward, form
    )


async def _import_context(request: DashboardRequest) -> dict[str, object]:
    async with request.transaction() as tx:
        site = await find_latest_website_import(tx)
        waiting = await list_publishable_drafts(tx, site.id) if site else []
        proposal = await load_website_proposal(tx, request.business, site if waiting else None)
    titles = [entry.content.title for entry in waiting[:MAX_TITLES]]
    return {"site": site, "waiting": len(waiting), "titles": titles, "proposal": proposal}


@get("/try")
async def try_page(request: DashboardRequest) -> Response[str]:
    preview = create_preview_url(request.runtime.settings, request.business)
    return await request.render("welcome/try.html", preview=preview, **await _import_context(request))


@post("/publish", summary="Publish an import's drafts")
async def publish(
    request: DashboardRequest, then: FromQuery[Literal["try", "finish"]] = "try"
) -> Response[str]:
    onward = request.link("welcome", then)
    async with request.transaction() as tx:
        site = await find_latest_website_import(tx)
    if not site:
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
