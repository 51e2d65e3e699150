"""The import job: read the source, plan the changes, embed them, then write all or nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import partial
from uuid import UUID

from sqlalchemy import update

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.ids import new_id
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Job
from deskbell.knowledge.crawler import ProgressCallback, crawl
from deskbell.knowledge.import_merge import check_same_source, format_sample, plan_import
from deskbell.knowledge.queries import (
    check_capacity,
    check_limits,
    get_import,
    knowledge_transaction,
    list_import_entries,
    load_vectors,
    save_entries,
)
from deskbell.knowledge.readers.files import read_upload_in_subprocess
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.schemas import (
    Entry,
    EntryContent,
    ImportState,
    KnowledgeImport,
    KnowledgeImportReport,
)
from deskbell.knowledge.tables import ImportRow
from deskbell.knowledge.vectors import ENTRY_BATCH_SIZE, EntryVectors, embed_content, in_batches
from deskbell.runtime import Runtime
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.service import get_business
from deskbell.web.client import SafeHttpClient

MAX_WRITE_ATTEMPTS = 5

_SELECT_SHARED_KEYS = """
    SELECT imports.name, array_agg(key ORDER BY key) FROM entries JOIN imports ON imports.id = import_id
    WHERE import_id <> $1 AND key IN (SELECT unnest($2::text[])) GROUP BY imports.name
