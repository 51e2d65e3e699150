"""/my/SLUG/booking: a customer sees, moves or cancels a booking."""

from datetime import date, timedelta

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.customer_pages.request import SignedLinkRequest
from deskbell.api.customer_pages.time_picker import build_time_picker, parse_start
from deskbell.bookings.availability import load_booked_visit
from deskbell.bookings.cancellation_policy import can_customer_change, forfeits_paid_deposit
from deskbell.bookings.emails import customer_zone, format_start
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import (
    ACTIVE_STATUSES,
    MOVABLE_STATUSES,
    AlreadyAtThatTime,
    Booking,
    TimeNotFree,
)
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.web.requests import Request

PATH = "/booking/{token:str}"
LINK_LIFETIME_AFTER_VISIT = timedelta(days=30)


async def _load_booking(tx: Transaction, link: SignedLinkRequest) -> Booking:
    booking = await get_booking(tx, link.business, link.subject)
    if booking.end + LINK_LIFETIME_AFTER_VISIT < clock.now():
        raise NotFound("This link has expired.")
    return booking


def _can_move(link: SignedLinkRequest, booking: Booking) -> bool:
    in_time = can_customer_change(link.business, booking, clock.now())
    return in_time and booking.status in MOVABLE_STATUSES


def _render_booking(link: SignedLinkRequest, booking: Booking, problem: str | None = None) -> Response[str]:
    coming = booking.status in ACTIVE_STATUSES and booking.end > clock.now()
    return link.render(
        "booking.html",
        f"link_{booking.status}" if coming or booking.status == "cancelled" else "link_past",
        booking,
        problem,
        path=link.link_path(booking),
        pay_path=link.link_path(booking, "pay") if booking.status == "awaiting_payment" else None,
        forfeits=forfeits_paid_deposit(booking, clock.now()),
        coming=coming,
        moved=booking.status == "confirmed" and "moved" in link.request.query_params,
        may_cancel=can_customer_change(link.business, booking, clock.now()),
        may_move=_can_move(link, booking),
    )


async def _render_times(
    tx: Transaction, link: SignedLinkRequest, booking: Booking, first: date | None, problem: str | None = None
) -> Response[str]:
    business, visit = link.business, await load_booked_visit(tx, link.business, booking)
    zone, moving = customer_zone(business, booking), (booking.id, booking.customer_start)
    return link.render(
        *("times.html", "link_choose", booking, problem),
        picker=await build_time_picker(
            tx, business, visit, zone, first, clock.now(), booking.language, moving=moving
        ),
        back=link.link_path(booking),
        present={"service": booking.service_name, "when": format_start(business, booking)},
        forfeits=forfeits_paid_deposit(booking, clock.now()),
        needs_approval=booking.status == "confirmed" and any(part.service.approval for part in visit.parts),
    )


@get(PATH)
async def booking_page(request: Request) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "booking")
    async with link.transaction() as tx:
        return _render_booking(link, await _load_booking(tx, link))


@post(PATH)
async def cancel(request: Request) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "booking")
    sure = await link.form_field("sure")
    async with link.transaction() as tx:
        await lock_bookings(tx)
        booking = await _load_booking(tx, link)
        if can_customer_change(link.business, booking, clock.now()):
            if sure != "yes":
                return _render_booking(link, booking, "link_cancel_unticked")
            booking = await link.booking_service(tx).cancel(booking.id)
    return link.redirect_to(booking)


@get(f"{PATH}/move")
async def move_page(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "booking")
    async with link.transaction() as tx:
        booking = await _load_booking(tx, link)
        return (
            await _render_times(tx, link, booking, day)
            if _can_move(link, booking)
            else link.redirect_to(booking)
        )


@post(f"{PATH}/move")
async def move(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "booking")
    start = parse_start(await link.form_field("start"))
    async with link.transaction() as tx:
        await lock_bookings(tx)
        booking = await _load_booking(tx, link)
        if not _can_move(link, booking):
            return link.redirect_to(booking)
        if not start:
            return await _render_times(tx, link, booking, day, "link_unchosen")
        try:
            await link.booking_service(tx).move(booking.id, start)
        except AlreadyAtThatTime:
            return link.redirect_to(booking)
        except TimeNotFree:
            return await _render_times(tx, link, booking, day, "link_taken")
    return link.redirect_to(booking, "?moved=1")


HANDLERS = [booking_page, cancel, move_page, move]
