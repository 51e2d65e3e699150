"""Holds freed time for the waitlist, in order, in the transaction that freed it."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.free_times import last_bookable_day
from deskbell.availability.spans import from_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import find_plan, list_free_starts, load_booked_visit
from deskbell.bookings.queries import waitlist as queries
from deskbell.bookings.queries.bookings import get_booking, get_created_at, insert_bookings
from deskbell.bookings.queries.classes import list_session_starts
from deskbell.bookings.queries.holds import delete_expired_holds, delete_hold, expire_other_holds
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import (
    BookingRequest,
    Hold,
    PlannedBooking,
    TimeNotFree,
    WaitlistPreferences,
    WaitlistStatus,
)
from deskbell.bookings.signals import OFFER_WITHDRAWN, TIME_FREED, WAITLIST_ENTRY_CLOSED
from deskbell.bookings.tables import WaitlistRow
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.mail.queries import cancel_emails_about
from deskbell.tenants.business import Business
from deskbell.tenants.queries import load_business

HOLD_GRACE_PERIOD = timedelta(minutes=10)
"""A hold outlasts its offer, so that the time is not public before the job gives it to the next."""
MAX_CAP_PERIOD = timedelta(days=8)


def has_open_offer(row: WaitlistRow, now: datetime) -> bool:
    return bool(row.status == "offered" and row.booking_id and row.offered_until and row.offered_until > now)


async def close_waitlist_entry(tx: Transaction, row: WaitlistRow, status: WaitlistStatus) -> None:
    """Call under the lock."""
    row.status = status
    await tx.save(row)
    await delete_hold(tx, row.booking_id)
    await cancel_emails_about(tx, row.id)
    tx.notify(tx.tenant_id)


async def find_bookable_offer(
    tx: Transaction, business: Business, row: WaitlistRow, now: datetime
) -> tuple[BookingRequest, Hold] | None:
    """What is held for this entry, if it can still be booked with the staff that it was offered with."""
    if not (has_open_offer(row, now) and row.booking_id and row.offered_until):
        return None
    held = await get_booking(tx, business, row.booking_id)
    since = await get_created_at(tx, held.id)
    try:
        wanted = build_visit(business, row.wish.services, row.wish.seats)
        visit = await load_booked_visit(tx, business, held)
        plan = await find_plan(
            tx, business, visit, held.customer_start, now, replacing=held.id, offered_at=since
        )
    except (BadInput, TimeNotFree):
        return None
    for (_, named), part, line, placed in zip(
        row.wish.services, wanted.parts, held.lines, plan.lines, strict=True
    ):
        any_teacher = held.session_id and not named
        if placed.calendar.id != line.calendar_id or not (any_teacher or placed.calendar in part.calendars):
            return None
    request = BookingRequest(visit=visit, start=held.customer_start, customer=row.customer)
    return request, Hold(held.id, since, row.offered_until)


async def _close_impossible_entries(
    tx: Transaction, business: Business, entries: list[WaitlistRow], now: datetime
) -> None:
    """Closes entries whose service or person has gone, or whose sessions are all cancelled or dropped."""
    sessions = await list_session_starts(tx, now, max(row.latest for row in entries))

    def is_impossible(wish: WaitlistPreferences) -> bool:
        try:
            service = build_visit(business, wish.services, wish.seats).first
        except BadInput:
            return True
        if not service.seats or business.today(wish.latest) > last_bookable_day(business, now):
            return False
        service_id = business.service_ids[service.key]
        cancelled = [off for id_, start, off in sessions if id_ == service_id and wish.accepts(start)]
        # A period may have none left only because its sessions have taken place.
        return all(cancelled) if cancelled else wish.ends_at_exact_time

    for row in entries:
        if row.status == "waiting" and is_impossible(row.wish):
            await close_waitlist_entry(tx, row, "lapsed")
            await WAITLIST_ENTRY_CLOSED.enqueue(tx, row.id)


async def _withdraw_offer(tx: Transaction, row: WaitlistRow) -> None:
    """Takes back an offer that can no longer be booked. The entry keeps its position."""
    await delete_hold(tx, row.booking_id)
    row.status = "waiting"
    row.booking_id = None
    row.offered_until = None
    await tx.save(row)
    await cancel_emails_about(tx, row.id)
    if await queries.was_emailed(tx, row.id, "offer"):
        await OFFER_WITHDRAWN.enqueue(tx, row.id)
    # An offer is mailed once, and the next is a new one.
    await queries.detach_emails(tx, row.id)
    tx.notify(tx.tenant_id)


async def hold_for_waitlist(
    tx: Transaction, business: Business, now: datetime, near: datetime | None = None
) -> None:
    """Closes expired entries and holds free times for the others. A job emails the offers.

    `near` is the start of what came free, if that was one visit.
    """
    await lock_bookings(tx)
    entries = await queries.list_open_waitlist_rows(tx)
    unavailable = set[WaitlistPreferences]()
    for row in entries:
        unexpired = row.status == "offered" and row.offered_until and row.offered_until > now
        if unexpired and not await find_bookable_offer(tx, business, row, now):
            near = None
            await _withdraw_offer(tx, row)
        if not has_open_offer(row, now) and (row.status == "offered" or row.latest <= now):
            near = None if row.status == "offered" else near
            await close_waitlist_entry(tx, row, "lapsed")
    if entries and not near:
        await _close_impossible_entries(tx, business, entries, now)
    for row in entries:
        wish = row.wish
        could_gain = not near or wish.earliest - MAX_CAP_PERIOD < near < wish.latest + MAX_CAP_PERIOD
        if row.status == "waiting" and could_gain and wish not in unavailable:
            if await _hold_first_free_time(tx, business, row, now):
                await TIME_FREED.enqueue(tx, row.id)
            else:
                unavailable.add(wish)


async def offer_freed_time(tx: Transaction, now: datetime) -> None:
    """Loads the current settings, so call it before taking the bookings lock."""
    if await queries.has_open_waitlist_entries(tx):
        await hold_for_waitlist(tx, await load_business(tx), now)


async def lock_and_expire_holds(
    tx: Transaction, business: Business, now: datetime, conversation_id: UUID | None = None
) -> tuple[Hold | None, bool]:
    """Call before taking any time. Takes the lock, and gives the waitlist what others' expired holds free.

    Returns the conversation's own hold, expired or not, and whether anyone is on the waitlist.
    """
    await lock_bookings(tx)
    expired, has_waitlist, own = await expire_other_holds(tx, now, conversation_id)
    if expired and has_waitlist:
        await hold_for_waitlist(tx, business, now)
    return own, has_waitlist


async def _hold_first_free_time(tx: Transaction, business: Business, row: WaitlistRow, now: datetime) -> bool:
    wish = row.wish
    try:
        visit = build_visit(business, wish.services, wish.seats)
        days = business.today(wish.earliest), business.today(wish.latest)
        free = map(from_minute, await list_free_starts(tx, business, visit, days, now))
        if not (start := next((at for at in free if now < at and wish.accepts(at)), None)):
            return False
        plan = await find_plan(tx, business, visit, start, now)
    except (BadInput, TimeNotFree):  # The service or the person has gone since.
        return False
    until = min(now + timedelta(minutes=business.profile.booking.offer_minutes), start)
    request = BookingRequest(visit=visit, start=start, customer=row.customer)
    held = PlannedBooking(new_id(), request, plan, "held", until + HOLD_GRACE_PERIOD)
    await delete_expired_holds(tx, now)
    await insert_bookings(tx, business, [held], now)
    row.status = "offered"
    row.booking_id = held.id
    row.offered_until = until
    await tx.save(row)
    tx.notify(business.id)
    return True
