"""Stripe's objects, events and errors as billing sees them, without the SDK."""

from typing import Any, Literal

from msgspec import Struct, field

from deskbell.infra.errors import Conflict, Unavailable

StripeAccountStatus = Literal["none", "incomplete", "ready", "revoked"]


class StripeUnavailable(Unavailable):
    """The request may or may not have taken effect."""

    def __init__(
        self, message: str = "Stripe can’t be reached just now. Please try again in a moment."
    ) -> None:
        super().__init__(message)


class StripeKeyRejected(StripeUnavailable):
    """The operator's key is wrong, or restricted. That says nothing about an account or a payment."""

    def __init__(self) -> None:
        super().__init__("Stripe does not let this installation’s key do that. Tell whoever runs Deskbell.")


class StripeBusy(StripeUnavailable):
    """The same request is being answered for someone else."""


class StripeRejected(Conflict):
    """Asking again would get the same answer."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class StripeAccessRevoked(StripeRejected):
    def __init__(self) -> None:
        super().__init__("Stripe no longer gives us access to this account.")


class StripeCheckout(Struct, frozen=True, kw_only=True):
    id: str
    livemode: bool
    status: str
    payment_status: str
    url: str | None = None
    amount_total: int | None = None
    currency: str | None = None
    payment_intent: str | None = None


class StripeRefund(Struct, frozen=True):
    amount: int
    status: str


class StripeDispute(Struct, frozen=True):
    amount: int
    status: str


class StripeSubscription(Struct, frozen=True, kw_only=True):
    id: str
    status: str
    price_id: str
    period_end: int
    ends: int | None


class StripeEventObject(Struct, frozen=True):
    """Ids only: all else in an event may be out of date, or of another API version."""

    id: str | None = None
    customer: Any = None
    payment_intent: Any = None


class StripeEventData(Struct, frozen=True):
    about: StripeEventObject = field(name="object")


class StripeEvent(Struct, frozen=True):
    id: str
    type: str
    livemode: bool
    data: StripeEventData
    account: str | None = None


class StripeThinEvent(Struct, frozen=True):
    """What Accounts v2 sends: which object has changed, but not how."""

    id: str
    type: str
    livemode: bool
    related_object: StripeEventObject | None = None
