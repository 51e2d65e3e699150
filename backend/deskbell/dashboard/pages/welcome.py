"""A new business's first five minutes. Its website is read while the owner checks services and hours."""

from typing import Literal

from litestar import Response, Router, get, post
from litestar.params import FromQuery, URLEncodedBody

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.install import ways_to_install
from deskbell.dashboard.pages.knowledge.imports import NewWebsite
from deskbell.dashboard.pages.settings.choices import currencies
from deskbell.dashboard.pages.settings.forms import week_from
from deskbell.dashboard.pages.settings.saving import save, version_sent, version_shown
from deskbell.dashboard.rendering import go_to
from deskbell.dashboard.words import counted
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.knowledge.importing import import_website
from deskbell.knowledge.imports import Import, drafts_to_publish, list_imports, publish_drafts
from deskbell.setup.editing import Plain, change_settings, parts_of, read_settings
from deskbell.setup.items import archived_items, new_key, with_length, with_name
from deskbell.tenants.business import load_business
from deskbell.tenants.catalog import load_resources
from deskbell.tenants.previews import preview_address

MOST_TITLES = 8
_WITH_SERVICES = ("services", "currency")
_WITH_HOURS = ("hours", "address", "phone")


async def _website(request: OfficeRequest) -> Import | None:
    async with request.transaction() as tx:
        sites = [each for each in await list_imports(tx) if each.url]
    return max(sites, key=lambda each: each.updated_at, default=None)


@get("/")
async def website(request: OfficeRequest) -> Response[str]:
    return await request.page("welcome/website.html", site=await _website(request))


@post("/", summary="Import a website")
async def read_website(request: OfficeRequest, data: URLEncodedBody[NewWebsite]) -> Response[str]:
    async with request.transaction() as tx:
        await import_website(tx, data.url, request.author, as_drafts=True)
    return request.done("We’re reading your website while you carry on.", request.link("welcome", "services"))


@get("/services")
async def services(request: OfficeRequest) -> Response[str]:
    business, version = await version_shown(request, lambda settings: parts_of(settings, _WITH_SERVICES))
    async with request.transaction() as tx:
        resources = await load_resources(tx)
    return await request.page(
        "welcome/services.html",
        resources=resources,
        services=business.services.values(),
        currencies=currencies(business.profile.currency),
        version=version,
    )


async def _services_from(tx: Transaction, form: Fields) -> list[Plain]:
    """A service keeps only what its row shows. An example that is written over makes way for a new one."""
    examples = (await load_business(tx)).example_services
    known = {each["key"]: each for each in (await read_settings(tx))["services"]}
    taken, services = {*known, *await archived_items(tx, "services")}, []
    for row in form.rows("services"):
        if not (name := row.line("name")):
            continue
        service = known.get(row.line("key"), {})
        if not service or (service["key"] in examples and service["name"].casefold() not in name.casefold()):
            service = service | {"key": new_key(name, taken)}
        taken.add(service["key"])
        money = {
            part: row.line(part) for part in (("price", "deposit") if form.on("deposits") else ("price",))
        }
        services.append(with_length(with_name(service, name), row.line("minutes") or "") | money)
    if not services:
        raise BadInput("Add at least one service that people can book.")
    return services


@post("/services", summary="Change the services")
async def save_services(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)

    async def change(tx: Transaction) -> None:
        changes = {"services": await _services_from(tx, form), "currency": form.line("currency") or ""}
        await change_settings(tx, changes, version_sent(form), server=request.runtime.settings)

    return await save(request, change, "Services saved.", request.link("welcome", "hours"))


@get("/hours")
async def hours(request: OfficeRequest) -> Response[str]:
    business, version = await version_shown(request, lambda settings: parts_of(settings, _WITH_HOURS))
    return await request.page("welcome/hours.html", week=business.hours, version=version)


@post("/hours", summary="Change the hours and address")
async def save_hours(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    changes = {"hours": week_from(form), "address": form.line("address"), "phone": form.line("phone")}
    version, onward = version_sent(form), request.link("welcome", "try")
    return await save(request, lambda tx: change_settings(tx, changes, version), "Hours saved.", onward)


async def _reading(request: OfficeRequest) -> dict[str, object]:
    site = await _website(request)
    async with request.transaction() as tx:
        waiting = await drafts_to_publish(tx, site.id) if site else []
    titles = [entry.content.title for entry in waiting[:MOST_TITLES]]
    return {"site": site, "waiting": len(waiting), "titles": titles}


@get("/try")
async def try_it(request: OfficeRequest) -> Response[str]:
    preview = preview_address(request.runtime.settings, request.business)
    return await request.page("welcome/try.html", preview=preview, **await _reading(request))


@post("/publish", summary="Publish an import's drafts")
async def publish(request: OfficeRequest, then: FromQuery[Literal["try", "finish"]] = "try") -> Response[str]:
    onward = request.link("welcome", then)
    if not (site := await _website(request)):
        return go_to(request, onward)
    published = await publish_drafts(request.runtime, request.business, site.id, request.author)
    return request.done(f"Published {counted(published, 'answer')}.", onward)


@get("/finish")
async def finish(request: OfficeRequest) -> Response[str]:
    return await request.page("welcome/finish.html", **ways_to_install(request), **await _reading(request))


router = Router(
    "/welcome",
    route_handlers=[
        website,
        read_website,
        services,
        save_services,
        hours,
        save_hours,
        try_it,
        publish,
        finish,
    ],
)
