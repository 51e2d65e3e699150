"""Holds a time during a chat, and turns the hold into a booking. A hold expires, and a chat has at most
one.
"""

from datetime import datetime
from uuid import UUID

from deskbell.availability.visits import VisitPlan
from deskbell.bookings.availability import find_plan
from deskbell.bookings.queries.bookings import insert_bookings
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import BookingRequest, BookingStatus, Hold, PlannedBooking
from deskbell.bookings.signals import enqueue_hold_expiry_checks
from deskbell.bookings.waitlist_holds import hold_for_waitlist, lock_and_expire_holds
from deskbell.contacts.service import upsert_contact
from deskbell.database.transaction import Transaction
from deskbell.infra.ids import new_id
from deskbell.tenants.business import Business


async def release_hold(tx: Transaction, conversation_id: UUID) -> None:
    await lock_bookings(tx)
    await tx.sql.execute(
        "DELETE FROM bookings WHERE conversation_id = $1 AND status = 'held'", conversation_id
    )


async def create_hold(
    tx: Transaction, business: Business, request: BookingRequest, now: datetime, until: datetime
) -> VisitPlan:
    """Replaces the chat's hold. The plan says with whom, how long and at what price. Raises TimeNotFree."""
    business.require_open()
    old, has_waitlist = await lock_and_expire_holds(tx, business, now, request.conversation_id)
    plan = await find_plan(tx, business, request.visit, request.start, now, replacing=old.id if old else None)
    await _replace_hold(tx, business, old, PlannedBooking(new_id(), request, plan, "held", until), now)
    if has_waitlist:
        if old:
            await hold_for_waitlist(tx, business, now)
        await enqueue_hold_expiry_checks(tx, now, request.conversation_id)
    return plan


async def create_booking(
    tx: Transaction,
    business: Business,
    request: BookingRequest,
    now: datetime,
    status: BookingStatus,
    held: Hold | None,
) -> UUID:
    """Stores a booking in place of `held`, lapsed or not, if the time still stands. Raises TimeNotFree."""
    plan = await find_plan(
        *(tx, business, request.visit, request.start, now),
        rules=request.rules,
        replacing=held.id if held else None,
        offered_at=held.since if held and held.until > now else None,
    )
    contact_id = await upsert_contact(tx, request.customer.attendee, "customer", request.conversation_id)
    new = PlannedBooking(new_id(), request, plan, status, contact_id=contact_id)
    await _replace_hold(tx, business, held, new, now)
    return new.id


async def _replace_hold(
    tx: Transaction, business: Business, old: Hold | None, new: PlannedBooking, now: datetime
) -> None:
    if old:
        await tx.sql.execute("DELETE FROM bookings WHERE id = $1", old.id)
    await insert_bookings(tx, business, [new], now)
