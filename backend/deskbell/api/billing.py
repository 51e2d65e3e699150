"""Where Stripe sends its events: those of the operator's own account, and those of connected ones."""

from litestar import Router, post

from deskbell.billing.events import receive_account_event, receive_event
from deskbell.infra.web import Request, runtime_of


async def _receive(request: Request, *, connect: bool) -> None:
    signed = request.headers.get("stripe-signature", "")
    await receive_event(runtime_of(request), await request.body(), signed, connect=connect)


@post("/plans", status_code=204)
async def plan_event(request: Request) -> None:
    await _receive(request, connect=False)


@post("/deposits", status_code=204)
async def deposit_event(request: Request) -> None:
    await _receive(request, connect=True)


@post("/accounts", status_code=204)
async def account_event(request: Request) -> None:
    signed = request.headers.get("stripe-signature", "")
    await receive_account_event(runtime_of(request), await request.body(), signed)


router = Router("/stripe", route_handlers=[plan_event, deposit_event, account_event], include_in_schema=False)
