"""Customers whom a shorter recall interval has made overdue. They are emailed now only on request."""

from litestar import Response, Router, get, post

from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.words import counted
from deskbell.infra import clock
from deskbell.scheduling.following_up import overdue_recalls, send_overdue_recalls


@get("/")
async def overdue(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        visits = await overdue_recalls(tx, request.business, clock.now())
    return await request.page("recalls.html", visits=visits)


@post("/", summary="Email everyone who is overdue for a recall")
async def send(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        sent = await send_overdue_recalls(tx, request.business, clock.now())
    return request.done(f"We’re emailing {counted(sent, 'customer')}.", request.link("today"))


router = Router("/recalls", route_handlers=[overdue, send])
