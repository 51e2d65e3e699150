"""/admin/calendars: connected calendars and private feeds."""

from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from deskbell.api.request import ApiRequest
from deskbell.calendars import published_feeds, service
from deskbell.calendars.schemas import (
    CalDavAccount,
    CalendarSource,
    ConnectedCalendar,
    FeedAddress,
    StaffCalendar,
)
from deskbell.database.pagination import Page


class ConnectFeedBody(FeedAddress, frozen=True, forbid_unknown_fields=True):
    pass


class ConnectCalDavBody(CalDavAccount, frozen=True, forbid_unknown_fields=True):
    pass


async def _load_calendars(request: ApiRequest) -> list[StaffCalendar]:
    async with request.transaction() as tx:
        return await service.list_calendars(tx, request.settings, request.business)


async def _connect(request: ApiRequest, calendar_id: UUID, source: CalendarSource) -> ConnectedCalendar:
    link_id = await service.connect_calendar(
        request.runtime, request.business, calendar_id, source, request.client_key
    )
    return next(
        link for each in await _load_calendars(request) for link in each.connected if link.id == link_id
    )


@get("/calendars", summary="Each person's outside calendars and private feed")
async def calendars(request: ApiRequest) -> Page[StaffCalendar]:
    return Page(await _load_calendars(request), None)


@post("/calendars/{calendar_id:uuid}/ical", summary="Block the busy time of an iCalendar feed")
async def connect_feed(
    request: ApiRequest, calendar_id: FromPath[UUID], data: JSONBody[ConnectFeedBody]
) -> ConnectedCalendar:
    return await _connect(request, calendar_id, data)


@post("/calendars/{calendar_id:uuid}/caldav", summary="Connect a CalDAV calendar both ways")
async def connect_caldav(
    request: ApiRequest, calendar_id: FromPath[UUID], data: JSONBody[ConnectCalDavBody]
) -> ConnectedCalendar:
    return await _connect(request, calendar_id, data)


@post("/calendars/connected/{link_id:uuid}/refresh", status_code=202, summary="Sync a calendar now")
async def refresh_calendar(request: ApiRequest, link_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await service.refresh_calendar(tx, link_id, request.client_key)


@delete("/calendars/connected/{link_id:uuid}", summary="Disconnect a calendar")
async def disconnect_calendar(request: ApiRequest, link_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await service.disconnect_calendar(tx, link_id)


@post("/calendars/{calendar_id:uuid}/feed", summary="Make a private feed, in place of any earlier one")
async def publish_feed(request: ApiRequest, calendar_id: FromPath[UUID]) -> StaffCalendar:
    async with request.transaction() as tx:
        await published_feeds.publish_feed(tx, request.settings, request.business, calendar_id)
    return next(each for each in await _load_calendars(request) if each.id == calendar_id)


@delete("/calendars/{calendar_id:uuid}/feed", summary="Turn a private feed off")
async def unpublish_feed(request: ApiRequest, calendar_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await published_feeds.unpublish_feed(tx, request.settings, request.business, calendar_id)


HANDLERS = [
    calendars,
    connect_feed,
    connect_caldav,
    refresh_calendar,
    disconnect_calendar,
    publish_feed,
    unpublish_feed,
]
