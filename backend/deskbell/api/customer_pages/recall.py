"""/my/SLUG/recall: a customer books the visit that a recall email says is due."""

from datetime import date

from litestar import Response, Router, get, post
from litestar.params import FromQuery, URLEncodedBody

from deskbell.api.customer_pages.forms import TimeChoiceForm
from deskbell.api.customer_pages.request import SignedLinkRequest, require_link
from deskbell.billing.customer_bookings import book_as_customer
from deskbell.bookings.schemas import TimeNotFree
from deskbell.bookings.self_service import build_recall_request, get_recall
from deskbell.bookings.time_picker import build_time_picker
from deskbell.database.transaction import Transaction
from deskbell.infra import clock


async def _render_times(
    request: SignedLinkRequest, tx: Transaction, day: date | None, problem: str | None = None
) -> Response[str]:
    last, visit = await get_recall(tx, request.business, request.subject)
    if not visit:
        return request.render("layout.html", "link_already_booked", language=last.language)
    picker = await build_time_picker(tx, request.business, last, visit, day, clock.now())
    services = " + ".join(part.service.name for part in visit.parts)
    return request.render(
        "times.html", "link_choose", last, problem, picker=picker, next_visit=services, name=last.name
    )


@get("/")
async def recall_page(request: SignedLinkRequest, day: FromQuery[date | None] = None) -> Response[str]:
    async with request.transaction() as tx:
        return await _render_times(request, tx, day)


@post("/")
async def book(
    request: SignedLinkRequest, data: URLEncodedBody[TimeChoiceForm], day: FromQuery[date | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        last, visit = await get_recall(tx, request.business, request.subject, lock=True)
        if not (visit and (start := data.parse_start())):
            return await _render_times(request, tx, day, "link_unchosen")
        wanted = build_recall_request(last, visit, start)
        try:
            booking = await book_as_customer(
                tx, request.settings, request.business, wanted, request.client_key
            )
        except TimeNotFree:
            return await _render_times(request, tx, day, "link_taken")
    return request.redirect_to(booking)


router = Router("/recall/{token:str}", route_handlers=[recall_page, book], guards=[require_link("recall")])
