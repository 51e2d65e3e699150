"""Start, refresh, publish and delete imports of files, folders and websites."""

import asyncio
import re
from uuid import UUID

from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, BadInput, RateLimited, TooLarge
from deskbell.infra.text import one_line
from deskbell.knowledge import queries
from deskbell.knowledge.import_runner import (
    INTERRUPTED_MESSAGE,
    RUN_IMPORT,
    ImportObserver,
    ImportRun,
    failure_task_key,
)
from deskbell.knowledge.queries import get_import, knowledge_transaction, list_imports
from deskbell.knowledge.readers.upload import KnowledgeUpload, check_upload_size
from deskbell.knowledge.readers.website import MAX_URL_LENGTH, page_name
from deskbell.knowledge.schemas import Entry, KnowledgeImport, KnowledgeImportReport
from deskbell.runtime import Runtime
from deskbell.tasks.queries import remove_task
from deskbell.tenants.business import Business
from deskbell.web.safe_client import parse_http_url

MAX_IMPORTS = 200
MAX_RUNNING_IMPORTS = 10
MAX_FILE_NAME_LENGTH = 300
MAX_REFRESH_DAYS = 365


async def import_file(
    tx: Transaction, name: str, data: bytes, author: str, *, as_drafts: bool
) -> KnowledgeImport:
    """Queues a file or a zipped folder. The same name updates its entries; `as_drafts` is for new ones."""
    import_id = await _create_or_reset(tx, KnowledgeUpload(name, data), author, as_drafts, None)
    return await _enqueue(tx, import_id, data)


async def import_website(
    tx: Transaction, url: str, author: str, *, as_drafts: bool, refresh_days: int | None = None
) -> KnowledgeImport:
    """Queues a crawl. A `refresh_days` of 0 ends the site's schedule, and None leaves it as it is."""
    import_id = await _create_or_reset(tx, url.strip(), author, as_drafts, refresh_days)
    return await _enqueue(tx, import_id, None)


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
    """Imports an upload or a URL without a job. Returns once it is searchable, or raises the error."""
    async with runtime.database.transaction(business.id) as tx:
        import_id = await _create_or_reset(tx, source, author, as_drafts, refresh_days)
        run = await ImportRun.begin(runtime, tx, import_id, watcher)
    try:
        return await run.execute(source, threads)
    except (Exception, asyncio.CancelledError) as error:
        await run.fail(str(error) if isinstance(error, AppError) else INTERRUPTED_MESSAGE)
        raise


async def _enqueue(tx: Transaction, import_id: UUID, upload: bytes | None) -> KnowledgeImport:
    await queries.update_import(tx, import_id, upload=upload, due_at=clock.now())
    await RUN_IMPORT.enqueue(tx, import_id)
    return await get_import(tx, import_id)


async def _create_or_reset(
    tx: Transaction, source: KnowledgeUpload | str, author: str, as_drafts: bool, refresh_days: int | None
) -> UUID:
    """Creates or resets the import of an upload or a URL, abandoning any run of it that is under way."""
    name = _import_name(source)
    url = source if isinstance(source, str) else None
    if refresh_days and not (url and 0 < refresh_days <= MAX_REFRESH_DAYS):
        raise BadInput(f"Only a website can be refreshed, every 1 to {MAX_REFRESH_DAYS} days.")
    await queries.lock_imports(tx)
    others = [each for each in await queries.list_imports(tx) if each.name != name]
    if len(others) >= MAX_IMPORTS:
        raise TooLarge(f"A business can have {MAX_IMPORTS} imports. Remove one, or put files in one zip.")
    if sum(each.is_under_way and each.due_at is not None for each in others) >= MAX_RUNNING_IMPORTS:
        message = f"{MAX_RUNNING_IMPORTS} imports are under way. Wait for one to finish."
        raise RateLimited(message, retry_after=30)
    return await queries.upsert_import(tx, name, url, as_drafts, refresh_days, one_line(author))


def _import_name(source: KnowledgeUpload | str) -> str:
    if isinstance(source, str):
        if len(source) > MAX_URL_LENGTH:
            raise BadInput(f"An address has at most {MAX_URL_LENGTH:,} characters.")
        if (url := parse_http_url(source)).userinfo:
            raise BadInput("Leave the user name and password out of the address: only public pages are read.")
        return page_name(str(url))
    if not 0 < len(source.name) <= MAX_FILE_NAME_LENGTH or "\0" in source.name or not one_line(source.name):
        raise BadInput(f"A file needs a name of at most {MAX_FILE_NAME_LENGTH} printable characters.")
    if isinstance(source.data, bytes):
        check_upload_size(source.name, len(source.data))
    return one_line(source.name)


async def list_publishable_drafts(tx: Transaction, import_id: UUID) -> list[Entry]:
    """Lists an import's drafts, except those that its source or a user made a draft."""
    return [
        entry
        for entry in await queries.list_import_entries(tx, import_id)
        if (origin := entry.provenance)
        and (entry.content.status, origin.status) == ("draft", "published")
        and "status" not in origin.edited
    ]


async def publish_drafts(runtime: Runtime, business: Business, import_id: UUID, author: str) -> int:
    """Publishes an import's publishable drafts, and returns how many there were."""
    async with knowledge_transaction(runtime.database, business.id) as tx:
        name = (await get_import(tx, import_id)).name
        published = [
            entry.revised(replace(entry.content, status="published"), entry.provenance)
            for entry in await list_publishable_drafts(tx, import_id)
        ]
        await queries.save_entries(tx, published, {}, author, f"Published with the rest of {name}")
    return len(published)


async def delete_import(
    runtime: Runtime, business: Business, import_id: UUID, *, keep_entries: bool = False
) -> None:
    """Stops and deletes an import. Its deleted keys go too, so that importing it again starts afresh."""
    async with knowledge_transaction(runtime.database, business.id) as tx:
        await get_import(tx, import_id)
        await queries.delete_import(tx, import_id, keep_entries)
        await remove_task(tx, failure_task_key(import_id))


async def find_latest_website_import(tx: Transaction) -> KnowledgeImport | None:
    sites = [each for each in await list_imports(tx) if each.url]
    return max(sites, key=lambda each: each.updated_at, default=None)


def complete_website_url(address: str) -> str:
    """People write "example.com", and sometimes just their business's name."""
    if "://" in address:
        return address
    if not re.fullmatch(r"[^\s@.]+\.[^\s@]+", address.partition("/")[0]):
        raise BadInput("Please give the website’s address, such as example.com.")
    return f"https://{address}"


async def reschedule_website(tx: Transaction, import_id: UUID, author: str, refresh_days: int) -> None:
    """Also reads the website again now."""
    if not (site := await get_import(tx, import_id)).url:
        raise BadInput("Only a website can have a schedule.")
    await import_website(tx, site.url, author, as_drafts=site.as_drafts, refresh_days=refresh_days)
