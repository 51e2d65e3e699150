"""The services on offer."""

from collections import Counter
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.settings.forms import service_from
from deskbell.dashboard.pages.settings.saving import save, version_sent, version_shown
from deskbell.flows.proposals import list_proposals, mark_reviewed
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.setup import items
from deskbell.setup.editing import change_settings, parts_of, read_settings
from deskbell.setup.wordings import add_wording
from deskbell.tenants.catalog import load_resources


def _key(request: OfficeRequest, service_id: UUID) -> str:
    for key, id_ in request.business.service_ids.items():
        if id_ == service_id:
            return key
    raise NotFound("There is no such service.")


async def _editor(request: OfficeRequest, key: str | None) -> Response[str]:
    business, version = await version_shown(
        request, lambda settings: items.as_shown(settings, "services", key)
    )
    async with request.transaction() as tx:
        resources = await load_resources(tx)
        proposals = await list_proposals(tx, business) if key else []
    service = business.services.get(key or "")
    return await request.page(
        "settings/service.html",
        service=service,
        resources=resources,
        version=version,
        proposals=[each for each in proposals if each.service_id == business.service_ids.get(key or "")],
    )


async def _save(request: OfficeRequest, key: str | None) -> Response[str]:
    form = await Fields.of(request)
    changes, version, onward = service_from(form), version_sent(form), request.link("services")
    return await save(
        request,
        lambda tx: items.save_item(tx, request.runtime.settings, "services", key, changes, version),
        "Service saved.",
        onward,
    )


@get("/")
async def services(request: OfficeRequest) -> Response[str]:
    _, version = await version_shown(request, lambda settings: parts_of(settings, ["services"]))
    async with request.transaction() as tx:
        archived = await items.archived_items(tx, "services")
        proposed = Counter(each.service_id for each in await list_proposals(tx, request.business))
    return await request.page("settings/services.html", archived=archived, version=version, proposed=proposed)


@post("/confirm", summary="Confirm the starter services")
async def confirm(request: OfficeRequest) -> Response[str]:
    version = version_sent(await Fields.of(request))
    async with request.transaction() as tx:
        shown = parts_of(await read_settings(tx), ["services"])
    return await save(
        request,
        lambda tx: change_settings(tx, shown, version, server=request.runtime.settings),
        "Services confirmed.",
        request.link("services"),
    )


@get("/new")
async def new_service(request: OfficeRequest) -> Response[str]:
    return await _editor(request, None)


@post("/new", summary="Add a service")
async def add_service(request: OfficeRequest) -> Response[str]:
    return await _save(request, None)


@get("/{service_id:uuid}")
async def service(request: OfficeRequest, service_id: FromPath[UUID]) -> Response[str]:
    return await _editor(request, _key(request, service_id))


@post("/{service_id:uuid}", summary="Change a service")
async def save_service(request: OfficeRequest, service_id: FromPath[UUID]) -> Response[str]:
    return await _save(request, _key(request, service_id))


@post("/{service_id:uuid}/archive", summary="Archive a service")
async def archive(request: OfficeRequest, service_id: FromPath[UUID]) -> Response[str]:
    key, notice = _key(request, service_id), "Service archived. Its bookings stay."
    return await save(
        request, lambda tx: items.archive_item(tx, "services", key), notice, request.link("services")
    )


@post("/{service_id:uuid}/wordings/{wording_id:uuid}/add", summary="Add a way of asking for a service")
async def add_proposal(
    request: OfficeRequest, service_id: FromPath[UUID], wording_id: FromPath[UUID]
) -> Response[str]:
    key, text = _key(request, service_id), (await Fields.of(request)).line("text") or ""

    async def add(tx: Transaction) -> None:
        await add_wording(tx, request.runtime.settings, key, text)
        await mark_reviewed(tx, service_id, wording_id)

    notice = "Added. The assistant now knows those words."
    return await save(request, add, notice, request.link("services", service_id))


@post(
    "/{service_id:uuid}/wordings/{wording_id:uuid}/dismiss", summary="Dismiss a way of asking for a service"
)
async def dismiss_proposal(
    request: OfficeRequest, service_id: FromPath[UUID], wording_id: FromPath[UUID]
) -> Response[str]:
    _key(request, service_id)  # Refuses a service that is not this business's.
    async with request.transaction() as tx:
        await mark_reviewed(tx, service_id, wording_id)
    return request.done("Dismissed. It won’t be proposed again.", request.link("services", service_id))


@post("/restore", summary="Restore a service")
async def restore(request: OfficeRequest) -> Response[str]:
    key, notice = (await Fields.of(request)).line("key") or "", "Service restored. Check who does it."
    return await save(
        request,
        lambda tx: items.restore_item(tx, request.runtime.settings, "services", key),
        notice,
        request.link("services"),
    )


router = Router(
    "/services",
    route_handlers=[
        *(services, confirm, new_service, add_service, service, save_service, archive, restore),
        *(add_proposal, dismiss_proposal),
    ],
)
