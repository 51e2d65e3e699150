"""Bookings by day, and those that no longer fit."""

from datetime import UTC, datetime
from itertools import groupby
from typing import Literal
from uuid import UUID

from litestar import Response, get
from litestar.params import FromQuery

from deskbell.dashboard.office import OfficeRequest
from deskbell.infra import clock
from deskbell.infra.pages import DEFAULT_SIZE, page_of
from deskbell.scheduling.booking import Booking, count_requests, list_bookings
from deskbell.scheduling.collisions import count_collisions, list_collisions
from deskbell.scheduling.spans import moment_of, wall_clock
from deskbell.scheduling.tables import BookingStatus

Show = Literal["past", "cancelled", "requests"]

_NOT_CANCELLED: tuple[BookingStatus, ...] = (
    *("confirmed", "awaiting_approval", "awaiting_payment", "completed", "no_show"),
)
_STATUSES: dict[Show | None, tuple[BookingStatus, ...]] = {
    None: _NOT_CANCELLED,
    "past": _NOT_CANCELLED,
    "cancelled": ("cancelled",),
    "requests": ("awaiting_approval",),
}


def _position(booking: Booking) -> tuple[datetime, UUID]:
    # Two moments of one zone compare by their clocks, which repeat an hour in autumn.
    return booking.start.astimezone(UTC), booking.id


async def overview(request: OfficeRequest, template: str, **context: object) -> Response[str]:
    """A page in `bookings/frame.html`, which says what needs the owner's attention."""
    async with request.transaction() as tx:
        clashing = 0 if "collisions" in context else await count_collisions(tx, request.business, clock.now())
        requests = await count_requests(tx)
    return await request.page(template, clashing=clashing, requests=requests, **context)


@get("/")
async def bookings(
    request: OfficeRequest, show: FromQuery[Show | None] = None, cursor: FromQuery[str | None] = None
) -> Response[str]:
    business, backwards = request.business, show in ("past", "cancelled")
    # Today stays whole, so that a visit does not leave the list while the customer is walking in.
    beyond = moment_of(wall_clock(request.today, 0, business.zone)) if show in (None, "past") else None
    found: list[Booking] = []
    async with request.transaction() as tx:
        for status in _STATUSES[show]:
            some = await list_bookings(
                tx,
                business,
                status,
                beyond=beyond,
                backwards=backwards,
                cursor=cursor,
                limit=DEFAULT_SIZE + 1,
            )
            found += some.items
    page = page_of(sorted(found, key=_position, reverse=backwards), DEFAULT_SIZE, _position)
    days = [(day, list(visits)) for day, visits in groupby(page.items, lambda booking: booking.start.date())]
    return await overview(request, "bookings/list.html", page=page, days=days, show=show, cursor=cursor)


@get("/clashes")
async def clashes(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        collisions = await list_collisions(tx, request.business, clock.now())
    return await overview(request, "bookings/clashes.html", collisions=collisions, most=DEFAULT_SIZE)


HANDLERS = [bookings, clashes]
