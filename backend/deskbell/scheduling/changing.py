"""Changing a booking. Each change happens whole or not at all."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.as_booked import _given_to, booked_visit
from deskbell.scheduling.booking import STANDING, Booking, get_booking
from deskbell.scheduling.deposits import keep_refundable, note_late_move, settle_cancelled
from deskbell.scheduling.effects import after_change
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Part, Plan, Visit
from deskbell.scheduling.occupying import (
    find_plan,
    lock_calendars,
    occupy,
    plan_times,
    vacate,
)
from deskbell.scheduling.setting_aside import set_aside, wait_in_line
from deskbell.scheduling.spans import minute_of, moment_of
from deskbell.scheduling.tables import BookingStatus
from deskbell.tenants.business import Business

MOVABLE = ("confirmed", "awaiting_approval")


def customer_may_change(business: Business, booking: Booking, now: datetime) -> bool:
    """Ask before a customer moves or cancels. A request that is not yet confirmed has no cut-off."""
    hours = business.profile.booking.cutoff_hours if booking.status == "confirmed" else 0
    return booking.status in STANDING and booking.told_start - now > timedelta(hours=hours)


async def _lock(tx: Transaction, business: Business, booking_id: UUID, allowed: Sequence[str]) -> Booking:
    await lock_calendars(tx)
    booking = await get_booking(tx, business, booking_id)
    if booking.status not in allowed:
        state = booking.status.replace("no_show", "a no-show").replace("_", " ")
        raise Conflict(f"This booking is {state}, so that cannot be done.")
    return booking


async def _changed(tx: Transaction, business: Business, old: Booking) -> Booking:
    new = await get_booking(tx, business, old.id)
    await after_change(tx, business, old, new, clock.now())
    if new.status == "cancelled" or new.lines != old.lines:
        await set_aside(tx, business, clock.now(), near=old.start)
    return new


async def _set_status(
    tx: Transaction,
    business: Business,
    booking: Booking,
    status: BookingStatus,
    *,
    keep_deposit: bool = False,
) -> Booking:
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
    return await _changed(tx, business, booking)


def forfeits_deposit(booking: Booking, now: datetime) -> bool:
    """If its customer cancels now. A request that was never accepted forfeits nothing."""
    deposit = booking.deposit
    return bool(deposit and booking.was_confirmed and not deposit.is_refundable(booking.told_start, now))


def loses_payment(booking: Booking, now: datetime) -> bool:
    """Tell its customer before they cancel or move it."""
    return bool(booking.deposit and booking.deposit.status == "paid" and forfeits_deposit(booking, now))


async def cancel(
    tx: Transaction,
    business: Business,
    booking_id: UUID,
    *,
    by_customer: bool = False,
    now: datetime | None = None,
) -> Booking:
    booking = await _lock(tx, business, booking_id, STANDING)
    forfeit = by_customer and forfeits_deposit(booking, now or clock.now())
    return await _set_status(tx, business, booking, "cancelled", keep_deposit=forfeit)


async def answer_request(tx: Transaction, business: Business, booking_id: UUID, *, approved: bool) -> Booking:
    booking = await _lock(tx, business, booking_id, ["awaiting_approval"])
    return await _set_status(tx, business, booking, "confirmed" if approved else "cancelled")


async def mark_paid(tx: Transaction, business: Business, booking_id: UUID) -> Booking:
    """One that awaits payment keeps its time until this or `cancel` is called: it never lapses by itself."""
    booking = await _lock(tx, business, booking_id, ["awaiting_payment"])
    services = [business.services.get(line.service) for line in booking.lines]
    to_approve = any(service and service.approval for service in services)
    return await _set_status(tx, business, booking, "awaiting_approval" if to_approve else "confirmed")


async def record_attendance(
    tx: Transaction, business: Business, booking_id: UUID, now: datetime, *, came: bool
) -> Booking:
    """Can be corrected. A no-show frees what is left of the time."""
    booking = await _lock(tx, business, booking_id, ["confirmed", "completed", "no_show"])
    if booking.told_start > now:
        raise Conflict("This booking has not begun yet.")
    return await _set_status(tx, business, booking, "completed" if came else "no_show")


async def keep_outside_hours(tx: Transaction, business: Business, booking_id: UUID) -> None:
    await _lock(tx, business, booking_id, STANDING)
    await tx.sql.execute("UPDATE bookings SET overridden = true WHERE id = $1", booking_id)
    tx.announce(business.id)


async def move(
    tx: Transaction,
    business: Business,
    booking_id: UUID,
    start: datetime,
    now: datetime,
    *,
    staff: str | None = None,
    instead_of: str | None = None,
    rules: Rules = "all",
    by_customer: bool = False,
) -> Booking:
    """Keeps the booking's own length, buffers and price. Raises TimeNotFree."""
    await wait_in_line(tx, business, now)
    booking = await _lock(tx, business, booking_id, MOVABLE)
    visit = await booked_visit(tx, business, booking, staff, instead_of)
    plan = await find_plan(tx, business, visit, start, now, rules=rules, replacing=booking_id)
    # A time that the owner has not seen needs approval as the first did.
    ask_again = by_customer and any(part.service.approval for part in visit.parts)
    status: BookingStatus | None = "awaiting_approval" if ask_again else None
    return await _place(tx, business, booking, plan, now, rules == "overlap", status, by_customer=by_customer)


async def reassign(
    tx: Transaction,
    business: Business,
    booking_id: UUID,
    now: datetime,
    staff: str | None = None,
    *,
    instead_of: str | None = None,
) -> Booking:
    """The same time with `staff` or whoever else is free, in place of one of its people or of them all."""
    await wait_in_line(tx, business, now)
    booking = await _lock(tx, business, booking_id, MOVABLE)
    if booking.session_id:
        raise Conflict("This is a seat in a class: give the class a substitute instead.")
    kept = (await booked_visit(tx, business, booking)).parts
    others = _given_to(business, kept, staff) if staff else [_with_others(business, part) for part in kept]
    theirs = [instead_of in (None, line.staff) for line in booking.lines]
    visit = Visit([new if change else old for old, new, change in zip(kept, others, theirs, strict=True)])
    plan = await find_plan(tx, business, visit, booking.start, now, rules="off_grid", replacing=booking_id)
    if all(new.calendar.id == old.calendar_id for new, old in zip(plan.lines, booking.lines, strict=True)):
        raise Conflict("Nobody else can take this booking.")
    told = booking.arrives_by and (minute_of(booking.told_start), minute_of(booking.arrives_by))
    return await _place(tx, business, booking, replace(plan, arrival=told), now, False, None)


def _with_others(business: Business, part: Part) -> Part:
    others = [each for each in business.calendars_for(part.service) if each not in part.calendars]
    return Part(part.service, others or part.calendars)


async def _place(
    tx: Transaction,
    business: Business,
    booking: Booking,
    plan: Plan,
    now: datetime,
    overridden: bool,
    status: BookingStatus | None,
    *,
    by_customer: bool = False,
) -> Booking:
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
                               session_id = $7, overridden = $8, sequence = sequence + was_confirmed::int
           WHERE id = $1""",
        *(booking.id, *plan_times(plan), status or booking.status, plan.session_id, overridden),
    )
    if by_customer and forfeits_deposit(booking, now):
        await note_late_move(tx, booking.id)
    elif not by_customer and booking.deposit and not forfeits_deposit(booking, now):
        told = moment_of(plan.arrival[0] if plan.arrival else plan.start)
        await keep_refundable(tx, booking.id, booking.deposit, told, now)
    return await _changed(tx, business, booking)
