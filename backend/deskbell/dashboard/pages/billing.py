"""The business's plan, the Stripe account that its deposits go to, and refunds."""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from litestar.types import Guard
from msgspec import Struct

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.billing import plan_limits, stripe_accounts, subscriptions
from deskbell.billing.plans import get_plan_catalog, plans_enabled
from deskbell.billing.refunds import refund_deposit
from deskbell.billing.schemas import StripeRejected, StripeUnavailable
from deskbell.billing.stripe_client import is_live_mode
from deskbell.billing.subscription_status import get_subscription_status
from deskbell.dashboard.auth import require_role
from deskbell.dashboard.forms import Form
from deskbell.dashboard.rendering import redirect
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.tenants.regions import get_zone_country, list_countries
from deskbell.web.requests import Connection, get_runtime


class CheckoutForm(Struct):
    plan: str = ""
    anyway: bool = False


class ConnectStripeForm(Struct):
    country: str = ""
    start_over: bool = False


def _require_configured(is_set_up: Callable[[Settings], bool]) -> Guard:
    async def guard(connection: Connection, _: object) -> None:
        if not is_set_up(get_runtime(connection).settings):
            raise NotFound("Payments are not set up here.")

    return guard


@get("/")
async def billing_page(request: DashboardRequest, back: FromQuery[bool] = False) -> Response[str]:
    settings, business = request.runtime.settings, request.business
    if back:
        with suppress(StripeUnavailable, StripeRejected):  # The webhook will bring the same news.
            await subscriptions.refresh_subscription(request.runtime, business)
        return redirect(request, request.link("billing"))
    async with request.transaction() as tx:
        status = await get_subscription_status(tx, settings, business)
        usage = await plan_limits.get_usage(tx, business)
    return await request.render(
        "billing/plan.html",
        billing=status,
        usage=usage,
        catalog=get_plan_catalog(settings),
        format_limit=plan_limits.format_limit,
        describe_exceeded_limits=plan_limits.describe_exceeded_limits,
    )


@post("/checkout", summary="Choose a plan")
async def checkout(request: DashboardRequest, form: Form[CheckoutForm]) -> Response[str]:
    address = await subscriptions.create_checkout_url(
        request.runtime, request.business, form.plan, anyway=form.anyway
    )
    return redirect(request, address)


@post("/portal", opt=NOT_AUDITED)
async def open_portal(request: DashboardRequest) -> Response[str]:
    return redirect(request, await subscriptions.create_portal_url(request.runtime, request.business))


@get("/")
async def deposits_page(request: DashboardRequest, back: FromQuery[bool] = False) -> Response[str]:
    settings = request.runtime.settings
    if back:
        with suppress(StripeUnavailable, StripeRejected):
            await stripe_accounts.refresh_account(request.runtime, request.business)
        return redirect(request, request.link("deposits"))
    async with request.transaction() as tx:
        stripe = await stripe_accounts.load_account(tx, settings)
    return await request.render(
        "billing/deposits.html",
        stripe=stripe,
        live=is_live_mode(settings),
        countries=list_countries(),
        country=get_zone_country(str(request.business.zone)),
    )


@post("/connect", summary="Connect Stripe")
async def connect_stripe(request: DashboardRequest, form: Form[ConnectStripeForm]) -> Response[str]:
    address = await stripe_accounts.create_onboarding_url(
        request.runtime, request.business, form.country, start_over=form.start_over
    )
    return redirect(request, address)


@post("/pause", summary="Stop taking deposits")
async def pause(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await stripe_accounts.pause_deposits(tx, request.runtime.settings, paused=True)
    return request.done("New bookings need no deposit now.", request.link("deposits"))


@post("/resume", summary="Take deposits again")
async def resume(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await stripe_accounts.pause_deposits(tx, request.runtime.settings, paused=False)
    return request.done("Deposits are being taken again.", request.link("deposits"))


@post("/bookings/{booking_id:uuid}/refund", summary="Refund a deposit", opt=require_role("admin"))
async def refund(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await refund_deposit(tx, request.business, booking_id)
    return request.done("The deposit is being refunded.", request.link("bookings", booking_id))


router = Router(
    "/",
    route_handlers=[
        Router(
            "/billing",
            route_handlers=[billing_page, checkout, open_portal],
            guards=[_require_configured(plans_enabled)],
        ),
        Router(
            "/deposits",
            route_handlers=[deposits_page, connect_stripe, pause, resume],
            guards=[_require_configured(stripe_accounts.deposits_enabled)],
        ),
        refund,
    ],
)
