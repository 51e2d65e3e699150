"""A customer's booking: seeing it, moving it, cancelling it."""

from datetime import date, timedelta

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.my.picking import chosen_start, picker_for
from deskbell.api.my.visiting import Visiting
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.web import Request
from deskbell.scheduling import changing
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.booking import STANDING, Booking, get_booking
from deskbell.scheduling.describing import when_of, zone_for
from deskbell.scheduling.occupying import TimeNotFree, lock_calendars
from deskbell.scheduling.service import AlreadyThere

PATH = "/booking/{token:str}"
LINK_OUTLIVES_VISIT = timedelta(days=30)


async def _booking(tx: Transaction, visiting: Visiting) -> Booking:
    booking = await get_booking(tx, visiting.business, visiting.subject)
    if booking.end + LINK_OUTLIVES_VISIT < clock.now():
        raise NotFound("This link has expired.")
    return booking


def _may_move(visiting: Visiting, booking: Booking) -> bool:
    in_time = changing.customer_may_change(visiting.business, booking, clock.now())
    return in_time and booking.status in changing.MOVABLE


def _details(visiting: Visiting, booking: Booking, problem: str | None = None) -> Response[str]:
    coming = booking.status in STANDING and booking.end > clock.now()
    return visiting.page(
        "booking.html",
        f"link_{booking.status}" if coming or booking.status == "cancelled" else "link_past",
        booking,
        problem,
        path=visiting.path_of(booking),
        pay_path=visiting.path_of(booking, "pay") if booking.status == "awaiting_payment" else None,
        forfeits=changing.loses_payment(booking, clock.now()),
        coming=coming,
        moved=booking.status == "confirmed" and "moved" in visiting.request.query_params,
        may_cancel=changing.customer_may_change(visiting.business, booking, clock.now()),
        may_move=_may_move(visiting, booking),
    )


async def _times(
    tx: Transaction, visiting: Visiting, booking: Booking, first: date | None, problem: str | None = None
) -> Response[str]:
    business, visit = visiting.business, await booked_visit(tx, visiting.business, booking)
    zone, moving = zone_for(business, booking), (booking.id, booking.told_start)
    return visiting.page(
        *("times.html", "link_choose", booking, problem),
        picker=await picker_for(
            tx, business, visit, zone, first, clock.now(), booking.language, moving=moving
        ),
        back=visiting.path_of(booking),
        present={"service": booking.service_name, "when": when_of(business, booking)},
        forfeits=changing.loses_payment(booking, clock.now()),
        needs_approval=booking.status == "confirmed" and any(part.service.approval for part in visit.parts),
    )


@get(PATH)
async def details(request: Request) -> Response[str]:
    visiting = await Visiting.of(request, "booking")
    async with visiting.transaction() as tx:
        return _details(visiting, await _booking(tx, visiting))


@post(PATH)
async def cancel(request: Request) -> Response[str]:
    visiting = await Visiting.of(request, "booking")
    sure = await visiting.field("sure")
    async with visiting.transaction() as tx:
        await lock_calendars(tx)
        booking = await _booking(tx, visiting)
        if changing.customer_may_change(visiting.business, booking, clock.now()):
            if sure != "yes":
                return _details(visiting, booking, "link_cancel_unticked")
            booking = await visiting.bookings(tx).cancel(booking.id)
    return visiting.go_to(booking)


@get(f"{PATH}/move")
async def other_times(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    visiting = await Visiting.of(request, "booking")
    async with visiting.transaction() as tx:
        booking = await _booking(tx, visiting)
        return (
            await _times(tx, visiting, booking, day)
            if _may_move(visiting, booking)
            else visiting.go_to(booking)
        )


@post(f"{PATH}/move")
async def move(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    visiting = await Visiting.of(request, "booking")
    start = chosen_start(await visiting.field("start"))
    async with visiting.transaction() as tx:
        await lock_calendars(tx)
        booking = await _booking(tx, visiting)
        if not _may_move(visiting, booking):
            return visiting.go_to(booking)
        if not start:
            return await _times(tx, visiting, booking, day, "link_unchosen")
        try:
            await visiting.bookings(tx).move(booking.id, start)
        except AlreadyThere:
            return visiting.go_to(booking)
        except TimeNotFree:
            return await _times(tx, visiting, booking, day, "link_taken")
    return visiting.go_to(booking, "?moved=1")


HANDLERS = [details, cancel, other_times, move]
