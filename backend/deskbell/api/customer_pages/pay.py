"""/my/SLUG/pay: the redirect to Stripe for a deposit, and the page that a customer returns to."""

from uuid import UUID

from litestar import Response, Router, get

from deskbell.api.customer_pages.request import SignedLinkRequest, private_redirect, require_link
from deskbell.api.customer_pages.self_service import check_link_not_expired
from deskbell.billing.deposit_payments import get_payment_url, try_sync_payment
from deskbell.billing.deposits import lock_deposit
from deskbell.billing.schemas import StripeUnavailable
from deskbell.bookings.schemas import Booking
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business


async def get_payment_outcome(
    tx: Transaction, business: Business, booking_id: UUID, *, checked: bool
) -> tuple[Booking, str]:
    """Returns the booking, and what to tell its customer. `checked` is whether Stripe has just answered."""
    deposit, booking = await lock_deposit(tx, business, booking_id)
    check_link_not_expired(booking)
    if booking.status == "awaiting_payment":
        return booking, "due" if checked else "unchecked"
    if booking.status != "cancelled":
        return booking, "requested" if booking.status == "awaiting_approval" else "paid"
    if deposit.payment_id:
        return booking, "cancelled"
    return booking, "unknown" if deposit.watching and not checked else deposit.status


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
