"""Booking the visit that a recall says is due."""

from datetime import date, timedelta

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.my.picking import chosen_start, picker_for
from deskbell.api.my.visiting import Visiting
from deskbell.contacts.contacts import ContactDetails
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.web import Request
from deskbell.scheduling import reserving
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.describing import zone_for
from deskbell.scheduling.effects import recall_at
from deskbell.scheduling.following_up import has_booked_again, recalled_services
from deskbell.scheduling.needs import Visit, visit_of
from deskbell.scheduling.occupying import TimeNotFree, lock_calendars
from deskbell.scheduling.tables import Customer

PATH = "/recall/{token:str}"
LINK_OUTLIVES_RECALL = timedelta(days=365)


async def _due(tx: Transaction, visiting: Visiting) -> tuple[Booking, Visit | None]:
    """The last visit, and the next on today's terms unless that is booked already."""
    business = visiting.business
    last = await get_booking(tx, business, visiting.subject)
    if not (due := recall_at(business, last)) or due + LINK_OUTLIVES_RECALL < clock.now():
        raise NotFound("This link has expired.")
    if await has_booked_again(tx, business, last):
        return last, None
    return last, visit_of(business, [(key, None) for key in recalled_services(business, last)])


async def _times(
    tx: Transaction, visiting: Visiting, first: date | None, problem: str | None = None
) -> Response[str]:
    last, visit = await _due(tx, visiting)
    if not visit:
        return visiting.page("frame.html", "link_already_booked", language=last.language)
    business = visiting.business
    return visiting.page(
        *("times.html", "link_choose", last, problem),
        picker=await picker_for(
            tx, business, visit, zone_for(business, last), first, clock.now(), last.language
        ),
        next_visit=" + ".join(part.service.name for part in visit.parts),
        name=last.name,
    )


@get(PATH)
async def times(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    visiting = await Visiting.of(request, "recall")
    async with visiting.transaction() as tx:
        return await _times(tx, visiting, day)


@post(PATH)
async def book(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    visiting = await Visiting.of(request, "recall")
    start = chosen_start(await visiting.field("start"))
    async with visiting.transaction() as tx:
        await lock_calendars(tx)
        last, visit = await _due(tx, visiting)
        if not (visit and start):
            return await _times(tx, visiting, day, "link_unchosen")
        customer = Customer(
            attendee=ContactDetails(last.name, last.email, last.phone),
            timezone=last.timezone,
            language=last.language,
            answers=tuple(answer for answer in last.answers if answer.kind == "address"),
        )
        try:
            wanted = reserving.Request(visit=visit, start=start, customer=customer)
            due = await visiting.wants_deposit(tx, (part.service.key for part in visit.parts))
            booking = await visiting.bookings(tx).book(wanted, to_be_paid=due)
        except TimeNotFree:
            return await _times(tx, visiting, day, "link_taken")
        await visiting.ask_for_deposit(tx, booking)
    return visiting.go_to(booking)


HANDLERS = [times, book]