"""

ImportObserver = Callable[[ImportState, int, int], None]

# The queue goes by the database's clock, and a job that came a moment early would find nothing due.
CLOCK_SLACK = timedelta(minutes=1)
INTERRUPTED_MESSAGE = "It broke off, and nothing was changed. Please import it again."


class ImportWriter:
    def __init__(
        self,
        runtime: Runtime,
        tenant_id: UUID,
        source: KnowledgeImport,
        progress: ProgressCallback,
        threads: int,
    ) -> None:
        self._runtime = runtime
        self._tenant_id = tenant_id
        self._source = source
        self._progress = progress
        self._threads = asyncio.Semaphore(threads)
        self._embedded: dict[
            EntryContent, EntryVectors
        ] = {}  # Outlives a plan, so that planning again is quick.

    async def apply(
        self,
        findings: ImportFindings,
        finish: Callable[[Transaction, KnowledgeImportReport], Awaitable[None]],
    ) -> KnowledgeImportReport:
        """`finish` runs in the transaction that writes. An edit in the meantime makes it plan again."""
        source, database = self._source, self._runtime.database
        for _ in range(MAX_WRITE_ATTEMPTS):
            async with database.transaction(self._tenant_id) as tx:
                existing = await list_import_entries(tx, source.id)
                deleted = await tx.sql.fetch("SELECT key FROM deleted_keys WHERE import_id = $1", source.id)
            if not source.url:
                check_same_source(source.name, findings, existing)
            keys = {row["key"] for row in deleted}
            plan = await asyncio.to_thread(plan_import, source.id, findings, existing, keys, source.as_drafts)
            await self._check_capacity(plan.entries, existing)
            vectors = await self._embed(plan.entries)
            async with knowledge_transaction(database, self._tenant_id) as tx:
                now = await tx.sql.fetch("SELECT id, version FROM entries WHERE import_id = $1", source.id)
                if set(map(tuple, now)) == {(entry.id, entry.version) for entry in existing}:
                    await save_entries(
                        tx, plan.entries, vectors, source.author, f"Imported from {source.name}"
                    )
                    plan.report.notes[:0] = await self._shared_key_notes(tx, findings)
                    await finish(tx, plan.report)
                    return plan.report
        raise Conflict("Its entries kept being edited while it was imported. Import it again.")

    async def _check_capacity(self, entries: Sequence[Entry], existing: Sequence[Entry]) -> None:
        sizes = {entry.id: entry.content.size for entry in existing}
        growth = sum(entry.content.size - sizes.get(entry.id, 0) for entry in entries)
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            await check_capacity(tx, sum(entry.id not in sizes for entry in entries), growth)

    async def _embed(self, entries: Sequence[Entry]) -> dict[UUID, EntryVectors]:
        vectors: dict[UUID, EntryVectors] = {}
        units = 0
        for batch in in_batches(entries, ENTRY_BATCH_SIZE):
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

    async def _embed_one(self, entry: Entry, stored: EntryVectors | None) -> EntryVectors:
        async with self._threads:
            if entry.content not in self._embedded:
                self._embedded[entry.content] = await embed_content(
                    self._runtime.knowledge_embedder, entry.content, stored
                )
        return self._embedded[entry.content]

    async def _shared_key_notes(self, tx: Transaction, findings: ImportFindings) -> list[str]:
        """Ids belong to their import, so nothing is overwritten. But a renamed file would be there twice."""
        return [
            f"{name} also has the ids {format_sample(keys)}. Both are kept: remove that import if this replaces it."
            for name, keys in await tx.sql.fetch(_SELECT_SHARED_KEYS, self._source.id, list(findings.entries))
        ]


class ImportRun:
    """One reading of a source. Once another has begun, or the import is removed, it can write nothing."""

    def __init__(
        self, runtime: Runtime, tenant_id: UUID, source: KnowledgeImport, watcher: ImportObserver | None
    ) -> None:
        self.id, self.source = new_id(), source
        self._runtime, self._tenant_id, self._watcher = runtime, tenant_id, watcher

    @classmethod
    async def begin(
        cls, runtime: Runtime, tx: Transaction, import_id: UUID, watcher: ImportObserver | None = None
    ) -> "ImportRun":
        run = cls(runtime, tx.tenant_id, await get_import(tx, import_id), watcher)
        await tx.execute(update(ImportRow).filter_by(id=import_id).values(run=run.id))
        return run

    async def execute(self, source: KnowledgeUpload | str, threads: int = 1) -> KnowledgeImportReport:
        await self._report_progress("reading", 0, 0)
        if isinstance(source, str):
            outbound = SafeHttpClient(self._runtime.settings.allowed_networks)
            findings = await crawl(outbound, source, partial(self._report_progress, "reading"))
        else:
            business = await get_business(self._runtime.database, self._tenant_id)
            findings = await read_upload_in_subprocess(
                KnowledgeUpload(source.name, source.data, str(business.profile.locale))
            )
        progress = partial(self._report_progress, "embedding")
        return await ImportWriter(self._runtime, self._tenant_id, self.source, progress, threads).apply(
            findings, self._succeed
        )

    async def fail(self, reason: str) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            if await self._finish(tx, state="failed", error=truncate(reason, 2000)):
                detail = truncate(f"{self.source.name}: {reason}", 300)
                key, title = failure_task_key(self.source.id), "Knowledge couldn’t be imported"
                await add_task(tx, key, title, detail, page="knowledge/imports", for_admins=True)

    async def _succeed(self, tx: Transaction, report: KnowledgeImportReport) -> None:
        report.notes = [truncate(note, 2000) for note in report.notes]
        self._require_current(await self._finish(tx, state="done", error=None, report=report))
        await remove_task(tx, failure_task_key(self.source.id))

    async def _finish(self, tx: Transaction, **outcome: object) -> bool:
        pause = timedelta(days=self.source.refresh_days or 0)
        due_at = clock.now() + pause if pause else None
        ended = await self._update_row(tx, upload=None, run=None, due_at=due_at, **outcome)
        if ended and pause:
            await RUN_IMPORT.enqueue(tx, self.source.id, pause + CLOCK_SLACK)
        return ended

    async def _report_progress(self, state: ImportState, done: int, total: int) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            self._require_current(await self._update_row(tx, state=state, done=done, total=total))
        if self._watcher:
            self._watcher(state, done, total)

    async def _update_row(self, tx: Transaction, **columns: object) -> bool:
        own_row = update(ImportRow).filter_by(id=self.source.id, run=self.id)
        return bool(await tx.execute(own_row.values(updated_at=clock.now(), **columns)))

    def _require_current(self, is_current: bool) -> None:
        if not is_current:
            raise Conflict(f"{self.source.name} was imported again, or removed, in the meantime.")


async def _begin_if_due(runtime: Runtime, tenant_id: UUID, import_id: UUID) -> tuple[ImportRun, bytes] | None:
    async with runtime.database.transaction(tenant_id) as tx:
        query = "SELECT upload FROM imports WHERE id = $1 AND due_at <= $2 FOR NO KEY UPDATE"
        due = await tx.sql.fetchrow(query, import_id, clock.now())
        return (await ImportRun.begin(runtime, tx, import_id), due["upload"]) if due else None


async def _run_if_due(runtime: Runtime, tenant_id: UUID, import_id: UUID) -> None:
    if begun := await _begin_if_due(runtime, tenant_id, import_id):
        run, upload = begun
        try:
            await run.execute(run.source.url or KnowledgeUpload(run.source.name, upload))
        except AppError as error:
            await run.fail(str(error))


async def _fail_after_retries(runtime: Runtime, tenant_id: UUID, import_id: UUID, _: Exception) -> None:
    if begun := await _begin_if_due(runtime, tenant_id, import_id):
        await begun[0].fail(INTERRUPTED_MESSAGE)


RUN_IMPORT = Job(
    "knowledge.import", _run_if_due, retries=3, concurrency=2, per_tenant=1, give_up=_fail_after_retries
)


def failure_task_key(import_id: UUID) -> str:
    """Of the task that says it failed."""
    return f"import {import_id}"
