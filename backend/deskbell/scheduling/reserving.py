"""Holding a time and booking it. A hold is a booking that lapses, and a chat has at most one."""

from datetime import datetime
from uuid import UUID

from deskbell.contacts.contacts import record_contact
from deskbell.infra.database import Transaction
from deskbell.infra.ids import new_id
from deskbell.scheduling.freeing import watch_holds
from deskbell.scheduling.needs import Plan
from deskbell.scheduling.occupying import Hold, find_plan, lock_calendars
from deskbell.scheduling.setting_aside import set_aside, wait_in_line
from deskbell.scheduling.storing import NewBooking, store
from deskbell.scheduling.storing import Request as Request
from deskbell.scheduling.tables import BookingStatus
from deskbell.tenants.business import Business


async def find_hold(tx: Transaction, conversation_id: UUID) -> Hold | None:
    query = "SELECT id, created_at, held_until FROM bookings WHERE conversation_id = $1 AND status = 'held'"
    row = await tx.sql.fetchrow(query, conversation_id)
    return Hold(*row) if row else None


async def release_hold(tx: Transaction, conversation_id: UUID) -> None:
    await lock_calendars(tx)
    await tx.sql.execute(
        "DELETE FROM bookings WHERE conversation_id = $1 AND status = 'held'", conversation_id
    )


async def hold(tx: Transaction, business: Business, request: Request, now: datetime, until: datetime) -> Plan:
    """Replaces the chat's hold. The plan says with whom, how long and at what price. Raises TimeNotFree."""
    business.refuse_if_closed()
    old, someone_waits = await wait_in_line(tx, business, now, request.conversation_id)
    plan = await find_plan(tx, business, request.visit, request.start, now, replacing=old.id if old else None)
    await _replace(tx, business, old, NewBooking(new_id(), request, plan, "held", until), now)
    if someone_waits:
        if old:
            await set_aside(tx, business, now)
        await watch_holds(tx, now, request.conversation_id)
    return plan


async def reserve(
    tx: Transaction,
    business: Business,
    request: Request,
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
    contact_id = await record_contact(tx, request.customer.attendee, "customer", request.conversation_id)
    new = NewBooking(new_id(), request, plan, status, contact_id=contact_id)
    await _replace(tx, business, held, new, now)
    return new.id


async def _replace(
    tx: Transaction, business: Business, old: Hold | None, new: NewBooking, now: datetime
) -> None:
    if old:
        await tx.sql.execute("DELETE FROM bookings WHERE id = $1", old.id)
    await store(tx, business, [new], now)
