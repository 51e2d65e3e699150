"""/admin/bookings, /admin/collisions, /admin/sessions (the dates of classes) and /admin/waitlist."""

from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from typing import Annotated
from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody, QueryParameter

from deskbell.api.admin.schemas import (
    AcceptOfferBody,
    ApproveBookingBody,
    CreateBookingBody,
    JoinWaitlistBody,
    MoveBookingBody,
    NotifyBody,
    ReassignBookingBody,
    SubstituteBody,
    to_utc,
)
from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.availability.rules import RuleSet
from deskbell.availability.visits import build_visit
from deskbell.billing.refunds import refund_deposit
from deskbell.bookings import classes, waitlist
from deskbell.bookings.collisions import Collision, list_collisions
from deskbell.bookings.idempotency import run_idempotently
from deskbell.bookings.queries.bookings import get_booking, list_bookings
from deskbell.bookings.queries.classes import get_session, list_attendees
from deskbell.bookings.schemas import (
    Booking,
    BookingRequest,
    BookingStatus,
    ClassSession,
    WaitlistEntry,
    WaitlistPreferences,
)
from deskbell.bookings.service import BookingService
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.privacy.erasure import erase_booking
from deskbell.web.requests import Request, get_runtime

BOOKING_PATH = "/bookings/{booking_id:uuid}"
IdempotencyKey = Annotated[str | None, HeaderParameter(name="Idempotency-Key", min_length=1, max_length=255)]

SESSION_PATH = "/sessions/{session_id:uuid}"


def booking_service(
    request: Request, tx: Transaction, data: NotifyBody | CreateBookingBody | None = None
) -> BookingService:
    settings = get_runtime(request).settings
    return BookingService.for_staff(
        tx, settings, get_request_business(request), notify=not data or data.notify
    )


def _booking_rules(data: MoveBookingBody | CreateBookingBody) -> RuleSet:
    """A program may be acting for a customer, so it gets only the listed times unless it overrides."""
    return "overlap" if data.override else "all"


async def _run_idempotently(
    request: Request,
    key: str | None,
    data: NotifyBody | CreateBookingBody | None,
    make: Callable[[BookingService], Awaitable[Booking]],
) -> Booking:
    async with open_transaction(request) as tx:
        change = partial(make, booking_service(request, tx, data))
        if key is None:
            return await change()
        return await run_idempotently(
            tx, get_request_business(request), key, request.scope["path"] + to_json(data), change
        )


@post("/bookings", summary="Book")
async def create(request: Request, data: JSONBody[CreateBookingBody], key: IdempotencyKey = None) -> Booking:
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
    request: Request,
    status: FromQuery[BookingStatus] = "confirmed",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[Booking]:
    async with open_transaction(request) as tx:
        return await list_bookings(tx, get_request_business(request), status, cursor=cursor, limit=limit)


