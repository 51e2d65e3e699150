"""What visitors may be told, held in memory and indexed. Only diagnosis has a shelf with internal text.

A business has some thousands of vectors, so searching them all here is exact, and quicker than a query.
"""

import asyncio
from collections import OrderedDict
from datetime import date
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.infra.runtime import Runtime
from deskbell.knowledge.entry import ANY_SCOPE, Entry, Scope, Tier, is_in_force, is_visible
from deskbell.knowledge.error_codes import ErrorCodes
from deskbell.knowledge.ranking import Index, IndexedEntry, build_index
from deskbell.knowledge.reembedding import reembed_if_needed
from deskbell.knowledge.storage import load_entries
from deskbell.knowledge.vectors import Embedded, load_vectors
from deskbell.tenants.business import Business

# For the whole process. The shelves that were searched longest ago make way.
MOST_UNITS_HELD = 250_000
SHELF_OVERHEAD_UNITS = 200
_NAMED_BY_NO_ENTRY = "\0"


class Shelved(Struct, frozen=True):
    entry: Entry
    embedded: Embedded

    def for_ranking(self) -> IndexedEntry:
        units, vectors = self.embedded.units, self.embedded.vectors.astype(np.float32)
        return IndexedEntry(
            str(self.entry.id), units, vectors, validated=self.entry.content.validation == "validated"
        )


class Shelf:
    """Never changed once built, so threads can search it."""

    def __init__(self, entries: dict[UUID, Shelved], earlier: "Shelf | None") -> None:
        self.entries = entries
        self.weight = SHELF_OVERHEAD_UNITS + sum(len(each.embedded.units) for each in entries.values())
        self.error_codes = ErrorCodes((id_, each.entry.content.error_code) for id_, each in entries.items())
        self._named = {
            part: {getattr(each.entry.content, part).casefold() for each in entries.values()} - {""}
            for part in Scope.__struct_fields__
        }
        self.indexes: dict[Tier, Index] = {}
        for tier in ("curated", "broad"):
            if not (versions := self._versions(tier)):
                continue
            if earlier and earlier._versions(tier) == versions:
                self.indexes[tier] = earlier.indexes[tier]
            else:
                self.indexes[tier] = build_index(
                    [entries[entry_id].for_ranking() for entry_id in sorted(versions)]
                )

    def telling(self, scope: Scope) -> Scope:
        """Visitors name scopes. Those that leave the same entries are made equal, to share a shelf."""
        parts = {}
        for part, named in self._named.items():
            wanted = getattr(scope, part).casefold()
            if wanted and named - {wanted}:
                parts[part] = wanted if wanted in named else _NAMED_BY_NO_ENTRY
        return Scope(**parts)

    def _versions(self, tier: Tier) -> dict[UUID, int]:
        return {
            entry_id: each.entry.version for entry_id, each in self.entries.items() if each.entry.tier == tier
        }


Key = tuple[UUID, Scope, str, bool]  # The business, the embedding model, and whether internal entries are in.
Stamp = tuple[int, date]  # The knowledge's version and the day that a shelf is good for.

_shelves: OrderedDict[Key, tuple[Stamp, Shelf]] = OrderedDict()
_stocking: dict[Key, asyncio.Task[tuple[Stamp, Shelf]]] = {}


async def shelf_for(
    runtime: Runtime, business: Business, today: date, scope: Scope, *, internal_too: bool = False
) -> Shelf:
    """Waits for a new shelf rather than use one that may hold what has since been hidden."""
    if scope != ANY_SCOPE:
        whole = await shelf_for(runtime, business, today, ANY_SCOPE, internal_too=internal_too)
        scope = whole.telling(scope)
    key = business.id, scope, runtime.settings.embedding_model, internal_too
    stamp = business.knowledge_version, today
    if held := _shelves.get(key):
        _shelves.move_to_end(key)
    while not held or held[0] != stamp:
        if key not in _stocking:
            _stocking[key] = asyncio.create_task(_restock(runtime, key, stamp))
        # Shielded: others wait for the same work, so one visitor leaving must not cancel it.
        held = await asyncio.shield(_stocking[key])
    return held[1]


async def _restock(runtime: Runtime, key: Key, stamp: Stamp) -> tuple[Stamp, Shelf]:
    try:
        earlier = _shelves[key][1] if key in _shelves else None
        entries = await _visible_entries(runtime, key, stamp[1], earlier.entries if earlier else {})
        held = _shelves[key] = stamp, await asyncio.to_thread(Shelf, entries, earlier)
    finally:
        del _stocking[key]
    weight = sum(shelf.weight for _, shelf in _shelves.values())
    while weight > MOST_UNITS_HELD and len(_shelves) > 1:
        _, (_, dropped) = _shelves.popitem(last=False)
        weight -= dropped.weight
    return held


async def _visible_entries(
    runtime: Runtime, key: Key, today: date, had: dict[UUID, Shelved]
) -> dict[UUID, Shelved]:
    """Reads only the entries that changed."""
    tenant_id, scope, model, internal_too = key
    query = "SELECT id, version FROM entries WHERE status = 'published' AND model = $1"
    query += " AND (audience = 'visitor' OR $2)"
    async with runtime.database.transaction(tenant_id) as tx:
        await reembed_if_needed(tx, model)
        versions = {row["id"]: row["version"] for row in await tx.sql.fetch(query, model, internal_too)}
        entries = {id_: each for id_, each in had.items() if each.entry.version == versions.get(id_)}
        wanted = list(versions.keys() - entries.keys())
        while wanted:
            loaded, vectors = await load_entries(tx, wanted), await load_vectors(tx, wanted)
            # An entry that was saved between those two reads is read again.
            wanted = [entry.id for entry in loaded if (entry.id, entry.version) not in vectors]
            for entry in loaded:
                if (embedded := vectors.get((entry.id, entry.version))) and embedded.model == model:
                    entries[entry.id] = Shelved(entry, embedded)
    belongs = is_in_force if internal_too else is_visible
    return {id_: each for id_, each in entries.items() if belongs(each.entry.content, today, scope)}
