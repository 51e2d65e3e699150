"""The lists of bookings and of collisions, and the waitlist."""

from itertools import groupby
from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.availability.spans import from_minute, local_minute
from deskbell.bookings import waitlist
from deskbell.bookings.collisions import count_collisions, list_collisions
from deskbell.bookings.queries.bookings import count_awaiting_approval, list_bookings_by_statuses
from deskbell.bookings.queries.classes import get_session
from deskbell.bookings.schemas import BookingStatus, WaitlistPreferences
from deskbell.bookings.waitlist import waitlist_window
from deskbell.dashboard.forms import Day, Form
from deskbell.dashboard.pages.bookings.forms import (
    CustomerForm,
    NotifyForm,
    booking_service,
    describe_notifications,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.pagination import DEFAULT_PAGE_SIZE
from deskbell.infra import clock
from deskbell.infra.errors import attach_field

BookingListFilter = Literal["past", "cancelled", "requests"]

_NOT_CANCELLED: tuple[BookingStatus, ...] = (
    "confirmed",
    "awaiting_approval",
    "awaiting_payment",
    "completed",
    "no_show",
)
_STATUSES: dict[BookingListFilter | None, tuple[BookingStatus, ...]] = {
    None: _NOT_CANCELLED,
    "past": _NOT_CANCELLED,
    "cancelled": ("cancelled",),
    "requests": ("awaiting_approval",),
}


class WaitlistForm(CustomerForm, kw_only=True):
    first: Day
    last: Day | None = None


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
    async with request.transaction() as tx:
        page = await list_bookings_by_statuses(
            tx, business, _STATUSES[show], beyond=beyond, backwards=backwards, cursor=cursor
        )
    days = [(day, list(visits)) for day, visits in groupby(page.items, lambda booking: booking.start.date())]
    return await render_bookings_tab(
        request, "bookings/list.html", page=page, days=days, show=show, cursor=cursor
    )


@get("/clashes")
async def collisions_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        collisions = await list_collisions(tx, request.business, clock.now())
    return await render_bookings_tab(
        request, "bookings/clashes.html", collisions=collisions, max_shown=DEFAULT_PAGE_SIZE
    )


@get("/waitlist")
async def waitlist_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        entries = await waitlist.list_waitlist(tx, request.business, clock.now())
    return await render_bookings_tab(request, "bookings/waitlist.html", waiting=entries)


@post("/waitlist", summary="Put someone on the waitlist")
async def join(request: DashboardRequest, form: Form[WaitlistForm]) -> Response[str]:
    business = request.business
    visit = form.to_visit(business)
    with attach_field("last" if form.last else "first"):
        earliest, latest = waitlist_window(business, form.first, form.last or form.first, request.today)
    wish = WaitlistPreferences(
        services=((visit.first.key, form.staff),), seats=visit.seats, earliest=earliest, latest=latest
    )
    async with request.transaction() as tx:
        await waitlist.add_to_waitlist(tx, business, wish, form.to_customer(), clock.now())
    return request.done("Added to the waitlist.", request.link("bookings", "waitlist"))


@post("/waitlist/classes/{session_id:uuid}", summary="Put someone on a class's waitlist")
async def join_class(
    request: DashboardRequest, session_id: FromPath[UUID], form: Form[CustomerForm]
) -> Response[str]:
    business, now = request.business, clock.now()
    async with request.transaction() as tx:
        session = await get_session(tx, business, session_id, now)
        wish = WaitlistPreferences(
            services=((session.service, None),), earliest=session.start, latest=session.start
        )
        await waitlist.add_to_waitlist(tx, business, wish, form.to_customer(), now)
    return request.done("Added to the waitlist.", request.link("bookings", "classes", session_id))


@post("/waitlist/{waiting_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def book_offer(
    request: DashboardRequest,
    waiting_id: FromPath[UUID],
    form: Form[NotifyForm],
    offer: FromQuery[UUID | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        booking = await waitlist.accept_offer(service, waiting_id, offer_id=offer)
        emailed = describe_notifications(service, [booking])
    notice = f"Booked for {request.business.labels.moment(booking.start)}. {emailed}"
    return request.done(notice, request.link("bookings", booking.id))


@post("/waitlist/{waiting_id:uuid}/remove", summary="Take someone off the waitlist")
async def leave(request: DashboardRequest, waiting_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await waitlist.remove_from_waitlist(tx, request.business, waiting_id, clock.now())
    return request.done("Taken off the waitlist.", request.link("bookings", "waitlist"))


router = Router(
    "/bookings",
    route_handlers=[bookings_page, collisions_page, waitlist_page, join, join_class, book_offer, leave],
)
