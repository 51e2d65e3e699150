"""The services on offer."""

from collections import Counter
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.business_settings import items
from deskbell.business_settings.edits import pick_settings, read_settings, update_settings
from deskbell.business_settings.items import add_service_wording
from deskbell.business_settings.queries import list_archived_items
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.settings.forms import (
    load_with_version,
    parse_service,
    save_change,
    submitted_version,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.flows.queries import mark_proposal_reviewed
from deskbell.flows.wording_proposals import list_proposals
from deskbell.infra.errors import NotFound
from deskbell.tenants.queries import load_resources


def _service_key(request: DashboardRequest, service_id: UUID) -> str:
    for key, id_ in request.business.service_ids.items():
        if id_ == service_id:
            return key
    raise NotFound("There is no such service.")


async def _render_editor(request: DashboardRequest, key: str | None) -> Response[str]:
    business, version = await load_with_version(
        request, lambda settings: items.item_form_values(settings, "services", key)
    )
    async with request.transaction() as tx:
        resources = await load_resources(tx)
        proposals = await list_proposals(tx, business) if key else []
    service = business.services.get(key or "")
    return await request.render(
        "settings/service.html",
        service=service,
        resources=resources,
        version=version,
        proposals=[each for each in proposals if each.service_id == business.service_ids.get(key or "")],
    )


async def _save(request: DashboardRequest, key: str | None) -> Response[str]:
    form = await FormFields.from_request(request)
    changes, version, onward = parse_service(form), submitted_version(form), request.link("services")
    return await save_change(
        request,
        lambda tx: items.save_item(tx, request.runtime.settings, "services", key, changes, version),
        "Service saved.",
        onward,
    )


@get("/")
async def services_page(request: DashboardRequest) -> Response[str]:
    _, version = await load_with_version(request, lambda settings: pick_settings(settings, ["services"]))
    async with request.transaction() as tx:
        archived = await list_archived_items(tx, "services")
        proposed = Counter(each.service_id for each in await list_proposals(tx, request.business))
    return await request.render(
        "settings/services.html", archived=archived, version=version, proposed=proposed
    )


@post("/confirm", summary="Confirm the starter services")
async def confirm(request: DashboardRequest) -> Response[str]:
    version = submitted_version(await FormFields.from_request(request))
    async with request.transaction() as tx:
        shown = pick_settings(await read_settings(tx), ["services"])
    return await save_change(
        request,
        lambda tx: update_settings(tx, shown, version, server=request.runtime.settings),
        "Services confirmed.",
        request.link("services"),
    )


@get("/new")
async def new_service_page(request: DashboardRequest) -> Response[str]:
    return await _render_editor(request, None)


@post("/new", summary="Add a service")
async def add_service(request: DashboardRequest) -> Response[str]:
    return await _save(request, None)


@get("/{service_id:uuid}")
async def service_page(request: DashboardRequest, service_id: FromPath[UUID]) -> Response[str]:
    return await _render_editor(request, _service_key(request, service_id))


@post("/{service_id:uuid}", summary="Change a service")
async def save_service(request: DashboardRequest, service_id: FromPath[UUID]) -> Response[str]:
    return await _save(request, _service_key(request, service_id))


@post("/{service_id:uuid}/archive", summary="Archive a service")
async def archive(request: DashboardRequest, service_id: FromPath[UUID]) -> Response[str]:
    key, notice = _service_key(request, service_id), "Service archived. Its bookings stay."
    return await save_change(
        request, lambda tx: items.archive_item(tx, "services", key), notice, request.link("services")
    )


@post("/{service_id:uuid}/wordings/{wording_id:uuid}/add", summary="Add a way of asking for a service")
async def add_proposal(
    request: DashboardRequest, service_id: FromPath[UUID], wording_id: FromPath[UUID]
) -> Response[str]:
    key, text = _service_key(request, service_id), (await FormFields.from_request(request)).line("text") or ""

    async def add(tx: Transaction) -> None:
        await add_service_wording(tx, request.runtime.settings, key, text)
        await mark_proposal_reviewed(tx, service_id, wording_id)

    notice = "Added. The assistant now knows those words."
    return await save_change(request, add, notice, request.link("services", service_id))


@post(
    "/{service_id:uuid}/wordings/{wording_id:uuid}/dismiss", summary="Dismiss a way of asking for a service"
)
async def dismiss_proposal(
    request: DashboardRequest, service_id: FromPath[UUID], wording_id: FromPath[UUID]
) -> Response[str]:
    _service_key(request, service_id)  # Refuses a service that is not this business's.
    async with request.transaction() as tx:
        await mark_proposal_reviewed(tx, service_id, wording_id)
    return request.done("Dismissed. It won’t be proposed again.", request.link("services", service_id))


@post("/restore", summary="Restore a service")
async def restore(request: DashboardRequest) -> Response[str]:
    key, notice = (
        (await FormFields.from_request(request)).line("key") or "",
        "Service restored. Check who does it.",
    )
    return await save_change(
        request,
        lambda tx: items.restore_item(tx, request.runtime.settings, "services", key),
        notice,
        request.link("services"),
    )


router = Router(
    "/services",
    route_handlers=[
        *(
            services_page,
            confirm,
            new_service_page,
            add_service,
            service_page,
            save_service,
            archive,
            restore,
        ),
        *(add_proposal, dismiss_proposal),
    ],
)
