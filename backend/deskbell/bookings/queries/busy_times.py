"""SQL for taken time: what bookings and class sessions occupy, and what external calendars block.

Raw, since it is the hot path of free times and uses multiranges.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

import numpy as np
from asyncpg import Range

from deskbell.availability.busy_times import BusyTimes, CountedBooking, OpenSession, SpanSet
from deskbell.availability.rules import is_capped
from deskbell.availability.spans import DateRange, Span, days_span, from_minute, to_minute, week_start
from deskbell.availability.visits import Visit, VisitPlan
from deskbell.bookings.schemas import TimeNotFree
from deskbell.database.transaction import SET_TENANT, Transaction
from deskbell.infra.codec import to_json
from deskbell.tenants.business import Business
from deskbell.tenants.services_and_staff import MAX_BUFFER_MINUTES, MAX_TRAVEL_MINUTES, MAX_VISIT_MINUTES

MAX_PADDING_MINUTES = MAX_TRAVEL_MINUTES + MAX_BUFFER_MINUTES
MAX_OCCUPANCY_MINUTES = MAX_PADDING_MINUTES + MAX_VISIT_MINUTES + MAX_BUFFER_MINUTES

# Under row-level security a range overlap cannot use its index, but plain bounds on the start can.
# The spans come as bytes, two integers each, which become arrays without a Python object for every one.
# The parameters are hidden in a subquery, so that PostgreSQL keeps one plan and does not make one each time.
_SELECT_BUSY_SPANS = f"""
    WITH asked AS MATERIALIZED (SELECT $2::int AS since, $3::int AS until, $4::uuid[] AS ids)
    SELECT wanted, taken.* FROM asked, unnest(ids) wanted, LATERAL (
        SELECT false, string_agg(int8send(starts::int8 << 32 | ends), '') FROM occupancies
        WHERE calendar_id = wanted AND starts >= since - {MAX_OCCUPANCY_MINUTES} AND starts < until
          AND (held_until IS NULL OR held_until > $5) AND coalesce(booking_id, session_id) IS DISTINCT FROM $6
        UNION ALL
        SELECT true, string_agg(int8send(lower(span)::int8 << 32 | upper(span)), '')
        FROM outside_busy, unnest(minutes * int4multirange(int4range(since, until))) span
        WHERE calendar_id = wanted
    ) taken WHERE {SET_TENANT}
"""
_TAKES_TIME = """
    b.status = ANY('{held, awaiting_approval, awaiting_payment, confirmed, completed}')
    AND (b.held_until IS NULL OR b.held_until > $3) AND b.id IS DISTINCT FROM $4
"""
_SELECT_COUNTED_BOOKINGS = f"""
    SELECT (date_part('epoch', b.starts_at) / 60)::int, l.* FROM bookings b, LATERAL (
        SELECT array_agg(calendar_id) AS calendar_ids, array_agg(service_id) AS service_ids
        FROM booking_lines WHERE booking_id = b.id
    ) l
    WHERE b.starts_at >= $1 AND b.starts_at < $2 AND b.session_id IS NULL AND {_TAKES_TIME}
"""
_SELECT_OPEN_SESSIONS = f"""
    SELECT id, (date_part('epoch', starts_at) / 60)::int, minutes, calendar_id,
           (SELECT coalesce(sum(seats), 0) FROM bookings b WHERE b.session_id = s.id AND {_TAKES_TIME})
    FROM class_sessions s WHERE starts_at >= $1 AND starts_at < $2 AND service_id = $5 AND NOT cancelled
"""

INSERT_OCCUPANCIES = """
    INSERT INTO occupancies SELECT * FROM json_populate_recordset(NULL::occupancies, $1::text::json)
"""
_UPSERT_EXTERNAL_BUSY = """
    INSERT INTO outside_busy (tenant_id, calendar_id, source_id, minutes) VALUES ($1, $2, $3, $4)
    ON CONFLICT (tenant_id, calendar_id, source_id) DO UPDATE SET minutes = excluded.minutes
    WHERE outside_busy.minutes <> excluded.minutes RETURNING true
"""

_SELECT_SPANS_BY_KIND = f"""
    SELECT calendar_id, 'taken', starts, ends FROM occupancies
    WHERE calendar_id = ANY($3) AND starts >= $1::int - {MAX_OCCUPANCY_MINUTES} AND starts < $2
      AND (held_until IS NULL OR held_until > $4)
    UNION ALL
    SELECT calendar_id, 'busy', lower(span), upper(span)
    FROM outside_busy, unnest(minutes * int4multirange(int4range($1, $2))) span WHERE calendar_id = ANY($3)
