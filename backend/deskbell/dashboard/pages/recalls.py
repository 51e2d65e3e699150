"""Customers whom a shorter recall interval has made overdue. They are emailed only on request."""

from litestar import Response, Router, get, post

from deskbell.bookings.reminders import list_overdue_recalls, send_overdue_recalls
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.infra.text import pluralize


@get("/")
async def recalls_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        visits = await list_overdue_recalls(tx, request.business, clock.now())
    return await request.render("recalls.html", visits=visits)


@post("/", summary="Email everyone who is overdue for a recall")
async def send(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        sent = await send_overdue_recalls(tx, request.business, clock.now())
    return request.done(f"We’re emailing {pluralize(sent, 'customer')}.", request.link("today"))


router = Router("/recalls", route_handlers=[recalls_page, send])
