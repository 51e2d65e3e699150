"""Every call to Stripe, and the only module that imports its SDK. Never call one inside a transaction."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec
import stripe
import structlog

from deskbell.billing.schemas import (
    StripeAccessRevoked,
    StripeBusy,
    StripeCheckout,
    StripeDispute,
    StripeKeyRejected,
    StripeRefund,
    StripeRejected,
    StripeSubscription,
    StripeUnavailable,
)
from deskbell.infra.errors import AppError
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate

if TYPE_CHECKING:
    from stripe.params.checkout import SessionCreateParams


T = TypeVar("T")

_V2_NOT_ENABLED = "accounts_v2_access_blocked"
# Accounts v2 may refuse an older account, platform or restricted key. Version 1 takes any account's id.
_V1_FALLBACK_ERRORS = (StripeRejected, StripeKeyRejected)

log = structlog.get_logger()


async def _send(call: Awaitable[T]) -> T:
    """Awaits a call to Stripe, and translates the SDK's errors into ours."""
    try:
        return await call
    except stripe.StripeError as error:
        code = error.code or getattr(error.error, "code", None)  # The SDK gives a 403 no code of its own.
        log.warning("stripe failed", error=type(error).__name__, status=error.http_status, code=code)
        if code == "account_invalid" or "access may have been revoked" in (error.user_message or ""):
            raise StripeAccessRevoked from error
        if error.http_status in (401, 403) and code != _V2_NOT_ENABLED:
            # Stripe's words name the missing permission, and mask the key.
            log.error("stripe refused the key", reason=truncate(error.user_message or "", 400))
            raise StripeKeyRejected from error
        if error.http_status in (400, 402, 403, 404) and not isinstance(error, stripe.RateLimitError):
            raise StripeRejected(f"Stripe said: {truncate(error.user_message or 'no', 300)}", code) from error
        raise (StripeBusy if error.http_status == 409 else StripeUnavailable) from error


def _to_checkout(session: stripe.checkout.Session) -> StripeCheckout:
    return msgspec.convert(session.to_dict(), StripeCheckout)


def _to_subscription(subscription: stripe.Subscription) -> StripeSubscription:
    item = subscription["items"].data[0]
    return StripeSubscription(
        id=subscription.id,
        status=subscription.status,
        price_id=item.price.id,
        period_end=item.current_period_end,
        ends=subscription.cancel_at
        or (item.current_period_end if subscription.cancel_at_period_end else None),
    )


