"""/admin/sessions: the dates of classes."""

from datetime import date
from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, JSONBody, QueryParameter

from deskbell.api.admin.bookings import booking_service
from deskbell.api.admin.schemas import NotifyBody
from deskbell.api.request import ApiRequest
from deskbell.bookings.classes import list_sessions
from deskbell.bookings.queries.classes import get_session, list_attendees
from deskbell.bookings.schemas import Booking, ClassSession
from deskbell.database.pagination import Page
from deskbell.infra import clock

SESSION_PATH = "/sessions/{session_id:uuid}"


class SubstituteBody(NotifyBody, kw_only=True):
    staff: str


@get("/sessions", summary="The sessions of classes on these local dates")
async def sessions(
    request: ApiRequest,
    first: Annotated[date, QueryParameter(name="from")],
    last: Annotated[date, QueryParameter(name="to")],
) -> Page[ClassSession]:
    async with request.transaction() as tx:
        return Page(await list_sessions(tx, request.business, (first, last), clock.now()), None)


@get(f"{SESSION_PATH}/bookings", summary="Who has seats in a session")
async def attendees(request: ApiRequest, session_id: FromPath[UUID]) -> Page[Booking]:
    async with request.transaction() as tx:
        await get_session(tx, request.business, session_id, clock.now())
        return Page(await list_attendees(tx, request.business, session_id), None)


@post(f"{SESSION_PATH}/cancel", status_code=200, summary="Call off one session, and its bookings")
async def call_off(
    request: ApiRequest, session_id: FromPath[UUID], data: JSONBody[NotifyBody | None] = None
) -> ClassSession:
    async with request.transaction() as tx:
        await booking_service(request, tx, data).cancel_session(session_id)
        return await get_session(tx, request.business, session_id, clock.now())


@post(f"{SESSION_PATH}/substitute", status_code=200, summary="Give one session to another teacher")
async def substitute(
    request: ApiRequest, session_id: FromPath[UUID], data: JSONBody[SubstituteBody]
) -> ClassSession:
    async with request.transaction() as tx:
        await booking_service(request, tx, data).substitute_teacher(session_id, data.staff)
        return await get_session(tx, request.business, session_id, clock.now())


HANDLERS = [sessions, attendees, call_off, substitute]
