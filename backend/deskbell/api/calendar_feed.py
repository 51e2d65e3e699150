"""/api/v1/SLUG/feeds: a staff member's private iCalendar feed. Its URL is its only credential."""

from uuid import UUID

from litestar import Response, get
from litestar.params import FromPath

from deskbell.api.request import ApiRequest
from deskbell.calendars import published_feeds
from deskbell.tenants.service import get_business


@get(
    "/feeds/{calendar_id:uuid}/{file:str}",
    media_type="text/calendar",
    summary="A private feed",
    tags=["Staff"],
)
async def private_feed(
    request: ApiRequest, slug: FromPath[str], calendar_id: FromPath[UUID], file: FromPath[str]
) -> Response[str]:
    database = request.runtime.database
    business = await get_business(database, slug)
    async with database.transaction(business.id) as tx:
        text = await published_feeds.render_feed(tx, request.settings, business, calendar_id, file)
    return Response(text, media_type="text/calendar", headers={"X-Robots-Tag": "noindex"})
