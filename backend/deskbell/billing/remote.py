"""Stripe as the rest of billing sees it. The SDK is loaded only where Stripe is set up."""

from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

from deskbell.infra.errors import Conflict, Unavailable
from deskbell.infra.settings import Settings

if TYPE_CHECKING:
    from deskbell.billing.gateway import Gateway


class StripeDown(Unavailable):
    """The request may or may not have taken effect."""

    def __init__(
        self, message: str = "Stripe can’t be reached just now. Please try again in a moment."
    ) -> None:
        super().__init__(message)


class KeyRefused(StripeDown):
    """The operator's key is wrong, or restricted. That says nothing about an account or a payment."""

    def __init__(self) -> None:
        super().__init__("Stripe does not let this installation’s key do that. Tell whoever runs Deskbell.")


class StripeBusy(StripeDown):
    """The same request is being answered for someone else."""


class StripeRefused(Conflict):
    """Asking again would get the same answer."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class NoAccess(StripeRefused):
    def __init__(self) -> None:
        super().__init__("Stripe no longer gives us access to this account.")


class Checkout(Struct, frozen=True, kw_only=True):
    id: str
    livemode: bool
    status: str
    payment_status: str
    url: str | None = None
    amount_total: int | None = None
    currency: str | None = None
    payment_intent: str | None = None


class Refund(Struct, frozen=True):
    amount: int
    status: str


class Dispute(Struct, frozen=True):
    amount: int
    status: str


class RemoteSubscription(Struct, frozen=True, kw_only=True):
    id: str
    status: str
    price_id: str
    period_end: int
    ends: int | None


class EventObject(Struct, frozen=True):
    """Ids only: all else in an event may be out of date, or of another API version."""

    id: str | None = None
    customer: Any = None
    payment_intent: Any = None


class EventData(Struct, frozen=True):
    about: EventObject = field(name="object")


class Event(Struct, frozen=True):
    id: str
    type: str
    livemode: bool
    data: EventData
    account: str | None = None


class ThinEvent(Struct, frozen=True):
    """What Accounts v2 sends: which object has changed, but not how."""

    id: str
    type: str
    livemode: bool
    related_object: EventObject | None = None


def is_live(settings: Settings) -> bool:
    return (settings.stripe_key or "").startswith(("sk_live_", "rk_live_"))


@cache
def stripe_for(settings: Settings) -> "Gateway":
    if not settings.stripe_key:
        raise Unavailable("Payments are not set up here.")
    from deskbell.billing.gateway import Gateway

    return Gateway(settings)
