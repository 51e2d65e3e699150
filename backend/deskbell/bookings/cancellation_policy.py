"""Until when a customer may cancel or move a booking, and what that does to their deposit."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import VisitPlan
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, Deposit
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business


async def cancel_deposit(tx: Transaction, booking_id: UUID, deposit: Deposit, *, keep: bool) -> None:
    status = {"due": "unpaid", "paid": "kept" if keep else "refunding"}.get(deposit.status)
    if status:
        change = "UPDATE deposits SET status = $2, version = version + 1 WHERE booking_id = $1"
        await tx.sql.execute(change, booking_id, status)
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)


async def mark_moved_late(tx: Transaction, booking_id: UUID) -> None:
    change = "UPDATE deposits SET moved_late = true, version = version + 1 WHERE booking_id = $1"
    await tx.sql.execute(change, booking_id)


async def keep_deposit_refundable(
    tx: Transaction, booking_id: UUID, deposit: Deposit, start: datetime, now: datetime
) -> None:
    """When the business moves a booking into the late period, its customer could not have given notice."""
    if not deposit.is_refundable(start, now):
        change = "UPDATE deposits SET refund_hours = 0, version = version + 1 WHERE booking_id = $1"
        await tx.sql.execute(change, booking_id)


def can_customer_change(business: Business, booking: Booking, now: datetime) -> bool:
    """Ask before a customer moves or cancels. A request that is not yet confirmed has no cut-off."""
    hours = business.profile.booking.cutoff_hours if booking.status == "confirmed" else 0
    return booking.status in ACTIVE_STATUSES and booking.customer_start - now > timedelta(hours=hours)


def forfeits_deposit(booking: Booking, now: datetime) -> bool:
    """If its customer cancels now. A request that was never accepted forfeits nothing."""
    deposit = booking.deposit
    return bool(deposit and booking.was_confirmed and not deposit.is_refundable(booking.customer_start, now))


def forfeits_paid_deposit(booking: Booking, now: datetime) -> bool:
    """Tell its customer before they cancel or move it."""
    return bool(booking.deposit and booking.deposit.status == "paid" and forfeits_deposit(booking, now))


async def update_refund_terms_after_move(
    tx: Transaction, booking: Booking, plan: VisitPlan, now: datetime, *, by_customer: bool
) -> None:
    """A move neither wins a refund back for its customer nor, when the business makes it, costs them one."""
    if by_customer and forfeits_deposit(booking, now):
        await mark_moved_late(tx, booking.id)
    elif not by_customer and booking.deposit and not forfeits_deposit(booking, now):
        told = from_minute(plan.arrival[0] if plan.arrival else plan.start)
        await keep_deposit_refundable(tx, booking.id, booking.deposit, told, now)
