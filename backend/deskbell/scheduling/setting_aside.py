"""Holds what has come free for the waitlist, in order. Done with the freeing, so nobody gets in first."""

from datetime import datetime, timedelta
from uuid import UUID

from sqlmodel import col, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.mail.outbox import withdraw
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.availability import list_free_starts
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.free_times import last_bookable_day
from deskbell.scheduling.freeing import OFFER_WITHDRAWN, PLACE_CLOSED, TIME_FREED, anyone_waits
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.occupying import Hold, TimeNotFree, find_plan, forget_lapsed_holds, lock_calendars
from deskbell.scheduling.spans import moment_of
from deskbell.scheduling.storing import NewBooking, Request, store
from deskbell.scheduling.tables import WaitlistRow, WaitStatus, Wish
from deskbell.tenants.business import Business, load_business

HANDING_OVER = timedelta(minutes=10)
"""A hold outlasts its offer, so that the time is not public before the job gives it to the next."""
REACH_OF_A_CAP = timedelta(days=8)


async def open_entries(tx: Transaction) -> list[WaitlistRow]:
    """In their order."""
    query = select(WaitlistRow).where(col(WaitlistRow.status).in_(["waiting", "offered"]))
    return list(await tx.all(query.order_by(col(WaitlistRow.id)).execution_options(populate_existing=True)))


def is_on_offer(row: WaitlistRow, now: datetime) -> bool:
    return bool(row.status == "offered" and row.booking_id and row.offered_until and row.offered_until > now)


async def close_entry(tx: Transaction, row: WaitlistRow, status: WaitStatus) -> None:
    """Call under the lock."""
    row.status = status
    await tx.save(row)
    await tx.sql.execute("DELETE FROM bookings WHERE id = $1 AND status = 'held'", row.booking_id)
    await withdraw(tx, row.id)
    tx.announce(tx.tenant_id)


async def was_mailed(tx: Transaction, entry_id: UUID, kind: str) -> bool:
    """Since the place last began to wait."""
    return bool(
        await tx.sql.fetchval("SELECT true FROM emails WHERE about = $1 AND kind = $2", entry_id, kind)
    )


async def standing_offer(
    tx: Transaction, business: Business, row: WaitlistRow, now: datetime
) -> tuple[Request, Hold] | None:
    """What is held for this place, if it can still be booked with the people whom it was offered with."""
    if not (is_on_offer(row, now) and row.booking_id and row.offered_until):
        return None
    held = await get_booking(tx, business, row.booking_id)
    since = await tx.sql.fetchval("SELECT created_at FROM bookings WHERE id = $1", held.id)
    try:
        wanted = visit_of(business, row.wish.services, row.wish.seats)
        visit = await booked_visit(tx, business, held)
        plan = await find_plan(tx, business, visit, held.told_start, now, replacing=held.id, offered_at=since)
    except (BadInput, TimeNotFree):
        return None
    for (_, named), part, line, placed in zip(
        row.wish.services, wanted.parts, held.lines, plan.lines, strict=True
    ):
        any_teacher = held.session_id and not named
        if placed.calendar.id != line.calendar_id or not (any_teacher or placed.calendar in part.calendars):
            return None
    request = Request(visit=visit, start=held.told_start, customer=row.customer)
    return request, Hold(held.id, since, row.offered_until)


_SESSIONS_AHEAD = """
    SELECT service_id, starts_at, cancelled FROM class_sessions WHERE starts_at > $1 AND starts_at <= $2
"""


async def _close_hopeless(
    tx: Transaction, business: Business, entries: list[WaitlistRow], now: datetime
) -> None:
    """Places whose service or person has gone, or whose every session is cancelled or has been dropped."""
    sessions = await tx.sql.fetch(_SESSIONS_AHEAD, now, max(row.latest for row in entries))

    def is_hopeless(wish: Wish) -> bool:
        try:
            service = visit_of(business, wish.services, wish.seats).first
        except BadInput:
            return True
        if not service.seats or business.today(wish.latest) > last_bookable_day(business, now):
            return False
        service_id = business.service_ids[service.key]
        cancelled = [off for id_, start, off in sessions if id_ == service_id and wish.suits(start)]
        # A period may have none left only because its sessions have taken place.
        return all(cancelled) if cancelled else wish.ends_with_one_start

    for row in entries:
        if row.status == "waiting" and is_hopeless(row.wish):
            await close_entry(tx, row, "lapsed")
            await PLACE_CLOSED.enqueue(tx, row.id)


