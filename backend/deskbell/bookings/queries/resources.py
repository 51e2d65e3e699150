"""SQL for rooms and equipment. Raw, for its lateral joins and JSON operators."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from asyncpg import Record
from msgspec.structs import replace

from deskbell.availability.spans import Span, from_minute, to_minute
from deskbell.availability.visits import padded_span
from deskbell.bookings.queries.busy_times import (
    INSERT_OCCUPANCIES,
    MAX_OCCUPANCY_MINUTES,
    MAX_PADDING_MINUTES,
    occupancy_rows,
)
from deskbell.bookings.schemas import ResourceHolder
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.tenants.services_and_staff import Service

_SELECT_SERVICES = "SELECT id, service::text FROM services WHERE service ? 'needs'"
# OFFSET 0 keeps each subquery a look-up by key, where a join might read the whole history.
_SELECT_VISITS = """
    SELECT b.id, b.created_at, b.held_until, service_id,
           start - travel_minutes - buffer_before, start + minutes + buffer_after
    FROM bookings b, LATERAL (
        SELECT *, (date_part('epoch', starts_at) / 60)::int AS start FROM booking_lines
        WHERE booking_id = b.id OFFSET 0
    ) line
    WHERE b.status = ANY('{held, awaiting_approval, awaiting_payment, confirmed, completed}')
      AND b.starts_at BETWEEN $1 AND $2 AND b.session_id IS NULL AND service_id = ANY($3)
      AND (b.held_until IS NULL OR b.held_until > $4)
      AND start + minutes + buffer_after > $5
"""
_SELECT_SESSIONS = """
    SELECT id, created_at, service_id, starts_at, minutes FROM class_sessions
    WHERE starts_at BETWEEN $1 AND $2 AND service_id = ANY($3) AND NOT cancelled
"""
_UPCOMING = f"calendar_id = ANY($1) AND starts > $2::int - {MAX_OCCUPANCY_MINUTES} AND ends > $2"
_SELECT_HELD_UNITS = f"""
    SELECT coalesce(booking_id, session_id), calendar_id, greatest(starts, $2), least(ends, $3)
    FROM occupancies WHERE {_UPCOMING} AND starts < $3 AND (held_until IS NULL OR held_until > $4)
"""


async def list_units(tx: Transaction) -> list[Record]:
    """The resource's key, the unit's id, and whether it is archived."""
    return await tx.sql.fetch(
        "SELECT resource ->> 'key', id, archived FROM calendars WHERE resource IS NOT NULL ORDER BY position"
    )


async def list_demands(
    tx: Transaction, now: datetime, since: int, until: int
) -> list[tuple[ResourceHolder, Service, Span]]:
    """The visits and sessions around these minutes whose service needs a resource."""
    services = {id_: from_json(text, Service) for id_, text in await tx.sql.fetch(_SELECT_SERVICES)}
    first = from_minute(since - MAX_OCCUPANCY_MINUTES)
    last = from_minute(until + MAX_PADDING_MINUTES)
    visits = await tx.sql.fetch(_SELECT_VISITS, first, last, list(services), now, since)
    demands = [
        (ResourceHolder(id_, False, created_at, held_until), services[service_id], (start, end))
        for id_, created_at, held_until, service_id, start, end in visits
    ]
    sessions = await tx.sql.fetch(_SELECT_SESSIONS, first, last, list(services))
    for id_, created_at, service_id, start, minutes in sessions:
        service = replace(services[service_id], minutes=minutes)
        span = padded_span(service, to_minute(start))
        demands.append((ResourceHolder(id_, True, created_at, None), service, span))
    return demands


async def list_held_units(
    tx: Transaction, units: Sequence[UUID], now: datetime, since: int, until: int
) -> list[Record]:
    """The holder, the unit, and the start and end within these minutes."""
    return await tx.sql.fetch(_SELECT_HELD_UNITS, units, since, until, now)


async def delete_upcoming_occupancies(tx: Transaction, units: Sequence[UUID], now: datetime) -> None:
    await tx.sql.execute(f"DELETE FROM occupancies WHERE {_UPCOMING}", units, to_minute(now))


async def insert_unit_occupancies(
    tx: Transaction, taken: Iterable[tuple[ResourceHolder, UUID, Span]]
) -> None:
    rows = []
    for holder, unit, span in taken:
        column = "session_id" if holder.is_session else "booking_id"
        rows += occupancy_rows(tx, {unit: [span]}, held_until=holder.held_until, **{column: holder.id})
    await tx.sql.execute(INSERT_OCCUPANCIES, to_json(rows))
