"""The plans that the operator sells, read from the file that DESKBELL_PLANS names."""

from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from deskbell.infra.settings import Settings
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.schemas import Key, Name, ShortText, StrictStruct

LimitValue = Annotated[int, Meta(ge=1, le=10**9)]
PriceId = Annotated[str, Meta(pattern=r"^\S{1,255}$")]


class PlanLimits(StrictStruct, frozen=True, kw_only=True):
    """One that is left out does not apply."""

    staff: LimitValue | None = None
    services: LimitValue | None = None
    bookings_per_month: LimitValue | None = None


class BillingPlan(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    price: Name
    """As it is shown: "€19 a month". What is charged is set at Stripe."""
    stripe_prices: Annotated[tuple[PriceId, ...], Meta(min_length=1, max_length=50)]
    """The first is sold. The others also count as this plan."""
    description: ShortText | None = None
    limits: PlanLimits = PlanLimits()


class PlanCatalog(StrictStruct, frozen=True, kw_only=True):
    trial_days: Annotated[int, Meta(ge=0, le=365)] = 14
    trial_limits: PlanLimits = PlanLimits()
    plans: Annotated[tuple[BillingPlan, ...], Meta(min_length=1, max_length=12)]
    exempt: Annotated[tuple[Key, ...], Meta(max_length=1000)] = ()
    """Slugs of businesses that need no plan."""

    def find_by_price(self, price_id: str | None) -> BillingPlan | None:
        return next((plan for plan in self.plans if price_id in plan.stripe_prices), None)


@cache
def _read_catalog(path: str) -> PlanCatalog:
    file = YamlFile.from_path(Path(path))
    catalog = file.read(PlanCatalog)
    for index, plan in enumerate(catalog.plans):
        for earlier in catalog.plans[:index]:
            if earlier.key == plan.key:
                raise file.error(f"{plan.key} is given twice", "plans", index, "key")
            if shared := set(earlier.stripe_prices) & set(plan.stripe_prices):
                raise file.error(f"{min(shared)} belongs to {earlier.key}", "plans", index, "stripe_prices")
    return catalog


def get_plan_catalog(settings: Settings) -> PlanCatalog | None:
    return _read_catalog(settings.plans) if settings.plans else None


def plans_enabled(settings: Settings) -> bool:
    return bool(settings.plans)
