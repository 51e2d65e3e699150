"""How the widget looks, beside a preview that follows the form."""

from collections.abc import AsyncIterator

from babel import Locale
from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.dashboard.forms import FORM_OVERHEAD_BYTES, FormFields
from deskbell.dashboard.rendering import render
from deskbell.dashboard.request import DashboardRequest
from deskbell.images import MAX_IMAGE_BYTES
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
_FORM_FIELDS = ("color", "theme", "greeting", "languages", "start_with_booking")


async def _read_changes(request: DashboardRequest) -> dict[str, object]:
    form = await FormFields.from_request(request)
    return {
        "color": form.line("color"),
        "theme": form.line("theme"),
        "greeting": form.text("greeting"),
        "languages": form.all("languages"),
        "start_with_booking": form.is_checked("start_with_booking"),
    }


async def _stream_upload(file: UploadFile) -> AsyncIterator[bytes]:
    yield await file.read()


async def _read_uploaded_logo(request: DashboardRequest) -> bytes | None:
    file = (await request.form()).get("logo")
    return await read_logo(_stream_upload(file)) if isinstance(file, UploadFile) and file.filename else None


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
        revision=widget_revision(request.business.profile.widget, _FORM_FIELDS),
    )


@post(
    "/", summary="Change the widget's appearance", request_max_body_size=MAX_IMAGE_BYTES + FORM_OVERHEAD_BYTES
)
async def save_appearance(request: DashboardRequest) -> Response[str]:
    changes, logo = await _read_changes(request), await _read_uploaded_logo(request)
    async with request.transaction() as tx:
        await update_widget(tx, changes, await request.revision())
        if logo or (await FormFields.from_request(request)).is_checked("no_logo"):
            await replace_logo(tx, logo)
    return request.done("Saved. Your website shows it now.", request.link("appearance"))


@post("/preview", opt=NOT_AUDITED)
async def preview_appearance(request: DashboardRequest) -> Response[str]:
    unsaved = apply_widget_changes(request.business.profile.widget, await _read_changes(request))
    preview = create_preview_url(request.runtime.settings, request.business, unsaved)
    return render("parts/preview_frame.html", preview=preview)


router = Router("/appearance", route_handlers=[appearance_page, save_appearance, preview_appearance])
