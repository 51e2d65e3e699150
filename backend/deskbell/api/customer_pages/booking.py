"""/my/SLUG/booking: a customer sees, moves or cancels a booking."""

from datetime import date

from litestar import Response, Router, get, post
from litestar.params import FromQuery, URLEncodedBody

from deskbell.api.customer_pages.forms import CancelLinkForm, TimeChoiceForm
from deskbell.api.customer_pages.request import SignedLinkRequest, require_link
from deskbell.bookings.availability import load_booked_visit
from deskbell.bookings.cancellation_policy import can_customer_change, forfeits_paid_deposit
from deskbell.bookings.emails import format_start
from deskbell.bookings.schemas import AlreadyAtThatTime, Booking, TimeNotFree
from deskbell.bookings.self_service import (
    can_customer_move,
    get_linked_booking,
    is_upcoming,
    move_needs_approval,
)
from deskbell.bookings.time_picker import build_time_picker
from deskbell.database.transaction import Transaction
from deskbell.infra import clock


def _render_booking(
    request: SignedLinkRequest, booking: Booking, problem: str | None = None
) -> Response[str]:
    now = clock.now()
    upcoming = is_upcoming(booking, now)
    return request.render(
        "booking.html",
        f"link_{booking.status}" if upcoming or booking.status == "cancelled" else "link_past",
        booking,
        problem,
        path=request.link_path(booking),
        pay_path=request.link_path(booking, "pay") if booking.status == "awaiting_payment" else None,
        forfeits=forfeits_paid_deposit(booking, now),
        upcoming=upcoming,
        moved=booking.status == "confirmed" and "moved" in request.query_params,
        can_cancel=can_customer_change(request.business, booking, now),
        can_move=can_customer_move(request.business, booking, now),
    )


async def _render_times(
    request: SignedLinkRequest,
    tx: Transaction,
    booking: Booking,
    day: date | None,
    problem: str | None = None,
) -> Response[str]:
    business = request.business
    visit = await load_booked_visit(tx, business, booking)
    return request.render(
        "times.html",
        "link_choose",
        booking,
        problem,
        picker=await build_time_picker(tx, business, booking, visit, day, clock.now(), moving=True),
        back=request.link_path(booking),
        current={"service": booking.service_name, "when": format_start(business, booking)},
        forfeits=forfeits_paid_deposit(booking, clock.now()),
        needs_approval=move_needs_approval(booking, visit),
    )


@get("/")
async def booking_page(request: SignedLinkRequest) -> Response[str]:
    async with request.transaction() as tx:
        return _render_booking(request, await get_linked_booking(tx, request.business, request.subject))


@post("/")
async def cancel(request: SignedLinkRequest, data: URLEncodedBody[CancelLinkForm]) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_linked_booking(tx, request.business, request.subject, lock=True)
        if can_customer_change(request.business, booking, clock.now()):
            if data.sure != "yes":
                return _render_booking(request, booking, "link_cancel_unticked")
            booking = await request.booking_service(tx).cancel(booking.id)
    return request.redirect_to(booking)


@get("/move")
async def move_page(request: SignedLinkRequest, day: FromQuery[date | None] = None) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_linked_booking(tx, request.business, request.subject)
        if not can_customer_move(request.business, booking, clock.now()):
            return request.redirect_to(booking)
        return await _render_times(request, tx, booking, day)


@post("/move")
async def move(
    request: SignedLinkRequest, data: URLEncodedBody[TimeChoiceForm], day: FromQuery[date | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_linked_booking(tx, request.business, request.subject, lock=True)
        if not can_customer_move(request.business, booking, clock.now()):
            return request.redirect_to(booking)
        if not (start := data.parse_start()):
            return await _render_times(request, tx, booking, day, "link_unchosen")
        try:
            await request.booking_service(tx).move(booking.id, start)
        except AlreadyAtThatTime:
            return request.redirect_to(booking)
        except TimeNotFree:
            return await _render_times(request, tx, booking, day, "link_taken")
    return request.redirect_to(booking, "?moved=1")


router = Router(
    "/booking/{token:str}",
    route_handlers=[booking_page, cancel, move_page, move],
    guards=[require_link("booking")],
)
