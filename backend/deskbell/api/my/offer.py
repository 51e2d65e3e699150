"""A place on the waitlist: taking what has come free, or leaving."""

from uuid import UUID

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.my.visiting import Visiting
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.web import Request
from deskbell.scheduling import waitlist
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.describing import labels_of, zone_for
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.setting_aside import is_on_offer, set_aside
from deskbell.scheduling.waitlist_mail import place_rows

PATH = "/offer/{token:str}"
UNANSWERED = "link_offer_unanswered"


async def _standing(tx: Transaction, visiting: Visiting, problem: str | None = None) -> Response[str]:
    business, entry = visiting.business, await waitlist.get_entry(tx, visiting.subject)
    if entry.status == "booked" and entry.booking_id:
        booking = await get_booking(tx, business, entry.booking_id)
        if (booking.email or "").lower() == (entry.customer.attendee.email or "").lower():
            return visiting.go_to(booking)
    language = entry.customer.language
    if entry.status == "waiting" and entry.latest > clock.now():
        problem, rows = (
            "link_waitlist_unticked" if problem == UNANSWERED else problem,
            place_rows(business, entry),
        )
        return visiting.page(
            "waiting.html", "mail_waitlist_joined_heading", None, problem, language, place=rows
        )
    if not (is_on_offer(entry, clock.now()) and entry.booking_id and entry.offered_until):
        ended = "link_offer_lapsed" if entry.offered_until else "link_waitlist_closed"
        return visiting.page(
            "frame.html", "link_offer_left" if entry.status == "left" else ended, language=language
        )
    held = await get_booking(tx, business, entry.booking_id)
    until = labels_of(business, held.language).moment(
        entry.offered_until.astimezone(zone_for(business, held))
    )
    return visiting.page("offer.html", "mail_offer_heading", held, problem, until=until, offer=held.id)


@get(PATH)
async def offer(request: Request) -> Response[str]:
    visiting = await Visiting.of(request, "offer")
    async with visiting.transaction() as tx:
        return await _standing(tx, visiting)


async def _take(tx: Transaction, visiting: Visiting, offer_id: UUID | None) -> None:
    entry = await waitlist.get_entry(tx, visiting.subject)
    services = (key for key, _ in entry.wish.services if key in visiting.business.services)
    due = await visiting.wants_deposit(tx, services)
    booking = await waitlist.accept(visiting.bookings(tx), entry.id, offer_id=offer_id, to_be_paid=due)
    await visiting.ask_for_deposit(tx, booking)


@post(PATH, status_code=200)
async def answer(request: Request, shown: FromQuery[UUID | None] = None) -> Response[str]:
    visiting = await Visiting.of(request, "offer")
    wanted = await visiting.field("wanted")
    async with visiting.transaction() as tx:
        await lock_calendars(tx)
        if wanted == "yes":
            try:
                await _take(tx, visiting, shown)
            except waitlist.OfferGone:
                await set_aside(tx, visiting.business, clock.now())
                return await _standing(tx, visiting, "link_offer_changed")
        elif wanted == "no":
            await waitlist.leave(tx, visiting.business, visiting.subject, clock.now())
        return await _standing(tx, visiting, UNANSWERED)


HANDLERS = [offer, answer]
