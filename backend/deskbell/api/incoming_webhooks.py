"""Signed webhooks that others send to Deskbell: Stripe, Resend, and a business's own product."""

from litestar import Router, post
from litestar.params import FromPath

from deskbell.billing.stripe_webhooks import handle_account_webhook, handle_webhook
from deskbell.helpdesk.evidence import receive_product_event
from deskbell.infra import clock
from deskbell.mail.bounces import handle_resend_webhook
from deskbell.tenants.service import get_business
from deskbell.web.requests import Request, get_runtime


async def _receive_stripe(request: Request, *, connect: bool) -> None:
    signed = request.headers.get("stripe-signature", "")
    await handle_webhook(get_runtime(request), await request.body(), signed, connect=connect)


@post("/plans", status_code=204)
async def stripe_plan_webhook(request: Request) -> None:
    await _receive_stripe(request, connect=False)


@post("/deposits", status_code=204)
async def stripe_deposit_webhook(request: Request) -> None:
    await _receive_stripe(request, connect=True)


@post("/accounts", status_code=204)
async def stripe_account_webhook(request: Request) -> None:
    signed = request.headers.get("stripe-signature", "")
    await handle_account_webhook(get_runtime(request), await request.body(), signed)


stripe_router = Router(
    "/stripe",
    route_handlers=[stripe_plan_webhook, stripe_deposit_webhook, stripe_account_webhook],
    include_in_schema=False,
)


@post("/hooks/resend", status_code=204, request_max_body_size=64_000, include_in_schema=False)
async def resend_webhook(request: Request) -> None:
    headers = (request.headers.get(f"svix-{name}", "") for name in ("id", "timestamp", "signature"))
    await handle_resend_webhook(get_runtime(request), await request.body(), *headers)


@post("/events", status_code=204, request_max_body_size=64_000, tags=["Products"], summary="Report an event")
async def report_event(request: Request, slug: FromPath[str]) -> None:
    runtime, body = get_runtime(request), await request.body()
    async with runtime.database.transaction((await get_business(runtime.database, slug)).id) as tx:
        await receive_product_event(tx, runtime.settings, request.headers, body, clock.now())
