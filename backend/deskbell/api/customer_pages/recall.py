"""/my/SLUG/recall: a customer books the visit that a recall email says is due."""

from datetime import date, timedelta

from litestar import Response, get, post
from litestar.params import FromQuery

from deskbell.api.customer_pages.request import SignedLinkRequest
from deskbell.api.customer_pages.time_picker import build_time_picker, parse_start
from deskbell.availability.visits import Visit, build_visit
from deskbell.bookings.emails import customer_zone
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.reminders import has_booked_again, recall_due_at, recall_service_keys
from deskbell.bookings.schemas import Booking, BookingRequest, Customer, TimeNotFree
from deskbell.contacts.schemas import ContactDetails
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.web.requests import Request

PATH = "/recall/{token:str}"
LINK_LIFETIME_AFTER_RECALL = timedelta(days=365)


async def _load_due_visit(tx: Transaction, link: SignedLinkRequest) -> tuple[Booking, Visit | None]:
    """The last visit, and the next on today's terms unless that is booked already."""
    business = link.business
    last = await get_booking(tx, business, link.subject)
    if not (due := recall_due_at(business, last)) or due + LINK_LIFETIME_AFTER_RECALL < clock.now():
        raise NotFound("This link has expired.")
    if await has_booked_again(tx, business, last):
        return last, None
    return last, build_visit(business, [(key, None) for key in recall_service_keys(business, last)])


async def _render_times(
    tx: Transaction, link: SignedLinkRequest, first: date | None, problem: str | None = None
) -> Response[str]:
    last, visit = await _load_due_visit(tx, link)
    if not visit:
        return link.render("frame.html", "link_already_booked", language=last.language)
    business = link.business
    return link.render(
        *("times.html", "link_choose", last, problem),
        picker=await build_time_picker(
            tx, business, visit, customer_zone(business, last), first, clock.now(), last.language
        ),
        next_visit=" + ".join(part.service.name for part in visit.parts),
        name=last.name,
    )


@get(PATH)
async def recall_page(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "recall")
    async with link.transaction() as tx:
        return await _render_times(tx, link, day)


@post(PATH)
async def book(request: Request, day: FromQuery[date | None] = None) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "recall")
    start = parse_start(await link.form_field("start"))
    async with link.transaction() as tx:
        await lock_bookings(tx)
        last, visit = await _load_due_visit(tx, link)
        if not (visit and start):
            return await _render_times(tx, link, day, "link_unchosen")
        customer = Customer(
            attendee=ContactDetails(last.name, last.email, last.phone),
            timezone=last.timezone,
            language=last.language,
            answers=tuple(answer for answer in last.answers if answer.kind == "address"),
        )
        try:
            wanted = BookingRequest(visit=visit, start=start, customer=customer)
            due = await link.wants_deposit(tx, (part.service.key for part in visit.parts))
            booking = await link.booking_service(tx).book(wanted, to_be_paid=due)
        except TimeNotFree:
            return await _render_times(tx, link, day, "link_taken")
        await link.ask_for_deposit(tx, booking)
    return link.redirect_to(booking)


HANDLERS = [recall_page, book]
