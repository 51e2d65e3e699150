"""Refunds a deposit at most once, and syncs its refunds and disputes from Stripe."""

from contextlib import suppress
from uuid import UUID

from deskbell.billing.deposits import from_minor_units, lock_deposit, save_deposit
from deskbell.billing.notifications import notify_owner_of_deposit
from deskbell.billing.schemas import StripeDispute, StripeKeyRejected, StripeRefund, StripeRejected
from deskbell.billing.stripe_client import VersionConflict, get_stripe, retry_on_conflict
from deskbell.billing.tables import DepositRow
from deskbell.bookings.schemas import DepositStatus, DisputeStatus
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.settings import Settings
from deskbell.runtime import Runtime
from deskbell.tasks.queries import remove_task
from deskbell.tenants.business import Business

REFUNDABLE_STATUSES = ("paid", "kept", "refund_failed")
_FAILED_REFUND_STATUSES = ("failed", "canceled")
_CLOSED_DISPUTE_STATUSES = ("won", "warning_closed", "prevented")

_DISPUTED_TEXT = (
    "The customer has asked their bank for it back. Answer the dispute in Stripe, by the date given there."
)
_REFUND_DISPUTED_TEXT = "The payment is disputed. Do not pay it back another way: the bank may return it too."
_TRY_AGAIN_TEXT = "Try again from the booking, or pay the customer back another way."


def _count_failed(refunds: list[StripeRefund]) -> int:
    return sum(each.status in _FAILED_REFUND_STATUSES for each in refunds)


def _refunded_amount(refunds: list[StripeRefund]) -> int:
    return sum(each.amount for each in refunds if each.status not in _FAILED_REFUND_STATUSES)


def _is_fully_refunded(row: DepositRow, refunds: list[StripeRefund]) -> bool:
    return _refunded_amount(refunds) >= row.charged


def _dispute_status(disputes: list[StripeDispute]) -> DisputeStatus | None:
    if not (unresolved := {each.status for each in disputes}.difference(_CLOSED_DISPUTE_STATUSES)):
        return "closed" if disputes else None
    return "lost" if unresolved == {"lost"} else "open"


def status_after_refunds(row: DepositRow, refunds: list[StripeRefund]) -> DepositStatus:
    """Refunds that the owner makes in Stripe count too."""
    if _is_fully_refunded(row, refunds):
        pending = any(each.status not in ("succeeded", *_FAILED_REFUND_STATUSES) for each in refunds)
        return "refunding" if pending else "refunded"
    if row.status in ("refunding", "refunded") and _count_failed(refunds) > row.failed_refunds:
        return "refund_failed"
    return row.status


async def _fetch_disputes(settings: Settings, row: DepositRow) -> list[StripeDispute] | None:
    """None if Stripe will not say."""
    assert row.payment_id
    with suppress(StripeRejected, StripeKeyRejected):
        return await get_stripe(settings).list_disputes(row.payment_id, row.account_id)
    return None


async def _refund_if_owed(
    settings: Settings, row: DepositRow, disputes: list[StripeDispute]
) -> list[StripeRefund]:
    """What the customer's bank has taken back counts as a refund."""
    assert row.payment_id
    stripe = get_stripe(settings)
    payment = (row.payment_id, row.account_id)
    taken_back = [StripeRefund(each.amount, "succeeded") for each in disputes if each.status == "lost"]
    refunds = await stripe.list_refunds(*payment) + taken_back
    if status_after_refunds(row, refunds) != "refunding" or _is_fully_refunded(row, refunds):
        return refunds
    try:
        await stripe.refund_remainder(*payment)
    except StripeRejected:
        # Someone else may just have done it.
        if not _is_fully_refunded(row, await stripe.list_refunds(*payment)):
            raise
    return await stripe.list_refunds(*payment) + taken_back


@retry_on_conflict
async def sync_refunds(runtime: Runtime, business: Business, booking_id: UUID) -> None:
    settings = runtime.settings
    async with runtime.database.transaction(business.id) as tx:
        seen, _ = await lock_deposit(tx, business, booking_id)
    if not seen.payment_id:
        return
    disputes = await _fetch_disputes(settings, seen)
    refunds = None
    cause = "The customer’s bank did not take it."
    try:
        refunds = await _refund_if_owed(settings, seen, disputes or [])
    except StripeRejected as error:
        cause = str(error)
    async with runtime.database.transaction(business.id) as tx:
        row, _ = await lock_deposit(tx, business, booking_id)
        if row.version != seen.version:
            raise VersionConflict
        _apply_refunds(refunds, disputes, row)
        await save_deposit(tx, row)
        if row.dispute == "open":
            await notify_owner_of_deposit(
                tx, settings, business, row, "A deposit is disputed", _DISPUTED_TEXT, topic="dispute"
            )
        if row.status == "refund_failed" and seen.status != "refund_failed":
            text = _REFUND_DISPUTED_TEXT if row.dispute == "open" else f"{cause} {_TRY_AGAIN_TEXT}"
            await notify_owner_of_deposit(tx, settings, business, row, "A refund failed", text, again=True)


def _apply_refunds(
    refunds: list[StripeRefund] | None, disputes: list[StripeDispute] | None, row: DepositRow
) -> None:
    """Either is None if Stripe refused."""
    if disputes is not None:
        row.dispute = _dispute_status(disputes)
    if refunds is not None:
        row.status = status_after_refunds(row, refunds)
        row.failed_refunds = _count_failed(refunds)
        row.refunded = from_minor_units(_refunded_amount(refunds), row.currency)
    elif row.status == "refunding":
        row.status = "refund_failed"


async def refund_deposit(tx: Transaction, business: Business, booking_id: UUID) -> None:
    """Refunds at the business's request, whatever the policy. The booking stays as it is."""
    row, _ = await lock_deposit(tx, business, booking_id)
    if row.status not in REFUNDABLE_STATUSES:
        raise Conflict("This deposit has not been paid, or has been refunded already.")
    row.status = "refunding"
    await save_deposit(tx, row)
    await remove_task(tx, f"deposit {row.id}")
    await DEPOSIT_CHANGED.enqueue(tx, booking_id)
