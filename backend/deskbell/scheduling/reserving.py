"""Holding a time and booking it. A hold is a booking that lapses, and a chat has at most one."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.contacts import record_contact
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.ids import new_id
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.effects import after_change
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Plan, Visit
from deskbell.scheduling.occupying import (
    find_plan,
    forget_lapsed_holds,
    lock_calendars,
    occupy,
    plan_times,
    save_lines,
)
from deskbell.scheduling.tables import BookingStatus, Customer
from deskbell.tenants.business import Business


class Request(Struct, frozen=True, kw_only=True):
    visit: Visit
    start: datetime
    """One of the listed times: for an arrival window, its beginning."""
    customer: Customer
    conversation_id: UUID | None = None
    rules: Rules = "all"
    """Fewer are an owner's decision. Under "overlap" the booking is marked as overridden."""


class Hold(Struct, frozen=True):
    id: UUID
    since: datetime
    until: datetime


async def find_hold(tx: Transaction, conversation_id: UUID | None) -> Hold | None:
    query = "SELECT id, created_at, held_until FROM bookings WHERE conversation_id = $1 AND status = 'held'"
    row = conversation_id and await tx.sql.fetchrow(query, conversation_id)
    return Hold(*row) if row else None


async def release_hold(tx: Transaction, conversation_id: UUID) -> None:
    await lock_calendars(tx)
    await tx.sql.execute(
        "DELETE FROM bookings WHERE conversation_id = $1 AND status = 'held'", conversation_id
    )


async def hold(
    tx: Transaction, business: Business, request: Request, now: datetime, until: datetime
) -> tuple[UUID, Plan]:
    """Replaces the chat's hold. The plan says with whom, how long and at what price. Raises TimeNotFree."""
    old = await find_hold(tx, request.conversation_id)
    return await _reserve(tx, business, request, now, "held", old, until)


async def book(
    tx: Transaction,
    business: Business,
    request: Request,
    now: datetime,
    *,
    by_owner: bool = False,
    to_be_paid: bool = False,
    held: Hold | None = None,
) -> Booking:
    """Replaces `held` or the chat's hold, lapsed or not, if the time still stands. Raises TimeNotFree."""
    status: BookingStatus = "confirmed"
    if to_be_paid:
        status = "awaiting_payment"
    elif not by_owner and any(part.service.approval for part in request.visit.parts):
        status = "awaiting_approval"
    held = held or await find_hold(tx, request.conversation_id)
    booking_id, _ = await _reserve(tx, business, request, now, status, held)
    if contact_id := await record_contact(tx, request.customer.attendee, "customer", request.conversation_id):
        await tx.sql.execute("UPDATE bookings SET contact_id = $2 WHERE id = $1", booking_id, contact_id)
    booking = await get_booking(tx, business, booking_id)
    await after_change(tx, business, None, booking, now)
    return booking


INSERT_BOOKING = """
    WITH replaced AS (DELETE FROM bookings WHERE $1::uuid IS NOT NULL AND id = $1)
    INSERT INTO bookings (tenant_id, id, created_at, status, held_until, was_confirmed, overridden,
                          starts_at, ends_at, arrives_from, arrives_by, session_id, seats,
                          name, email, phone, timezone, language, answers, conversation_id, sequence)
    VALUES ($2, $3, $4, $5, $6, $5 = 'confirmed', $7, $8, $9, $10, $11, $12, $13,
            $14, $15, $16, $17, $18, $19, $20, 0)
"""


def booking_values(
    tx: Transaction,
    booking_id: UUID,
    request: Request,
    plan: Plan,
    now: datetime,
    status: BookingStatus,
    held_until: datetime | None = None,
    replacing: UUID | None = None,
) -> tuple[object, ...]:
    """For INSERT_BOOKING."""
    customer, attendee = request.customer, request.customer.attendee
    remote = all(line.service.remote for line in plan.lines)
    return (
        *(replacing, tx.tenant_id, booking_id, now, status, held_until, request.rules == "overlap"),
        *(*plan_times(plan), plan.session_id, plan.seats),
        *(attendee.name or "", attendee.email, attendee.phone, customer.timezone if remote else None),
        *(customer.language, to_json(customer.answers), request.conversation_id),
    )


async def _reserve(
    tx: Transaction,
    business: Business,
    request: Request,
    now: datetime,
    status: BookingStatus,
    old: Hold | None,
    held_until: datetime | None = None,
) -> tuple[UUID, Plan]:
    business.refuse_if_closed()
    booking_id, replacing = new_id(), old.id if old else None
    plan = await find_plan(
        *(tx, business, request.visit, request.start, now),
        rules=request.rules,
        replacing=replacing,
        offered_at=old.since if old and old.until > now and not held_until else None,
    )
    async with tx.all_or_nothing():
        await forget_lapsed_holds(tx, now)
        values = booking_values(tx, booking_id, request, plan, now, status, held_until, replacing)
        await tx.sql.execute(INSERT_BOOKING, *values)
        await occupy(tx, plan.occupied, booking_id=booking_id, held_until=held_until)
        await save_lines(tx, business, {booking_id: plan})
    return booking_id, plan
