"""/admin/bookings and /admin/collisions."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated
from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody

from deskbell.api.admin.schemas import AwareDatetime, NotifyBody, VisitBody, to_utc
from deskbell.api.request import ApiRequest, PageSize
from deskbell.availability.rules import RuleSet
from deskbell.availability.visits import build_visit
from deskbell.billing.refunds import refund_deposit
from deskbell.bookings.collisions import Collision, list_collisions
from deskbell.bookings.idempotency import run_idempotently
from deskbell.bookings.queries.bookings import get_booking, list_bookings
from deskbell.bookings.schemas import Booking, BookingRequest, BookingStatus
from deskbell.bookings.service import BookingService
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.privacy.erasure import erase_booking

BOOKING_PATH = "/bookings/{booking_id:uuid}"
IdempotencyKey = Annotated[str | None, HeaderParameter(name="Idempotency-Key", min_length=1, max_length=255)]


class CreateBookingBody(VisitBody, kw_only=True):
    start: AwareDatetime
    override: bool = False
    notify: bool = True
    approved: bool = True
    """False makes it a request, where the service asks for approval."""


class MoveBookingBody(NotifyBody, kw_only=True):
    start: AwareDatetime
    staff: str | None = None
    override: bool = False


class ApproveBookingBody(NotifyBody, kw_only=True):
    override: bool = False


class ReassignBookingBody(NotifyBody, kw_only=True):
    staff: str | None = None
    instead_of: str | None = None


def booking_service(
    request: ApiRequest, tx: Transaction, data: NotifyBody | CreateBookingBody | None = None
) -> BookingService:
    return BookingService.for_staff(tx, request.settings, request.business, notify=not data or data.notify)


def _booking_rules(data: MoveBookingBody | CreateBookingBody) -> RuleSet:
    """A program may be acting for a customer, so it gets only the listed times unless it overrides."""
    return "overlap_only" if data.override else "all"


async def _run_idempotently(
    request: ApiRequest,
    key: str | None,
    data: NotifyBody | CreateBookingBody | None,
    action: Callable[[BookingService], Awaitable[Booking]],
) -> Booking:
    async with request.transaction() as tx:
        change = partial(action, booking_service(request, tx, data))
        if key is None:
            return await change()
        return await run_idempotently(
            tx, request.business, key, request.scope["path"] + to_json(data), change
        )


@post("/bookings", summary="Book")
async def create(
    request: ApiRequest, data: JSONBody[CreateBookingBody], key: IdempotencyKey = None
) -> Booking:
    async def book(service: BookingService) -> Booking:
        wanted = BookingRequest(
            visit=build_visit(service.business, data.services, data.seats),
            start=to_utc(data.start, "start"),
            customer=data.customer,
            rules=_booking_rules(data),
        )
        return await service.book(wanted, as_request=not data.approved)

    return await _run_idempotently(request, key, data, book)


@get("/bookings", summary="Bookings, by start")
async def bookings(
    request: ApiRequest,
    status: FromQuery[BookingStatus] = "confirmed",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[Booking]:
    async with request.transaction() as tx:
        return await list_bookings(tx, request.business, status, cursor=cursor, limit=limit)


@get(BOOKING_PATH, summary="One booking")
async def read(request: ApiRequest, booking_id: FromPath[UUID]) -> Booking:
    async with request.transaction() as tx:
        return await get_booking(tx, request.business, booking_id)


@post(f"{BOOKING_PATH}/move", status_code=200, summary="Move a booking")
async def move(
    request: ApiRequest,
    booking_id: FromPath[UUID],
    data: JSONBody[MoveBookingBody],
    key: IdempotencyKey = None,
) -> Booking:
    start = to_utc(data.start, "start")
    rules = _booking_rules(data)
    return await _run_idempotently(
        request, key, data, lambda service: service.move(booking_id, start, staff=data.staff, rules=rules)
    )


@post(f"{BOOKING_PATH}/reassign", status_code=200, summary="Give a booking to someone else, at the same time")
async def reassign(
    request: ApiRequest,
    booking_id: FromPath[UUID],
    data: JSONBody[ReassignBookingBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    data = data or ReassignBookingBody()
    return await _run_idempotently(
        request,
        key,
        data,
        lambda service: service.reassign(booking_id, data.staff, instead_of=data.instead_of),
    )


@post(f"{BOOKING_PATH}/cancel", status_code=200, summary="Cancel a booking")
async def cancel(
    request: ApiRequest,
    booking_id: FromPath[UUID],
    data: JSONBody[NotifyBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    return await _run_idempotently(request, key, data, lambda service: service.cancel(booking_id))


@post(f"{BOOKING_PATH}/approve", status_code=200, summary="Confirm a request")
async def approve(
    request: ApiRequest,
    booking_id: FromPath[UUID],
    data: JSONBody[ApproveBookingBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    anyway = bool(data and data.override)
    return await _run_idempotently(
        request, key, data, lambda service: service.answer_request(booking_id, approved=True, anyway=anyway)
    )


@post(f"{BOOKING_PATH}/decline", status_code=200, summary="Turn a request down")
async def decline(
    request: ApiRequest,
    booking_id: FromPath[UUID],
    data: JSONBody[NotifyBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    return await _run_idempotently(
        request, key, data, lambda service: service.answer_request(booking_id, approved=False)
    )


@post(f"{BOOKING_PATH}/complete", status_code=200, summary="The customer came")
async def complete(request: ApiRequest, booking_id: FromPath[UUID]) -> Booking:
    async with request.transaction() as tx:
        return await booking_service(request, tx).record_attendance(booking_id, came=True)


@post(f"{BOOKING_PATH}/no-show", status_code=200, summary="The customer did not come")
async def no_show(request: ApiRequest, booking_id: FromPath[UUID]) -> Booking:
    async with request.transaction() as tx:
        return await booking_service(request, tx).record_attendance(booking_id, came=False)


@post(f"{BOOKING_PATH}/keep", status_code=200, summary="Keep a booking in spite of a collision")
async def keep(request: ApiRequest, booking_id: FromPath[UUID]) -> Booking:
    async with request.transaction() as tx:
        return await booking_service(request, tx).accept_collisions(booking_id)


@post(f"{BOOKING_PATH}/refund", status_code=202, summary="Refund a deposit")
async def refund(request: ApiRequest, booking_id: FromPath[UUID]) -> Booking:
    async with request.transaction() as tx:
        await refund_deposit(tx, request.business, booking_id)
        return await get_booking(tx, request.business, booking_id)


@delete(BOOKING_PATH, summary="Erase a booking")
async def erase_one_booking(request: ApiRequest, booking_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await erase_booking(tx, request.business, booking_id, clock.now())


@get("/collisions", summary="Coming bookings that no longer fit")
async def collisions(request: ApiRequest) -> Page[Collision]:
    async with request.transaction() as tx:
        return Page(await list_collisions(tx, request.business, clock.now()), None)


HANDLERS = [
    create,
    bookings,
    read,
    move,
    reassign,
    cancel,
    approve,
    decline,
    complete,
    no_show,
    keep,
    refund,
    erase_one_booking,
    collisions,
]
