"""A booking's deposit, and what cancelling does to it. It is billing that moves the money."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal

DepositStatus = Literal[
    "due", "paid", "unpaid", "failed", "unknown", "kept", "refunding", "refunded", "refund_failed"
]
"""`failed`: no payment page could be made. `unknown`: Stripe would no longer say."""
DisputeStatus = Literal["open", "lost", "closed"]
"""`lost`: the bank gave the money back. `closed`: it did not."""

DEPOSIT_CHANGED = Signal("billing.deposit")
"""Its subject is the booking."""


class Deposit(Struct, frozen=True, kw_only=True):
    amount: Decimal
    status: DepositStatus
    pay_by: datetime
    refund_hours: float
    """As the customer was told when booking."""
    moved_late: bool
    """Its customer moved it when it was too late for a refund, and the new time does not bring that back."""
    refunded: Decimal
    """What has gone back or is on its way, whether from here, from Stripe's own pages or by a dispute."""
    dispute: DisputeStatus | None

    def is_refundable(self, start: datetime, now: datetime) -> bool:
        return not self.moved_late and start - now >= timedelta(hours=self.refund_hours)


async def settle_cancelled(tx: Transaction, booking_id: UUID, deposit: Deposit, *, keep: bool) -> None:
    status = {"due": "unpaid", "paid": "kept" if keep else "refunding"}.get(deposit.status)
    if status:
        change = "UPDATE deposits SET status = $2, version = version + 1 WHERE booking_id = $1"
        await tx.sql.execute(change, booking_id, status)
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)


async def note_late_move(tx: Transaction, booking_id: UUID) -> None:
    change = "UPDATE deposits SET moved_late = true, version = version + 1 WHERE booking_id = $1"
    await tx.sql.execute(change, booking_id)


async def keep_refundable(
    tx: Transaction, booking_id: UUID, deposit: Deposit, start: datetime, now: datetime
) -> None:
    """When the business moves a booking into the late period, its customer could not have given notice."""
    if not deposit.is_refundable(start, now):
        change = "UPDATE deposits SET refund_hours = 0, version = version + 1 WHERE booking_id = $1"
        await tx.sql.execute(change, booking_id)
