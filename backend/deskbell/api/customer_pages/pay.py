"""/my/SLUG/pay: the redirect to Stripe for a deposit, and the page that a customer returns to."""

from litestar import MediaType, Response, get

from deskbell.api.customer_pages.booking import LINK_LIFETIME_AFTER_VISIT
from deskbell.api.customer_pages.request import PRIVATE_HEADERS, SignedLinkRequest
from deskbell.billing.deposit_payments import get_payment_url, try_sync_payment
from deskbell.billing.deposits import lock_deposit
from deskbell.billing.schemas import StripeUnavailable
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.web.requests import Request, get_runtime

PATH = "/pay/{token:str}"


async def _render_outcome(link: SignedLinkRequest, *, checked: bool) -> Response[str]:
    async with link.transaction() as tx:
        deposit, booking = await lock_deposit(tx, link.business, link.subject)
    if booking.end + LINK_LIFETIME_AFTER_VISIT < clock.now():
        raise NotFound("This link has expired.")
    if booking.status == "awaiting_payment":
        news = "due" if checked else "unchecked"
    elif booking.status != "cancelled":
        news = "requested" if booking.status == "awaiting_approval" else "paid"
    elif deposit.payment_id:
        news = "cancelled"
    else:
        news = "unknown" if deposit.watching and not checked else deposit.status
    path = link.link_path(booking, "pay")
    return link.render("pay.html", f"link_pay_{news}_heading", booking, news=news, path=path)


@get(PATH)
async def pay(request: Request) -> Response[str]:
    """A link and not a form, since it leaves for another site. Nobody is charged by following it."""
    link = await SignedLinkRequest.from_request(request, "pay")
    try:
        address = await get_payment_url(get_runtime(request), link.business, link.subject)
    except StripeUnavailable:
        return await _render_outcome(link, checked=False)
    if not address:
        return await _render_outcome(link, checked=True)
    return Response(
        "", status_code=303, media_type=MediaType.HTML, headers=PRIVATE_HEADERS | {"Location": address}
    )


@get(f"{PATH}/back")
async def return_page(request: Request) -> Response[str]:
    link = await SignedLinkRequest.from_request(request, "pay")
    checked = await try_sync_payment(get_runtime(request), link.business, link.subject)
    return await _render_outcome(link, checked=checked)


HANDLERS = [pay, return_page]
