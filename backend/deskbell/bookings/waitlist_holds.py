"""Holds freed time for the waitlist, in order, in the transaction that freed it."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.free_times import last_bookable_day
from deskbell.availability.spans import from_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import find_plan, list_free_starts, load_booked_visit
from deskbell.bookings.queries.bookings import delete_expired_holds, get_booking, insert_bookings
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import has_open_waitlist_entries, list_open_waitlist_rows, was_emailed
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
    await tx.sql.execute("DELETE FROM bookings WHERE id = $1 AND status = 'held'", row.booking_id)
    await cancel_emails_about(tx, row.id)
    tx.notify(tx.tenant_id)


async def find_bookable_offer(
    tx: Transaction, business: Business, row: WaitlistRow, now: datetime
) -> tuple[BookingRequest, Hold] | None:
    """What is held for this place, if it can still be booked with the people whom it was offered with."""
    if not (has_open_offer(row, now) and row.booking_id and row.offered_until):
        return None
    held = await get_booking(tx, business, row.booking_id)
    since = await tx.sql.fetchval("SELECT created_at FROM bookings WHERE id = $1", held.id)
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


_SELECT_UPCOMING_SESSIONS = """
    SELECT service_id, starts_at, cancelled FROM class_sessions WHERE starts_at > $1 AND starts_at <= $2
"""


async def _close_impossible_entries(
    tx: Transaction, business: Business, entries: list[WaitlistRow], now: datetime
) -> None:
    """Places whose service or person has gone, or whose every session is cancelled or has been dropped."""
    sessions = await tx.sql.fetch(_SELECT_UPCOMING_SESSIONS, now, max(row.latest for row in entries))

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
    """What was on offer was taken away, as when a class is called off. That costs nobody their place."""
    await tx.sql.execute("DELETE FROM bookings WHERE id = $1 AND status = 'held'", row.booking_id)
    row.status, row.booking_id, row.offered_until = "waiting", None, None
    await tx.save(row)
    await cancel_emails_about(tx, row.id)
    if await was_emailed(tx, row.id, "offer"):
        await OFFER_WITHDRAWN.enqueue(tx, row.id)
    # An offer is mailed once, and the next is a new one.
    await tx.sql.execute("UPDATE emails SET about = NULL WHERE about = $1", row.id)
    tx.notify(tx.tenant_id)


async def hold_for_waitlist(
    tx: Transaction, business: Business, now: datetime, near: datetime | None = None
) -> None:
    """`near` is the start of what came free, if that was one visit. A job mails the offers."""
    await lock_bookings(tx)
    entries, unavailable = await list_open_waitlist_rows(tx), set[WaitlistPreferences]()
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
    """By the settings as they are now. Call before taking the calendars' lock."""
    if await has_open_waitlist_entries(tx):
        await hold_for_waitlist(tx, await load_business(tx), now)


_EXPIRE_HOLDS = """
    WITH lapsed AS (
        DELETE FROM bookings
        WHERE status = 'held' AND held_until <= $1 AND (conversation_id = $2) IS NOT true RETURNING true
    )
    SELECT EXISTS (SELECT FROM lapsed), EXISTS (SELECT FROM waitlist WHERE status IN ('waiting', 'offered')),
           own.id, own.created_at, own.held_until
    FROM (SELECT) one LEFT JOIN bookings own ON own.conversation_id = $2 AND own.status = 'held'
"""


async def lock_and_expire_holds(
    tx: Transaction, business: Business, now: datetime, conversation_id: UUID | None = None
) -> tuple[Hold | None, bool]:
    """Comes before taking any time: it takes the lock, and the waitlist gets what others' holds have let go.

    Returns the chat's own hold, lapsed or not, and whether anyone is on the waitlist.
    """
    await lock_bookings(tx)
    (lapsed, has_waitlist, *own), *_ = await tx.sql.fetch(_EXPIRE_HOLDS, now, conversation_id)
    if lapsed and has_waitlist:
        await hold_for_waitlist(tx, business, now)
    return Hold(*own) if own[0] else None, has_waitlist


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
    row.status, row.booking_id, row.offered_until = "offered", held.id, until
    await tx.save(row)
    tx.notify(business.id)
    return True
