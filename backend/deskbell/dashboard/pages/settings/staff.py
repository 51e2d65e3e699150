"""The staff who take bookings."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.business_settings import items
from deskbell.business_settings.queries import list_archived_items
from deskbell.dashboard.forms import Form, Line
from deskbell.dashboard.pages.settings.forms import (
    ItemKeyForm,
    WeekForm,
    archive_and_list,
    load_with_version,
    pick_fields,
    restore_and_list,
    save_change,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import NotFound


class StaffForm(WeekForm):
    name: Line
    services: tuple[str, ...] = ()
    own_hours: bool = False
    max_per_day: int | None = None
    max_per_week: int | None = None
    aliases: tuple[Line, ...] = ()


def _staff_key(request: DashboardRequest, calendar_id: UUID) -> str:
    for calendar in request.business.calendars:
        if calendar.id == calendar_id and calendar.key:
            return calendar.key
    raise NotFound("There is no such person.")


async def _render_editor(request: DashboardRequest, key: str | None) -> Response[str]:
    business, version = await load_with_version(
        request, lambda settings: items.item_form_values(settings, "staff", key)
    )
    calendar = next((each for each in business.calendars if key and each.key == key), None)
    does = [each.key for each in business.services.values() if not each.staff or key in each.staff]
    return await request.render("settings/person.html", calendar=calendar, does=does, version=version)


async def _save(request: DashboardRequest, key: str | None, form: StaffForm) -> Response[str]:
    changes = pick_fields(form, "name", "max_per_day", "max_per_week", "aliases")
    changes["hours"] = form.week() if form.own_hours else None
    return await save_change(
        request,
        lambda tx: items.save_item(
            tx, request.runtime.settings, "staff", key, changes, form.version, services=form.services
        ),
        "Saved.",
        request.link("staff"),
        form,
    )


@get("/")
async def staff_list_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        archived = await list_archived_items(tx, "staff")
    return await request.render("settings/staff.html", archived=archived)


@get("/new")
async def new_staff_page(request: DashboardRequest) -> Response[str]:
    return await _render_editor(request, None)


@post("/new", summary="Add a member of staff")
async def add_staff(request: DashboardRequest, form: Form[StaffForm]) -> Response[str]:
    return await _save(request, None, form)


@get("/{calendar_id:uuid}")
async def staff_page(request: DashboardRequest, calendar_id: FromPath[UUID]) -> Response[str]:
    return await _render_editor(request, _staff_key(request, calendar_id))


@post("/{calendar_id:uuid}", summary="Change a member of staff")
async def save_staff(
    request: DashboardRequest, calendar_id: FromPath[UUID], form: Form[StaffForm]
) -> Response[str]:
    return await _save(request, _staff_key(request, calendar_id), form)


@post("/{calendar_id:uuid}/archive", summary="Archive a member of staff")
async def archive(request: DashboardRequest, calendar_id: FromPath[UUID]) -> Response[str]:
    key = _staff_key(request, calendar_id)
    return await archive_and_list(request, "staff", key, "Archived.")


@post("/restore", summary="Restore a member of staff")
async def restore(request: DashboardRequest, form: Form[ItemKeyForm]) -> Response[str]:
    return await restore_and_list(request, "staff", form.key, "Restored. Check which services they do.")


router = Router(
    "/staff",
    route_handlers=[staff_list_page, new_staff_page, add_staff, staff_page, save_staff, archive, restore],
)
