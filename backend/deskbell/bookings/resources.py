"""Assigns rooms and equipment to bookings and class sessions, by what each service needs today.

Customers never see which unit they have, so any can be swapped for another. A booking that cannot have one
for all of its time is a collision, and holds whatever part is free: nobody can book ahead of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.availability.spans import Span, merge_spans, to_minute
from deskbell.bookings.queries import resources as queries
from deskbell.bookings.queries.busy_times import MAX_PADDING_MINUTES
from deskbell.bookings.queries.holds import delete_expired_holds
from deskbell.bookings.schemas import ResourceHolder
from deskbell.database.transaction import Transaction

_FOREVER = 2**31 - 1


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
        """Lowest first: whoever has a unit keeps it, and a class comes before a visit."""
        holder = self.holder
        had_one = _covers(self.held + self.removed, self.wanted)
        return not had_one, not holder.is_session, holder.created_at


class ResourcePool(Struct):
    """The units of one resource, and the demands on them."""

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


async def _load_pools(tx: Transaction, now: datetime, near: Span | None = None) -> list[ResourcePool]:
    """Reads the tables, since a request's Business may be older than what it finds under the lock."""
    since, until = to_minute(now), _FOREVER
    if near:
        since, until = max(since, near[0] - MAX_PADDING_MINUTES), near[1] + MAX_PADDING_MINUTES
    pools = defaultdict[str, ResourcePool](ResourcePool)
    pool_of = dict[UUID, ResourcePool]()
    for key, unit, archived in await queries.list_units(tx):
        pool = pool_of[unit] = pools[key]
        (pool.removed_units if archived else pool.units).append(unit)
    if not pools:
        return []
    for holder, service, (start, end) in await queries.list_demands(tx, now, since, until):
        span = max(start, since), min(end, until)
        for need in service.needs if span[0] < span[1] else ():
            pools[need].demands.setdefault(holder.id, ResourceDemand(holder)).wanted.append(span)
    for holder_id, unit, start, end in await queries.list_held_units(tx, list(pool_of), now, since, until):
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
    """Call under the lock. Returns False if no resource had a shortage or a surplus."""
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
        await queries.delete_upcoming_occupancies(tx, [*pool.units, *pool.removed_units], now)
        await queries.insert_unit_occupancies(tx, _pick_units(pool, granted))
    return bool(unsettled)


def _is_allocation_unchanged(pool: ResourcePool, granted: list[Allocation]) -> bool:
    """A shortage can last for weeks, and rewriting the same allocation is most of a rebuild's cost."""
    due = defaultdict[UUID, list[Span]](list)
    for holder, span in granted:
        due[holder.id].append(span)
    return not pool.has_surplus and all(
        not demand.removed and merge_spans(demand.held) == due[id_] for id_, demand in pool.demands.items()
    )


def _pick_units(pool: ResourcePool, granted: list[Allocation]) -> Iterator[tuple[ResourceHolder, UUID, Span]]:
    """Taken by start, each span finds a free unit, because no minute has more spans than there are units."""
    free_from = dict.fromkeys(pool.units, 0)
    for holder, (starts, ends) in sorted(granted, key=lambda each: each[1]):
        unit = next(unit for unit, minute in free_from.items() if minute <= starts)
        free_from[unit] = ends
        yield holder, unit, (starts, ends)
