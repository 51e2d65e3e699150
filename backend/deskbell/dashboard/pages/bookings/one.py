"""One booking: its details, and all that can be done with it."""

from uuid import UUID

from litestar import Response, get, post
from litestar.params import FromPath

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.bookings.picking import check_staff, chosen_start, free_times
from deskbell.dashboard.pages.bookings.telling import back, service_for, who_was_told
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.collisions import collision_of
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Visit
from deskbell.scheduling.occupying import TimeNotFree, lock_calendars
from deskbell.tenants.business import Business

ONE = "/{booking_id:uuid}"


def stamp(booking: Booking) -> str:
    """Where a booking is, as a page last showed it."""
    return f"{booking.start.isoformat()} {booking.lines[0].calendar_id}"


async def _visit(
    tx: Transaction, business: Business, booking: Booking, staff: str | None, instead_of: str | None = None
) -> Visit:
    own = await booked_visit(tx, business, booking)
    parts = zip(own.parts, booking.lines, strict=True)
    check_staff(business, [part.service for part, line in parts if instead_of in (None, line.staff)], staff)
    return await booked_visit(tx, business, booking, staff, instead_of) if staff else own


async def move_as_asked(request: OfficeRequest, booking_id: UUID) -> tuple[Booking, str]:
    """Returns the moved booking, and the notice."""
    business, form = request.business, await Fields.of(request)
    async with request.transaction() as tx:
        await lock_calendars(tx)
        old = await get_booking(tx, business, booking_id)
        start, staff = chosen_start(business, form), form.line("staff")
        instead_of = form.line("instead_of")
        if form.line("was") not in (None, stamp(old)):
            raise Conflict(f"Someone has just moved this booking to {business.labels.moment(old.start)}.")
        await _visit(tx, business, old, staff, instead_of)
        service = await service_for(request, tx)
        rules: Rules = "overlap" if form.on("anyway") else "off_grid"
        new = await service.move(booking_id, start, staff=staff, instead_of=instead_of, rules=rules)
        told = who_was_told(service, [new])
    return new, f"Moved to {business.labels.moment(new.start)}. {told}"


def _done(request: OfficeRequest, booking_id: UUID, notice: str) -> Response[str]:
    return back(request, notice, request.link("bookings", booking_id))


@get(ONE)
async def details(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_booking(tx, request.business, booking_id)
        clash = await collision_of(tx, request.business, booking, clock.now())
    return await request.page("bookings/details.html", booking=booking, clash=clash)


@get(f"{ONE}/move")
async def choose_time(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    business = request.business
    async with request.transaction() as tx:
        booking = await get_booking(tx, business, booking_id)
        form = Fields(
            [*request.query_params.multi_items(), ("date", max(booking.start.date(), request.today))]
        )
        try:
            visit = await _visit(tx, business, booking, form.line("staff"))
            free, problem = await free_times(tx, business, visit, form, booking_id), None
        except BadInput as error:
            free, problem = [], str(error)
    return await request.page(
        "bookings/move.html", booking=booking, was=stamp(booking), form=form, free=free, problem=problem
    )


@post(f"{ONE}/move", summary="Move a booking")
async def move(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    booking, notice = await move_as_asked(request, booking_id)
    return back(request, notice, request.link("calendar", date=booking.start.date()))


@post(f"{ONE}/reassign", summary="Give a booking to someone else, at the same time")
async def reassign(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    business, form = request.business, await Fields.of(request)
    staff, instead_of = form.line("staff"), form.line("instead_of")
    async with request.transaction() as tx:
        await _visit(tx, business, await get_booking(tx, business, booking_id), staff, instead_of)
        service = await service_for(request, tx)
        try:
            booking = await service.reassign(booking_id, staff, instead_of=instead_of)
        except TimeNotFree:
            who = "They’re not" if staff else "Nobody else is"
            raise Conflict(f"{who} free then. You could move it to another time instead.") from None
        told = who_was_told(service, [booking])
    return _done(request, booking_id, f"Now with {booking.staff_name}. {told}")


@post(f"{ONE}/keep", summary="Keep a booking in spite of a clash")
async def keep(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        await service.keep(booking_id)
    return _done(request, booking_id, "It stays as it is.")


@post(f"{ONE}/cancel", summary="Cancel a booking")
async def cancel(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        booking = await service.cancel(booking_id)
        told = who_was_told(service, [booking])
    return _done(request, booking_id, f"Booking cancelled. {told}")


async def _answer(request: OfficeRequest, booking_id: UUID, *, approved: bool) -> Response[str]:
    anyway = (await Fields.of(request)).on("anyway")
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        booking = await service.answer_request(booking_id, approved=approved, anyway=anyway)
        told = who_was_told(service, [booking])
    return _done(request, booking_id, f"Request {'approved' if approved else 'declined'}. {told}")


@post(f"{ONE}/approve", summary="Confirm a request")
async def approve(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _answer(request, booking_id, approved=True)


@post(f"{ONE}/decline", summary="Turn a request down")
async def decline(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _answer(request, booking_id, approved=False)


async def _attendance(request: OfficeRequest, booking_id: UUID, *, came: bool) -> Response[str]:
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        booking = await service.record_attendance(booking_id, came=came)
    page = ("classes", booking.session_id) if booking.session_id else (booking_id,)
    return request.done(
        "Marked as completed." if came else "Marked as a no-show.", request.link("bookings", *page)
    )


@post(f"{ONE}/complete", summary="The customer came")
async def complete(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _attendance(request, booking_id, came=True)


@post(f"{ONE}/no-show", summary="The customer did not come")
async def no_show(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _attendance(request, booking_id, came=False)


HANDLERS = [details, choose_time, move, reassign, keep, cancel, approve, decline, complete, no_show]
