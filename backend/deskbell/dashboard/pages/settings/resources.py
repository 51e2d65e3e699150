"""Rooms and equipment: what a service needs besides staff."""

from litestar import Response, Router, get, post

from deskbell.business_settings import items
from deskbell.business_settings.edits import read_settings, settings_version
from deskbell.business_settings.queries import list_archived_items
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.settings.forms import save_change, submitted_version
from deskbell.dashboard.request import DashboardRequest


@get("/")
async def resources_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        settings, archived = await read_settings(tx), await list_archived_items(tx, "resources")
    listed = [(each, settings_version(each)) for each in settings["resources"]]
    return await request.render("settings/resources.html", resources=listed, archived=archived)


@post("/", summary="Save a resource")
async def save_resource(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    key, changes = form.line("key"), {"name": form.line("name"), "count": form.line("count")}
    version, onward = submitted_version(form) if key else None, request.link("resources")
    notice = "Saved." if key else "Added. Now open each service that needs it, and tick it there."
    return await save_change(
        request,
        lambda tx: items.save_item(tx, request.runtime.settings, "resources", key, changes, version),
        notice,
        onward,
    )


@post("/archive", summary="Archive a resource")
async def archive(request: DashboardRequest) -> Response[str]:
    key, onward = (await FormFields.from_request(request)).line("key") or "", request.link("resources")
    return await save_change(
        request, lambda tx: items.archive_item(tx, "resources", key), "Archived.", onward
    )


@post("/restore", summary="Restore a resource")
async def restore(request: DashboardRequest) -> Response[str]:
    key, onward = (await FormFields.from_request(request)).line("key") or "", request.link("resources")
    return await save_change(
        request,
        lambda tx: items.restore_item(tx, request.runtime.settings, "resources", key),
        "Restored.",
        onward,
    )


router = Router("/resources", route_handlers=[resources_page, save_resource, archive, restore])
