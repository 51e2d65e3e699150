"""Routes that need no token."""

import hmac
from datetime import date, tzinfo
from functools import lru_cache
from typing import Annotated

from litestar import Response, get
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec import Meta, Struct

from deskbell.api.owners import business_of
from deskbell.helpdesk.configuring import helpdesk_of
from deskbell.infra import clock
from deskbell.infra.disk import check_disk
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import fingerprint
from deskbell.infra.metrics import exposition
from deskbell.infra.paths import BUILT
from deskbell.infra.pictures import MAX_BYTES
from deskbell.infra.web import Request, asset, bearer_token, runtime_of
from deskbell.infra.web_search import can_search_web
from deskbell.scheduling.availability import list_free_starts
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.spans import moment_of
from deskbell.tenants.business import find_business
from deskbell.tenants.languages import LANGUAGES, Language
from deskbell.tenants.logos import get_logo, logo_address


class Appearance(Struct, kw_only=True):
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


class Slot(Struct, frozen=True):
    start: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


class Slots(Struct):
    slots: list[Slot]


@lru_cache(50_000)
def _slot(start: int, zone: tzinfo) -> Slot:
    """Writing out hundreds of times takes as long as finding them, and they are much the same every time."""
    return Slot(moment_of(start, zone).isoformat())


@get("/widget", summary="How the widget looks")
async def appearance(
    request: Request,
    language: Annotated[str | None, QueryParameter(description="The visitor's, such as es-MX")] = None,
) -> Appearance:
    runtime = runtime_of(request)
    business = business_of(request)
    async with runtime.database.transaction(business.id) as tx:
        profile, helpdesk = business.profile, await helpdesk_of(tx, business)
        logo = await logo_address(tx, runtime.settings, business)
    return Appearance(
        name=profile.name,
        color=str(profile.widget.color),
        logo=logo,
        theme=profile.widget.theme,
        phone=profile.phone,
        max_message_length=runtime.settings.max_message_length,
        max_photo_bytes=MAX_BYTES,
        web_search=can_search_web(runtime.settings),
        agent=helpdesk.enabled and not request.state.is_preview,
        language=business.language_for(language),
    )


@get("/slots", summary="Free start times on these local dates")
async def slots(
    request: Request,
    service: FromQuery[str],
    first: Annotated[date, QueryParameter(name="from")],
    last: Annotated[date, QueryParameter(name="to")],
    staff: FromQuery[str | None] = None,
    then: Annotated[
        list[str] | None, QueryParameter(description="More services, as KEY or KEY:STAFF")
    ] = None,
    seats: FromQuery[int] = 1,
) -> Slots:
    database = runtime_of(request).database
    business = business_of(request)
    more = [(key, person or None) for key, _, person in (each.partition(":") for each in then or ())]
    visit = visit_of(business, [(service, staff), *more], seats)
    if not business.is_set_up:
        return Slots([])
    async with database.transaction(business.id, lazy=True) as tx:
        starts = await list_free_starts(tx, business, visit, (first, last), clock.now())
    return Slots([_slot(start, business.zone) for start in starts])


@get("/widget.js", include_in_schema=False)
async def launcher_script(request: Request) -> Response[bytes]:
    return asset(request, BUILT / "widget.js")


@get("/widget/chat.js", include_in_schema=False)
async def chat_script(request: Request) -> Response[bytes]:
    return asset(request, BUILT / "chat.js")


@get("/widget/strings/{language:str}", include_in_schema=False)
async def widget_strings(request: Request, language: FromPath[str]) -> Response[bytes]:
    if language == "en" or language not in LANGUAGES:
        raise NotFound("The widget has no translation into that language.")
    return asset(request, BUILT / f"strings.{language}.json")


@get("/logos/{slug:str}/{digest:str}", include_in_schema=False)
async def uploaded_logo(request: Request, slug: FromPath[str], digest: FromPath[str]) -> Response[bytes]:
    database = runtime_of(request).database
    async with database.transaction((await find_business(database, slug)).id) as tx:
        jpeg = await get_logo(tx, digest)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "public, max-age=31536000"})


@get("/healthz", summary="The process is alive")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@get("/metrics", media_type="text/plain; version=0.0.4", include_in_schema=False)
async def metrics(request: Request) -> bytes:
    runtime = runtime_of(request)
    token = runtime.settings.metrics_token
    if not token or not hmac.compare_digest(fingerprint(token), fingerprint(bearer_token(request))):
        raise NotFound("There is no such page.")
    return await exposition(runtime.database)


@get("/readyz", summary="The process can serve")
async def ready(request: Request) -> dict[str, str]:
    async with runtime_of(request).database.transaction(None) as tx:
        await check_disk(tx.sql)
    return {"status": "ready"}
