"""Start, refresh, publish and delete imports of files, folders and websites."""

import asyncio
from uuid import UUID

from msgspec.structs import replace
from sqlalchemy import update

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, BadInput, RateLimited, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.text import one_line
from deskbell.knowledge.import_runner import (
    INTERRUPTED_MESSAGE,
    RUN_IMPORT,
    ImportObserver,
    ImportRun,
    failure_task_key,
)
from deskbell.knowledge.queries import (
    get_import,
    knowledge_transaction,
    list_import_entries,
    list_imports,
    save_entries,
)
from deskbell.knowledge.readers.upload import KnowledgeUpload, check_upload_size
from deskbell.knowledge.readers.website import page_name
from deskbell.knowledge.schemas import Entry, KnowledgeImport, KnowledgeImportReport
from deskbell.knowledge.tables import ImportRow
from deskbell.runtime import Runtime
from deskbell.tasks.service import remove_task
from deskbell.tenants.business import Business
from deskbell.web.client import parse_http_url

MAX_IMPORTS = 200
MAX_RUNNING_IMPORTS = 10
MAX_FILE_NAME_LENGTH = 300
MAX_URL_LENGTH = 1000
MAX_REFRESH_DAYS = 365

_UPSERT_IMPORT = """
    INSERT INTO imports (
        tenant_id, id, name, url, as_drafts, refresh_days, author, created_at, updated_at, state, done, total
    )
    VALUES ($1, $2, $3, $4, $5, nullif($6, 0), $7, $8, $8, 'waiting', 0, 0)
    ON CONFLICT (tenant_id, name) DO UPDATE SET
        (url, as_drafts, refresh_days, author, updated_at, state, done, total, error, upload, due_at, run)
        = ($4, $5, nullif(coalesce($6, imports.refresh_days), 0), $7, $8,
            'waiting', 0, 0, NULL, NULL, NULL, NULL)
    RETURNING id
"""


async def create_or_reset_import(
    tx: Transaction, source: KnowledgeUpload | str, author: str, as_drafts: bool, refresh_days: int | None
) -> UUID:
    """Makes or resets the row for an upload or an address. A reading of it that is under way is abandoned."""
    name, url = _import_name(source), source if isinstance(source, str) else None
    if refresh_days and not (url and 0 < refresh_days <= MAX_REFRESH_DAYS):
        raise BadInput(f"Only a website can be refreshed, every 1 to {MAX_REFRESH_DAYS} days.")
    await tx.sql.execute("SELECT pg_advisory_xact_lock(5, hashtext($1))", tx.tenant_id.hex)
    others = [each for each in await list_imports(tx) if each.name != name]
    if len(others) >= MAX_IMPORTS:
        raise TooLarge(f"A business can have {MAX_IMPORTS} imports. Remove one, or put files in one zip.")
    if sum(each.is_under_way and each.due_at is not None for each in others) >= MAX_RUNNING_IMPORTS:
        raise RateLimited(
            f"{MAX_RUNNING_IMPORTS} imports are under way. Wait for one to finish.", retry_after=30
        )
    values = name, url, as_drafts, refresh_days, one_line(author), clock.now()
    import_id: UUID = await tx.sql.fetchval(_UPSERT_IMPORT, tx.tenant_id, new_id(), *values)
    return import_id


def _import_name(source: KnowledgeUpload | str) -> str:
    if isinstance(source, str):
        if len(source) > MAX_URL_LENGTH:
            raise BadInput(f"An address has at most {MAX_URL_LENGTH:,} characters.")
        if (address := parse_http_url(source)).userinfo:
            raise BadInput("Leave the user name and password out of the address: only public pages are read.")
        return page_name(str(address))
    if not 0 < len(source.name) <= MAX_FILE_NAME_LENGTH or "\0" in source.name or not one_line(source.name):
        raise BadInput(f"A file needs a name of at most {MAX_FILE_NAME_LENGTH} printable characters.")
    if isinstance(source.data, bytes):
        check_upload_size(source.name, len(source.data))
    return one_line(source.name)


