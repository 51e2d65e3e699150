"""The owner's API for bookings. Mounted under /admin."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody

from deskbell.api.booking_bodies import Move, NewBooking, Notify, Reassignment, in_utc
from deskbell.api.owners import Limit, business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Request, runtime_of
from deskbell.scheduling import changing, reserving
from deskbell.scheduling.booking import Booking, get_booking, list_bookings
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.notices import Change, send_booking_notices
from deskbell.scheduling.repeats import only_once
from deskbell.scheduling.tables import BookingStatus
from deskbell.tenants.business import Business

ONE = "/bookings/{booking_id:uuid}"
Key = Annotated[str | None, HeaderParameter(name="Idempotency-Key", min_length=1, max_length=255)]


async def tell_customer(
    request: Request, tx: Transaction, booking: Booking, change: Change, data: Notify | NewBooking | None
) -> Booking:
    if not data or data.notify:
        settings = runtime_of(request).settings
        await send_booking_notices(tx, settings, business_of(request), booking, change, by_owner=True)
    return booking


async def _change(
    request: Request,
    key: str | None,
    data: Notify | NewBooking | None,
    news: Change,
    make: Callable[[Transaction, Business], Awaitable[Booking]],
) -> Booking:
    business = business_of(request)
    async with transaction_for(request) as tx:

        async def make_and_tell() -> Booking:
            return await tell_customer(request, tx, await make(tx, business), news, data)

        if key is None:
            return await make_and_tell()
        return await only_once(tx, business, key, request.scope["path"] + to_json(data), make_and_tell)


@post("/bookings", summary="Book")
async def create(request: Request, data: JSONBody[NewBooking], key: Key = None) -> Booking:
    async def book(tx: Transaction, business: Business) -> Booking:
        wanted = reserving.Request(
            visit=visit_of(business, data.services, data.seats),
            start=in_utc(data.start, "start"),
            customer=data.customer,
            rules="overlap" if data.override else "all",
        )
        return await reserving.book(tx, business, wanted, clock.now(), by_owner=data.approved)

    return await _change(request, key, data, "confirmed", book)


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
async def move(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Move], key: Key = None
) -> Booking:
    moving = partial(
        changing.move,
        booking_id=booking_id,
        start=in_utc(data.start, "start"),
        now=clock.now(),
        staff=data.staff,
        rules="overlap" if data.override else "all",
    )
    return await _change(request, key, data, "moved", moving)


@post(f"{ONE}/reassign", status_code=200, summary="Give a booking to someone else, at the same time")
async def reassign(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Reassignment | None] = None, key: Key = None
) -> Booking:
    data = data or Reassignment()
    reassigning = partial(
        changing.reassign,
        booking_id=booking_id,
        now=clock.now(),
        staff=data.staff,
        instead_of=data.instead_of,
    )
    return await _change(request, key, data, "reassigned", reassigning)


@post(f"{ONE}/cancel", status_code=200, summary="Cancel a booking")
async def cancel(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None, key: Key = None
) -> Booking:
    return await _change(request, key, data, "cancelled", partial(changing.cancel, booking_id=booking_id))


@post(f"{ONE}/approve", status_code=200, summary="Confirm a request")
async def approve(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None, key: Key = None
) -> Booking:
    return await _change(
        request,
        key,
        data,
        "confirmed",
        partial(changing.answer_request, booking_id=booking_id, approved=True),
    )


@post(f"{ONE}/decline", status_code=200, summary="Turn a request down")
async def decline(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None, key: Key = None
) -> Booking:
    return await _change(
        request,
        key,
        data,
        "declined",
        partial(changing.answer_request, booking_id=booking_id, approved=False),
    )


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
