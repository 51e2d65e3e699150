"""One date of a class: who is coming, a substitute, and calling it off."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.bookings.telling import back, service_for, who_was_told
from deskbell.infra import clock
from deskbell.scheduling import classes
from deskbell.scheduling.waitlist import list_waiting


@get("/")
async def session(request: OfficeRequest, session_id: FromPath[UUID]) -> Response[str]:
    business, now = request.business, clock.now()
    async with request.transaction() as tx:
        found = await classes.get_session(tx, business, session_id, now)
        attendees = await classes.attendees(tx, business, session_id)
        waiting = [
            each
            for each in await list_waiting(tx, business, now)
            if each.wish.services[0][0] == found.service and each.wish.suits(found.start)
        ]
    return await request.page("bookings/class.html", session=found, attendees=attendees, waiting=waiting)


@post("/substitute", summary="Give one session to another teacher")
async def substitute(request: OfficeRequest, session_id: FromPath[UUID]) -> Response[str]:
    staff = (await Fields.of(request)).line("staff") or ""
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        told = who_was_told(service, await service.substitute(session_id, staff))
    return back(request, f"Teacher changed. {told}", request.link("bookings", "classes", session_id))


@post("/cancel", summary="Call off one session, and its bookings")
async def call_off(request: OfficeRequest, session_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        told = who_was_told(service, await service.call_off(session_id))
    return back(request, f"Class cancelled. {told}", request.link("bookings", "classes", session_id))


router = Router("/classes/{session_id:uuid}", route_handlers=[session, substitute, call_off])
