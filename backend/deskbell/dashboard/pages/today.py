"""Today: the day's visits, and what needs attention."""

from litestar import Response, get

from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.today.service import get_today_summary


@get("/today")
async def today_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        seen = await get_today_summary(tx, request.business, clock.now(), as_admin=request.has_role("admin"))
    return await request.render("today.html", today=seen)
