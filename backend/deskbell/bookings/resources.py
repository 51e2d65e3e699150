"""Assigns rooms and equipment to bookings and class sessions. One that cannot have a unit throughout is a
collision, and keeps whatever part is free.

Customers never see which unit they have, so any can be swapped for another. A booking that cannot have one
for all of its time is a collision, and holds whatever part is free: nobody can book ahead of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.spans import Span, from_minute, merge_spans, to_minute
from deskbell.availability.visits import padded_span
from deskbell.bookings.queries.bookings import delete_expired_holds
from deskbell.bookings.queries.busy_times import MAX_OCCUPANCY_MINUTES
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.tenants.schemas import MAX_BUFFER_MINUTES, MAX_TRAVEL_MINUTES, Service

_MARGIN = MAX_TRAVEL_MINUTES + MAX_BUFFER_MINUTES
_FOREVER = 2**31 - 1


class ResourceHolder(Struct, frozen=True):
    """A booking or a session."""

    id: UUID
    is_session: bool
    created_at: datetime
    held_until: datetime | None


Allocation = tuple[ResourceHolder, Span]


class ResourceDemand(Struct):
    """One holder's need of one resource, from now on."""

    holder: ResourceHolder
    wanted: list[Span] = []
    held: list[Span] = []
    removed: list[Span] = []
    """Held on units that the business no longer has."""

    @property
    def is_short(self) -> bool:
        return not _covers(self.held, self.wanted)

    @property
    def priority(self) -> tuple[bool, bool, datetime]:
        """Lowest first: nobody loses a unit to a newcomer, and a class outweighs a visit."""
        holder, had_one = self.holder, _covers(self.held + self.removed, self.wanted)
        return not had_one, not holder.is_session, holder.created_at


class ResourcePool(Struct):
    """One resource."""

    units: list[UUID] = []
    removed_units: list[UUID] = []
    demands: dict[UUID, ResourceDemand] = {}
    has_surplus: bool = False
    """A unit is held by something that no longer needs it."""


def _covers(spans: list[Span], others: list[Span]) -> bool:
    return spans == others or merge_spans(spans + others) == merge_spans(spans)


def _allocate(demands: Sequence[ResourceDemand], count: int) -> Iterator[Allocation]:
    """At most `count` at any minute: first the bookings that fit whole, then the others, and holds last."""
    edges = np.unique([edge for demand in demands for span in demand.wanted for edge in span])
    in_use = np.zeros(len(edges), np.int64)  # At n: between that edge and the next.

    def free_pieces(demand: ResourceDemand) -> tuple[list[int], bool]:
        pieces = [n for span in merge_spans(demand.wanted) for n in range(*edges.searchsorted(span))]
        free = [n for n in pieces if in_use[n] < count]
        return free, free == pieces

    def take(demand: ResourceDemand, pieces: list[int]) -> list[Allocation]:
        in_use[pieces] += 1
        return [
            (demand.holder, span) for span in merge_spans((int(edges[n]), int(edges[n + 1])) for n in pieces)
        ]

    ranked = sorted(demands, key=lambda each: each.priority)
    short = []
    for demand in (each for each in ranked if not each.holder.held_until):
        pieces, fits = free_pieces(demand)
        if fits:
            yield from take(demand, pieces)
        else:
            short.append(demand)
    for demand in (*short, *(each for each in ranked if each.holder.held_until)):
        yield from take(demand, free_pieces(demand)[0])


_SELECT_UNITS = (
    "SELECT resource ->> 'key', id, archived FROM calendars WHERE resource IS NOT NULL ORDER BY position"
)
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
_INSERT_UNIT_OCCUPANCIES = (
    "INSERT INTO occupancies SELECT * FROM json_populate_recordset(NULL::occupancies, $1::text::json)"
)


async def _load_demands(
    tx: Transaction, now: datetime, since: int, until: int
) -> list[tuple[ResourceHolder, Service, Span]]:
    services = {id_: from_json(text, Service) for id_, text in await tx.sql.fetch(_SELECT_SERVICES)}
    asked = from_minute(since - MAX_OCCUPANCY_MINUTES), from_minute(until + _MARGIN), list(services)
    wanted = [
        (ResourceHolder(id_, False, made, until), services[service_id], (start, end))
        for id_, made, until, service_id, start, end in await tx.sql.fetch(_SELECT_VISITS, *asked, now, since)
    ]
    for id_, made, service_id, start, minutes in await tx.sql.fetch(_SELECT_SESSIONS, *asked):
        service = replace(services[service_id], minutes=minutes)
        wanted.append(
            (ResourceHolder(id_, True, made, None), service, padded_span(service, to_minute(start)))
        )
    return wanted


