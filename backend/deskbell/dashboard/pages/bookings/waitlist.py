"""Who is waiting for a time to come free."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.bookings.adding import customer_from, visit_from
from deskbell.dashboard.pages.bookings.lists import overview
from deskbell.dashboard.pages.bookings.telling import service_for, who_was_told
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.scheduling import classes, waitlist
from deskbell.scheduling.spans import moment_of, whole_days
from deskbell.scheduling.tables import Wish


@get("/")
async def waiting(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        entries = await waitlist.list_waiting(tx, request.business, clock.now())
    return await overview(request, "bookings/waitlist.html", waiting=entries)


@post("/", summary="Put someone on the waitlist")
async def join(request: OfficeRequest) -> Response[str]:
    business, form = request.business, await Fields.of(request)
    visit, first = visit_from(business, form), form.day("first")
    if (last := form.day("last", first)) < max(first, request.today):
        raise BadInput("The last day can’t be before the first, or in the past.")
    start, end = whole_days(first, last, business.zone)
    wish = Wish(
        services=((visit.first.key, form.line("staff")),),
        seats=visit.seats,
        earliest=moment_of(start),
        latest=moment_of(end - 1),
    )
    async with request.transaction() as tx:
        await waitlist.join(tx, business, wish, customer_from(form), clock.now())
    return request.done("Added to the waitlist.", request.link("bookings", "waitlist"))


@post("/classes/{session_id:uuid}", summary="Put someone on a class's waitlist")
async def join_class(request: OfficeRequest, session_id: FromPath[UUID]) -> Response[str]:
    business, now, form = request.business, clock.now(), await Fields.of(request)
    async with request.transaction() as tx:
        session = await classes.get_session(tx, business, session_id, now)
        wish = Wish(services=((session.service, None),), earliest=session.start, latest=session.start)
        await waitlist.join(tx, business, wish, customer_from(form), now)
    return request.done("Added to the waitlist.", request.link("bookings", "classes", session_id))


@post("/{waiting_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def take_offer(
    request: OfficeRequest, waiting_id: FromPath[UUID], offer: FromQuery[UUID | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        booking = await waitlist.accept(service, waiting_id, offer_id=offer)
        told = who_was_told(service, [booking])
    notice = f"Booked for {request.business.labels.moment(booking.start)}. {told}"
    return request.done(notice, request.link("bookings", booking.id))


@post("/{waiting_id:uuid}/remove", summary="Take someone off the waitlist")
async def leave(request: OfficeRequest, waiting_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await waitlist.leave(tx, request.business, waiting_id, clock.now())
    return request.done("Taken off the waitlist.", request.link("bookings", "waitlist"))


router = Router("/waitlist", route_handlers=[waiting, join, join_class, take_offer, leave])
