"""What the widget loads without a token: its scripts, appearance, logo and free slots."""

from datetime import date, tzinfo
from functools import lru_cache
from typing import Annotated

from litestar import Response, Router, get
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec import Meta, Struct

from deskbell.api.request import ApiRequest
from deskbell.availability.spans import from_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import list_public_starts
from deskbell.helpdesk.settings_store import get_cached_helpdesk
from deskbell.images import MAX_IMAGE_BYTES
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.paths import BUILT
from deskbell.tenants.labels import LANGUAGES, Language
from deskbell.tenants.service import get_business
from deskbell.tenants.widget import get_logo, get_logo_url
from deskbell.web.responses import asset_response
from deskbell.web.search import can_search_web


class WidgetAppearance(Struct, kw_only=True):
    name: str
    color: str
    logo: str | None
    theme: str
    phone: str | None
    max_message_length: int
    max_photo_bytes: int
    web_search: bool
    agent: bool
    language: Language


class FreeSlot(Struct, frozen=True):
    start: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


class FreeSlots(Struct):
    slots: list[FreeSlot]


@lru_cache(50_000)
def _format_slot(start: int, zone: tzinfo) -> FreeSlot:
    """Cached: formatting hundreds of times takes as long as finding them, and most of them recur."""
    return FreeSlot(from_minute(start, zone).isoformat())


@get("/widget", summary="How the widget looks")
async def appearance(
    request: ApiRequest,
    language: Annotated[str | None, QueryParameter(description="The visitor's, such as es-MX")] = None,
) -> WidgetAppearance:
    business = request.business
    profile = business.profile
    async with request.transaction() as tx:
        helpdesk = await get_cached_helpdesk(tx, business)
        logo = await get_logo_url(tx, request.settings, business)
    return WidgetAppearance(
        name=profile.name,
        color=str(profile.widget.color),
        logo=logo,
        theme=profile.widget.theme,
        phone=profile.phone,
        max_message_length=request.settings.max_message_length,
        max_photo_bytes=MAX_IMAGE_BYTES,
        web_search=can_search_web(request.settings),
        agent=helpdesk.enabled and not request.state.is_preview,
        language=business.language_for(language),
    )


@get("/slots", summary="Free start times on these local dates")
async def slots(
    request: ApiRequest,
    service: FromQuery[str],
    first: Annotated[date, QueryParameter(name="from")],
    last: Annotated[date, QueryParameter(name="to")],
    staff: FromQuery[str | None] = None,
    then: Annotated[
        list[str] | None, QueryParameter(description="More services, as KEY or KEY:STAFF")
    ] = None,
    seats: FromQuery[int] = 1,
) -> FreeSlots:
    business = request.business
    more = [(key, person or None) for key, _, person in (each.partition(":") for each in then or ())]
    visit = build_visit(business, [(service, staff), *more], seats)
    async with request.runtime.database.transaction(business.id, lazy=True) as tx:
        starts = await list_public_starts(tx, business, visit, (first, last), clock.now())
    return FreeSlots([_format_slot(start, business.zone) for start in starts])


@get("/widget.js")
async def launcher_script(request: ApiRequest) -> Response[bytes]:
    return asset_response(request, BUILT / "widget.js")


@get("/widget/chat.js")
async def chat_script(request: ApiRequest) -> Response[bytes]:
    return asset_response(request, BUILT / "chat.js")


@get("/widget/strings/{language:str}")
async def widget_strings(request: ApiRequest, language: FromPath[str]) -> Response[bytes]:
    if language == "en" or language not in LANGUAGES:
        raise NotFound("The widget has no translation into that language.")
    return asset_response(request, BUILT / f"strings.{language}.json")


@get("/logos/{slug:str}/{digest:str}")
async def uploaded_logo(request: ApiRequest, slug: FromPath[str], digest: FromPath[str]) -> Response[bytes]:
    database = request.runtime.database
    async with database.transaction((await get_business(database, slug)).id) as tx:
        jpeg = await get_logo(tx, digest)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "public, max-age=31536000"})


assets_router = Router(
    "/", route_handlers=[launcher_script, chat_script, widget_strings, uploaded_logo], include_in_schema=False
)
