"""In-memory search indexes, cached for each business and scope. Only diagnosis gets internal entries.

A business has some thousands of vectors, so searching them all here is exact, and quicker than a query.
"""

import asyncio
from collections import OrderedDict
from datetime import date
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.knowledge.error_codes import ErrorCodeIndex
from deskbell.knowledge.jobs import reembed_if_needed
from deskbell.knowledge.queries import load_entries, load_vectors
from deskbell.knowledge.ranking.index import IndexedEntry, RankingIndex, build_index
from deskbell.knowledge.schemas import ANY_SCOPE, Entry, KnowledgeScope, Tier, is_in_effect, is_visible
from deskbell.knowledge.vectors import EntryVectors
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

# For the whole process. The shelves that were searched longest ago make way.
MAX_CACHED_UNITS = 250_000
INDEX_OVERHEAD_UNITS = 200
_UNMATCHED_SCOPE = "\0"


class CachedEntry(Struct, frozen=True):
    entry: Entry
    embedded: EntryVectors

    def to_indexed_entry(self) -> IndexedEntry:
        units, vectors = self.embedded.units, self.embedded.vectors.astype(np.float32)
        return IndexedEntry(
            str(self.entry.id), units, vectors, validated=self.entry.content.validation == "validated"
        )


class KnowledgeIndex:
    """Never changed once built, so threads can search it."""

    def __init__(self, entries: dict[UUID, CachedEntry], earlier: "KnowledgeIndex | None") -> None:
        self.entries = entries
        self.weight = INDEX_OVERHEAD_UNITS + sum(len(each.embedded.units) for each in entries.values())
        self.error_codes = ErrorCodeIndex(
            (id_, each.entry.content.error_code) for id_, each in entries.items()
        )
        self._scope_values = {
            part: {getattr(each.entry.content, part).casefold() for each in entries.values()} - {""}
            for part in KnowledgeScope.__struct_fields__
        }
        self.indexes: dict[Tier, RankingIndex] = {}
        for tier in ("curated", "broad"):
            if not (versions := self._versions(tier)):
                continue
            if earlier and earlier._versions(tier) == versions:
                self.indexes[tier] = earlier.indexes[tier]
            else:
                self.indexes[tier] = build_index(
                    [entries[entry_id].to_indexed_entry() for entry_id in sorted(versions)]
                )

    def normalize_scope(self, scope: KnowledgeScope) -> KnowledgeScope:
        """Visitors name scopes. Those that leave the same entries are made equal, to share a shelf."""
        parts = {}
        for part, named in self._scope_values.items():
            wanted = getattr(scope, part).casefold()
            if wanted and named - {wanted}:
                parts[part] = wanted if wanted in named else _UNMATCHED_SCOPE
        return KnowledgeScope(**parts)

    def _versions(self, tier: Tier) -> dict[UUID, int]:
        return {
            entry_id: each.entry.version for entry_id, each in self.entries.items() if each.entry.tier == tier
        }


CacheKey = tuple[
    UUID, KnowledgeScope, str, bool
]  # The business, the embedding model, and whether internal entries are in.
CacheVersion = tuple[int, date]  # The knowledge's version and the day that a shelf is good for.

_cache: OrderedDict[CacheKey, tuple[CacheVersion, KnowledgeIndex]] = OrderedDict()
_rebuilds: dict[CacheKey, asyncio.Task[tuple[CacheVersion, KnowledgeIndex]]] = {}


async def get_index(
    runtime: Runtime,
    business: Business,
    today: date,
    scope: KnowledgeScope,
    *,
    include_internal: bool = False,
) -> KnowledgeIndex:
    """Waits for a new shelf rather than use one that may hold what has since been hidden."""
    if scope != ANY_SCOPE:
        whole = await get_index(runtime, business, today, ANY_SCOPE, include_internal=include_internal)
        scope = whole.normalize_scope(scope)
    key = business.id, scope, runtime.settings.embedding_model, include_internal
    stamp = business.knowledge_version, today
    if held := _cache.get(key):
        _cache.move_to_end(key)
    while not held or held[0] != stamp:
        if key not in _rebuilds:
            _rebuilds[key] = asyncio.create_task(_rebuild_index(runtime, key, stamp))
        # Shielded: others wait for the same work, so one visitor leaving must not cancel it.
        held = await asyncio.shield(_rebuilds[key])
    return held[1]


async def _rebuild_index(
    runtime: Runtime, key: CacheKey, stamp: CacheVersion
) -> tuple[CacheVersion, KnowledgeIndex]:
    try:
        earlier = _cache[key][1] if key in _cache else None
        entries = await _load_visible_entries(runtime, key, stamp[1], earlier.entries if earlier else {})
        held = _cache[key] = stamp, await asyncio.to_thread(KnowledgeIndex, entries, earlier)
    finally:
        del _rebuilds[key]
    weight = sum(knowledge_index.weight for _, knowledge_index in _cache.values())
    while weight > MAX_CACHED_UNITS and len(_cache) > 1:
        _, (_, dropped) = _cache.popitem(last=False)
        weight -= dropped.weight
    return held


async def _load_visible_entries(
    runtime: Runtime, key: CacheKey, today: date, had: dict[UUID, CachedEntry]
) -> dict[UUID, CachedEntry]:
    """Reads only the entries that changed."""
    tenant_id, scope, model, include_internal = key
    query = "SELECT id, version FROM entries WHERE status = 'published' AND model = $1"
    query += " AND (audience = 'visitor' OR $2)"
    async with runtime.database.transaction(tenant_id) as tx:
        await reembed_if_needed(tx, model)
        versions = {row["id"]: row["version"] for row in await tx.sql.fetch(query, model, include_internal)}
        entries = {id_: each for id_, each in had.items() if each.entry.version == versions.get(id_)}
        wanted = list(versions.keys() - entries.keys())
        while wanted:
            loaded, vectors = await load_entries(tx, wanted), await load_vectors(tx, wanted)
            # An entry that was saved between those two reads is read again.
            wanted = [entry.id for entry in loaded if (entry.id, entry.version) not in vectors]
            for entry in loaded:
                if (embedded := vectors.get((entry.id, entry.version))) and embedded.model == model:
                    entries[entry.id] = CachedEntry(entry, embedded)
    belongs = is_in_effect if include_internal else is_visible
    return {id_: each for id_, each in entries.items() if belongs(each.entry.content, today, scope)}
