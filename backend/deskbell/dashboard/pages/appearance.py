"""How the widget looks, beside a preview that follows the form."""

from collections.abc import AsyncIterator

from babel import Locale
from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from msgspec import Struct

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.dashboard.forms import FORM_OVERHEAD_BYTES, Form, Line
from deskbell.dashboard.rendering import render
from deskbell.dashboard.request import DashboardRequest
from deskbell.images import MAX_IMAGE_BYTES
from deskbell.infra.errors import attach_field
from deskbell.tenants.labels import LANGUAGES
from deskbell.tenants.widget import (
    apply_widget_changes,
    create_preview_url,
    get_logo_url,
    read_logo,
    replace_logo,
    update_widget,
    widget_revision,
)

LANGUAGE_NAMES = {code: Locale(code).english_name for code in LANGUAGES}
_WIDGET_FIELDS = ("color", "theme", "greeting", "languages", "start_with_booking")


class AppearanceForm(Struct):
    color: Line | None = None
    theme: Line | None = None
    greeting: str | None = None
    languages: tuple[str, ...] = ()
    start_with_booking: bool = False
    logo: UploadFile | None = None
    no_logo: bool = False
    revision: str | None = None

    def to_changes(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _WIDGET_FIELDS}


async def _stream_upload(file: UploadFile) -> AsyncIterator[bytes]:
    yield await file.read()


@get("/")
async def appearance_page(request: DashboardRequest) -> Response[str]:
    preview = create_preview_url(request.runtime.settings, request.business)
    async with request.transaction() as tx:
        has_logo = bool(await get_logo_url(tx, request.runtime.settings, request.business))
    return await request.render(
        "appearance.html",
        preview=preview,
        languages=LANGUAGE_NAMES,
        has_logo=has_logo,
        max_bytes=MAX_IMAGE_BYTES,
        revision=widget_revision(request.business.profile.widget, _WIDGET_FIELDS),
    )


@post(
    "/", summary="Change the widget's appearance", request_max_body_size=MAX_IMAGE_BYTES + FORM_OVERHEAD_BYTES
)
async def save_appearance(request: DashboardRequest, form: Form[AppearanceForm]) -> Response[str]:
    with attach_field("logo"):
        logo = await read_logo(_stream_upload(form.logo)) if form.logo else None
    async with request.transaction() as tx:
        await update_widget(tx, form.to_changes(), form.revision)
        if logo or form.no_logo:
            await replace_logo(tx, logo)
    return request.done("Saved. Your website shows it now.", request.link("appearance"))


@post("/preview", opt=NOT_AUDITED)
async def preview_appearance(request: DashboardRequest, form: Form[AppearanceForm]) -> Response[str]:
    unsaved = apply_widget_changes(request.business.profile.widget, form.to_changes())
    preview = create_preview_url(request.runtime.settings, request.business, unsaved)
    return render("parts/preview_frame.html", preview=preview)


router = Router("/appearance", route_handlers=[appearance_page, save_appearance, preview_appearance])
