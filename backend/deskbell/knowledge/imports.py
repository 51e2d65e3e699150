"""A business's imports: one row for each file, folder or website, with how its latest reading went."""

from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlmodel import col
from sqlmodel.sql.expression import Select

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound, TooLarge, TooOften
from deskbell.infra.ids import new_id
from deskbell.infra.outbound import web_address
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import one_line
from deskbell.knowledge.crawl import page_name
from deskbell.knowledge.entry import Entry
from deskbell.knowledge.readers.upload import Upload, check_size
from deskbell.knowledge.storage import changing_knowledge, load_entries, save_entries
from deskbell.knowledge.tables import ImportRow, ImportState, Report
from deskbell.tasks.service import remove_task
from deskbell.tenants.business import Business

MAX_IMPORTS = 200
MAX_UNDER_WAY = 10
MAX_NAME = 300
MAX_ADDRESS = 1000
MAX_REFRESH_DAYS = 365


class Import(Struct, frozen=True, kw_only=True):
    id: UUID
    name: str
    url: str | None  # None for a file.
    as_drafts: bool
    refresh_days: int | None
    author: str
    state: ImportState
    done: int  # Of `total`: pages while reading, entries while embedding.
    total: int
    error: str | None  # Why it failed, in words fit to show.
    report: Report | None  # Of the last reading that succeeded.
    due_at: datetime | None
    updated_at: datetime

    @property
    def is_under_way(self) -> bool:
        return self.state not in ("done", "failed")


_OPEN = """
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


async def open_import(
    tx: Transaction, source: Upload | str, author: str, as_drafts: bool, refresh_days: int | None
) -> UUID:
    """Makes or resets the row for an upload or an address. A reading of it that is under way is abandoned."""
    name, url = _name_of(source), source if isinstance(source, str) else None
    if refresh_days and not (url and 0 < refresh_days <= MAX_REFRESH_DAYS):
        raise BadInput(f"Only a website can be refreshed, every 1 to {MAX_REFRESH_DAYS} days.")
    await tx.sql.execute("SELECT pg_advisory_xact_lock(5, hashtext($1))", tx.tenant_id.hex)
    others = [each for each in await list_imports(tx) if each.name != name]
    if len(others) >= MAX_IMPORTS:
        raise TooLarge(f"A business can have {MAX_IMPORTS} imports. Remove one, or put files in one zip.")
    if sum(each.is_under_way and each.due_at is not None for each in others) >= MAX_UNDER_WAY:
        raise TooOften(f"{MAX_UNDER_WAY} imports are under way. Wait for one to finish.", retry_after=30)
    values = name, url, as_drafts, refresh_days, one_line(author), clock.now()
    import_id: UUID = await tx.sql.fetchval(_OPEN, tx.tenant_id, new_id(), *values)
    return import_id


def _name_of(source: Upload | str) -> str:
    if isinstance(source, str):
        if len(source) > MAX_ADDRESS:
            raise BadInput(f"An address has at most {MAX_ADDRESS:,} characters.")
        if (address := web_address(source)).userinfo:
            raise BadInput("Leave the user name and password out of the address: only public pages are read.")
        return page_name(str(address))
    if not 0 < len(source.name) <= MAX_NAME or "\0" in source.name or not one_line(source.name):
        raise BadInput(f"A file needs a name of at most {MAX_NAME} printable characters.")
    if isinstance(source.data, bytes):
        check_size(source.name, len(source.data))
    return one_line(source.name)


def _all_imports() -> Any:
    # Named columns, because the row also holds the upload.
    return Select(*(getattr(ImportRow, name) for name in Import.__struct_fields__))


async def list_imports(tx: Transaction) -> list[Import]:
    """Newest first."""
    rows = await tx.all(_all_imports().order_by(col(ImportRow.id).desc()))
    return msgspec.convert(rows, list[Import], from_attributes=True)


async def get_import(tx: Transaction, import_id: UUID) -> Import:
    """Poll this for progress while it `is_under_way`."""
    if row := await tx.first(_all_imports().where(ImportRow.id == import_id)):
        return msgspec.convert(row, Import, from_attributes=True)
    raise NotFound("There is no such import.")


async def entries_of(tx: Transaction, import_id: UUID) -> list[Entry]:
    rows = await tx.sql.fetch("SELECT id FROM entries WHERE import_id = $1 ORDER BY id", import_id)
    return await load_entries(tx, [row["id"] for row in rows])


async def drafts_to_publish(tx: Transaction, import_id: UUID) -> list[Entry]:
    """An import's drafts, except those that its source or a person chose."""
    return [
        entry
        for entry in await entries_of(tx, import_id)
        if (origin := entry.provenance)
        and (entry.content.status, origin.status) == ("draft", "published")
        and "status" not in origin.edited
    ]


async def publish_drafts(runtime: Runtime, business: Business, import_id: UUID, author: str) -> int:
    """Returns how many."""
    async with changing_knowledge(runtime.database, business.id) as tx:
        name = (await get_import(tx, import_id)).name
        published = [
            entry.revised(replace(entry.content, status="published"), entry.provenance)
            for entry in await drafts_to_publish(tx, import_id)
        ]
        await save_entries(tx, published, {}, author, f"Published with the rest of {name}")
    return len(published)


def task_key(import_id: UUID) -> str:
    """Of the task that says it failed."""
    return f"import {import_id}"


async def remove_import(
    runtime: Runtime, business: Business, import_id: UUID, *, keep_entries: bool = False
) -> None:
    """Stops and forgets it, deletions too, so that importing it again starts afresh."""
    async with changing_knowledge(runtime.database, business.id) as tx:
        await get_import(tx, import_id)
        if not keep_entries:
            await tx.sql.execute("DELETE FROM entries WHERE import_id = $1", import_id)
        await tx.sql.execute("DELETE FROM imports WHERE id = $1", import_id)
        await remove_task(tx, task_key(import_id))
