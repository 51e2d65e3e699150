"""What has come free for someone on the waitlist: taking it, or passing it on."""

from litestar import Response, get, post

from deskbell.api.my.visiting import Visiting
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.web import Request
from deskbell.scheduling import waitlist
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.describing import labels_of, zone_for
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.setting_aside import is_on_offer

PATH = "/offer/{token:str}"


async def _standing(tx: Transaction, visiting: Visiting, problem: str | None = None) -> Response[str]:
    business, entry = visiting.business, await waitlist.get_entry(tx, visiting.subject)
    if entry.status == "booked" and entry.booking_id:
        booking = await get_booking(tx, business, entry.booking_id)
        if (booking.email or "").lower() == (entry.customer.attendee.email or "").lower():
            return visiting.go_to(booking)
    if not (is_on_offer(entry, clock.now()) and entry.booking_id and entry.offered_until):
        heading = "link_offer_left" if entry.status == "left" else "link_offer_lapsed"
        return visiting.page("frame.html", heading, language=entry.customer.language)
    held = await get_booking(tx, business, entry.booking_id)
    until = labels_of(business, held.language).moment(
        entry.offered_until.astimezone(zone_for(business, held))
    )
    return visiting.page("offer.html", "mail_offer_heading", held, problem, until=until)


@get(PATH)
async def offer(request: Request) -> Response[str]:
    visiting = await Visiting.of(request, "offer")
    async with visiting.transaction() as tx:
        return await _standing(tx, visiting)


@post(PATH, status_code=200)
async def answer(request: Request) -> Response[str]:
    visiting = await Visiting.of(request, "offer")
    wanted = await visiting.field("wanted")
    async with visiting.transaction() as tx:
        await lock_calendars(tx)
        now = clock.now()
        if is_on_offer(entry := await waitlist.get_entry(tx, visiting.subject), now):
            if wanted == "yes":
                due = await visiting.wants_deposit(tx, (key for key, _ in entry.wish.services))
                booking = await waitlist.accept(visiting.bookings(tx), entry.id, to_be_paid=due)
                await visiting.ask_for_deposit(tx, booking)
            elif wanted == "no":
                await waitlist.leave(tx, visiting.business, entry.id, now)
        return await _standing(tx, visiting, "link_offer_unanswered")


HANDLERS = [offer, answer]
