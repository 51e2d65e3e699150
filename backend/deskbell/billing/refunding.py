"""Giving a deposit back, once. Stripe's own lists of refunds and disputes say what has happened so far."""

from contextlib import suppress
from uuid import UUID

from deskbell.billing.deposits import load_deposit, save_deposit, tell_of_deposit
from deskbell.billing.mirroring import until_stored
from deskbell.billing.money import from_units
from deskbell.billing.remote import Dispute, KeyRefused, Refund, StripeRefused, stripe_for
from deskbell.billing.tables import DepositRow
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.scheduling.deposits import DEPOSIT_CHANGED, DepositStatus, DisputeStatus
from deskbell.tasks.service import remove_task
from deskbell.tenants.business import Business

REFUNDABLE = ("paid", "kept", "refund_failed")
_FAILED = ("failed", "canceled")
_CLOSED = ("won", "warning_closed", "prevented")

_DISPUTED = (
    "The customer has asked their bank for it back. Answer the dispute in Stripe, by the date given there."
)
_NOT_WHILE_DISPUTED = "The payment is disputed. Do not pay it back another way: the bank may return it too."
_TRY_AGAIN = "Try again from the booking, or pay the customer back another way."


def _failures(refunds: list[Refund]) -> int:
    return sum(each.status in _FAILED for each in refunds)


def _given_back(refunds: list[Refund]) -> int:
    return sum(each.amount for each in refunds if each.status not in _FAILED)


def _is_covered(row: DepositRow, refunds: list[Refund]) -> bool:
    return _given_back(refunds) >= row.charged


def _dispute_status(disputes: list[Dispute]) -> DisputeStatus | None:
    if not (standing := {each.status for each in disputes}.difference(_CLOSED)):
        return "closed" if disputes else None
    return "lost" if standing == {"lost"} else "open"


def status_after(row: DepositRow, refunds: list[Refund]) -> DepositStatus:
    """Refunds that the owner makes in Stripe count too."""
    if _is_covered(row, refunds):
        return "refunded" if all(each.status in ("succeeded", *_FAILED) for each in refunds) else "refunding"
    if row.status in ("refunding", "refunded") and _failures(refunds) > row.failed_refunds:
        return "refund_failed"
    return row.status


async def _disputes(settings: Settings, row: DepositRow) -> list[Dispute] | None:
    """None if Stripe will not say."""
    assert row.payment_id
    with suppress(StripeRefused, KeyRefused):
        return await stripe_for(settings).disputes(row.payment_id, row.account_id)
    return None


async def _refund_if_owed(settings: Settings, row: DepositRow, disputes: list[Dispute]) -> list[Refund]:
    """What the customer's bank has taken back counts as a refund."""
    assert row.payment_id
    stripe, payment = stripe_for(settings), (row.payment_id, row.account_id)
    taken_back = [Refund(each.amount, "succeeded") for each in disputes if each.status == "lost"]
    refunds = await stripe.refunds(*payment) + taken_back
    if status_after(row, refunds) != "refunding" or _is_covered(row, refunds):
        return refunds
    try:
        await stripe.refund_the_rest(*payment)
    except StripeRefused:
        if not _is_covered(row, await stripe.refunds(*payment)):  # Someone else may just have done it.
            raise
    return await stripe.refunds(*payment) + taken_back


async def follow_refunds(runtime: Runtime, business: Business, booking_id: UUID) -> None:
    settings = runtime.settings

    async def attempt() -> bool:
        async with runtime.database.transaction(business.id) as tx:
            seen, _ = await load_deposit(tx, business, booking_id)
        if not seen.payment_id:
            return True
        disputes, refunds = await _disputes(settings, seen), None
        cause = "The customer’s bank did not take it."
        try:
            refunds = await _refund_if_owed(settings, seen, disputes or [])
        except StripeRefused as refusal:
            cause = str(refusal)
        async with runtime.database.transaction(business.id) as tx:
            row, _ = await load_deposit(tx, business, booking_id)
            if row.version != seen.version:
                return False
            _copy(refunds, disputes, row)
            await save_deposit(tx, row)
            if row.dispute == "open":
                await tell_of_deposit(
                    tx, settings, business, row, "A deposit is disputed", _DISPUTED, topic="dispute"
                )
            if row.status == "refund_failed" != seen.status:
                text = _NOT_WHILE_DISPUTED if row.dispute == "open" else f"{cause} {_TRY_AGAIN}"
                await tell_of_deposit(tx, settings, business, row, "A refund failed", text, again=True)
        return True

    await until_stored(attempt)


def _copy(refunds: list[Refund] | None, disputes: list[Dispute] | None, row: DepositRow) -> None:
    """Either is None if Stripe refused."""
    if disputes is not None:
        row.dispute = _dispute_status(disputes)
    if refunds is not None:
        row.status, row.failed_refunds = status_after(row, refunds), _failures(refunds)
        row.refunded = from_units(_given_back(refunds), row.currency)
    elif row.status == "refunding":
        row.status = "refund_failed"


async def refund_deposit(tx: Transaction, business: Business, booking_id: UUID) -> None:
    """The business's own decision, whatever the policy. The booking stays as it is."""
    row, _ = await load_deposit(tx, business, booking_id)
    if row.status not in REFUNDABLE:
        raise Conflict("This deposit has not been paid, or has been refunded already.")
    row.status = "refunding"
    await save_deposit(tx, row)
    await remove_task(tx, f"deposit {row.id}")
    await DEPOSIT_CHANGED.enqueue(tx, booking_id)
