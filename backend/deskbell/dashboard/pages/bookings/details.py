"""One booking or class session: making it, and moving, reassigning, approving or cancelling it."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.accounts.audit_log import set_audit_details
from deskbell.bookings.availability import check_move, load_visit_with_staff, position_stamp
from deskbell.bookings.collisions import find_collision
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.classes import get_session, list_attendees
from deskbell.bookings.schemas import Booking, BookingRequest, TimeNotFree
from deskbell.bookings.waitlist import list_session_waitlist
from deskbell.dashboard.forms import Form, Line
from deskbell.dashboard.pages.bookings.forms import (
    CustomerForm,
    MoveForm,
    NotifyForm,
    TimeForm,
    VisitForm,
    booking_service,
    describe_notifications,
    list_time_choices,
    redirect_back,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict

BOOKING_PATH = "/{booking_id:uuid}"
SESSION_PATH = "/classes/{session_id:uuid}"


class StaffChangeForm(NotifyForm):
    staff: Line | None = None
    instead_of: Line | None = None


@get("/new")
async def new_booking_page(request: DashboardRequest, form: Form[VisitForm]) -> Response[str]:
    """Fetched again, for its free times, whenever the service, the person or the date changes."""
    business = request.business
    theirs = [each for each in business.services.values() if not each.staff or form.staff in each.staff]
    usual = min(theirs or business.services.values(), key=lambda service: bool(service.seats))
    form.service = form.service or usual.key
    form.date = form.date or request.today
    try:
        async with request.transaction() as tx:
            free, problem = await list_time_choices(tx, business, form.to_visit(business), form.date), None
    except BadInput as error:
        free, problem = [], str(error)
    return await request.render("bookings/new.html", form=form, free=free, problem=problem)


@post("/new", summary="Book")
async def add_booking(request: DashboardRequest, form: Form[CustomerForm]) -> Response[str]:
    business = request.business
    wanted = BookingRequest(
        visit=form.to_visit(business),
        start=form.to_start(business),
        customer=form.to_customer(),
        rules=form.rules,
    )
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        booking = await service.book(wanted)
        emailed = describe_notifications(service, [booking] if booking.email else [])
    set_audit_details(request, record=booking.id)
    notice = f"Booked for {business.labels.moment(booking.start)}. {emailed}".strip()
    if booking.session_id:
        return request.done(notice, request.link("bookings", "classes", booking.session_id))
    return request.done(notice, request.link("calendar", date=booking.start.date()))


async def move_from_form(request: DashboardRequest, booking_id: UUID, form: MoveForm) -> tuple[Booking, str]:
    """Returns the moved booking, and the notice."""
    business = request.business
    async with request.transaction() as tx:
        await check_move(tx, business, booking_id, form.was, form.staff, form.instead_of)
        service = booking_service(request, tx, form.notify)
        moved = await service.move(
            booking_id,
            form.to_start(business),
            staff=form.staff,
            instead_of=form.instead_of,
            rules=form.rules,
        )
        emailed = describe_notifications(service, [moved])
    return moved, f"Moved to {business.labels.moment(moved.start)}. {emailed}"


def _done(request: DashboardRequest, booking_id: UUID, notice: str, back: str) -> Response[str]:
    return redirect_back(request, notice, back, request.link("bookings", booking_id))


@get(BOOKING_PATH)
async def booking_page(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        booking = await get_booking(tx, request.business, booking_id)
        clash = await find_collision(tx, request.business, booking, clock.now())
    return await request.render("bookings/details.html", booking=booking, clash=clash)


@get(f"{BOOKING_PATH}/move")
async def move_page(
    request: DashboardRequest, booking_id: FromPath[UUID], form: Form[TimeForm], back: FromQuery[str] = ""
) -> Response[str]:
    business = request.business
    async with request.transaction() as tx:
        booking = await get_booking(tx, business, booking_id)
        form.date = form.date or max(booking.start.date(), request.today)
        try:
            visit = await load_visit_with_staff(tx, business, booking, form.staff)
            free, problem = await list_time_choices(tx, business, visit, form.date, booking_id), None
        except BadInput as error:
            free, problem = [], str(error)
    return await request.render(
        "bookings/move.html",
        booking=booking,
        was=position_stamp(booking),
        back=back,
        form=form,
        free=free,
        problem=problem,
    )


@post(f"{BOOKING_PATH}/move", summary="Move a booking")
async def move(
    request: DashboardRequest, booking_id: FromPath[UUID], form: Form[MoveForm], back: FromQuery[str] = ""
) -> Response[str]:
    booking, notice = await move_from_form(request, booking_id, form)
    return redirect_back(request, notice, back, request.link("calendar", date=booking.start.date()))


@post(f"{BOOKING_PATH}/reassign", summary="Give a booking to someone else, at the same time")
async def reassign(
    request: DashboardRequest,
    booking_id: FromPath[UUID],
    form: Form[StaffChangeForm],
    back: FromQuery[str] = "",
) -> Response[str]:
    async with request.transaction() as tx:
        old = await get_booking(tx, request.business, booking_id)
        await load_visit_with_staff(tx, request.business, old, form.staff, form.instead_of)
        service = booking_service(request, tx, form.notify)
        try:
            booking = await service.reassign(booking_id, form.staff, instead_of=form.instead_of)
        except TimeNotFree:
            who = "They’re not" if form.staff else "Nobody else is"
            raise Conflict(f"{who} free then. You could move it to another time instead.") from None
        emailed = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Now with {booking.staff_name}. {emailed}", back)


@post(f"{BOOKING_PATH}/keep", summary="Keep a booking in spite of a clash")
async def keep(
    request: DashboardRequest, booking_id: FromPath[UUID], back: FromQuery[str] = ""
) -> Response[str]:
    async with request.transaction() as tx:
        await booking_service(request, tx).accept_collisions(booking_id)
    return _done(request, booking_id, "It stays as it is.", back)


@post(f"{BOOKING_PATH}/cancel", summary="Cancel a booking")
async def cancel(
    request: DashboardRequest, booking_id: FromPath[UUID], form: Form[NotifyForm], back: FromQuery[str] = ""
) -> Response[str]:
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        booking = await service.cancel(booking_id)
        emailed = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Booking cancelled. {emailed}", back)


async def _answer_request(
    request: DashboardRequest, booking_id: UUID, form: NotifyForm, back: str, *, approved: bool
) -> Response[str]:
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        booking = await service.answer_request(booking_id, approved=approved, anyway=form.anyway)
        emailed = describe_notifications(service, [booking])
    return _done(request, booking_id, f"Request {'approved' if approved else 'declined'}. {emailed}", back)


@post(f"{BOOKING_PATH}/approve", summary="Confirm a request")
async def approve(
    request: DashboardRequest, booking_id: FromPath[UUID], form: Form[NotifyForm], back: FromQuery[str] = ""
) -> Response[str]:
    return await _answer_request(request, booking_id, form, back, approved=True)


@post(f"{BOOKING_PATH}/decline", summary="Turn a request down")
async def decline(
    request: DashboardRequest, booking_id: FromPath[UUID], form: Form[NotifyForm], back: FromQuery[str] = ""
) -> Response[str]:
    return await _answer_request(request, booking_id, form, back, approved=False)


async def _record_attendance(request: DashboardRequest, booking_id: UUID, *, came: bool) -> Response[str]:
    async with request.transaction() as tx:
        booking = await booking_service(request, tx).record_attendance(booking_id, came=came)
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


@get(SESSION_PATH)
async def session_page(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    business, now = request.business, clock.now()
    async with request.transaction() as tx:
        found = await get_session(tx, business, session_id, now)
        attendees = await list_attendees(tx, business, session_id)
        waiting = await list_session_waitlist(tx, business, found, now)
    return await request.render("bookings/class.html", session=found, attendees=attendees, waiting=waiting)


@post(f"{SESSION_PATH}/substitute", summary="Give one session to another teacher")
async def substitute(
    request: DashboardRequest,
    session_id: FromPath[UUID],
    form: Form[StaffChangeForm],
    back: FromQuery[str] = "",
) -> Response[str]:
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        emailed = describe_notifications(
            service, await service.substitute_teacher(session_id, form.staff or "")
        )
    return redirect_back(
        request, f"Teacher changed. {emailed}", back, request.link("bookings", "classes", session_id)
    )


@post(f"{SESSION_PATH}/cancel", summary="Call off one session, and its bookings")
async def cancel_session(
    request: DashboardRequest, session_id: FromPath[UUID], form: Form[NotifyForm], back: FromQuery[str] = ""
) -> Response[str]:
    async with request.transaction() as tx:
        service = booking_service(request, tx, form.notify)
        emailed = describe_notifications(service, await service.cancel_session(session_id))
    return redirect_back(
        request, f"Class cancelled. {emailed}", back, request.link("bookings", "classes", session_id)
    )


router = Router(
    "/bookings",
    route_handlers=[
        new_booking_page,
        add_booking,
        booking_page,
        move_page,
        move,
        reassign,
        keep,
        cancel,
        approve,
        decline,
        complete,
        no_show,
        session_page,
        substitute,
        cancel_session,
    ],
)