async def _load_pools(tx: Transaction, now: datetime, near: Span | None = None) -> list[ResourcePool]:
    """From the tables, since a request's Business may be older than what it finds under the lock."""
    since, until = to_minute(now), _FOREVER
    if near:
        since, until = max(since, near[0] - _MARGIN), near[1] + _MARGIN
    pools, pool_of = defaultdict[str, ResourcePool](ResourcePool), dict[UUID, ResourcePool]()
    for key, unit, archived in await tx.sql.fetch(_SELECT_UNITS):
        pool = pool_of[unit] = pools[key]
        (pool.removed_units if archived else pool.units).append(unit)
    if not pools:
        return []
    for holder, service, (start, end) in await _load_demands(tx, now, since, until):
        span = max(start, since), min(end, until)
        for need in service.needs if span[0] < span[1] else ():
            pools[need].demands.setdefault(holder.id, ResourceDemand(holder)).wanted.append(span)
    for holder_id, unit, start, end in await tx.sql.fetch(
        _SELECT_HELD_UNITS, list(pool_of), since, until, now
    ):
        pool = pool_of[unit]
        if demand := pool.demands.get(holder_id):
            (demand.held if unit in pool.units else demand.removed).append((start, end))
        pool.has_surplus |= not (demand and _covers(demand.wanted, [(start, end)]))
    return list(pools.values())


async def find_resource_shortages(tx: Transaction, now: datetime, near: Span | None = None) -> set[UUID]:
    """The bookings and sessions that lack a unit: at any time to come, or around a visit that is `near`."""
    return {
        demand.holder.id
        for pool in await _load_pools(tx, now, near)
        for demand in pool.demands.values()
        # Moving the booking of an archived service lets go of a resource that has gone altogether.
        if demand.is_short and (pool.units or demand.removed)
    }


async def assign_resources(tx: Transaction, now: datetime) -> bool:
    """Call under the lock. False if everyone had just what they need already."""
    unsettled = [
        pool
        for pool in await _load_pools(tx, now)
        if pool.units and (pool.has_surplus or any(each.is_short for each in pool.demands.values()))
    ]
    for pool in unsettled:
        granted = list(_allocate(list(pool.demands.values()), len(pool.units)))
        if _is_allocation_unchanged(pool, granted):
            continue
        await delete_expired_holds(tx, now)
        units = [*pool.units, *pool.removed_units]
        await tx.sql.execute(f"DELETE FROM occupancies WHERE {_UPCOMING}", units, to_minute(now))
        await tx.sql.execute(
            _INSERT_UNIT_OCCUPANCIES, to_json(list(_unit_occupancy_rows(tx.tenant_id, pool, granted)))
        )
    return bool(unsettled)


def _is_allocation_unchanged(pool: ResourcePool, granted: list[Allocation]) -> bool:
    """A shortage can last for weeks, and writing the same shares again is most of a refit's cost."""
    due = defaultdict[UUID, list[Span]](list)
    for holder, span in granted:
        due[holder.id].append(span)
    return not pool.has_surplus and all(
        not demand.removed and merge_spans(demand.held) == due[id_] for id_, demand in pool.demands.items()
    )


def _unit_occupancy_rows(
    tenant_id: UUID, pool: ResourcePool, granted: list[Allocation]
) -> Iterator[dict[str, object]]:
    """Taken by start, each span finds a free unit, because no minute has more spans than there are units."""
    free_from = dict.fromkeys(pool.units, 0)
    for holder, (starts, ends) in sorted(granted, key=lambda each: each[1]):
        unit = next(unit for unit, minute in free_from.items() if minute <= starts)
        free_from[unit] = ends
        yield {
            "tenant_id": tenant_id,
            "calendar_id": unit,
            "starts": starts,
            "ends": ends,
            "session_id" if holder.is_session else "booking_id": holder.id,
            "held_until": holder.held_until,
        }
