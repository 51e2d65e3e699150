"""The owner's API for the sessions of classes, and for the waitlist. Mounted under /admin."""

from datetime import date
from typing import Annotated
from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody, QueryParameter

from deskbell.api.booking_bodies import Acceptance, NewWaiting, Notify, Substitute, in_utc
from deskbell.api.bookings import service_for
from deskbell.api.owners import business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.pages import Page
from deskbell.infra.web import Request
from deskbell.scheduling import classes, waitlist
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.classes import Session
from deskbell.scheduling.tables import Wish
from deskbell.scheduling.waitlist import Waiting

ONE = "/sessions/{session_id:uuid}"


@get("/sessions", summary="The sessions of classes on these local dates")
async def sessions(
    request: Request,
    first: Annotated[date, QueryParameter(name="from")],
    last: Annotated[date, QueryParameter(name="to")],
) -> Page[Session]:
    async with transaction_for(request) as tx:
        return Page(await classes.list_sessions(tx, business_of(request), (first, last), clock.now()), None)


@get(f"{ONE}/bookings", summary="Who has seats in a session")
async def attendees(request: Request, session_id: FromPath[UUID]) -> Page[Booking]:
    async with transaction_for(request) as tx:
        await classes.get_session(tx, business_of(request), session_id, clock.now())
        return Page(await classes.attendees(tx, business_of(request), session_id), None)


@post(f"{ONE}/cancel", status_code=200, summary="Call off one session, and its bookings")
async def call_off(
    request: Request, session_id: FromPath[UUID], data: JSONBody[Notify | None] = None
) -> Session:
    business, now = business_of(request), clock.now()
    async with transaction_for(request) as tx:
        await service_for(request, tx, data).call_off(session_id)
        return await classes.get_session(tx, business, session_id, now)


@post(f"{ONE}/substitute", status_code=200, summary="Give one session to another teacher")
async def substitute(request: Request, session_id: FromPath[UUID], data: JSONBody[Substitute]) -> Session:
    business, now = business_of(request), clock.now()
    async with transaction_for(request) as tx:
        await service_for(request, tx, data).substitute(session_id, data.staff)
        return await classes.get_session(tx, business, session_id, now)


@get("/waitlist", summary="Who is waiting, in their order")
async def waiting(request: Request) -> Page[Waiting]:
    async with transaction_for(request) as tx:
        return Page(await waitlist.list_waiting(tx, business_of(request), clock.now()), None)


@post("/waitlist", summary="Put someone on the waitlist")
async def join(request: Request, data: JSONBody[NewWaiting]) -> Waiting:
    earliest, latest = in_utc(data.earliest, "earliest"), in_utc(data.latest, "latest")
    wish = Wish(services=data.services, seats=data.seats, earliest=earliest, latest=latest)
    async with transaction_for(request) as tx:
        return await waitlist.join(tx, business_of(request), wish, data.customer, clock.now())


@post("/waitlist/{entry_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def take_offer(
    request: Request, entry_id: FromPath[UUID], data: JSONBody[Acceptance | None] = None
) -> Booking:
    async with transaction_for(request) as tx:
        offer_id = data.offer if data else None
        return await waitlist.accept(service_for(request, tx, data), entry_id, offer_id=offer_id)


@delete("/waitlist/{entry_id:uuid}", summary="Take someone off the waitlist")
async def leave(request: Request, entry_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        await waitlist.leave(tx, business_of(request), entry_id, clock.now())


HANDLERS = [sessions, attendees, call_off, substitute, waiting, join, take_offer, leave]
