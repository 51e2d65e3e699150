"""Turning what was read into entries: plan, embed what changed, then write everything or nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.crawl import Progress
from deskbell.knowledge.entry import Content, Entry
from deskbell.knowledge.imports import Import, entries_of
from deskbell.knowledge.merging import plan_import, refuse_a_namesake, some_of
from deskbell.knowledge.readers.found import Findings
from deskbell.knowledge.storage import changing_knowledge, check_limits, check_room, save_entries
from deskbell.knowledge.tables import Report
from deskbell.knowledge.vectors import ENTRIES_AT_ONCE, Embedded, embed_content, in_batches, load_vectors

ATTEMPTS = 5

_SHARED_IDS = """
    SELECT imports.name, array_agg(key ORDER BY key) FROM entries JOIN imports ON imports.id = import_id
    WHERE import_id <> $1 AND key IN (SELECT unnest($2::text[])) GROUP BY imports.name
"""


class Applying:
    def __init__(
        self, runtime: Runtime, tenant_id: UUID, source: Import, progress: Progress, threads: int
    ) -> None:
        self._runtime = runtime
        self._tenant_id = tenant_id
        self._source = source
        self._progress = progress
        self._threads = asyncio.Semaphore(threads)
        self._embedded: dict[Content, Embedded] = {}  # Outlives a plan, so that planning again is quick.

    async def apply(
        self, findings: Findings, finish: Callable[[Transaction, Report], Awaitable[None]]
    ) -> Report:
        """`finish` runs in the transaction that writes. An edit in the meantime makes it plan again."""
        source, database = self._source, self._runtime.database
        for _ in range(ATTEMPTS):
            async with database.transaction(self._tenant_id) as tx:
                existing = await entries_of(tx, source.id)
                deleted = await tx.sql.fetch("SELECT key FROM deleted_keys WHERE import_id = $1", source.id)
            if not source.url:
                refuse_a_namesake(source.name, findings, existing)
            keys = {row["key"] for row in deleted}
            plan = await asyncio.to_thread(plan_import, source.id, findings, existing, keys, source.as_drafts)
            await self._check_room(plan.entries, existing)
            vectors = await self._embed(plan.entries)
            async with changing_knowledge(database, self._tenant_id) as tx:
                now = await tx.sql.fetch("SELECT id, version FROM entries WHERE import_id = $1", source.id)
                if set(map(tuple, now)) == {(entry.id, entry.version) for entry in existing}:
                    await save_entries(
                        tx, plan.entries, vectors, source.author, f"Imported from {source.name}"
                    )
                    plan.report.notes[:0] = await self._shared_ids(tx, findings)
                    await finish(tx, plan.report)
                    return plan.report
        raise Conflict("Its entries kept being edited while it was imported. Import it again.")

    async def _check_room(self, entries: Sequence[Entry], existing: Sequence[Entry]) -> None:
        sizes = {entry.id: entry.content.size for entry in existing}
        growth = sum(entry.content.size - sizes.get(entry.id, 0) for entry in entries)
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            await check_room(tx, sum(entry.id not in sizes for entry in entries), growth)

    async def _embed(self, entries: Sequence[Entry]) -> dict[UUID, Embedded]:
        vectors: dict[UUID, Embedded] = {}
        units = 0
        for batch in in_batches(entries, ENTRIES_AT_ONCE):
            await self._progress(len(vectors), len(entries))
            async with self._runtime.database.transaction(self._tenant_id) as tx:
                stored = await load_vectors(tx, [entry.id for entry in batch])
            made = await asyncio.gather(
                *(self._embed_one(each, stored.get((each.id, each.version - 1))) for each in batch)
            )
            vectors.update(zip((entry.id for entry in batch), made, strict=True))
            units += sum(len(each.units) for each in made)
            check_limits(units=units)
        await self._progress(len(entries), len(entries))
        return vectors

    async def _embed_one(self, entry: Entry, stored: Embedded | None) -> Embedded:
        async with self._threads:
            if entry.content not in self._embedded:
                self._embedded[entry.content] = await embed_content(
                    self._runtime.knowledge_embedder, entry.content, stored
                )
        return self._embedded[entry.content]

    async def _shared_ids(self, tx: Transaction, findings: Findings) -> list[str]:
        """Ids belong to their import, so nothing is overwritten. But a renamed file would be there twice."""
        return [
            f"{name} also has the ids {some_of(keys)}. Both are kept: remove that import if this replaces it."
            for name, keys in await tx.sql.fetch(_SHARED_IDS, self._source.id, list(findings.entries))
        ]
