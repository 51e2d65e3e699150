"""Lists of bookings by day, of collisions, and of who is on the waitlist."""

from datetime import UTC, datetime
from itertools import groupby
from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.availability.spans import days_span, from_minute, local_minute
from deskbell.bookings import waitlist
from deskbell.bookings.collisions import count_collisions, list_collisions
from deskbell.bookings.queries.bookings import count_awaiting_approval, list_bookings
from deskbell.bookings.queries.classes import get_session
from deskbell.bookings.schemas import Booking, BookingStatus, WaitlistPreferences
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.bookings.forms import (
    booking_service,
    describe_notifications,
    parse_customer,
    parse_visit,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, build_page
from deskbell.infra import clock
from deskbell.infra.errors import BadInput

BookingListFilter = Literal["past", "cancelled", "requests"]

_NOT_CANCELLED: tuple[BookingStatus, ...] = (
    *("confirmed", "awaiting_approval", "awaiting_payment", "completed", "no_show"),
)
_STATUSES: dict[BookingListFilter | None, tuple[BookingStatus, ...]] = {
    None: _NOT_CANCELLED,
    "past": _NOT_CANCELLED,
    "cancelled": ("cancelled",),
    "requests": ("awaiting_approval",),
}


def _sort_key(booking: Booking) -> tuple[datetime, UUID]:
    # Two moments of one zone compare by their clocks, which repeat an hour in autumn.
    return booking.start.astimezone(UTC), booking.id


async def render_bookings_tab(request: DashboardRequest, template: str, **context: object) -> Response[str]:
    """A page in `bookings/frame.html`, which says what needs the owner's attention."""
    async with request.transaction() as tx:
        clashing = 0 if "collisions" in context else await count_collisions(tx, request.business, clock.now())
        requests = await count_awaiting_approval(tx)
    return await request.render(template, clashing=clashing, requests=requests, **context)


@get("/")
async def bookings_page(
    request: DashboardRequest,
    show: FromQuery[BookingListFilter | None] = None,
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    business, backwards = request.business, show in ("past", "cancelled")
    # Today stays whole, so that a visit does not leave the list while the customer is walking in.
    beyond = from_minute(local_minute(request.today, 0, business.zone)) if show in (None, "past") else None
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
                limit=DEFAULT_PAGE_SIZE + 1,
            )
            found += some.items
    page = build_page(sorted(found, key=_sort_key, reverse=backwards), DEFAULT_PAGE_SIZE, _sort_key)
    days = [(day, list(visits)) for day, visits in groupby(page.items, lambda booking: booking.start.date())]
    return await render_bookings_tab(
        request, "bookings/list.html", page=page, days=days, show=show, cursor=cursor
    )


@get("/clashes")
async def collisions_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        collisions = await list_collisions(tx, request.business, clock.now())
    return await render_bookings_tab(
        request, "bookings/clashes.html", collisions=collisions, most=DEFAULT_PAGE_SIZE
    )


HANDLERS = [bookings_page, collisions_page]


@get("/")
async def waitlist_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        entries = await waitlist.list_waitlist(tx, request.business, clock.now())
    return await render_bookings_tab(request, "bookings/waitlist.html", waiting=entries)


@post("/", summary="Put someone on the waitlist")
async def join(request: DashboardRequest) -> Response[str]:
    business, form = request.business, await FormFields.from_request(request)
    visit, first = parse_visit(business, form), form.parse_date("first")
    if (last := form.parse_date("last", first)) < max(first, request.today):
        raise BadInput("The last day can’t be before the first, or in the past.")
    start, end = days_span(first, last, business.zone)
    wish = WaitlistPreferences(
        services=((visit.first.key, form.line("staff")),),
        seats=visit.seats,
        earliest=from_minute(start),
        latest=from_minute(end - 1),
    )
    async with request.transaction() as tx:
        await waitlist.add_to_waitlist(tx, business, wish, parse_customer(form), clock.now())
    return request.done("Added to the waitlist.", request.link("bookings", "waitlist"))


@post("/classes/{session_id:uuid}", summary="Put someone on a class's waitlist")
async def join_class(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    business, now, form = request.business, clock.now(), await FormFields.from_request(request)
    async with request.transaction() as tx:
        session = await get_session(tx, business, session_id, now)
        wish = WaitlistPreferences(
            services=((session.service, None),), earliest=session.start, latest=session.start
        )
        await waitlist.add_to_waitlist(tx, business, wish, parse_customer(form), now)
    return request.done("Added to the waitlist.", request.link("bookings", "classes", session_id))


@post("/{waiting_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def book_offer(
    request: DashboardRequest, waiting_id: FromPath[UUID], offer: FromQuery[UUID | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        booking = await waitlist.accept_offer(service, waiting_id, offer_id=offer)
        told = describe_notifications(service, [booking])
    notice = f"Booked for {request.business.labels.moment(booking.start)}. {told}"
    return request.done(notice, request.link("bookings", booking.id))


@post("/{waiting_id:uuid}/remove", summary="Take someone off the waitlist")
async def leave(request: DashboardRequest, waiting_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await waitlist.remove_from_waitlist(tx, request.business, waiting_id, clock.now())
    return request.done("Taken off the waitlist.", request.link("bookings", "waitlist"))


router = Router("/waitlist", route_handlers=[waitlist_page, join, join_class, book_offer, leave])