"""


async def load_busy_spans(
    tx: Transaction, calendar_ids: Sequence[UUID], span: Span, now: datetime, ignoring: UUID | None = None
) -> tuple[dict[UUID, SpanSet], dict[UUID, SpanSet]]:
    """What is booked, and what external calendars block."""
    taken: tuple[dict[UUID, SpanSet], dict[UUID, SpanSet]] = {}, {}
    rows = await tx.fetch_autocommit(_SELECT_BUSY_SPANS, *span, calendar_ids, now, ignoring)
    for calendar_id, outside, spans in rows:
        if spans:
            taken[outside][calendar_id] = SpanSet(np.frombuffer(spans, ">i4"))
    return taken


async def list_busy_spans(
    tx: Transaction, calendar_ids: Sequence[UUID], span: Span, now: datetime
) -> list[tuple[UUID, Literal["taken", "busy"], Span]]:
    """For display: what is taken here, and what is busy in an external calendar."""
    rows = await tx.sql.fetch(_SELECT_SPANS_BY_KIND, *span, calendar_ids, now)
    return [(calendar_id, kind, (start, end)) for calendar_id, kind, start, end in rows]


async def load_busy_times(
    tx: Transaction,
    business: Business,
    visit: Visit,
    days: DateRange,
    now: datetime,
    ignoring: UUID | None = None,
) -> BusyTimes:
    """All that could keep the visit from starting on these days. `ignoring` is what it would replace."""
    start, end = days_span(*days, business.zone)
    if visit.first.seats:
        service_id = business.service_ids.get(visit.first.key)
        rows = await tx.sql.fetch(
            _SELECT_OPEN_SESSIONS, from_minute(start), from_minute(end), now, ignoring, service_id
        )
        return BusyTimes(sessions=[OpenSession(*row) for row in rows])
    services = [part.service for part in visit.parts]
    ids = {calendar.id for part in visit.parts for calendar in part.calendars}
    ids.update(unit for each in services for need in each.needs for unit in business.resource_units[need])
    start -= max(each.travel_minutes + each.buffer_before for each in services)
    end += (visit.first.arrival_window or 0) + sum(each.max_minutes + each.buffer_after for each in services)
    booked, outside = await load_busy_spans(tx, list(ids), (start, end), now, ignoring)
    rows = []
    if is_capped(business, visit):
        weeks = week_start(days[0]), week_start(days[1] + timedelta(days=1)) + timedelta(days=6)
        rows = await tx.sql.fetch(
            _SELECT_COUNTED_BOOKINGS, *map(from_minute, days_span(*weeks, business.zone)), now, ignoring
        )
    return BusyTimes(booked=booked, outside=outside, counted=[CountedBooking(*row) for row in rows])


def occupancy_rows(
    tx: Transaction, occupied: Mapping[UUID, Sequence[Span]], **holder: object
) -> list[dict[str, object]]:
    return [
        {"tenant_id": tx.tenant_id, "calendar_id": calendar_id, "starts": starts, "ends": ends, **holder}
        for calendar_id, spans in occupied.items()
        for starts, ends in spans
    ]


async def replace_occupancies(tx: Transaction, plan: VisitPlan, **holder: UUID) -> None:
    """Of one `booking_id` or `session_id`. Call under the lock, after deleting expired holds."""
    async with tx.savepoint():
        await delete_occupancies(tx, *holder.values())
        if rows := occupancy_rows(tx, plan.occupied, **holder):
            query = f"{INSERT_OCCUPANCIES} ON CONFLICT DO NOTHING RETURNING true"
            if len(await tx.sql.fetch(query, to_json(rows))) < len(rows):
                raise TimeNotFree


async def delete_occupancies(tx: Transaction, holder_id: UUID) -> None:
    """Frees the time of a booking or a session. Call under the lock."""
    await tx.sql.execute("DELETE FROM occupancies WHERE booking_id = $1 OR session_id = $1", holder_id)


async def replace_external_busy_time(
    tx: Transaction, calendar_id: UUID, source_id: UUID, spans: Iterable[tuple[datetime, datetime]]
) -> bool:
    """Stores all that this source blocks, even if that is nothing. Returns whether it has changed."""
    minutes = [
        Range(to_minute(start), to_minute(end) + bool(end.second)) for start, end in spans if start < end
    ]
    return bool(await tx.sql.fetchval(_UPSERT_EXTERNAL_BUSY, tx.tenant_id, calendar_id, source_id, minutes))


async def has_external_calendars(tx: Transaction) -> bool:
    return bool(await tx.sql.fetchval("SELECT true FROM outside_busy LIMIT 1"))


async def delete_external_busy_time(tx: Transaction, source_id: UUID) -> None:
    await tx.sql.execute("DELETE FROM outside_busy WHERE source_id = $1", source_id)
