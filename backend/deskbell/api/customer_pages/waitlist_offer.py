"""/my/SLUG/offer: a customer accepts a waitlist offer, or leaves the waitlist."""

from uuid import UUID

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.customer_pages.request import SignedLinkRequest
from deskbell.bookings import waitlist
from deskbell.bookings.emails import customer_labels, customer_zone
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import get_waitlist_row
from deskbell.bookings.schemas import OfferExpired
from deskbell.bookings.waitlist_emails import waitlist_summary_rows
from deskbell.bookings.waitlist_holds import has_open_offer, hold_for_waitlist
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.web.requests import Request

PATH = "/offer/{token:str}"
UNANSWERED = "link_offer_unanswered"


async def _render_status(
    tx: Transaction, link: SignedLinkRequest, problem: str | None = None
) -> Response[str]:
    business, entry = link.business, await get_waitlist_row(tx, link.subject)
    if entry.status == "booked" and entry.booking_id:
        booking = await get_booking(tx, business, entry.booking_id)
        if (booking.email or "").lower() == (entry.customer.attendee.email or "").lower():
            return link.redirect_to(booking)
    language = entry.customer.language
    if entry.status == "waiting" and entry.latest > clock.now():
        problem, rows = (
            "link_waitlist_unticked" if problem == UNANSWERED else problem,
            waitlist_summary_rows(business, entry),
        )
        return link.render(
            "waiting.html", "mail_waitlist_joined_heading", None, problem, language, place=rows
        )
    if not (has_open_offer(entry, clock.now()) and entry.booking_id and entry.offered_until):
        ended = "link_offer_lapsed" if entry.offered_until else "link_waitlist_closed"
        return link.render(
            "frame.html", "link_offer_left" if entry.status == "left" else ended, language=language
        )
    held = await get_booking(tx, business, entry.booking_id)
    until = customer_labels(business, held.language).moment(
        entry.offered_until.astimezone(customer_zone(business, held))
    )
    return link.render("offer.html", "mail_offer_heading", held, problem, until=until, offer=held.id)


@get(PATH)
async def offer_page(request: Request) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "offer")
    async with link.transaction() as tx:
        return await _render_status(tx, link)


async def _accept_offer(tx: Transaction, link: SignedLinkRequest, offer_id: UUID | None) -> None:
    entry = await get_waitlist_row(tx, link.subject)
    services = (key for key, _ in entry.wish.services if key in link.business.services)
    due = await link.wants_deposit(tx, services)
    booking = await waitlist.accept_offer(
        link.booking_service(tx), entry.id, offer_id=offer_id, to_be_paid=due
    )
    await link.ask_for_deposit(tx, booking)


@post(PATH, status_code=200)
async def answer_offer(request: Request, shown: FromQuery[UUID | None] = None) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "offer")
    wanted = await link.form_field("wanted")
    async with link.transaction() as tx:
        await lock_bookings(tx)
        if wanted == "yes":
            try:
                await _accept_offer(tx, link, shown)
            except OfferExpired:
                await hold_for_waitlist(tx, link.business, clock.now())
                return await _render_status(tx, link, "link_offer_changed")
        elif wanted == "no":
            await waitlist.remove_from_waitlist(tx, link.business, link.subject, clock.now())
        return await _render_status(tx, link, UNANSWERED)


HANDLERS = [offer_page, answer_offer]
