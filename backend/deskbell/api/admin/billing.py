"""/admin/plan and /admin/deposits."""

from datetime import datetime

from litestar import get, patch
from litestar.params import JSONBody
from msgspec import Struct

from deskbell.api.admin.bookings import refund
from deskbell.api.dependencies import get_request_business, open_transaction
from deskbell.billing import plan_limits, stripe_accounts
from deskbell.billing.plans import PlanLimits
from deskbell.billing.schemas import StripeAccountStatus
from deskbell.billing.subscription_status import get_subscription_status
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.web.requests import Request, get_runtime


class CurrentPlan(Struct, frozen=True, kw_only=True):
    state: str
    """`exempt`, `trial`, `paying`, `overdue` or `lapsed`."""
    plan: str | None
    trial_ends_at: datetime
    renews_at: datetime | None
    ends_at: datetime | None
    limits: PlanLimits
    used: dict[str, int]


class PauseDepositsBody(Struct, frozen=True, forbid_unknown_fields=True):
    paused: bool


class DepositSettings(Struct, frozen=True):
    account: StripeAccountStatus
    paused: bool


def _require_deposits(request: Request) -> Settings:
    if not stripe_accounts.deposits_enabled(settings := get_runtime(request).settings):
        raise NotFound("Payments are not set up here.")
    return settings


@get("/plan", summary="The plan, its limits and their use")
async def plan(request: Request) -> CurrentPlan:
    business = get_request_business(request)
    async with open_transaction(request) as tx:
        if not (standing := await get_subscription_status(tx, get_runtime(request).settings, business)):
            raise NotFound("No plans are sold here.")
        return CurrentPlan(
            state=standing.state,
            plan=str(standing.plan.key) if standing.plan else None,
            trial_ends_at=standing.subscription.trial_ends_at,
            renews_at=standing.subscription.renews_at,
            ends_at=standing.subscription.ends_at,
            limits=standing.limits,
            used={
                what: await plan_limits.count_usage(tx, business, what) for what in plan_limits.LIMIT_NAMES
            },
        )


@get("/deposits", summary="Whether deposits can be taken")
async def deposits(request: Request) -> DepositSettings:
    async with open_transaction(request) as tx:
        account = await stripe_accounts.load_account(tx, _require_deposits(request))
    return DepositSettings(account.status, account.paused)


@patch("/deposits", summary="Pause or resume deposits")
async def pause(request: Request, data: JSONBody[PauseDepositsBody]) -> DepositSettings:
    settings = _require_deposits(request)
    async with open_transaction(request) as tx:
        await stripe_accounts.pause_deposits(tx, settings, paused=data.paused)
        return DepositSettings((await stripe_accounts.load_account(tx, settings)).status, data.paused)


HANDLERS = [plan, deposits, pause, refund]