class StripeGateway:
    def __init__(self, settings: Settings) -> None:
        assert settings.stripe_key
        stripe.enable_telemetry = False
        client = stripe.StripeClient(
            settings.stripe_key,
            base_addresses={"api": settings.stripe_url} if settings.stripe_url else {},
            http_client=stripe.HTTPXClient(timeout=settings.stripe_seconds),
            max_network_retries=1,  # The SDK repeats a request under the same idempotency key.
        )
        self._api = client.v1
        self._v2 = client.v2.core
        self._sessions = self._api.checkout.sessions

    def verify_event(self, body: bytes, header: str, secret: str, kind: type[T]) -> T:
        try:
            stripe.WebhookSignature.verify_header(body, header, secret, stripe.Webhook.DEFAULT_TOLERANCE)
            return msgspec.json.decode(body, type=kind)
        except (stripe.SignatureVerificationError, ValueError, TypeError):
            raise AppError("This is not an event that Stripe signed in the last five minutes.") from None

    async def create_checkout(
        self, params: "SessionCreateParams", account: str | None = None, key: str | None = None
    ) -> StripeCheckout:
        options: stripe.RequestOptions = {"stripe_account": account, "idempotency_key": key}
        # Where Managed Payments is on by default, Stripe would be the seller, and would refuse Connect.
        params = {**params, "managed_payments": {"enabled": False}}
        return _to_checkout(await _send(self._sessions.create_async(params, options)))

    async def get_checkout(self, session_id: str, account: str | None) -> StripeCheckout:
        options: stripe.RequestOptions = {"stripe_account": account}
        return _to_checkout(await _send(self._sessions.retrieve_async(session_id, options=options)))

    async def close_checkout(self, session_id: str, account: str | None = None) -> StripeCheckout:
        """Only an open one can be expired. Any other is fetched, since it may have been paid."""
        options: stripe.RequestOptions = {"stripe_account": account}
        with suppress(StripeRejected):
            return _to_checkout(await _send(self._sessions.expire_async(session_id, options=options)))
        if (found := await self.get_checkout(session_id, account)).status == "open":
            raise StripeUnavailable
        return found

    async def list_open_checkouts(self, customer: str) -> list[str]:
        found = await _send(self._sessions.list_async({"customer": customer, "status": "open", "limit": 100}))
        return [session.id for session in found.data]

    async def create_customer(self, name: str, email: str, slug: str) -> str:
        request = self._api.customers.create_async(
            {"name": name, "email": email, "metadata": {"business": slug}}
        )
        return (await _send(request)).id

    async def list_subscriptions(self, customer: str) -> list[StripeSubscription]:
        """Newest first."""
        found = self._api.subscriptions.list_async({"customer": customer, "status": "all", "limit": 100})
        return [_to_subscription(each) for each in (await _send(found)).data]

    async def cancel_subscription(self, subscription: str) -> None:
        """At once, with no last invoice and no refund."""
        await _send(self._api.subscriptions.cancel_async(subscription))

    async def create_portal_url(self, customer: str, back_url: str) -> str:
        request = self._api.billing_portal.sessions.create_async(
            {"customer": customer, "return_url": back_url}
        )
        return (await _send(request)).url

    async def create_account(self, name: str, email: str, country: str, slug: str) -> str:
        """The account has a full Stripe dashboard, and bears its own fees, refunds and disputes."""
        request = self._v2.accounts.create_async(
            {
                "display_name": name,
                "contact_email": email,
                "dashboard": "full",
                "identity": {"country": country.lower()},
                "defaults": {"responsibilities": {"fees_collector": "stripe", "losses_collector": "stripe"}},
                "configuration": {"merchant": {"capabilities": {"card_payments": {"requested": True}}}},
                "metadata": {"business": slug},
            }
        )
        try:
            return (await _send(request)).id
        except StripeRejected as error:
            if error.code != _V2_NOT_ENABLED:
                raise
        v1_request = self._api.accounts.create_async(
            {"email": email, "country": country, "metadata": {"business": slug}}
        )
        return (await _send(v1_request)).id

    async def create_onboarding_url(self, account: str, back_url: str) -> str:
        request = self._v2.account_links.create_async(
            {
                "account": account,
                "use_case": {
                    "type": "account_onboarding",
                    "account_onboarding": {"return_url": back_url, "refresh_url": back_url},
                },
            }
        )
        with suppress(*_V1_FALLBACK_ERRORS):
            return (await _send(request)).url
        v1_request = self._api.account_links.create_async(
            {
                "account": account,
                "type": "account_onboarding",
                "return_url": back_url,
                "refresh_url": back_url,
            }
        )
        return (await _send(v1_request)).url

    async def can_take_cards(self, account: str) -> bool:
        """Raises StripeAccessRevoked for one that is disconnected or closed."""
        found = None
        with suppress(*_V1_FALLBACK_ERRORS):
            found = await _send(
                self._v2.accounts.retrieve_async(account, {"include": ["configuration.merchant"]})
            )
        if found is not None:
            if getattr(found, "closed", False):
                raise StripeAccessRevoked
            with suppress(KeyError, TypeError):
                cards = found["configuration"]["merchant"]["capabilities"]["card_payments"]
                return bool(cards["status"] == "active")
        in_v1 = (await _send(self._api.accounts.retrieve_async(account))).to_dict()
        cards = (in_v1.get("capabilities") or {}).get("card_payments")
        return bool(in_v1.get("charges_enabled")) and cards == "active"

    async def list_refunds(self, payment: str, account: str) -> list[StripeRefund]:
        found = self._api.refunds.list_async(
            {"payment_intent": payment, "limit": 100}, {"stripe_account": account}
        )
        return [StripeRefund(each.amount, each.status or "pending") for each in (await _send(found)).data]

    async def list_disputes(self, payment: str, account: str) -> list[StripeDispute]:
        found = self._api.disputes.list_async({"payment_intent": payment}, {"stripe_account": account})
        return [StripeDispute(each.amount, each.status) for each in (await _send(found)).data]

    async def refund_remainder(self, payment: str, account: str) -> None:
        """Names no amount, and Stripe never refunds more than was paid: so a repeat cannot pay twice.

        A fixed idempotency key would replay a first 500 for a day.
        """
        await _send(self._api.refunds.create_async({"payment_intent": payment}, {"stripe_account": account}))
