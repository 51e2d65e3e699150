"""Starting and running imports: as a job for the dashboard and the API, or straight away for a command."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from uuid import UUID

from sqlalchemy import update

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, Refusal
from deskbell.infra.ids import new_id
from deskbell.infra.jobs import Job
from deskbell.infra.outbound import Outbound
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.knowledge.applying import Applying
from deskbell.knowledge.crawl import crawl
from deskbell.knowledge.imports import Import, get_import, open_import, task_key
from deskbell.knowledge.readers.upload import Upload, read_apart
from deskbell.knowledge.tables import ImportRow, ImportState, Report
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.business import Business, find_business

Watcher = Callable[[ImportState, int, int], None]

# The queue goes by the database's clock, and a job that came a moment early would find nothing due.
CLOCK_SLACK = timedelta(minutes=1)
BROKE_OFF = "It broke off, and nothing was changed. Please import it again."


async def import_file(tx: Transaction, name: str, data: bytes, author: str, *, as_drafts: bool) -> Import:
    """Queues a file or a zipped folder. The same name updates its entries; `as_drafts` is for new ones."""
    return await _queue(tx, await open_import(tx, Upload(name, data), author, as_drafts, None), data)


async def import_website(
    tx: Transaction, url: str, author: str, *, as_drafts: bool, refresh_days: int | None = None
) -> Import:
    """Queues a crawl. A `refresh_days` of 0 ends the site's schedule, and None leaves it as it is."""
    return await _queue(tx, await open_import(tx, url.strip(), author, as_drafts, refresh_days), None)


async def refresh_website(tx: Transaction, import_id: UUID, author: str) -> Import:
    """Queues a crawl now, with the settings that it had."""
    site = await get_import(tx, import_id)
    if not site.url:
        raise BadInput(f"{site.name} is a file. Upload it again to update its entries.")
    return await import_website(tx, site.url, author, as_drafts=site.as_drafts)


async def import_now(
    runtime: Runtime,
    business: Business,
    source: Upload | str,
    author: str,
    *,
    as_drafts: bool = False,
    refresh_days: int | None = None,
    threads: int = 1,
    watcher: Watcher | None = None,
) -> Report:
    """Imports an upload or an address without a job. Returns once it is searchable, or raises the refusal."""
    async with runtime.database.transaction(business.id) as tx:
        import_id = await open_import(tx, source, author, as_drafts, refresh_days)
        run = await _Run.begin(runtime, tx, import_id, watcher)
    try:
        return await run.carry_out(source, threads)
    except (Exception, asyncio.CancelledError) as error:
        await run.fail(str(error) if isinstance(error, Refusal) else BROKE_OFF)
        raise


async def _queue(tx: Transaction, import_id: UUID, upload: bytes | None) -> Import:
    await tx.execute(update(ImportRow).filter_by(id=import_id).values(upload=upload, due_at=clock.now()))
    await RUN_IMPORT.enqueue(tx, import_id)
    return await get_import(tx, import_id)


class _Run:
    """One reading of a source. Once another has begun, or the import is removed, it can write nothing."""

    def __init__(self, runtime: Runtime, tenant_id: UUID, source: Import, watcher: Watcher | None) -> None:
        self.id, self.source = new_id(), source
        self._runtime, self._tenant_id, self._watcher = runtime, tenant_id, watcher

    @classmethod
    async def begin(
        cls, runtime: Runtime, tx: Transaction, import_id: UUID, watcher: Watcher | None = None
    ) -> "_Run":
        run = cls(runtime, tx.tenant_id, await get_import(tx, import_id), watcher)
        await tx.execute(update(ImportRow).filter_by(id=import_id).values(run=run.id))
        return run

    async def carry_out(self, source: Upload | str, threads: int = 1) -> Report:
        await self._show("reading", 0, 0)
        if isinstance(source, str):
            outbound = Outbound(self._runtime.settings.allowed_networks)
            findings = await crawl(outbound, source, partial(self._show, "reading"))
        else:
            business = await find_business(self._runtime.database, self._tenant_id)
            findings = await read_apart(Upload(source.name, source.data, str(business.profile.locale)))
        progress = partial(self._show, "embedding")
        return await Applying(self._runtime, self._tenant_id, self.source, progress, threads).apply(
            findings, self._succeed
        )

    async def fail(self, reason: str) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            if await self._end(tx, state="failed", error=shortened(reason, 2000)):
                detail = shortened(f"{self.source.name}: {reason}", 300)
                key, title = task_key(self.source.id), "Knowledge couldn’t be imported"
                await add_task(tx, key, title, detail, page="knowledge/imports", for_admins=True)

    async def _succeed(self, tx: Transaction, report: Report) -> None:
        report.notes = [shortened(note, 2000) for note in report.notes]
        self._go_on_if(await self._end(tx, state="done", error=None, report=report))
        await remove_task(tx, task_key(self.source.id))

    async def _end(self, tx: Transaction, **outcome: object) -> bool:
        pause = timedelta(days=self.source.refresh_days or 0)
        due_at = clock.now() + pause if pause else None
        ended = await self._set(tx, upload=None, run=None, due_at=due_at, **outcome)
        if ended and pause:
            await RUN_IMPORT.enqueue(tx, self.source.id, pause + CLOCK_SLACK)
        return ended

    async def _show(self, state: ImportState, done: int, total: int) -> None:
        async with self._runtime.database.transaction(self._tenant_id) as tx:
            self._go_on_if(await self._set(tx, state=state, done=done, total=total))
        if self._watcher:
            self._watcher(state, done, total)

    async def _set(self, tx: Transaction, **columns: object) -> bool:
        own_row = update(ImportRow).filter_by(id=self.source.id, run=self.id)
        return bool(await tx.execute(own_row.values(updated_at=clock.now(), **columns)))

    def _go_on_if(self, is_current: bool) -> None:
        if not is_current:
            raise Conflict(f"{self.source.name} was imported again, or removed, in the meantime.")


async def _begin_if_due(runtime: Runtime, tenant_id: UUID, import_id: UUID) -> tuple[_Run, bytes] | None:
    async with runtime.database.transaction(tenant_id) as tx:
        query = "SELECT upload FROM imports WHERE id = $1 AND due_at <= $2 FOR NO KEY UPDATE"
        due = await tx.sql.fetchrow(query, import_id, clock.now())
        return (await _Run.begin(runtime, tx, import_id), due["upload"]) if due else None


async def _run_if_due(runtime: Runtime, tenant_id: UUID, import_id: UUID) -> None:
    if begun := await _begin_if_due(runtime, tenant_id, import_id):
        run, upload = begun
        try:
            await run.carry_out(run.source.url or Upload(run.source.name, upload))
        except Refusal as refusal:
            await run.fail(str(refusal))


async def _give_up(runtime: Runtime, tenant_id: UUID, import_id: UUID, _: Exception) -> None:
    if begun := await _begin_if_due(runtime, tenant_id, import_id):
        await begun[0].fail(BROKE_OFF)


RUN_IMPORT = Job("knowledge.import", _run_if_due, retries=3, at_once=2, per_tenant=1, give_up=_give_up)
