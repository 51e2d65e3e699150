"""What a customer may change and what it costs them, and the writes behind service.py's changes."""

from datetime import datetime, timedelta

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.booking import STANDING, Booking
from deskbell.scheduling.classes import get_session
from deskbell.scheduling.deposits import keep_refundable, note_late_move, settle_cancelled
from deskbell.scheduling.needs import Part, Plan, Visit
from deskbell.scheduling.occupying import (
    TimeNotFree,
    find_plan,
    occupy,
    plan_times,
    vacate,
)
from deskbell.scheduling.spans import moment_of
from deskbell.scheduling.tables import BookingStatus
from deskbell.tenants.business import Business, Calendar

MOVABLE = ("confirmed", "awaiting_approval")


def customer_may_change(business: Business, booking: Booking, now: datetime) -> bool:
    """Ask before a customer moves or cancels. A request that is not yet confirmed has no cut-off."""
    hours = business.profile.booking.cutoff_hours if booking.status == "confirmed" else 0
    return booking.status in STANDING and booking.told_start - now > timedelta(hours=hours)


def forfeits_deposit(booking: Booking, now: datetime) -> bool:
    """If its customer cancels now. A request that was never accepted forfeits nothing."""
    deposit = booking.deposit
    return bool(deposit and booking.was_confirmed and not deposit.is_refundable(booking.told_start, now))


def loses_payment(booking: Booking, now: datetime) -> bool:
    """Tell its customer before they cancel or move it."""
    return bool(booking.deposit and booking.deposit.status == "paid" and forfeits_deposit(booking, now))


async def set_status(
    tx: Transaction, booking: Booking, status: BookingStatus, *, keep_deposit: bool = False
) -> None:
    if status == "cancelled" and booking.deposit:
        await settle_cancelled(tx, booking.id, booking.deposit, keep=keep_deposit)
    if status in ("cancelled", "no_show"):
        await vacate(tx, booking.id)
    await tx.sql.execute(
        """UPDATE bookings SET status = $2, was_confirmed = was_confirmed OR $2 = 'confirmed',
                               sequence = sequence + (was_confirmed AND $2 IN ('confirmed', 'cancelled'))::int
           WHERE id = $1""",
        *(booking.id, status),
    )


async def take_time_back(tx: Transaction, business: Business, booking: Booking, now: datetime) -> None:
    """Of a no-show: its seats, or its own people, even if they have left since, and any free units."""
    gone = Conflict("Its time has gone to someone else since, so it stays a no-show.")
    if booking.session_id:
        session = await get_session(tx, business, booking.session_id, now)
        if session.cancelled:
            raise Conflict("This session is cancelled.")
        if session.seats_taken + booking.seats > session.seats:
            raise gone
        return
    parts = zip((await booked_visit(tx, business, booking)).parts, booking.lines, strict=True)
    visit = Visit([Part(part.service, [Calendar(line.calendar_id, None)]) for part, line in parts])
    try:
        plan = await find_plan(tx, business, visit, booking.start, now, rules="overlap")
    except TimeNotFree:
        raise gone from None
    async with tx.all_or_nothing():
        await occupy(tx, plan.occupied, booking_id=booking.id)


async def place(
    tx: Transaction, booking: Booking, plan: Plan, status: BookingStatus, *, overridden: bool
) -> None:
    async with tx.all_or_nothing():
        await vacate(tx, booking.id)
        await occupy(tx, plan.occupied, booking_id=booking.id)
    await tx.sql.executemany(
        """UPDATE booking_lines SET calendar_id = $3, starts_at = $4, minutes = $5
           WHERE booking_id = $1 AND position = $2""",
        [
            (booking.id, position, line.calendar.id, moment_of(line.start), line.service.minutes)
            for position, line in enumerate(plan.lines)
        ],
    )
    await tx.sql.execute(
        """UPDATE bookings SET starts_at = $2, ends_at = $3, arrives_from = $4, arrives_by = $5, status = $6,
                               session_id = $7, overridden = $8, accepted_clashes = NULL,
                               sequence = sequence + was_confirmed::int
           WHERE id = $1""",
        *(booking.id, *plan_times(plan), status, plan.session_id, overridden),
    )


async def adjust_refund(
    tx: Transaction, booking: Booking, plan: Plan, now: datetime, *, by_customer: bool
) -> None:
    """A move neither wins a refund back for its customer nor, when the business makes it, costs them one."""
    if by_customer and forfeits_deposit(booking, now):
        await note_late_move(tx, booking.id)
    elif not by_customer and booking.deposit and not forfeits_deposit(booking, now):
        told = moment_of(plan.arrival[0] if plan.arrival else plan.start)
        await keep_refundable(tx, booking.id, booking.deposit, told, now)
