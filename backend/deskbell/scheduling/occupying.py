"""Taking and freeing time. All the locking rules are on this page.

1. Whoever changes bookings, sessions or the waitlist first takes the business's one lock. With a lock for
   each calendar, "anyone" would need them all anyway, and one lock cannot deadlock.
2. What is free is read under that lock, which is what keeps caps and seats.
3. The exclusion constraint has the last word on overlap.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.availability import load_diary
from deskbell.scheduling.diary import Diary
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.free_times import SHARING_DAYS, plan_at
from deskbell.scheduling.needs import Plan, Visit
from deskbell.scheduling.spans import Span, minute_of, moment_of
from deskbell.tenants.business import Business


class TimeNotFree(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "That time is not on offer: it is taken, outside working hours, too soon or too far off."
        )


async def lock_calendars(tx: Transaction) -> None:
    await tx.sql.execute("SELECT pg_advisory_xact_lock(2, hashtext($1))", tx.tenant_id.hex)


async def forget_lapsed_holds(tx: Transaction, now: datetime) -> None:
    """Call under the lock."""
    await tx.sql.execute("DELETE FROM bookings WHERE status = 'held' AND held_until <= $1", now)


async def diary_around(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    ignoring: UUID | None = None,
) -> Diary:
    """What `plan_at` needs, which includes the days over which work is shared out."""
    day = business.today(start)
    around = timedelta(days=SHARING_DAYS * any(len(part.calendars) > 1 for part in visit.parts))
    return await load_diary(tx, business, visit, (day - around, day + around), now, ignoring)


async def find_plan(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    *,
    rules: Rules = "all",
    replacing: UUID | None = None,
    offered_at: datetime | None = None,
) -> Plan:
    """Takes the lock. Notice counts from `offered_at`, so that a time being held does not become too soon."""
    if start.timestamp() % 60 or (rules == "all" and not now < start < now + timedelta(days=1000)):
        raise TimeNotFree
    await lock_calendars(tx)
    diary = await diary_around(tx, business, visit, start, now, replacing)
    if plan := plan_at(business, visit, diary, minute_of(start), offered_at or now, rules):
        return plan
    raise TimeNotFree


_OCCUPY = """
    INSERT INTO occupancies (tenant_id, session_id, held_until, booking_id, calendar_id, starts, ends)
    SELECT $1, $2, $3, * FROM unnest($4::uuid[], $5::uuid[], $6::int[], $7::int[])
    ON CONFLICT DO NOTHING RETURNING true
"""


async def occupy(
    tx: Transaction,
    occupied: Mapping[UUID, Sequence[Span]],
    *,
    booking_id: UUID | None = None,
    session_id: UUID | None = None,
    held_until: datetime | None = None,
) -> None:
    """Call under the lock, inside `all_or_nothing`, with lapsed holds forgotten."""
    await _occupy(tx, {booking_id: occupied}, session_id, held_until)


async def occupy_for_each(tx: Transaction, plans: Mapping[UUID, Plan]) -> None:
    """As `occupy`, for many bookings."""
    await _occupy(tx, {booking_id: plan.occupied for booking_id, plan in plans.items()}, None, None)


async def _occupy(
    tx: Transaction,
    by_booking: Mapping[UUID | None, Mapping[UUID, Sequence[Span]]],
    session_id: UUID | None,
    held_until: datetime | None,
) -> None:
    if rows := [
        (booking_id, calendar_id, *span)
        for booking_id, occupied in by_booking.items()
        for calendar_id, spans in occupied.items()
        for span in spans
    ]:
        done = await tx.sql.fetch(_OCCUPY, tx.tenant_id, session_id, held_until, *zip(*rows, strict=True))
        if len(done) < len(rows):
            raise TimeNotFree


async def vacate(tx: Transaction, holder_id: UUID) -> None:
    """A booking's time, or a session's. Call under the lock."""
    await tx.sql.execute("DELETE FROM occupancies WHERE booking_id = $1 OR session_id = $1", holder_id)


_INSERT_LINE = """
    INSERT INTO booking_lines (tenant_id, booking_id, position, service_id, service_name, calendar_id,
                               starts_at, minutes, buffer_before, buffer_after, travel_minutes,
                               processing_after, processing_minutes, remote, price, currency)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
"""


async def save_lines(tx: Transaction, business: Business, plans: Mapping[UUID, Plan]) -> None:
    """The plans are by booking."""
    rows = []
    for booking_id, position, line in [(key, *each) for key in plans for each in enumerate(plans[key].lines)]:
        service, pause = line.service, line.service.processing
        rows.append((
            tx.tenant_id, booking_id, position, business.service_ids[service.key], service.name,
            line.calendar.id, moment_of(line.start), service.minutes, service.buffer_before,
            service.buffer_after, service.travel_minutes, pause and pause.after, pause and pause.minutes,
            service.remote, service.price, business.profile.currency,
        ))  # fmt: skip
    await tx.sql.executemany(_INSERT_LINE, rows)


def plan_times(plan: Plan) -> tuple[datetime, datetime, datetime | None, datetime | None]:
    """For a booking's `starts_at`, `ends_at`, `arrives_from` and `arrives_by`."""
    first, last = map(moment_of, plan.arrival) if plan.arrival else (None, None)
    return moment_of(plan.start), moment_of(plan.end), first, last
