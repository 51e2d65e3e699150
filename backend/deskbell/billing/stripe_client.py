"""Gives access to Stripe. The SDK is slow to import, so it is loaded only where Stripe is set up."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from deskbell.billing.plans import get_plan_catalog
from deskbell.billing.schemas import StripeBusy
from deskbell.infra.errors import Unavailable
from deskbell.infra.settings import Settings

if TYPE_CHECKING:
    from deskbell.billing.stripe_gateway import StripeGateway


P = ParamSpec("P")
T = TypeVar("T")

MAX_SYNC_ATTEMPTS = 10


def is_live_mode(settings: Settings) -> bool:
    return (settings.stripe_key or "").startswith(("sk_live_", "rk_live_"))


@cache
def get_stripe(settings: Settings) -> "StripeGateway":
    if not settings.stripe_key:
        raise Unavailable("Payments are not set up here.")
    from deskbell.billing.stripe_gateway import StripeGateway

    return StripeGateway(settings)


class VersionConflict(Exception):
    """Another answer from Stripe was stored while this one was being fetched."""


def retry_on_conflict(sync: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    @wraps(sync)
    async def retrying(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(MAX_SYNC_ATTEMPTS):
            with suppress(VersionConflict):
                return await sync(*args, **kwargs)
        raise StripeBusy

    return retrying


def start_billing(settings: Settings) -> None:
    """Refuses a bad plans file, and loads the SDK now rather than while someone waits."""
    get_plan_catalog(settings)
    if settings.stripe_key:
        get_stripe(settings)
