"""The owner's API for time off, and for the bookings that settings collide with."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import FromQuery, JSONBody
from msgspec import Meta

from deskbell.api.booking_bodies import Body
from deskbell.api.owners import business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.pages import Page
from deskbell.infra.web import Request
from deskbell.scheduling.collisions import Collision, list_collisions
from deskbell.setup import schedule


class TimeOffBody(Body, kw_only=True):
    when: Annotated[str, Meta(max_length=100)]
    staff: str | None = None


@post("/time-off", status_code=200, summary="Block time, for one person or for all")
async def add_time_off(request: Request, data: JSONBody[TimeOffBody]) -> Page[Collision]:
    async with transaction_for(request) as tx:
        business = await schedule.add_time_off(tx, data.when, data.staff)
        return Page(await list_collisions(tx, business, clock.now()), None)


@delete("/time-off", summary="Take time off back")
async def remove_time_off(
    request: Request, when: FromQuery[str], staff: FromQuery[str | None] = None
) -> None:
    async with transaction_for(request) as tx:
        await schedule.remove_time_off(tx, when, staff)


@get("/collisions", summary="Coming bookings that no longer fit")
async def collisions(request: Request) -> Page[Collision]:
    async with transaction_for(request) as tx:
        return Page(await list_collisions(tx, business_of(request), clock.now()), None)


HANDLERS = [add_time_off, remove_time_off, collisions]
