"""The owner's API for the plan and deposits. Mounted under /admin. Stripe's own pages take a person."""

from datetime import datetime
from uuid import UUID

from litestar import get, patch, post
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from deskbell.api.owners import business_of, transaction_for
from deskbell.billing import accounts, limits
from deskbell.billing.plans import Limits
from deskbell.billing.refunding import refund_deposit
from deskbell.billing.standing import standing_of
from deskbell.billing.tables import AccountStatus
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.web import Request, runtime_of
from deskbell.scheduling.booking import Booking, get_booking


class CurrentPlan(Struct, frozen=True, kw_only=True):
    state: str
    """`exempt`, `trial`, `paying`, `overdue` or `lapsed`."""
    plan: str | None
    trial_ends_at: datetime
    renews_at: datetime | None
    ends_at: datetime | None
    limits: Limits
    used: dict[str, int]


class Pause(Struct, frozen=True, forbid_unknown_fields=True):
    paused: bool


class Deposits(Struct, frozen=True):
    account: AccountStatus
    paused: bool


def _offering_deposits(request: Request) -> Settings:
    if not accounts.offers_deposits(settings := runtime_of(request).settings):
        raise NotFound("Payments are not set up here.")
    return settings


@get("/plan", summary="The plan, its limits and their use")
async def plan(request: Request) -> CurrentPlan:
    business = business_of(request)
    async with transaction_for(request) as tx:
        if not (standing := await standing_of(tx, runtime_of(request).settings, business)):
            raise NotFound("No plans are sold here.")
        return CurrentPlan(
            state=standing.state,
            plan=str(standing.plan.key) if standing.plan else None,
            trial_ends_at=standing.subscription.trial_ends_at,
            renews_at=standing.subscription.renews_at,
            ends_at=standing.subscription.ends_at,
            limits=standing.limits,
            used={what: await limits.used(tx, business, what) for what in limits.COUNTED},
        )


@get("/deposits", summary="Whether deposits can be taken")
async def deposits(request: Request) -> Deposits:
    async with transaction_for(request) as tx:
        account = await accounts.load_account(tx, _offering_deposits(request))
    return Deposits(account.status, account.paused)


@patch("/deposits", summary="Pause or resume deposits")
async def pause(request: Request, data: JSONBody[Pause]) -> Deposits:
    settings = _offering_deposits(request)
    async with transaction_for(request) as tx:
        await accounts.pause_deposits(tx, settings, paused=data.paused)
        return Deposits((await accounts.load_account(tx, settings)).status, data.paused)


@post("/bookings/{booking_id:uuid}/refund", status_code=202, summary="Refund a deposit")
async def refund(request: Request, booking_id: FromPath[UUID]) -> Booking:
    async with transaction_for(request) as tx:
        await refund_deposit(tx, business_of(request), booking_id)
        return await get_booking(tx, business_of(request), booking_id)


HANDLERS = [plan, deposits, pause, refund]
