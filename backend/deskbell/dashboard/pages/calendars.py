"""Connecting the calendars that staff already use, and their private feeds."""

from typing import Annotated
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, QueryParameter

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.accounts.queries import record_audit_entry
from deskbell.calendars import published_feeds, service
from deskbell.calendars.links import get_staff_calendar
from deskbell.calendars.providers import google_oauth
from deskbell.calendars.schemas import CalDavAccount, CalendarSource, FeedAddress, GoogleConsent
from deskbell.dashboard.forms import Form, Verbatim, narrow_form
from deskbell.dashboard.rendering import ROOT, redirect
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.infra.errors import NotFound, attach_field
from deskbell.tenants.service import get_business
from deskbell.web.requests import get_client_key


class CalDavForm(CalDavAccount, frozen=True):
    password: Verbatim = ""


def _redirect_to_calendars(request: DashboardRequest, notice: str) -> Response[str]:
    return request.done(notice, request.link("calendars"))


async def _connect(request: DashboardRequest, calendar_id: UUID, source: CalendarSource) -> Response[str]:
    await service.connect_calendar(
        request.runtime, request.business, calendar_id, source, get_client_key(request)
    )
    return _redirect_to_calendars(request, "Connected. Its busy times will be blocked in a moment.")


@get("/")
async def calendars_page(request: DashboardRequest) -> Response[str]:
    settings = request.runtime.settings
    async with request.transaction() as tx:
        people = await service.list_calendars(tx, settings, request.business)
    return await request.render(
        "calendars/list.html", people=people, has_google=google_oauth.is_configured(settings)
    )


@post("/{calendar_id:uuid}/ical", summary="Connect a calendar feed")
async def connect_feed(
    request: DashboardRequest, calendar_id: FromPath[UUID], form: Form[FeedAddress]
) -> Response[str]:
    with attach_field("address"):
        return await _connect(request, calendar_id, form)


@post("/{calendar_id:uuid}/caldav", summary="Connect a CalDAV calendar")
async def connect_caldav(
    request: DashboardRequest, calendar_id: FromPath[UUID], form: Form[CalDavForm]
) -> Response[str]:
    return await _connect(request, calendar_id, narrow_form(form, CalDavAccount))


@post("/{calendar_id:uuid}/google", opt=NOT_AUDITED)
async def redirect_to_google(request: DashboardRequest, calendar_id: FromPath[UUID]) -> Response[str]:
    get_staff_calendar(request.business, calendar_id)
    settings, session = request.runtime.settings, request.account.session
    return redirect(
        request, google_oauth.consent_url(settings, session, request.business.slug, calendar_id, clock.now())
    )


@get(google_oauth.RETURN_PATH.removeprefix(ROOT))
async def google_callback(
    request: DashboardRequest,
    signed: Annotated[str, QueryParameter(name="state", max_length=500)] = "",
    code: FromQuery[str] = "",
) -> Response[str]:
    """Google knows one address for all businesses, so the state says which this is for."""
    slug, calendar_id = google_oauth.verify_state(
        request.runtime.settings, request.account.session, signed, clock.now()
    )
    if not request.account.can_access(slug, "admin"):
        raise NotFound("There is no such business.")
    request.state.business = await get_business(request.runtime.database, slug)
    if not code:
        return _redirect_to_calendars(
            request, "Nothing was connected, because Google was not given permission."
        )
    response = await _connect(request, calendar_id, GoogleConsent(code, signed))
    async with request.transaction() as tx:
        await record_audit_entry(tx, request.author, "Connect a Google calendar", "calendars", calendar_id)
    return response


@post("/connected/{link_id:uuid}/refresh", summary="Sync a calendar now")
async def refresh(request: DashboardRequest, link_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await service.refresh_calendar(tx, link_id, get_client_key(request))
    return _redirect_to_calendars(request, "Checking the calendar now.")


@post("/connected/{link_id:uuid}/disconnect", summary="Disconnect a calendar")
async def disconnect(request: DashboardRequest, link_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await service.disconnect_calendar(tx, link_id)
    return _redirect_to_calendars(request, "Disconnected.")


@post("/{calendar_id:uuid}/feed", summary="Make a private feed")
async def publish(request: DashboardRequest, calendar_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await published_feeds.publish_feed(tx, request.runtime.settings, request.business, calendar_id)
    return _redirect_to_calendars(request, "The private link is ready to copy.")


@post("/{calendar_id:uuid}/feed/off", summary="Turn a private feed off")
async def unpublish(request: DashboardRequest, calendar_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await published_feeds.unpublish_feed(tx, request.runtime.settings, request.business, calendar_id)
    return _redirect_to_calendars(request, "The private link no longer works.")


router = Router(
    "/calendars",
    route_handlers=[
        calendars_page,
        connect_feed,
        connect_caldav,
        redirect_to_google,
        refresh,
        disconnect,
        publish,
        unpublish,
    ],
)
