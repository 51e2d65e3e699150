"""The owner's API for bookings. Mounted under /admin."""

from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, FromQuery, JSONBody

from deskbell.api.booking_bodies import Move, NewBooking, Notify, Reassignment, in_utc
from deskbell.api.owners import Limit, business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Request, runtime_of
from deskbell.scheduling import changing, reserving
from deskbell.scheduling.booking import Booking, get_booking, list_bookings
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.notices import Change, send_booking_notices
from deskbell.scheduling.tables import BookingStatus

ONE = "/bookings/{booking_id:uuid}"


async def tell_customer(
    request: Request, tx: Transaction, booking: Booking, change: Change, data: Notify | NewBooking | None
) -> Booking:
    if not data or data.notify:
        settings = runtime_of(request).settings
        await send_booking_notices(tx, settings, business_of(request), booking, change, by_owner=True)
    return booking


@post("/bookings", summary="Book")
async def create(request: Request, data: JSONBody[NewBooking]) -> Booking:
    business = business_of(request)
    wanted = reserving.Request(
        visit=visit_of(business, data.services, data.seats),
        start=in_utc(data.start, "start"),
        customer=data.customer,
        rules="overlap" if data.override else "all",
    )
    async with transaction_for(request) as tx:
        booking = await reserving.book(tx, business, wanted, clock.now(), by_owner=data.approved)
        return await tell_customer(request, tx, booking, "confirmed", data)


@get("/bookings", summary="Bookings, by start")
async def bookings(
    request: Request,
    status: FromQuery[BookingStatus] = "confirmed",
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[Booking]:
    async with transaction_for(request) as tx:
        return await list_bookings(tx, business_of(request), status, cursor=cursor, limit=limit)


@get(ONE, summary="One booking")
async def read(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await get_booking(tx, business_of(request), booking_id)


@post(f"{ONE}/move", status_code=200, summary="Move a booking")
async def move(request: Request, booking_id: FromPath[UUID], data: JSONBody[Move]) -> Booking:
    business, start = business_of(request), in_utc(data.start, "start")
    async with transaction_for(request) as tx:
        booking = await changing.move(
            tx,
            business,
            booking_id,
            start,
            clock.now(),
            staff=data.staff,
            rules="overlap" if data.override else "all",
        )
        return await tell_customer(request, tx, booking, "moved", data)


@post(f"{ONE}/reassign", status_code=200, summary="Give a booking to someone else, at the same time")
async def reassign(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Reassignment | None] = None
) -> Booking:
    data = data or Reassignment()
    async with transaction_for(request) as tx:
        booking = await changing.reassign(
            tx, business_of(request), booking_id, clock.now(), data.staff, instead_of=data.instead_of
        )
        return await tell_customer(request, tx, booking, "reassigned", data)


@post(f"{ONE}/cancel", status_code=200, summary="Cancel a booking")
async def cancel(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None
) -> Booking:
    async with transaction_for(request) as tx:
        booking = await changing.cancel(tx, business_of(request), booking_id)
        return await tell_customer(request, tx, booking, "cancelled", data)


@post(f"{ONE}/approve", status_code=200, summary="Confirm a request")
async def approve(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None
) -> Booking:
    async with transaction_for(request) as tx:
        booking = await changing.answer_request(tx, business_of(request), booking_id, approved=True)
        return await tell_customer(request, tx, booking, "confirmed", data)


@post(f"{ONE}/decline", status_code=200, summary="Turn a request down")
async def decline(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None
) -> Booking:
    async with transaction_for(request) as tx:
        booking = await changing.answer_request(tx, business_of(request), booking_id, approved=False)
        return await tell_customer(request, tx, booking, "declined", data)


@post(f"{ONE}/complete", status_code=200, summary="The customer came")
async def complete(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await changing.record_attendance(tx, business_of(request), booking_id, clock.now(), came=True)


@post(f"{ONE}/no-show", status_code=200, summary="The customer did not come")
async def no_show(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await changing.record_attendance(tx, business_of(request), booking_id, clock.now(), came=False)


@post(f"{ONE}/keep", status_code=200, summary="Keep a booking outside working hours")
async def keep(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        await changing.keep_outside_hours(tx, business_of(request), booking_id)
        return await get_booking(tx, business_of(request), booking_id)


HANDLERS = [create, bookings, read, move, reassign, cancel, approve, decline, complete, no_show, keep]
