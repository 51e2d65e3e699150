"""Rooms and equipment: what a service needs besides staff."""

from litestar import Response, Router, get, post

from deskbell.business_settings import items
from deskbell.business_settings.edits import read_settings, settings_version
from deskbell.business_settings.queries import list_archived_items
from deskbell.dashboard.forms import Form, Line
from deskbell.dashboard.pages.settings.forms import (
    ItemKeyForm,
    SettingsForm,
    archive_and_list,
    pick_fields,
    restore_and_list,
    save_change,
)
from deskbell.dashboard.request import DashboardRequest


class ResourceForm(SettingsForm):
    name: Line
    count: int | None = None
    key: Line | None = None


@get("/")
async def resources_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        settings, archived = await read_settings(tx), await list_archived_items(tx, "resources")
    listed = [(each, settings_version(each)) for each in settings["resources"]]
    return await request.render("settings/resources.html", resources=listed, archived=archived)


@post("/", summary="Save a resource")
async def save_resource(request: DashboardRequest, form: Form[ResourceForm]) -> Response[str]:
    changes = pick_fields(form, "name", "count")
    version = form.version if form.key else None
    return await save_change(
        request,
        lambda tx: items.save_item(tx, request.runtime.settings, "resources", form.key, changes, version),
        "Saved." if form.key else "Added. Now open each service that needs it, and tick it there.",
        request.link("resources"),
        form,
    )


@post("/archive", summary="Archive a resource")
async def archive(request: DashboardRequest, form: Form[ItemKeyForm]) -> Response[str]:
    return await archive_and_list(request, "resources", form.key, "Archived.")


@post("/restore", summary="Restore a resource")
async def restore(request: DashboardRequest, form: Form[ItemKeyForm]) -> Response[str]:
    return await restore_and_list(request, "resources", form.key, "Restored.")


router = Router("/resources", route_handlers=[resources_page, save_resource, archive, restore])
