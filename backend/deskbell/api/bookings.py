"""The owner's API for bookings. Mounted under /admin."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody

from deskbell.api.booking_bodies import Approval, Move, NewBooking, Notify, Reassignment, in_utc
from deskbell.api.owners import Limit, business_of, transaction_for
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Request, runtime_of
from deskbell.scheduling import reserving
from deskbell.scheduling.booking import Booking, get_booking, list_bookings
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.repeats import only_once
from deskbell.scheduling.service import BookingService
from deskbell.scheduling.tables import BookingStatus

ONE = "/bookings/{booking_id:uuid}"
Key = Annotated[str | None, HeaderParameter(name="Idempotency-Key", min_length=1, max_length=255)]


def service_for(request: Request, tx: Transaction, data: Notify | NewBooking | None = None) -> BookingService:
    settings = runtime_of(request).settings
    return BookingService.for_staff(tx, settings, business_of(request), notify=not data or data.notify)


def _rules(data: Move | NewBooking) -> Rules:
    """A program may be acting for a customer, so it gets only the listed times unless it overrides."""
    return "overlap" if data.override else "all"


async def _change(
    request: Request,
    key: str | None,
    data: Notify | NewBooking | None,
    make: Callable[[BookingService], Awaitable[Booking]],
) -> Booking:
    async with transaction_for(request) as tx:
        change = partial(make, service_for(request, tx, data))
        if key is None:
            return await change()
        return await only_once(tx, business_of(request), key, request.scope["path"] + to_json(data), change)


@post("/bookings", summary="Book")
async def create(request: Request, data: JSONBody[NewBooking], key: Key = None) -> Booking:
    async def book(service: BookingService) -> Booking:
        wanted = reserving.Request(
            visit=visit_of(service.business, data.services, data.seats),
            start=in_utc(data.start, "start"),
            customer=data.customer,
            rules=_rules(data),
        )
        return await service.book(wanted, as_request=not data.approved)

    return await _change(request, key, data, book)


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
    start = in_utc(data.start, "start")
    return await _change(
        request,
        key,
        data,
        lambda service: service.move(booking_id, start, staff=data.staff, rules=_rules(data)),
    )


@post(f"{ONE}/reassign", status_code=200, summary="Give a booking to someone else, at the same time")
async def reassign(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Reassignment | None] = None, key: Key = None
) -> Booking:
    to = data or Reassignment()
    return await _change(
        request, key, to, lambda service: service.reassign(booking_id, to.staff, instead_of=to.instead_of)
    )


@post(f"{ONE}/cancel", status_code=200, summary="Cancel a booking")
async def cancel(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None, key: Key = None
) -> Booking:
    return await _change(request, key, data, lambda service: service.cancel(booking_id))


@post(f"{ONE}/approve", status_code=200, summary="Confirm a request")
async def approve(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Approval | None] = None, key: Key = None
) -> Booking:
    anyway = bool(data and data.override)
    return await _change(
        request, key, data, lambda service: service.answer_request(booking_id, approved=True, anyway=anyway)
    )


@post(f"{ONE}/decline", status_code=200, summary="Turn a request down")
async def decline(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[Notify | None] = None, key: Key = None
) -> Booking:
    return await _change(
        request, key, data, lambda service: service.answer_request(booking_id, approved=False)
    )


@post(f"{ONE}/complete", status_code=200, summary="The customer came")
async def complete(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await service_for(request, tx).record_attendance(booking_id, came=True)


@post(f"{ONE}/no-show", status_code=200, summary="The customer did not come")
async def no_show(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await service_for(request, tx).record_attendance(booking_id, came=False)


@post(f"{ONE}/keep", status_code=200, summary="Keep a booking in spite of a collision")
async def keep(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        return await service_for(request, tx).keep(booking_id)


HANDLERS = [create, bookings, read, move, reassign, cancel, approve, decline, complete, no_show, keep]
