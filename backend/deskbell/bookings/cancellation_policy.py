"""Until when a customer may cancel or move a booking, and what that does to their deposit."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import VisitPlan
from deskbell.bookings.queries.bookings import update_deposit
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, Deposit
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business


def can_customer_change(business: Business, booking: Booking, now: datetime) -> bool:
    """Whether the customer may still move or cancel. A request that is not yet confirmed has no cut-off."""
    hours = business.profile.booking.cutoff_hours if booking.status == "confirmed" else 0
    return booking.status in ACTIVE_STATUSES and booking.customer_start - now > timedelta(hours=hours)


def forfeits_deposit(booking: Booking, now: datetime) -> bool:
    """Whether cancelling now would cost the deposit. A request that was never accepted forfeits nothing."""
    deposit = booking.deposit
    return bool(deposit and booking.was_confirmed and not deposit.is_refundable(booking.customer_start, now))


def forfeits_paid_deposit(booking: Booking, now: datetime) -> bool:
    """Whether to warn the customer before they cancel or move."""
    return bool(booking.deposit and booking.deposit.status == "paid" and forfeits_deposit(booking, now))


async def update_refund_terms_after_move(
    tx: Transaction, booking: Booking, plan: VisitPlan, now: datetime, *, by_customer: bool
) -> None:
    """A move neither wins a refund back for its customer nor, when the business makes it, costs them one."""
    if by_customer and forfeits_deposit(booking, now):
        await update_deposit(tx, booking.id, moved_late=True)
    elif not by_customer and booking.deposit and not forfeits_deposit(booking, now):
        new_start = from_minute(plan.arrival[0] if plan.arrival else plan.start)
        if not booking.deposit.is_refundable(new_start, now):  # The customer could not have given notice.
            await update_deposit(tx, booking.id, hours=0)


async def cancel_deposit(tx: Transaction, booking_id: UUID, deposit: Deposit, *, keep: bool) -> None:
    if status := {"due": "unpaid", "paid": "kept" if keep else "refunding"}.get(deposit.status):
        await update_deposit(tx, booking_id, status=status)
        await DEPOSIT_CHANGED.enqueue(tx, booking_id)