async def list_publishable_drafts(tx: Transaction, import_id: UUID) -> list[Entry]:
    """An import's drafts, except those that its source or a person chose."""
    return [
        entry
        for entry in await list_import_entries(tx, import_id)
        if (origin := entry.provenance)
        and (entry.content.status, origin.status) == ("draft", "published")
        and "status" not in origin.edited
    ]


async def publish_drafts(runtime: Runtime, business: Business, import_id: UUID, author: str) -> int:
    """Returns how many."""
    async with knowledge_transaction(runtime.database, business.id) as tx:
        name = (await get_import(tx, import_id)).name
        published = [
            entry.revised(replace(entry.content, status="published"), entry.provenance)
            for entry in await list_publishable_drafts(tx, import_id)
        ]
        await save_entries(tx, published, {}, author, f"Published with the rest of {name}")
    return len(published)


async def delete_import(
    runtime: Runtime, business: Business, import_id: UUID, *, keep_entries: bool = False
) -> None:
    """Stops and forgets it, deletions too, so that importing it again starts afresh."""
    async with knowledge_transaction(runtime.database, business.id) as tx:
        await get_import(tx, import_id)
        if not keep_entries:
            await tx.sql.execute("DELETE FROM entries WHERE import_id = $1", import_id)
        await tx.sql.execute("DELETE FROM imports WHERE id = $1", import_id)
        await remove_task(tx, failure_task_key(import_id))


async def import_file(
    tx: Transaction, name: str, data: bytes, author: str, *, as_drafts: bool
) -> KnowledgeImport:
    """Queues a file or a zipped folder. The same name updates its entries; `as_drafts` is for new ones."""
    return await _enqueue_import(
        tx, await create_or_reset_import(tx, KnowledgeUpload(name, data), author, as_drafts, None), data
    )


async def import_website(
    tx: Transaction, url: str, author: str, *, as_drafts: bool, refresh_days: int | None = None
) -> KnowledgeImport:
    """Queues a crawl. A `refresh_days` of 0 ends the site's schedule, and None leaves it as it is."""
    return await _enqueue_import(
        tx, await create_or_reset_import(tx, url.strip(), author, as_drafts, refresh_days), None
    )


async def refresh_website(tx: Transaction, import_id: UUID, author: str) -> KnowledgeImport:
    """Queues a crawl now, with the settings that it had."""
    site = await get_import(tx, import_id)
    if not site.url:
        raise BadInput(f"{site.name} is a file. Upload it again to update its entries.")
    return await import_website(tx, site.url, author, as_drafts=site.as_drafts)


async def import_now(
    runtime: Runtime,
    business: Business,
    source: KnowledgeUpload | str,
    author: str,
    *,
    as_drafts: bool = False,
    refresh_days: int | None = None,
    threads: int = 1,
    watcher: ImportObserver | None = None,
) -> KnowledgeImportReport:
    """Imports an upload or an address without a job. Returns once it is searchable, or raises the refusal."""
    async with runtime.database.transaction(business.id) as tx:
        import_id = await create_or_reset_import(tx, source, author, as_drafts, refresh_days)
        run = await ImportRun.begin(runtime, tx, import_id, watcher)
    try:
        return await run.execute(source, threads)
    except (Exception, asyncio.CancelledError) as error:
        await run.fail(str(error) if isinstance(error, AppError) else INTERRUPTED_MESSAGE)
        raise


async def _enqueue_import(tx: Transaction, import_id: UUID, upload: bytes | None) -> KnowledgeImport:
    await tx.execute(update(ImportRow).filter_by(id=import_id).values(upload=upload, due_at=clock.now()))
    await RUN_IMPORT.enqueue(tx, import_id)
    return await get_import(tx, import_id)