async def _wait_again(tx: Transaction, row: WaitlistRow) -> None:
    """What was on offer was taken away, as when a class is called off. That costs nobody their place."""
    await tx.sql.execute("DELETE FROM bookings WHERE id = $1 AND status = 'held'", row.booking_id)
    row.status, row.booking_id, row.offered_until = "waiting", None, None
    await tx.save(row)
    await withdraw(tx, row.id)
    if await was_mailed(tx, row.id, "offer"):
        await OFFER_WITHDRAWN.enqueue(tx, row.id)
    # An offer is mailed once, and the next is a new one.
    await tx.sql.execute("UPDATE emails SET about = NULL WHERE about = $1", row.id)
    tx.announce(tx.tenant_id)


async def set_aside(tx: Transaction, business: Business, now: datetime, near: datetime | None = None) -> None:
    """`near` is the start of what came free, if that was one visit. A job mails the offers."""
    await lock_calendars(tx)
    entries, in_vain = await open_entries(tx), set[Wish]()
    for row in entries:
        unexpired = row.status == "offered" and row.offered_until and row.offered_until > now
        if unexpired and not await standing_offer(tx, business, row, now):
            near = None
            await _wait_again(tx, row)
        if not is_on_offer(row, now) and (row.status == "offered" or row.latest <= now):
            near = None if row.status == "offered" else near
            await close_entry(tx, row, "lapsed")
    if entries and not near:
        await _close_hopeless(tx, business, entries, now)
    for row in entries:
        wish = row.wish
        could_gain = not near or wish.earliest - REACH_OF_A_CAP < near < wish.latest + REACH_OF_A_CAP
        if row.status == "waiting" and could_gain and wish not in in_vain:
            if await _hold_first_free(tx, business, row, now):
                await TIME_FREED.enqueue(tx, row.id)
            else:
                in_vain.add(wish)


async def offer_freed_time(tx: Transaction, now: datetime) -> None:
    """By the settings as they are now. Call before taking the calendars' lock."""
    if await anyone_waits(tx):
        await set_aside(tx, await load_business(tx), now)


_LINE = """
    WITH lapsed AS (
        DELETE FROM bookings
        WHERE status = 'held' AND held_until <= $1 AND (conversation_id = $2) IS NOT true RETURNING true
    )
    SELECT EXISTS (SELECT FROM lapsed), EXISTS (SELECT FROM waitlist WHERE status IN ('waiting', 'offered')),
           own.id, own.created_at, own.held_until
    FROM (SELECT) one LEFT JOIN bookings own ON own.conversation_id = $2 AND own.status = 'held'
"""


async def wait_in_line(
    tx: Transaction, business: Business, now: datetime, conversation_id: UUID | None = None
) -> tuple[Hold | None, bool]:
    """Comes before taking any time: it takes the lock, and the waitlist gets what others' holds have let go.

    Returns the chat's own hold, lapsed or not, and whether anyone is on the waitlist.
    """
    await lock_calendars(tx)
    (lapsed, someone_waits, *own), *_ = await tx.sql.fetch(_LINE, now, conversation_id)
    if lapsed and someone_waits:
        await set_aside(tx, business, now)
    return Hold(*own) if own[0] else None, someone_waits


async def _hold_first_free(tx: Transaction, business: Business, row: WaitlistRow, now: datetime) -> bool:
    wish = row.wish
    try:
        visit = visit_of(business, wish.services, wish.seats)
        days = business.today(wish.earliest), business.today(wish.latest)
        free = map(moment_of, await list_free_starts(tx, business, visit, days, now))
        if not (start := next((at for at in free if now < at and wish.suits(at)), None)):
            return False
        plan = await find_plan(tx, business, visit, start, now)
    except (BadInput, TimeNotFree):  # The service or the person has gone since.
        return False
    until = min(now + timedelta(minutes=business.profile.booking.offer_minutes), start)
    request = Request(visit=visit, start=start, customer=row.customer)
    held = NewBooking(new_id(), request, plan, "held", until + HANDING_OVER)
    await forget_lapsed_holds(tx, now)
    await store(tx, business, [held], now)
    row.status, row.booking_id, row.offered_until = "offered", held.id, until
    await tx.save(row)
    tx.announce(business.id)
    return True
