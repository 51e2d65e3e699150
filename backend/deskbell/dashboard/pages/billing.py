"""The business's plan, and the Stripe account that its deposits go to. Without Stripe neither page exists."""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, URLEncodedBody
from litestar.types import Guard
from msgspec import Struct

from deskbell.billing import accounts, limits, subscribing
from deskbell.billing.plans import catalog_of, sells_plans
from deskbell.billing.refunding import refund_deposit
from deskbell.billing.remote import StripeDown, StripeRefused, is_live
from deskbell.billing.standing import standing_of
from deskbell.dashboard.guards import ring
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.rendering import go_to
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.web import Connection, runtime_of
from deskbell.tenants.auditing import CHANGES_NOTHING
from deskbell.tenants.regions import countries, country_of


class Choice(Struct):
    plan: str = ""
    anyway: bool = False


class Registration(Struct):
    country: str = ""
    afresh: bool = False


def _only_where(is_set_up: Callable[[Settings], bool]) -> Guard:
    async def guard(connection: Connection, _: object) -> None:
        if not is_set_up(runtime_of(connection).settings):
            raise NotFound("Payments are not set up here.")

    return guard


@get("/")
async def plan(request: OfficeRequest, back: FromQuery[bool] = False) -> Response[str]:
    settings, business = request.runtime.settings, request.business
    if back:
        with suppress(StripeDown, StripeRefused):  # The webhook will bring the same news.
            await subscribing.refresh_subscription(request.runtime, business)
        return go_to(request, request.link("billing"))
    async with request.transaction() as tx:
        standing = await standing_of(tx, settings, business)
        usage = await limits.usage_of(tx, business)
    return await request.page(
        "billing/plan.html",
        standing=standing,
        usage=usage,
        catalog=catalog_of(settings),
        in_words=limits.in_words,
        used_up=limits.used_up,
    )


@post("/checkout", summary="Choose a plan")
async def choose(request: OfficeRequest, data: URLEncodedBody[Choice]) -> Response[str]:
    address = await subscribing.checkout_address(
        request.runtime, request.business, data.plan, anyway=data.anyway
    )
    return go_to(request, address)


@post("/portal", opt=CHANGES_NOTHING)
async def manage(request: OfficeRequest) -> Response[str]:
    return go_to(request, await subscribing.portal_address(request.runtime, request.business))


@get("/")
async def deposits(request: OfficeRequest, back: FromQuery[bool] = False) -> Response[str]:
    settings = request.runtime.settings
    if back:
        with suppress(StripeDown, StripeRefused):
            await accounts.refresh_account(request.runtime, request.business)
        return go_to(request, request.link("deposits"))
    async with request.transaction() as tx:
        stripe = await accounts.load_account(tx, settings)
    return await request.page(
        "billing/deposits.html",
        stripe=stripe,
        live=is_live(settings),
        countries=countries(),
        country=country_of(str(request.business.zone)),
    )


@post("/connect", summary="Connect Stripe")
async def connect(request: OfficeRequest, data: URLEncodedBody[Registration]) -> Response[str]:
    address = await accounts.onboarding_address(
        request.runtime, request.business, data.country, afresh=data.afresh
    )
    return go_to(request, address)


@post("/pause", summary="Stop taking deposits")
async def pause(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        await accounts.pause_deposits(tx, request.runtime.settings, paused=True)
    return request.done("New bookings need no deposit now.", request.link("deposits"))


@post("/resume", summary="Take deposits again")
async def resume(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        await accounts.pause_deposits(tx, request.runtime.settings, paused=False)
    return request.done("Deposits are being taken again.", request.link("deposits"))


@post("/bookings/{booking_id:uuid}/refund", summary="Refund a deposit", opt=ring("admin"))
async def refund(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await refund_deposit(tx, request.business, booking_id)
    return request.done("The deposit is being refunded.", request.link("bookings", booking_id))


router = Router(
    "/",
    route_handlers=[
        Router("/billing", route_handlers=[plan, choose, manage], guards=[_only_where(sells_plans)]),
        Router(
            "/deposits",
            route_handlers=[deposits, connect, pause, resume],
            guards=[_only_where(accounts.offers_deposits)],
        ),
        refund,
    ],
)
