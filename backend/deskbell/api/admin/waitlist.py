"""/admin/waitlist."""

from uuid import UUID

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from deskbell.api.admin.bookings import booking_service
from deskbell.api.admin.schemas import AwareDatetime, NotifyBody, VisitBody, to_utc
from deskbell.api.request import ApiRequest
from deskbell.bookings.schemas import Booking, WaitlistEntry, WaitlistPreferences
from deskbell.bookings.waitlist import accept_offer, add_to_waitlist, list_waitlist, remove_from_waitlist
from deskbell.database.pagination import Page
from deskbell.infra import clock


class JoinWaitlistBody(VisitBody, kw_only=True):
    earliest: AwareDatetime
    latest: AwareDatetime


class AcceptOfferBody(NotifyBody, kw_only=True):
    offer: UUID | None = None


@get("/waitlist", summary="Who is waiting, in their order")
async def waiting(request: ApiRequest) -> Page[WaitlistEntry]:
    async with request.transaction() as tx:
        return Page(await list_waitlist(tx, request.business, clock.now()), None)


@post("/waitlist", summary="Put someone on the waitlist")
async def join(request: ApiRequest, data: JSONBody[JoinWaitlistBody]) -> WaitlistEntry:
    earliest = to_utc(data.earliest, "earliest")
    latest = to_utc(data.latest, "latest")
    wish = WaitlistPreferences(services=data.services, seats=data.seats, earliest=earliest, latest=latest)
    async with request.transaction() as tx:
        return await add_to_waitlist(tx, request.business, wish, data.customer, clock.now())


@post("/waitlist/{entry_id:uuid}/book", summary="Book what is being held for someone on the waitlist")
async def take_offer(
    request: ApiRequest, entry_id: FromPath[UUID], data: JSONBody[AcceptOfferBody | None] = None
) -> Booking:
    async with request.transaction() as tx:
        offer_id = data.offer if data else None
        return await accept_offer(booking_service(request, tx, data), entry_id, offer_id=offer_id)


@delete("/waitlist/{entry_id:uuid}", summary="Take someone off the waitlist")
async def leave(request: ApiRequest, entry_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await remove_from_waitlist(tx, request.business, entry_id, clock.now())


HANDLERS = [waiting, join, take_offer, leave]
