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
from deskbell.knowledge.queries import load_entries, load_published_versions, load_vectors
from deskbell.knowledge.ranking.index import IndexedEntry, RankingIndex
from deskbell.knowledge.schemas import ANY_SCOPE, Entry, KnowledgeScope, Tier, is_in_effect, is_visible
from deskbell.knowledge.vectors import EntryVectors
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

# For the whole process. The least recently searched indexes are evicted.
MAX_CACHED_UNITS = 250_000
INDEX_OVERHEAD_UNITS = 200
_UNMATCHED_SCOPE = "\0"


class CachedEntry(Struct, frozen=True):
    entry: Entry
    embedded: EntryVectors

    def to_indexed_entry(self) -> IndexedEntry:
        vectors = self.embedded.vectors.astype(np.float32)
        validated = self.entry.content.validation == "validated"
        return IndexedEntry(str(self.entry.id), self.embedded.units, vectors, validated)


class KnowledgeIndex:
    """The entries of one scope and their indexes. It is immutable, so threads can search it."""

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
                self.indexes[tier] = RankingIndex(
                    [entries[id_].to_indexed_entry() for id_ in sorted(versions)]
                )

    def normalize_scope(self, scope: KnowledgeScope) -> KnowledgeScope:
        """Maps scopes that cover the same entries to one cache key, since visitors can name any scope."""
        parts = {}
        for part, named in self._scope_values.items():
            wanted = getattr(scope, part).casefold()
            if wanted and named - {wanted}:
                parts[part] = wanted if wanted in named else _UNMATCHED_SCOPE
        return KnowledgeScope(**parts)

    def _versions(self, tier: Tier) -> dict[UUID, int]:
        return {id_: each.entry.version for id_, each in self.entries.items() if each.entry.tier == tier}


# The business, the scope, the embedding model, and whether internal entries are included.
CacheKey = tuple[UUID, KnowledgeScope, str, bool]
# The business's knowledge version, and the day that an index is valid for.
CacheVersion = tuple[int, date]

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
    """Gets a cached index. It waits for a rebuild rather than use one that may hold hidden entries."""
    if scope != ANY_SCOPE:
        whole = await get_index(runtime, business, today, ANY_SCOPE, include_internal=include_internal)
        scope = whole.normalize_scope(scope)
    key = business.id, scope, runtime.settings.embedding_model, include_internal
    version = business.knowledge_version, today
    if cached := _cache.get(key):
        _cache.move_to_end(key)
    while not cached or cached[0] != version:
        if key not in _rebuilds:
            _rebuilds[key] = asyncio.create_task(_rebuild_index(runtime, key, version))
        # Shielded: others wait for the same work, so one visitor leaving must not cancel it.
        cached = await asyncio.shield(_rebuilds[key])
    return cached[1]


async def _rebuild_index(
    runtime: Runtime, key: CacheKey, version: CacheVersion
) -> tuple[CacheVersion, KnowledgeIndex]:
    try:
        earlier = _cache[key][1] if key in _cache else None
        entries = await _load_visible_entries(runtime, key, version[1], earlier.entries if earlier else {})
        cached = _cache[key] = version, await asyncio.to_thread(KnowledgeIndex, entries, earlier)
    finally:
        del _rebuilds[key]
    weight = sum(index.weight for _, index in _cache.values())
    while weight > MAX_CACHED_UNITS and len(_cache) > 1:
        _, (_, dropped) = _cache.popitem(last=False)
        weight -= dropped.weight
    return cached


async def _load_visible_entries(
    runtime: Runtime, key: CacheKey, today: date, earlier: dict[UUID, CachedEntry]
) -> dict[UUID, CachedEntry]:
    """Loads the entries for a cache key, reading only those that changed since `earlier`."""
    tenant_id, scope, model, include_internal = key
    async with runtime.database.transaction(tenant_id) as tx:
        await reembed_if_needed(tx, model)
        versions = await load_published_versions(tx, model, include_internal)
        entries = {id_: each for id_, each in earlier.items() if each.entry.version == versions.get(id_)}
        wanted = list(versions.keys() - entries.keys())
        while wanted:
            loaded = await load_entries(tx, wanted)
            vectors = await load_vectors(tx, wanted)
            # An entry that was saved between those two reads is read again.
            wanted = [entry.id for entry in loaded if (entry.id, entry.version) not in vectors]
            for entry in loaded:
                if (embedded := vectors.get((entry.id, entry.version))) and embedded.model == model:
                    entries[entry.id] = CachedEntry(entry, embedded)
    belongs = is_in_effect if include_internal else is_visible
    return {id_: each for id_, each in entries.items() if belongs(each.entry.content, today, scope)}
