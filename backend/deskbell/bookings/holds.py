"""Holds a time for a conversation, and turns the hold into a booking. A conversation has at most one."""

from datetime import datetime
from uuid import UUID

from deskbell.availability.visits import VisitPlan
from deskbell.bookings.availability import find_plan
from deskbell.bookings.queries.bookings import insert_bookings
from deskbell.bookings.queries.holds import delete_conversation_hold, delete_hold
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
    await delete_conversation_hold(tx, conversation_id)


async def create_hold(
    tx: Transaction, business: Business, request: BookingRequest, now: datetime, until: datetime
) -> VisitPlan:
    """Replaces the conversation's hold. Raises TimeNotFree."""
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
    """Stores a booking in place of `held`, expired or not, if the time is free. Raises TimeNotFree."""
    replacing = held.id if held else None
    offered_at = held.since if held and held.until > now else None
    plan = await find_plan(
        tx,
        business,
        request.visit,
        request.start,
        now,
        rules=request.rules,
        replacing=replacing,
        offered_at=offered_at,
    )
    contact_id = await upsert_contact(tx, request.customer.attendee, "customer", request.conversation_id)
    new = PlannedBooking(new_id(), request, plan, status, contact_id=contact_id)
    await _replace_hold(tx, business, held, new, now)
    return new.id


async def _replace_hold(
    tx: Transaction, business: Business, old: Hold | None, new: PlannedBooking, now: datetime
) -> None:
    if old:
        await delete_hold(tx, old.id)
    await insert_bookings(tx, business, [new], now)
