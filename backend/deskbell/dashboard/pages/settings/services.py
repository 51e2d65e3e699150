"""The services on offer."""

from collections import Counter
from decimal import Decimal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec import Struct

from deskbell.business_settings import items
from deskbell.business_settings.edits import pick_settings, read_settings, update_settings
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import SettingsDict
from deskbell.dashboard.forms import ClockTime, Form, Line, Row
from deskbell.dashboard.pages.settings.forms import (
    ItemKeyForm,
    SettingsForm,
    archive_and_list,
    load_settings,
    load_with_version,
    pick_fields,
    require_time,
    restore_and_list,
    save_change,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.flows.queries import mark_proposal_reviewed
from deskbell.flows.wording_proposals import list_proposals
from deskbell.infra.errors import BadInput, NotFound
from deskbell.tenants.queries import load_resources

_APPOINTMENT_FIELDS = ("arrival_window", "max_per_day", "max_per_week")


class StaffTermsRow(Row):
    staff: Line | None = None
    minutes: int | None = None
    price: Decimal | None = None
    pause_after: int | None = None
    pause_minutes: int | None = None

    def to_settings(self, is_class: bool) -> SettingsDict:
        terms = pick_fields(self, "staff", "minutes", "price")
        terms["processing"] = None if is_class else _processing_time(self, self.prefix)
        return {name: value for name, value in terms.items() if value is not None}


class TimetableRow(Row):
    days: tuple[str, ...] = ()
    time: ClockTime | None = None
    staff: Line | None = None

    def to_settings(self) -> SettingsDict:
        if not self.days:
            raise BadInput(
                "Choose at least one day for each time in the timetable.", field=f"{self.prefix}days"
            )
        start = require_time(self.time, f"{self.prefix}time")
        return {"when": f"{','.join(self.days)} {start:%H:%M}"} | (
            {"staff": self.staff} if self.staff else {}
        )


class ServiceForm(SettingsForm):
    """The fields of parts/service_fields.html."""

    name: Line
    minutes: int
    price: Decimal | None = None
    description: str | None = None
    some_staff: bool = False
    staff: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    is_class: bool = False
    seats: int | None = None
    timetable: tuple[TimetableRow, ...] = ()
    buffer_before: int | None = None
    buffer_after: int | None = None
    pause_after: int | None = None
    pause_minutes: int | None = None
    travel_minutes: int | None = None
    arrival_window: int | None = None
    by_staff: tuple[StaffTermsRow, ...] = ()
    approval: bool = False
    remote: bool = False
    meeting_url: Line | None = None
    max_per_day: int | None = None
    max_per_week: int | None = None
    deposit: Decimal | None = None
    recall_days: int | None = None
    aliases: tuple[Line, ...] = ()
    asked_as: tuple[Line, ...] = ()

    def to_settings(self) -> SettingsDict:
        """What the page hides for this kind of service is None, which removes it."""
        if self.some_staff and not self.staff:
            raise BadInput("Choose at least one person who does this service.", field="staff")
        return {
            **pick_fields(self, "name", "minutes", "price", "description", "needs", "aliases", "asked_as"),
            **pick_fields(self, "buffer_before", "buffer_after", "travel_minutes"),
            **pick_fields(self, "approval", "remote", "deposit", "recall_days"),
            "staff": list(self.staff) if self.some_staff else None,
            "meeting_url": self.meeting_url if self.remote else None,
            "by_staff": [row.to_settings(self.is_class) for row in self.by_staff],
            **dict.fromkeys(("seats", "timetable", "processing", *_APPOINTMENT_FIELDS)),
            **(self._class_settings() if self.is_class else self._appointment_settings()),
        }

    def _appointment_settings(self) -> SettingsDict:
        return pick_fields(self, *_APPOINTMENT_FIELDS) | {"processing": _processing_time(self)}

    def _class_settings(self) -> SettingsDict:
        if self.seats is None or not self.timetable:
            raise BadInput(
                "A class needs a number of seats, and at least one time in its timetable.",
                field="seats" if self.seats is None else None,
            )
        return {"seats": self.seats, "timetable": [row.to_settings() for row in self.timetable]}


class ServiceWordingForm(Struct):
    text: Line = ""


def _processing_time(form: ServiceForm | StaffTermsRow, prefix: str = "") -> SettingsDict | None:
    if form.pause_after is None and form.pause_minutes is None:
        return None
    if form.pause_after is None or form.pause_minutes is None:
        raise BadInput(
            "For waiting time, fill in both when it starts and how long it lasts.",
            field=prefix + ("pause_after" if form.pause_after is None else "pause_minutes"),
        )
    return {"after": form.pause_after, "minutes": form.pause_minutes}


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


async def _save(request: DashboardRequest, key: str | None, form: ServiceForm) -> Response[str]:
    changes = form.to_settings()
    return await save_change(
        request,
        lambda tx: items.save_item(tx, request.runtime.settings, "services", key, changes, form.version),
        "Service saved.",
        request.link("services"),
        form,
    )


@get("/")
async def services_page(request: DashboardRequest) -> Response[str]:
    _, version = await load_settings(request, "services")
    async with request.transaction() as tx:
        archived = await list_archived_items(tx, "services")
        proposed = Counter(each.service_id for each in await list_proposals(tx, request.business))
    return await request.render(
        "settings/services.html", archived=archived, version=version, proposed=proposed
    )


@post("/confirm", summary="Confirm the starter services")
async def confirm(request: DashboardRequest, form: Form[SettingsForm]) -> Response[str]:
    async with request.transaction() as tx:
        shown = pick_settings(await read_settings(tx), ["services"])
    return await save_change(
        request,
        lambda tx: update_settings(tx, shown, form.version, server=request.runtime.settings),
        "Services confirmed.",
        request.link("services"),
    )


@get("/new")
async def new_service_page(request: DashboardRequest) -> Response[str]:
    return await _render_editor(request, None)


@post("/new", summary="Add a service")
async def add_service(request: DashboardRequest, form: Form[ServiceForm]) -> Response[str]:
    return await _save(request, None, form)


@get("/{service_id:uuid}")
async def service_page(request: DashboardRequest, service_id: FromPath[UUID]) -> Response[str]:
    return await _render_editor(request, _service_key(request, service_id))


@post("/{service_id:uuid}", summary="Change a service")
async def save_service(
    request: DashboardRequest, service_id: FromPath[UUID], form: Form[ServiceForm]
) -> Response[str]:
    return await _save(request, _service_key(request, service_id), form)


@post("/{service_id:uuid}/archive", summary="Archive a service")
async def archive(request: DashboardRequest, service_id: FromPath[UUID]) -> Response[str]:
    key = _service_key(request, service_id)
    return await archive_and_list(request, "services", key, "Service archived. Its bookings stay.")


@post("/{service_id:uuid}/wordings/{wording_id:uuid}/add", summary="Add a way of asking for a service")
async def add_proposal(
    request: DashboardRequest,
    service_id: FromPath[UUID],
    wording_id: FromPath[UUID],
    form: Form[ServiceWordingForm],
) -> Response[str]:
    key = _service_key(request, service_id)

    async def add(tx: Transaction) -> None:
        await items.add_service_wording(tx, request.runtime.settings, key, form.text)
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
async def restore(request: DashboardRequest, form: Form[ItemKeyForm]) -> Response[str]:
    return await restore_and_list(request, "services", form.key, "Service restored. Check who does it.")


router = Router(
    "/services",
    route_handlers=[
        services_page,
        confirm,
        new_service_page,
        add_service,
        service_page,
        save_service,
        archive,
        restore,
        add_proposal,
        dismiss_proposal,
    ],
)
