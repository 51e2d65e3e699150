"""How the widget looks, beside a preview that follows the form."""

from collections.abc import AsyncIterator

from babel import Locale
from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.knowledge.imports import FORM_OVERHEAD_BYTES
from deskbell.dashboard.rendering import render
from deskbell.infra.pictures import MAX_BYTES
from deskbell.tenants.appearance import change_widget, widget_revision, with_changes
from deskbell.tenants.auditing import CHANGES_NOTHING
from deskbell.tenants.languages import LANGUAGES
from deskbell.tenants.logos import logo_address, read_logo, replace_logo
from deskbell.tenants.previews import preview_address

LANGUAGE_NAMES = {code: Locale(code).english_name for code in LANGUAGES}
_SHOWN = ("color", "theme", "greeting", "languages", "start_with_booking")


async def _changes(request: OfficeRequest) -> dict[str, object]:
    form = await Fields.of(request)
    return {
        "color": form.line("color"),
        "theme": form.line("theme"),
        "greeting": form.text("greeting"),
        "languages": form.all("languages"),
        "start_with_booking": form.on("start_with_booking"),
    }


async def _content_of(file: UploadFile) -> AsyncIterator[bytes]:
    yield await file.read()


async def _new_logo(request: OfficeRequest) -> bytes | None:
    file = (await request.form()).get("logo")
    return await read_logo(_content_of(file)) if isinstance(file, UploadFile) and file.filename else None


@get("/")
async def appearance(request: OfficeRequest) -> Response[str]:
    preview = preview_address(request.runtime.settings, request.business)
    async with request.transaction() as tx:
        has_logo = bool(await logo_address(tx, request.runtime.settings, request.business))
    return await request.page(
        "appearance.html",
        preview=preview,
        languages=LANGUAGE_NAMES,
        has_logo=has_logo,
        max_bytes=MAX_BYTES,
        revision=widget_revision(request.business.profile.widget, _SHOWN),
    )


@post("/", summary="Change the widget's appearance", request_max_body_size=MAX_BYTES + FORM_OVERHEAD_BYTES)
async def save(request: OfficeRequest) -> Response[str]:
    changes, logo = await _changes(request), await _new_logo(request)
    async with request.transaction() as tx:
        await change_widget(tx, changes, await request.revision())
        if logo or (await Fields.of(request)).on("no_logo"):
            await replace_logo(tx, logo)
    return request.done("Saved. Your website shows it now.", request.link("appearance"))


@post("/preview", opt=CHANGES_NOTHING)
async def try_out(request: OfficeRequest) -> Response[str]:
    unsaved = with_changes(request.business.profile.widget, await _changes(request))
    preview = preview_address(request.runtime.settings, request.business, unsaved)
    return render("parts/preview_frame.html", preview=preview)


router = Router("/appearance", route_handlers=[appearance, save, try_out])
