"""The import job: read the source, plan the changes, embed them, then write all or nothing."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.ids import new_id
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Job
from deskbell.knowledge import queries
from deskbell.knowledge.crawler import crawl
from deskbell.knowledge.import_merge import check_same_source, format_sample, plan_import
from deskbell.knowledge.readers.files import read_upload_in_subprocess
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.renames import (
    ImportedEntries,
    could_be_renamed,
    find_overlaps,
    find_renamed,
    rename_keys,
)
from deskbell.knowledge.schemas import (
    Entry,
    EntryContent,
    ImportState,
    KnowledgeImport,
    KnowledgeImportReport,
)
from deskbell.knowledge.vectors import ENTRY_BATCH_SIZE, EntryVectors, embed_content, in_batches
from deskbell.runtime import Runtime
from deskbell.tasks.queries import add_task, remove_task
from deskbell.tenants.service import get_business
from deskbell.web.safe_client import SafeHttpClient

ImportObserver = Callable[[ImportState, int, int], None]

MAX_WRITE_ATTEMPTS = 5
# The queue goes by the database's clock, and a job that came a moment early would find nothing due.
CLOCK_SLACK = timedelta(minutes=1)
INTERRUPTED_MESSAGE = "It broke off, and nothing was changed. Please import it again."


class ImportRun:
    """One run of an import. Once a newer run has begun, or the import is deleted, it can write nothing."""

    def __init__(
        self, runtime: Runtime, tenant_id: UUID, source: KnowledgeImport, watcher: ImportObserver | None
    ) -> None:
        self.id = new_id()
        self.source = source
        self._runtime = runtime
        self._tenant_id = tenant_id
        self._watcher = watcher
        # Outlives a plan, so that planning again is quick.
        self._embedded: dict[EntryContent, EntryVectors] = {}

    @classmethod
    async def begin(
        cls, runtime: Runtime, tx: Transaction, import_id: UUID, watcher: ImportObserver | None = None
    ) -> "ImportRun":
        run = cls(runtime, tx.tenant_id, await queries.get_import(tx, import_id), watcher)
        await queries.update_import(tx, import_id, run=run.id)
        return run

    async def execute(self, source: KnowledgeUpload | str, threads: int = 1) -> KnowledgeImportReport:
        await self._report_progress("reading", 0, 0)
        if isinstance(source, str):
            client = SafeHttpClient(self._runtime.settings.allowed_networks)
            findings = await crawl(client, source, partial(self._report_progress, "reading"))
        else:
            business = await get_business(self._runtime.database, self._tenant_id)
            profile = business.profile
            upload = KnowledgeUpload(source.name, source.data, str(profile.locale), str(profile.currency))
            findings = await read_upload_in_subprocess(upload)
        for _ in range(MAX_WRITE_ATTEMPTS):
            if report := await self._try_write(findings, threads):
                return report
        raise Conflict("Its entries kept being edited while it was imported. Import it again.")

    async def fail(self, reason: str) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            if await self._finish(tx, state="failed", error=truncate(reason, 2000)):
                key = failure_task_key(self.source.id)
                title = "Knowledge couldn’t be imported"
                detail = truncate(f"{self.source.name}: {reason}", 300)
                await add_task(tx, key, title, detail, page="knowledge/imports", for_admins=True)

    async def _try_write(self, findings: ImportFindings, threads: int) -> KnowledgeImportReport | None:
        """Plans, embeds and saves the changes. Returns None if an entry was edited in the meantime."""
        source = self.source
        database = self._runtime.database
        async with database.transaction(self._tenant_id) as tx:
            imported = await _load_entries(tx, source)
            is_new_file = not (source.url or imported.entries or imported.deleted_keys)
            earlier = await queries.list_imports(tx) if is_new_file else []
            others = [await _load_entries(tx, each) for each in earlier if could_be_renamed(each, source)]
        if renamed := await asyncio.to_thread(find_renamed, source.name, findings, others):
            imported = rename_keys(renamed, source.name)
        elif not source.url:
            check_same_source(source.name, findings, imported.entries)
        existing = imported.entries
        plan = await asyncio.to_thread(
            plan_import, source.id, findings, existing, imported.deleted_keys, source.as_drafts
        )
        await self._check_capacity(plan.entries, existing)
        vectors = await self._embed(plan.entries, threads)
        async with queries.knowledge_transaction(database, self._tenant_id) as tx:
            versions = await queries.load_import_versions(tx, imported.source.id)
            if versions != {entry.id: entry.version for entry in existing}:
                return None
            if renamed and not await self._replace_import(tx, imported):
                return None
            reason = f"Imported from {source.name}"
            await queries.save_entries(tx, plan.entries, vectors, source.author, reason)
            if renamed:
                notes = [f"This replaces {renamed.source.name}, which had the same entries."]
            else:
                notes = await self._overlap_notes(tx, findings, others)
            notes += plan.report.notes
            plan.report.notes = [truncate(note, 2000) for note in notes]
            plan.report.details = findings.details
            self._require_current(await self._finish(tx, state="done", error=None, report=plan.report))
            await remove_task(tx, failure_task_key(source.id))
        return plan.report

    async def _check_capacity(self, entries: Sequence[Entry], existing: Sequence[Entry]) -> None:
        sizes = {entry.id: entry.content.size for entry in existing}
        growth = sum(entry.content.size - sizes.get(entry.id, 0) for entry in entries)
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            await queries.check_capacity(tx, sum(entry.id not in sizes for entry in entries), growth)

    async def _embed(self, entries: Sequence[Entry], threads: int) -> dict[UUID, EntryVectors]:
        slots = asyncio.Semaphore(threads)
        vectors: dict[UUID, EntryVectors] = {}

        async def embed(entry: Entry, stored: EntryVectors | None) -> None:
            async with slots:
                if entry.content not in self._embedded:
                    embedder = self._runtime.knowledge_embedder
                    self._embedded[entry.content] = await embed_content(embedder, entry.content, stored)
            vectors[entry.id] = self._embedded[entry.content]

        for batch in in_batches(entries, ENTRY_BATCH_SIZE):
            await self._report_progress("embedding", len(vectors), len(entries))
            async with self._runtime.database.transaction(self._tenant_id) as tx:
                stored = await queries.load_vectors(tx, [entry.id for entry in batch])
            await asyncio.gather(*(embed(each, stored.get((each.id, each.version - 1))) for each in batch))
            queries.check_limits(units=sum(len(each.units) for each in vectors.values()))
        await self._report_progress("embedding", len(entries), len(entries))
        return vectors

    async def _replace_import(self, tx: Transaction, earlier: ImportedEntries) -> bool:
        """Takes over an import's entries and deletes it. Returns False if it has been started again."""
        if earlier.source not in await queries.list_imports(tx):
            return False
        await queries.move_entries(tx, self.source.id, earlier.entries, earlier.deleted_keys)
        await queries.delete_import(tx, earlier.source.id, keep_entries=True)
        await remove_task(tx, failure_task_key(earlier.source.id))
        return True

    async def _overlap_notes(
        self, tx: Transaction, findings: ImportFindings, others: Sequence[ImportedEntries]
    ) -> list[str]:
        """Warns of imports with the same titles or ids but other answers, which this one may outdate."""
        shared = {name: format_sample(titles) for name, titles in find_overlaps(findings, others).items()}
        for name, keys in await queries.list_shared_keys(tx, self.source.id, list(findings.entries)):
            shared.setdefault(name, f"the ids {format_sample(keys)}")
        return [
            f"{name} also has {what}. Both are kept: remove that import if this replaces it."
            for name, what in shared.items()
        ]

    async def _finish(self, tx: Transaction, **outcome: object) -> bool:
        """Records the outcome and schedules any refresh. Returns False if this run has been replaced."""
        pause = timedelta(days=self.source.refresh_days or 0)
        due_at = clock.now() + pause if pause else None
        is_current = await self._update(tx, upload=None, run=None, due_at=due_at, **outcome)
        if is_current and pause:
            await RUN_IMPORT.enqueue(tx, self.source.id, pause + CLOCK_SLACK)
        return is_current

    async def _report_progress(self, state: ImportState, done: int, total: int) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            self._require_current(await self._update(tx, state=state, done=done, total=total))
        if self._watcher:
            self._watcher(state, done, total)

    async def _update(self, tx: Transaction, **columns: object) -> bool:
        return await queries.update_running_import(tx, self.source.id, self.id, **columns)

    def _require_current(self, is_current: bool) -> None:
        if not is_current:
            raise Conflict(f"{self.source.name} was imported again, or removed, in the meantime.")


async def _load_entries(tx: Transaction, source: KnowledgeImport) -> ImportedEntries:
    entries = await queries.list_import_entries(tx, source.id)
    return ImportedEntries(source, entries, await queries.load_deleted_keys(tx, source.id))


async def _begin_if_due(runtime: Runtime, tenant_id: UUID, import_id: UUID) -> tuple[ImportRun, bytes] | None:
    async with runtime.database.transaction(tenant_id) as tx:
        due = await queries.lock_due_import(tx, import_id)
        return (await ImportRun.begin(runtime, tx, import_id), due.upload) if due else None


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
    return f"import {import_id}"
