"""/my/SLUG/offer: a customer accepts a waitlist offer, or leaves the waitlist."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromQuery, URLEncodedBody

from deskbell.api.customer_pages.forms import OfferAnswerForm
from deskbell.api.customer_pages.request import SignedLinkRequest, require_link
from deskbell.billing.customer_bookings import accept_offer_as_customer
from deskbell.bookings.emails import customer_labels, customer_zone
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.waitlist import get_waitlist_row
from deskbell.bookings.self_service import find_accepted_booking, is_still_waiting
from deskbell.bookings.waitlist import remove_from_waitlist
from deskbell.bookings.waitlist_emails import waitlist_summary_rows
from deskbell.bookings.waitlist_holds import has_open_offer
from deskbell.database.transaction import Transaction
from deskbell.infra import clock

UNANSWERED = "link_offer_unanswered"


async def _render_status(
    request: SignedLinkRequest, tx: Transaction, problem: str | None = None
) -> Response[str]:
    business = request.business
    entry = await get_waitlist_row(tx, request.subject)
    language = entry.customer.language
    if booking := await find_accepted_booking(tx, business, entry):
        return request.redirect_to(booking)
    if is_still_waiting(entry, clock.now()):
        problem = "link_waitlist_unticked" if problem == UNANSWERED else problem
        rows = waitlist_summary_rows(business, entry)
        return request.render(
            "waiting.html", "mail_waitlist_joined_heading", None, problem, language, place=rows
        )
    if not (has_open_offer(entry, clock.now()) and entry.booking_id and entry.offered_until):
        ended = "link_offer_lapsed" if entry.offered_until else "link_waitlist_closed"
        heading = "link_offer_left" if entry.status == "left" else ended
        return request.render("layout.html", heading, language=language)
    held = await get_booking(tx, business, entry.booking_id)
    deadline = entry.offered_until.astimezone(customer_zone(business, held))
    until = customer_labels(business, held.language).moment(deadline)
    return request.render("offer.html", "mail_offer_heading", held, problem, until=until, offer=held.id)


@get("/")
async def offer_page(request: SignedLinkRequest) -> Response[str]:
    async with request.transaction() as tx:
        return await _render_status(request, tx)


@post("/", status_code=200)
async def answer_offer(
    request: SignedLinkRequest, data: URLEncodedBody[OfferAnswerForm], shown: FromQuery[UUID | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        if data.wanted == "yes":
            booking = await accept_offer_as_customer(
                tx, request.settings, request.business, request.subject, shown, request.client_key
            )
            return await _render_status(request, tx, None if booking else "link_offer_changed")
        if data.wanted == "no":
            await remove_from_waitlist(tx, request.business, request.subject, clock.now())
        return await _render_status(request, tx, UNANSWERED)


router = Router(
    "/offer/{token:str}", route_handlers=[offer_page, answer_offer], guards=[require_link("offer")]
)