@get(BOOKING_PATH, summary="One booking")
async def read(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with open_transaction(request) as tx:
        return await get_booking(tx, get_request_business(request), booking_id)


@post(f"{BOOKING_PATH}/move", status_code=200, summary="Move a booking")
async def move(
    request: Request, booking_id: FromPath[UUID], data: JSONBody[MoveBookingBody], key: IdempotencyKey = None
) -> Booking:
    start = to_utc(data.start, "start")
    return await _run_idempotently(
        request,
        key,
        data,
        lambda service: service.move(booking_id, start, staff=data.staff, rules=_booking_rules(data)),
    )


@post(f"{BOOKING_PATH}/reassign", status_code=200, summary="Give a booking to someone else, at the same time")
async def reassign(
    request: Request,
    booking_id: FromPath[UUID],
    data: JSONBody[ReassignBookingBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    to = data or ReassignBookingBody()
    return await _run_idempotently(
        request, key, to, lambda service: service.reassign(booking_id, to.staff, instead_of=to.instead_of)
    )


@post(f"{BOOKING_PATH}/cancel", status_code=200, summary="Cancel a booking")
async def cancel(
    request: Request,
    booking_id: FromPath[UUID],
    data: JSONBody[NotifyBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    return await _run_idempotently(request, key, data, lambda service: service.cancel(booking_id))


@post(f"{BOOKING_PATH}/approve", status_code=200, summary="Confirm a request")
async def approve(
    request: Request,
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
    request: Request,
    booking_id: FromPath[UUID],
    data: JSONBody[NotifyBody | None] = None,
    key: IdempotencyKey = None,
) -> Booking:
    return await _run_idempotently(
        request, key, data, lambda service: service.answer_request(booking_id, approved=False)
    )


@post(f"{BOOKING_PATH}/complete", status_code=200, summary="The customer came")
async def complete(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with open_transaction(request) as tx:
        return await booking_service(request, tx).record_attendance(booking_id, came=True)


@post(f"{BOOKING_PATH}/no-show", status_code=200, summary="The customer did not come")
async def no_show(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with open_transaction(request) as tx:
        return await booking_service(request, tx).record_attendance(booking_id, came=False)


@post(f"{BOOKING_PATH}/keep", status_code=200, summary="Keep a booking in spite of a collision")
async def keep(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with open_transaction(request) as tx:
        return await booking_service(request, tx).accept_collisions(booking_id)


HANDLERS = [create, bookings, read, move, reassign, cancel, approve, decline, complete, no_show, keep]


@post("/bookings/{booking_id:uuid}/refund", status_code=202, summary="Refund a deposit")
async def refund(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with open_transaction(request) as tx:
        await refund_deposit(tx, get_request_business(request), booking_id)
        return await get_booking(tx, get_request_business(request), booking_id)


@get("/collisions", summary="Coming bookings that no longer fit")
async def collisions(request: Request) -> Page[Collision]:
    async with open_transaction(request) as tx:
        return Page(await list_collisions(tx, get_request_business(request), clock.now()), None)


@delete("/bookings/{booking_id:uuid}", summary="Erase a booking")
async def erase_one_booking(request: Request, booking_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        await erase_booking(tx, get_request_business(request), booking_id, clock.now())


@get("/sessions", summary="The sessions of classes on these local dates")
async def sessions(
    request: Request,
    first: Annotated[date, QueryParameter(name="from")],
    last: Annotated[date, QueryParameter(name="to")],
) -> Page[ClassSession]:
    async with open_transaction(request) as tx:
        return Page(
            await classes.list_sessions(tx, get_request_business(request), (first, last), clock.now()), None
        )


@get(f"{SESSION_PATH}/bookings", summary="Who has seats in a session")
async def attendees(request: Request, session_id: FromPath[UUID]) -> Page[Booking]:
    async with open_transaction(request) as tx:
        await get_session(tx, get_request_business(request), session_id, clock.now())
        return Page(await list_attendees(tx, get_request_business(request), session_id), None)


@post(f"{SESSION_PATH}/cancel", status_code=200, summary="Call off one session, and its bookings")
async def call_off(
    request: Request, session_id: FromPath[UUID], data: JSONBody[NotifyBody | None] = None
) -> ClassSession:
    business, now = get_request_business(request), clock.now()
    async with open_transaction(request) as tx:
        await booking_service(request, tx, data).cancel_session(session_id)
        return await get_session(tx, business, session_id, now)


@post(f"{SESSION_PATH}/substitute", status_code=200, summary="Give one session to another teacher")
async def substitute(
    request: Request, session_id: FromPath[UUID], data: JSONBody[SubstituteBody]
) -> ClassSession:
    business, now = get_request_business(request), clock.now()
    async with open_transaction(request) as tx:
        await booking_service(request, tx, data).substitute_teacher(session_id, data.staff)
        return await get_session(tx, business, session_id, now)


@get("/waitlist", summary="Who is waiting, in their order")
async def waiting(request: Request) -> Page[WaitlistEntry]:
    async with open_transaction(request) as tx:
        return Page(await waitlist.list_waitlist(tx, get_request_business(request), clock.now()), None)


@post("/waitlist", summary="Put someone on the waitlist")
async def join(request: Request, data: JSONBody[JoinWaitlistBody]) -> WaitlistEntry:
    earliest, latest = to_utc(data.earliest, "earliest"), to_utc(data.latest, "latest")
    wish = WaitlistPreferences(services=data.services, seats=data.seats, earliest=earliest, latest=latest)
    async with open_transaction(request) as tx:
        return await waitlist.add_to_waitlist(
            tx, get_request_business(request), wish, data.customer, clock.now()
        )


@post("/waitlist/{entry_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def take_offer(
    request: Request, entry_id: FromPath[UUID], data: JSONBody[AcceptOfferBody | None] = None
) -> Booking:
    async with open_transaction(request) as tx:
        offer_id = data.offer if data else None
        return await waitlist.accept_offer(booking_service(request, tx, data), entry_id, offer_id=offer_id)


@delete("/waitlist/{entry_id:uuid}", summary="Take someone off the waitlist")
async def leave(request: Request, entry_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        await waitlist.remove_from_waitlist(tx, get_request_business(request), entry_id, clock.now())


SESSION_HANDLERS = [sessions, attendees, call_off, substitute, waiting, join, take_offer, leave]
