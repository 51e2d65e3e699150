"""/admin/plan and /admin/deposits."""

from datetime import datetime

from litestar import get, patch
from litestar.params import JSONBody
from msgspec import Struct

from deskbell.api.request import ApiRequest
from deskbell.billing import stripe_accounts
from deskbell.billing.plan_limits import get_usage
from deskbell.billing.plans import PlanLimits
from deskbell.billing.schemas import StripeAccountStatus
from deskbell.billing.subscription_status import get_subscription_status
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings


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


def _require_deposits(request: ApiRequest) -> Settings:
    if not stripe_accounts.deposits_enabled(settings := request.settings):
        raise NotFound("Payments are not set up here.")
    return settings


@get("/plan", summary="The plan, its limits and their use")
async def plan(request: ApiRequest) -> CurrentPlan:
    async with request.transaction() as tx:
        if not (status := await get_subscription_status(tx, request.settings, request.business)):
            raise NotFound("No plans are sold here.")
        usage = await get_usage(tx, request.business)
    return CurrentPlan(
        state=status.state,
        plan=str(status.plan.key) if status.plan else None,
        trial_ends_at=status.subscription.trial_ends_at,
        renews_at=status.subscription.renews_at,
        ends_at=status.subscription.ends_at,
        limits=status.limits,
        used={str(name): count for name, count in usage.items()},
    )


@get("/deposits", summary="Whether deposits can be taken")
async def deposits(request: ApiRequest) -> DepositSettings:
    async with request.transaction() as tx:
        account = await stripe_accounts.load_account(tx, _require_deposits(request))
    return DepositSettings(account.status, account.paused)


@patch("/deposits", summary="Pause or resume deposits")
async def pause(request: ApiRequest, data: JSONBody[PauseDepositsBody]) -> DepositSettings:
    settings = _require_deposits(request)
    async with request.transaction() as tx:
        await stripe_accounts.pause_deposits(tx, settings, paused=data.paused)
        return DepositSettings((await stripe_accounts.load_account(tx, settings)).status, data.paused)


HANDLERS = [plan, deposits, pause]
