"""One booking or class session: making it, and moving, reassigning, approving or cancelling it."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.accounts.audit_log import set_audit_details
from deskbell.availability.rules import RuleSet
from deskbell.availability.visits import Visit, check_staff_does_services
from deskbell.bookings.availability import load_booked_visit
from deskbell.bookings.collisions import find_collision
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.classes import get_session, list_attendees
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking, BookingRequest, TimeNotFree
from deskbell.bookings.waitlist import list_waitlist
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.bookings.forms import (
    booking_service,
    describe_notifications,
    list_time_choices,
    parse_customer,
    parse_start,
    parse_visit,
    redirect_back,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict
from deskbell.tenants.business import Business

BOOKING_PATH = "/{booking_id:uuid}"


@get("/new")
async def new_booking_page(request: DashboardRequest) -> Response[str]:
    """Fetched again, for its free times, whenever the service, the person or the date changes."""
    business, staff = request.business, request.query_params.get("staff")
    theirs = [each for each in business.services.values() if not each.staff or staff in each.staff]
    usual = min(theirs or business.services.values(), key=lambda service: bool(service.seats))
    form = FormFields([*request.query_params.multi_items(), ("service", usual.key), ("date", request.today)])
    try:
        async with request.transaction() as tx:
            free, problem = await list_time_choices(tx, business, parse_visit(business, form), form), None
    except BadInput as error:
        free, problem = [], str(error)
    return await request.render("bookings/new.html", form=form, free=free, problem=problem)


@post("/new", summary="Book")
async def add_booking(request: DashboardRequest) -> Response[str]:
    business, form = request.business, await FormFields.from_request(request)
    customer, visit, start = parse_customer(form), parse_visit(business, form), parse_start(business, form)
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        rules: RuleSet = "overlap" if form.is_checked("anyway") else "off_grid"
        booking = await service.book(BookingRequest(visit=visit, start=start, customer=customer, rules=rules))
        told = describe_notifications(service, [booking] if booking.email else [])
    set_audit_details(request, record=booking.id)
    notice = f"Booked for {business.labels.moment(booking.start)}. {told}".strip()
    if booking.session_id:
        return request.done(notice, request.link("bookings", "classes", booking.session_id))
    return request.done(notice, request.link("calendar", date=booking.start.date()))


NEW_BOOKING_HANDLERS = [new_booking_page, add_booking]


def position_stamp(booking: Booking) -> str:
    """Where a booking is, as a page last showed it."""
    return f"{booking.start.isoformat()} {booking.lines[0].calendar_id}"


async def _visit_with_staff(
    tx: Transaction, business: Business, booking: Booking, staff: str | None, instead_of: str | None = None
) -> Visit:
    own = await load_booked_visit(tx, business, booking)
    parts = zip(own.parts, booking.lines, strict=True)
    check_staff_does_services(
        business, [part.service for part, line in parts if instead_of in (None, line.staff)], staff
    )
    return await load_booked_visit(tx, business, booking, staff, instead_of) if staff else own


async def move_from_form(request: DashboardRequest, booking_id: UUID) -> tuple[Booking, str]:
    """Returns the moved booking, and the notice."""
    business, form = request.business, await FormFields.from_request(request)
    async with request.transaction() as tx:
        await lock_bookings(tx)
        old = await get_booking(tx, business, booking_id)
        start, staff = parse_start(business, form), form.line("staff")
        instead_of = form.line("instead_of")
        if form.line("was") not in (None, position_stamp(old)):
            raise Conflict(f"Someone has just moved this booking to {business.labels.moment(old.start)}.")
        await _visit_with_staff(tx, business, old, staff, instead_of)
        service = await booking_service(request, tx)
        rules: RuleSet = "overlap" if form.is_checked("anyway") else "off_grid"
        new = await service.move(booking_id, start, staff=staff, instead_of=instead_of, rules=rules)
        told = describe_notifications(service, [new])
    return new, f"Moved to {business.labels.moment(new.start)}. {told}"


def _done(request: DashboardRequest, booking_id: UUID, notice: str) -> Response[str]:
    return redirect_back(request, notice, request.link("bookings", booking_id))


@get(BOOKING_PATH)
async def booking_page(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_booking(tx, request.business, booking_id)
        clash = await find_collision(tx, request.business, booking, clock.now())
    return await request.render("bookings/details.html", booking=booking, clash=clash)


@get(f"{BOOKING_PATH}/move")
async def move_page(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    business = request.business
    async with request.transaction() as tx:
        booking = await get_booking(tx, business, booking_id)
        form = FormFields(
            [*request.query_params.multi_items(), ("date", max(booking.start.date(), request.today))]
        )
        try:
            visit = await _visit_with_staff(tx, business, booking, form.line("staff"))
            free, problem = await list_time_choices(tx, business, visit, form, booking_id), None
        except BadInput as error:
            free, problem = [], str(error)
    return await request.render(
        "bookings/move.html",
        booking=booking,
        was=position_stamp(booking),
        form=form,
        free=free,
        problem=problem,
    )


@post(f"{BOOKING_PATH}/move", summary="Move a booking")
async def move(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    booking, notice = await move_from_form(request, booking_id)
    return redirect_back(request, notice, request.link("calendar", date=booking.start.date()))


@post(f"{BOOKING_PATH}/reassign", summary="Give a booking to someone else, at the same time")
async def reassign(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    business, form = request.business, await FormFields.from_request(request)
    staff, instead_of = form.line("staff"), form.line("instead_of")
    async with request.transaction() as tx:
        await _visit_with_staff(tx, business, await get_booking(tx, business, booking_id), staff, instead_of)
        service = await booking_service(request, tx)
        try:
            booking = await service.reassign(booking_id, staff, instead_of=instead_of)
        except TimeNotFree:
            who = "They’re not" if staff else "Nobody else is"
            raise Conflict(f"{who} free then. You could move it to another time instead.") from None
        told = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Now with {booking.staff_name}. {told}")


@post(f"{BOOKING_PATH}/keep", summary="Keep a booking in spite of a clash")
async def keep(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        await service.accept_collisions(booking_id)
    return _done(request, booking_id, "It stays as it is.")


@post(f"{BOOKING_PATH}/cancel", summary="Cancel a booking")
async def cancel(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        booking = await service.cancel(booking_id)
        told = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Booking cancelled. {told}")


async def _answer_request(request: DashboardRequest, booking_id: UUID, *, approved: bool) -> Response[str]:
    anyway = (await FormFields.from_request(request)).is_checked("anyway")
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        booking = await service.answer_request(booking_id, approved=approved, anyway=anyway)
        told = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Request {'approved' if approved else 'declined'}. {told}")


@post(f"{BOOKING_PATH}/approve", summary="Confirm a request")
async def approve(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _answer_request(request, booking_id, approved=True)


@post(f"{BOOKING_PATH}/decline", summary="Turn a request down")
async def decline(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _answer_request(request, booking_id, approved=False)


async def _record_attendance(request: DashboardRequest, booking_id: UUID, *, came: bool) -> Response[str]:
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        booking = await service.record_attendance(booking_id, came=came)
    page = ("classes", booking.session_id) if booking.session_id else (booking_id,)
    return request.done(
        "Marked as completed." if came else "Marked as a no-show.", request.link("bookings", *page)
    )


@post(f"{BOOKING_PATH}/complete", summary="The customer came")
async def complete(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _record_attendance(request, booking_id, came=True)


@post(f"{BOOKING_PATH}/no-show", summary="The customer did not come")
async def no_show(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    return await _record_attendance(request, booking_id, came=False)


HANDLERS = [booking_page, move_page, move, reassign, keep, cancel, approve, decline, complete, no_show]


@get("/")
async def session_page(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    business, now = request.business, clock.now()
    async with request.transaction() as tx:
        found = await get_session(tx, business, session_id, now)
        attendees = await list_attendees(tx, business, session_id)
        waiting = [
            each
            for each in await list_waitlist(tx, business, now)
            if each.wish.services[0][0] == found.service and each.wish.accepts(found.start)
        ]
    return await request.render("bookings/class.html", session=found, attendees=attendees, waiting=waiting)


@post("/substitute", summary="Give one session to another teacher")
async def substitute(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    staff = (await FormFields.from_request(request)).line("staff") or ""
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        told = describe_notifications(service, await service.substitute_teacher(session_id, staff))
    return redirect_back(request, f"Teacher changed. {told}", request.link("bookings", "classes", session_id))


@post("/cancel", summary="Call off one session, and its bookings")
async def cancel_session(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await booking_service(request, tx)
        told = describe_notifications(service, await service.cancel_session(session_id))
    return redirect_back(request, f"Class cancelled. {told}", request.link("bookings", "classes", session_id))


router = Router("/classes/{session_id:uuid}", route_handlers=[session_page, substitute, cancel_session])
