"""Taking and freeing time. All the locking rules are on this page.

1. Whoever changes bookings, sessions or the waitlist first takes the business's one lock. With a lock for
   each calendar, "anyone" would need them all anyway, and one lock cannot deadlock.
2. What is free is read under that lock, which is what keeps caps and seats.
3. The exclusion constraint has the last word on overlap.
4. New settings take the lock too, so they may be saved while a request waits for it. That request counts as
   having come just before them: it refits the diary to the `newer_settings`, as their save would have.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.availability import load_diary
from deskbell.scheduling.diary import Diary
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.free_times import SHARING_DAYS, plan_at
from deskbell.scheduling.needs import Plan, Visit
from deskbell.scheduling.spans import Span, minute_of, moment_of
from deskbell.tenants.business import Business, read_business


class TimeNotFree(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "That time is not on offer: it is taken, outside working hours, too soon or too far off."
        )


class Hold(Struct, frozen=True):
    id: UUID
    since: datetime
    until: datetime


async def lock_calendars(tx: Transaction) -> None:
    await tx.sql.execute("SELECT pg_advisory_xact_lock(2, hashtext($1))", tx.tenant_id.hex)


async def newer_settings(tx: Transaction, business: Business) -> Business | None:
    """Call under the lock. None if these are still in force."""
    version = await tx.sql.fetchval("SELECT settings_version FROM tenants WHERE id = $1", business.id)
    return None if version == business.settings_version else await read_business(tx)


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
    """To act on it, call under the lock. Notice counts from `offered_at`: a held time is never too soon."""
    if start.timestamp() % 60 or (rules == "all" and not now < start < now + timedelta(days=1000)):
        raise TimeNotFree
    diary = await diary_around(tx, business, visit, start, now, replacing)
    if plan := plan_at(business, visit, diary, minute_of(start), offered_at or now, rules):
        return plan
    raise TimeNotFree


_OCCUPY = """
    INSERT INTO occupancies (tenant_id, booking_id, session_id, calendar_id, starts, ends)
    SELECT $1, $2, $3, * FROM unnest($4::uuid[], $5::int[], $6::int[]) ON CONFLICT DO NOTHING RETURNING true
"""


async def occupy(
    tx: Transaction,
    occupied: Mapping[UUID, Sequence[Span]],
    *,
    booking_id: UUID | None = None,
    session_id: UUID | None = None,
) -> None:
    """Call under the lock, inside `all_or_nothing`, with lapsed holds forgotten."""
    if rows := [(calendar_id, *span) for calendar_id, spans in occupied.items() for span in spans]:
        done = await tx.sql.fetch(_OCCUPY, tx.tenant_id, booking_id, session_id, *zip(*rows, strict=True))
        if len(done) < len(rows):
            raise TimeNotFree


async def vacate(tx: Transaction, holder_id: UUID) -> None:
    """A booking's time, or a session's. Call under the lock."""
    await tx.sql.execute("DELETE FROM occupancies WHERE booking_id = $1 OR session_id = $1", holder_id)


def plan_times(plan: Plan) -> tuple[datetime, datetime, datetime | None, datetime | None]:
    """For a booking's `starts_at`, `ends_at`, `arrives_from` and `arrives_by`."""
    first, last = map(moment_of, plan.arrival) if plan.arrival else (None, None)
    return moment_of(plan.start), moment_of(plan.end), first, last
