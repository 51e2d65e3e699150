"""Enforces a plan's limits. They block additions, and never remove anything."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import Literal

from deskbell.billing.notifications import notify_owner_once
from deskbell.billing.plans import PlanLimits
from deskbell.billing.queries import count_chat_bookings
from deskbell.billing.subscription_status import LAPSED_TEXT, SubscriptionStatus, get_subscription_status
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business

LimitName = Literal["staff", "services", "bookings_per_month"]

_NOUNS: dict[LimitName, tuple[str, str]] = {
    "staff": ("team member", "team members"),
    "services": ("service", "services"),
    "bookings_per_month": ("chat booking a month", "chat bookings a month"),
}
LIMIT_NAMES = tuple(_NOUNS)


class PlanLimitExceeded(AppError):
    status = 402


def format_limit(what: LimitName, limit: int | None) -> str:
    return f"{f'{limit:,}' if limit else 'Unlimited'} {_NOUNS[what][limit != 1]}"


def _limit_error(status: SubscriptionStatus, what: LimitName, wanted: int) -> PlanLimitExceeded | None:
    if status.state == "lapsed":
        return PlanLimitExceeded(f"Nothing can be added without a plan. {LAPSED_TEXT}")
    if (limit := getattr(status.limits, what)) and wanted > limit:
        whose = f"The {status.plan.name} plan" if status.plan else "The trial"
        return PlanLimitExceeded(
            f"{whose} includes {format_limit(what, limit)}. The owner can change plan under Billing."
        )
    return None


def _month_start(business: Business) -> datetime:
    return datetime.combine(business.today(clock.now()).replace(day=1), time(), business.zone)


async def count_usage(tx: Transaction, business: Business, what: LimitName) -> int:
    if what == "bookings_per_month":
        return await count_chat_bookings(tx, _month_start(business))
    return len(business.calendars if what == "staff" else business.services)


def describe_exceeded_limits(limits: PlanLimits, usage: Mapping[LimitName, int]) -> list[str]:
    """What a business should know before it pays for a plan with these limits."""
    kept: tuple[LimitName, ...] = ("staff", "services")
    found = [
        f"It includes {format_limit(what, limit)}, and you have {usage[what]:,}. "
        "You would keep them, but could add none."
        for what in kept
        if (limit := getattr(limits, what)) and usage[what] > limit
    ]
    if (limit := limits.bookings_per_month) and (count := usage["bookings_per_month"]) >= limit:
        found.append(
            f"It includes {format_limit('bookings_per_month', limit)}, and you have had {count:,} "
            "this month. The chat would take no more until next month."
        )
    return found


async def get_usage(tx: Transaction, business: Business) -> dict[LimitName, int]:
    return {what: await count_usage(tx, business, what) for what in LIMIT_NAMES}


async def check_plan_limits(tx: Transaction, settings: Settings, business: Business, **wanted: int) -> None:
    """Raises PlanLimitExceeded. A business that is over a limit already may keep what it has."""
    if status := await get_subscription_status(tx, settings, business):
        for what in LIMIT_NAMES:
            grows = what in wanted and wanted[what] > await count_usage(tx, business, what)
            if grows and (error := _limit_error(status, what, wanted[what])):
                raise error


async def can_chat_book(tx: Transaction, settings: Settings, business: Business) -> bool:
    """Notifies the owner if it cannot. True stays true until the transaction ends."""
    if not (status := await get_subscription_status(tx, settings, business)):
        return True
    count = 0
    if status.limits.bookings_per_month:
        await lock_bookings(tx)
        count = await count_usage(tx, business, "bookings_per_month")
    if error := _limit_error(status, "bookings_per_month", count + 1):
        key = f"turned away {_month_start(business):%Y-%m} {status.state} {count}"
        text = LAPSED_TEXT if status.state == "lapsed" else str(error)
        await notify_owner_once(tx, settings, business, key, "A customer could not book", text, "billing")
    return not error
