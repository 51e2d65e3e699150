"""Free times from the database, in a fixed number of queries whatever the staff or the length of history."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

import numpy as np

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.transaction import ENTERED
from deskbell.scheduling.caps import is_capped, monday_of
from deskbell.scheduling.diary import Counted, Diary, OpenSession, Stretches
from deskbell.scheduling.free_times import free_starts, last_bookable_day
from deskbell.scheduling.needs import Visit
from deskbell.scheduling.spans import Span, moment_of, whole_days
from deskbell.scheduling.working import Days
from deskbell.tenants.business import Business
from deskbell.tenants.profile import LONGEST_BUFFER, LONGEST_TRAVEL, LONGEST_VISIT

MAX_DAYS = 100
LONGEST_OCCUPANCY = LONGEST_TRAVEL + LONGEST_VISIT + 2 * LONGEST_BUFFER

# Under row-level security a range overlap cannot use its index, but plain bounds on the start can.
# The spans come as bytes, two integers each, which become arrays without a Python object for every one.
# The parameters are hidden in a subquery, so that PostgreSQL keeps one plan and does not make one each time.
_TAKEN = f"""
    WITH asked AS MATERIALIZED (SELECT $2::int AS since, $3::int AS until, $4::uuid[] AS ids)
    SELECT wanted, taken.* FROM asked, unnest(ids) wanted, LATERAL (
        SELECT false, string_agg(int8send(starts::int8 << 32 | ends), '') FROM occupancies
        WHERE calendar_id = wanted AND starts >= since - {LONGEST_OCCUPANCY} AND starts < until
          AND (held_until IS NULL OR held_until > $5) AND coalesce(booking_id, session_id) IS DISTINCT FROM $6
        UNION ALL
        SELECT true, string_agg(int8send(lower(span)::int8 << 32 | upper(span)), '')
        FROM outside_busy, unnest(minutes * int4multirange(int4range(since, until))) span
        WHERE calendar_id = wanted
    ) taken WHERE {ENTERED}
"""
_STANDS = """
    b.status = ANY('{held, awaiting_approval, awaiting_payment, confirmed, completed}')
    AND (b.held_until IS NULL OR b.held_until > $3) AND b.id IS DISTINCT FROM $4
"""
_COUNTED = f"""
    SELECT (date_part('epoch', b.starts_at) / 60)::int, l.* FROM bookings b, LATERAL (
        SELECT array_agg(calendar_id) AS calendar_ids, array_agg(service_id) AS service_ids
        FROM booking_lines WHERE booking_id = b.id
    ) l
    WHERE b.starts_at >= $1 AND b.starts_at < $2 AND b.session_id IS NULL AND {_STANDS}
"""
_SESSIONS = f"""
    SELECT id, (date_part('epoch', starts_at) / 60)::int, minutes, calendar_id,
           (SELECT coalesce(sum(seats), 0) FROM bookings b WHERE b.session_id = s.id AND {_STANDS})
    FROM class_sessions s WHERE starts_at >= $1 AND starts_at < $2 AND service_id = $5 AND NOT cancelled
"""


async def load_taken(
    tx: Transaction, calendar_ids: Sequence[UUID], span: Span, now: datetime, ignoring: UUID | None = None
) -> tuple[dict[UUID, Stretches], dict[UUID, Stretches]]:
    """What is booked, and what outside calendars block."""
    taken: tuple[dict[UUID, Stretches], dict[UUID, Stretches]] = {}, {}
    for calendar_id, outside, spans in await tx.alone(_TAKEN, *span, calendar_ids, now, ignoring):
        if spans:
            taken[outside][calendar_id] = Stretches(np.frombuffer(spans, ">i4"))
    return taken


async def load_diary(
    tx: Transaction, business: Business, visit: Visit, days: Days, now: datetime, ignoring: UUID | None = None
) -> Diary:
    """All that could keep the visit from starting on these days. `ignoring` is what it would replace."""
    start, end = whole_days(*days, business.zone)
    if visit.first.seats:
        service_id = business.service_ids.get(visit.first.key)
        rows = await tx.sql.fetch(_SESSIONS, moment_of(start), moment_of(end), now, ignoring, service_id)
        return Diary(sessions=[OpenSession(*row) for row in rows])
    services = [part.service for part in visit.parts]
    ids = {calendar.id for part in visit.parts for calendar in part.calendars}
    ids.update(unit for each in services for need in each.needs for unit in business.resource_units[need])
    start -= max(each.travel_minutes + each.buffer_before for each in services)
    end += (visit.first.arrival_window or 0) + sum(each.longest + each.buffer_after for each in services)
    booked, outside = await load_taken(tx, list(ids), (start, end), now, ignoring)
    rows = []
    if is_capped(business, visit):
        weeks = monday_of(days[0]), monday_of(days[1] + timedelta(days=1)) + timedelta(days=6)
        rows = await tx.sql.fetch(_COUNTED, *map(moment_of, whole_days(*weeks, business.zone)), now, ignoring)
    return Diary(booked=booked, outside=outside, counted=[Counted(*row) for row in rows])


def check_days(days: Days) -> None:
    if days[0] > days[1]:
        raise BadInput("The first date is after the last.")
    if (days[1] - days[0]).days > MAX_DAYS:
        raise BadInput(f"Ask for at most {MAX_DAYS} days at a time.")


async def list_free_starts(
    tx: Transaction, business: Business, visit: Visit, days: Days, now: datetime, ignoring: UUID | None = None
) -> list[int]:
    """The minutes on these local dates at which the visit could start, in order."""
    check_days(days)
    days = max(days[0], business.today(now)), min(days[1], last_bookable_day(business, now))
    if days[0] > days[1]:
        return []
    return free_starts(business, visit, await load_diary(tx, business, visit, days, now, ignoring), days, now)
