"""Signed webhooks that others send to Deskbell: Stripe, Resend, and a business's own product."""

from typing import Annotated

from litestar import Router, post
from litestar.params import FromPath, HeaderParameter

from deskbell.api.request import ApiRequest
from deskbell.billing.stripe_webhooks import handle_account_webhook, handle_webhook
from deskbell.helpdesk.evidence import receive_product_event
from deskbell.infra import clock
from deskbell.mail.bounces import handle_resend_webhook
from deskbell.tenants.service import get_business

StripeSignature = Annotated[str, HeaderParameter(name="Stripe-Signature")]


@post("/stripe/plans", status_code=204)
async def stripe_plans(request: ApiRequest, signature: StripeSignature = "") -> None:
    await handle_webhook(request.runtime, await request.body(), signature, connect=False)


@post("/stripe/deposits", status_code=204)
async def stripe_deposits(request: ApiRequest, signature: StripeSignature = "") -> None:
    await handle_webhook(request.runtime, await request.body(), signature, connect=True)


@post("/stripe/accounts", status_code=204)
async def stripe_accounts(request: ApiRequest, signature: StripeSignature = "") -> None:
    await handle_account_webhook(request.runtime, await request.body(), signature)


@post("/hooks/resend", status_code=204, request_max_body_size=64_000)
async def resend(request: ApiRequest) -> None:
    headers = (request.headers.get(f"svix-{name}", "") for name in ("id", "timestamp", "signature"))
    await handle_resend_webhook(request.runtime, await request.body(), *headers)


router = Router(
    "/", route_handlers=[stripe_plans, stripe_deposits, stripe_accounts, resend], include_in_schema=False
)


@post("/events", status_code=204, request_max_body_size=64_000, tags=["Products"], summary="Report an event")
async def report_event(request: ApiRequest, slug: FromPath[str]) -> None:
    body = await request.body()
    business = await get_business(request.runtime.database, slug)
    async with request.runtime.database.transaction(business.id) as tx:
        await receive_product_event(tx, request.settings, request.headers, body, clock.now())
