"""Receives Stripe's webhooks. An event only enqueues a job, which fetches the current state from Stripe."""

from uuid import UUID

from deskbell.billing.queries import claim_idempotency_key, find_deposit_booking_id, find_tenant_id
from deskbell.billing.schemas import StripeEvent, StripeThinEvent
from deskbell.billing.stripe_accounts import REFRESH_ACCOUNT
from deskbell.billing.stripe_client import get_stripe, is_live_mode
from deskbell.billing.subscriptions import REFRESH_SUBSCRIPTION
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.text import strip_unprintable
from deskbell.jobs.queue import Signal
from deskbell.runtime import Runtime

_SUBSCRIPTION_EVENTS = ("checkout.session.completed", "customer.subscription.", "invoice.")
_DEPOSIT_EVENTS = ("checkout.session.", "refund.", "charge.refund", "charge.dispute.")


def _clean_id(value: object) -> str | None:
    return strip_unprintable(value) if isinstance(value, str) else None


async def _job_for_event(tx: Transaction, event: StripeEvent) -> tuple[Signal, UUID] | None:
    about = event.data.about
    if not event.account:
        return (REFRESH_SUBSCRIPTION, tx.tenant_id) if event.type.startswith(_SUBSCRIPTION_EVENTS) else None
    if event.type.startswith("account."):
        return REFRESH_ACCOUNT, tx.tenant_id
    if not event.type.startswith(_DEPOSIT_EVENTS):
        return None
    # By the ids that we stored. Metadata proves nothing: an account's owner can write any.
    booking_id = await find_deposit_booking_id(
        tx, event.account, _clean_id(about.id), _clean_id(about.payment_intent)
    )
    return (DEPOSIT_CHANGED, booking_id) if booking_id else None


async def _enqueue_once(tx: Transaction, event_id: str, job: Signal, subject: UUID) -> None:
    if await claim_idempotency_key(tx, f"event {_clean_id(event_id)}"):
        await job.enqueue(tx, subject)


async def handle_webhook(runtime: Runtime, body: bytes, header: str, *, connect: bool) -> None:
    """What is signed but not ours is dropped quietly, or Stripe would send it for three days."""
    settings = runtime.settings
    if not (secret := settings.stripe_connect_secret if connect else settings.stripe_webhook_secret):
        raise NotFound("There is nothing here.")
    event = get_stripe(settings).verify_event(body, header, secret, StripeEvent)
    if event.livemode != is_live_mode(settings) or connect != bool(event.account):
        return
    stripe_id = _clean_id(event.account or event.data.about.customer)
    if tenant_id := await find_tenant_id(runtime.database, stripe_id):
        async with runtime.database.transaction(tenant_id) as tx:
            if found := await _job_for_event(tx, event):
                await _enqueue_once(tx, event.id, *found)


async def handle_account_webhook(runtime: Runtime, body: bytes, header: str) -> None:
    """Accounts v2 tells the platform itself about its accounts, in a form and with a secret of their own."""
    settings = runtime.settings
    if not settings.stripe_accounts_secret:
        raise NotFound("There is nothing here.")
    event = get_stripe(settings).verify_event(body, header, settings.stripe_accounts_secret, StripeThinEvent)
    if event.livemode != is_live_mode(settings) or not event.type.startswith("v2.core.account"):
        return
    account = _clean_id(event.related_object.id) if event.related_object else None
    if tenant_id := await find_tenant_id(runtime.database, account):
        async with runtime.database.transaction(tenant_id) as tx:
            await _enqueue_once(tx, event.id, REFRESH_ACCOUNT, tenant_id)
