"""The one place where a plan's limits are enforced. They refuse additions, and never take anything away."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import Literal

from deskbell.billing.notices import tell_owner
from deskbell.billing.plans import Limits
from deskbell.billing.standing import WHEN_LAPSED, Standing, standing_of
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Refusal
from deskbell.infra.settings import Settings
from deskbell.scheduling.occupying import lock_calendars
from deskbell.tenants.business import Business

Counted = Literal["staff", "services", "bookings_per_month"]

_NOUNS: dict[Counted, tuple[str, str]] = {
    "staff": ("team member", "team members"),
    "services": ("service", "services"),
    "bookings_per_month": ("chat booking a month", "chat bookings a month"),
}
COUNTED = tuple(_NOUNS)

_BOOKED_IN_CHATS = """
    SELECT count(*) FROM bookings WHERE created_at >= $1 AND conversation_id IS NOT NULL
    AND status <> 'held' AND (was_confirmed OR status <> 'cancelled')
"""


class OverLimit(Refusal):
    status = 402


def in_words(what: Counted, most: int | None) -> str:
    return f"{f'{most:,}' if most else 'Unlimited'} {_NOUNS[what][most != 1]}"


def _refusal(standing: Standing, what: Counted, wanted: int) -> OverLimit | None:
    if standing.state == "lapsed":
        return OverLimit(f"Nothing can be added without a plan. {WHEN_LAPSED}")
    if (most := getattr(standing.limits, what)) and wanted > most:
        whose = f"The {standing.plan.name} plan" if standing.plan else "The trial"
        return OverLimit(f"{whose} includes {in_words(what, most)}. The owner can change plan under Billing.")
    return None


def _month_start(business: Business) -> datetime:
    return datetime.combine(business.today(clock.now()).replace(day=1), time(), business.zone)


async def used(tx: Transaction, business: Business, what: Counted) -> int:
    if what == "bookings_per_month":
        return int(await tx.sql.fetchval(_BOOKED_IN_CHATS, _month_start(business)))
    return len(business.calendars if what == "staff" else business.services)


def used_up(limits: Limits, usage: Mapping[Counted, int]) -> list[str]:
    """What a business should know before it pays for a plan with these limits."""
    kept: tuple[Counted, ...] = ("staff", "services")
    found = [
        f"It includes {in_words(what, most)}, and you have {usage[what]:,}. "
        "You would keep them, but could add none."
        for what in kept
        if (most := getattr(limits, what)) and usage[what] > most
    ]
    if (most := limits.bookings_per_month) and (count := usage["bookings_per_month"]) >= most:
        found.append(
            f"It includes {in_words('bookings_per_month', most)}, and you have had {count:,} this month. "
            "The chat would take no more until next month."
        )
    return found


async def usage_of(tx: Transaction, business: Business) -> dict[Counted, int]:
    return {what: await used(tx, business, what) for what in COUNTED}


async def check_growth(tx: Transaction, settings: Settings, business: Business, **wanted: int) -> None:
    """Raises OverLimit. A business that is over a limit already may keep what it has."""
    if standing := await standing_of(tx, settings, business):
        for what in COUNTED:
            grows = what in wanted and wanted[what] > await used(tx, business, what)
            if grows and (refusal := _refusal(standing, what, wanted[what])):
                raise refusal


async def chat_may_book(tx: Transaction, settings: Settings, business: Business) -> bool:
    """If not, the owner is told. A yes holds until the transaction ends."""
    if not (standing := await standing_of(tx, settings, business)):
        return True
    count = 0
    if standing.limits.bookings_per_month:
        await lock_calendars(tx)
        count = await used(tx, business, "bookings_per_month")
    if refusal := _refusal(standing, "bookings_per_month", count + 1):
        about = f"turned away {_month_start(business):%Y-%m} {standing.state} {count}"
        text = WHEN_LAPSED if standing.state == "lapsed" else str(refusal)
        await tell_owner(tx, settings, business, about, "A customer could not book", text, "billing")
    return not refusal
