"""/my/SLUG/pay: the redirect to Stripe for a deposit, and the page that a customer returns to."""

from litestar import Response, Router, get

from deskbell.api.customer_pages.request import SignedLinkRequest, private_redirect, require_link
from deskbell.billing.deposit_payments import get_payment_outcome, get_payment_url, try_sync_payment
from deskbell.billing.schemas import StripeUnavailable


async def _render_outcome(request: SignedLinkRequest, *, checked: bool) -> Response[str]:
    async with request.transaction() as tx:
        booking, outcome = await get_payment_outcome(tx, request.business, request.subject, checked=checked)
    path = request.link_path(booking, "pay")
    return request.render("pay.html", f"link_pay_{outcome}_heading", booking, outcome=outcome, path=path)


@get("/")
async def pay(request: SignedLinkRequest) -> Response[str]:
    """A link and not a form, since it leaves for another site. Nobody is charged by following it."""
    try:
        url = await get_payment_url(request.runtime, request.business, request.subject)
    except StripeUnavailable:
        return await _render_outcome(request, checked=False)
    return private_redirect(url) if url else await _render_outcome(request, checked=True)


@get("/back")
async def return_page(request: SignedLinkRequest) -> Response[str]:
    checked = await try_sync_payment(request.runtime, request.business, request.subject)
    return await _render_outcome(request, checked=checked)


router = Router("/pay/{token:str}", route_handlers=[pay, return_page], guards=[require_link("pay")])
