"""Stripe's webhooks. An event says only what to look at: a job then asks Stripe how that stands."""

from uuid import UUID

from deskbell.billing.accounts import REFRESH_ACCOUNT
from deskbell.billing.mirroring import is_first
from deskbell.billing.remote import Event, ThinEvent, is_live, stripe_for
from deskbell.billing.subscribing import REFRESH_SUBSCRIPTION
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Signal
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import printable
from deskbell.scheduling.deposits import DEPOSIT_CHANGED

_OF_PLANS = ("checkout.session.completed", "customer.subscription.", "invoice.")
_OF_DEPOSITS = ("checkout.session.", "refund.", "charge.refund", "charge.dispute.")
_OWNER = "SELECT tenant_id FROM stripe_ids WHERE id = $1"
_DEPOSIT = "SELECT booking_id FROM deposits WHERE account_id = $1 AND (session_id = $2 OR payment_id = $3)"


def _id(value: object) -> str | None:
    return printable(value) if isinstance(value, str) else None


async def _work_for(tx: Transaction, event: Event) -> tuple[Signal, UUID] | None:
    about = event.data.about
    if not event.account:
        return (REFRESH_SUBSCRIPTION, tx.tenant_id) if event.type.startswith(_OF_PLANS) else None
    if event.type.startswith("account."):
        return REFRESH_ACCOUNT, tx.tenant_id
    if not event.type.startswith(_OF_DEPOSITS):
        return None
    # By the ids that we stored. Metadata proves nothing: an account's owner can write any.
    booking_id = await tx.sql.fetchval(_DEPOSIT, event.account, _id(about.id), _id(about.payment_intent))
    return (DEPOSIT_CHANGED, booking_id) if booking_id else None


async def receive_event(runtime: Runtime, body: bytes, header: str, *, connect: bool) -> None:
    """What is signed but not ours is dropped quietly, or Stripe would send it for three days."""
    settings = runtime.settings
    if not (secret := settings.stripe_connect_secret if connect else settings.stripe_webhook_secret):
        raise NotFound("There is nothing here.")
    event = stripe_for(settings).read_event(body, header, secret, Event)
    if event.livemode != is_live(settings) or connect != bool(event.account):
        return
    whose = _id(event.account or event.data.about.customer)
    if found := await runtime.database.lookup(_OWNER, whose):
        async with runtime.database.transaction(found[0]) as tx:
            if (work := await _work_for(tx, event)) and await is_first(tx, f"event {_id(event.id)}"):
                await work[0].enqueue(tx, work[1])


async def receive_account_event(runtime: Runtime, body: bytes, header: str) -> None:
    """Accounts v2 tells the platform itself about its accounts, in a form and with a secret of their own."""
    settings = runtime.settings
    if not settings.stripe_accounts_secret:
        raise NotFound("There is nothing here.")
    event = stripe_for(settings).read_event(body, header, settings.stripe_accounts_secret, ThinEvent)
    if event.livemode != is_live(settings) or not event.type.startswith("v2.core.account"):
        return
    account = _id(event.related_object.id) if event.related_object else None
    if found := await runtime.database.lookup(_OWNER, account):
        async with runtime.database.transaction(found[0]) as tx:
            if await is_first(tx, f"event {_id(event.id)}"):
                await REFRESH_ACCOUNT.enqueue(tx, tx.tenant_id)
