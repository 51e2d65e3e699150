"""Streams the CSV and zip exports from one database snapshot.

connection.
"""

import asyncio
import io
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING
from weakref import WeakKeyDictionary
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from litestar.response import Stream

from deskbell.accounts.audit_log import set_audit_details
from deskbell.business_settings.service import dump_business_yaml
from deskbell.database.introspection import TableInfo, list_tenant_tables
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.exports.queries import SHEET_LAYOUTS, exported_columns, paginate_table, redact_signed_links
from deskbell.exports.schemas import ExportKind, ExportSheet
from deskbell.infra import clock
from deskbell.spreadsheets.writer import BYTE_ORDER_MARK, render_csv
from deskbell.tenants.business import Business
from deskbell.web.requests import Request, get_runtime
from deskbell.web.responses import STREAM_HEADERS

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


ContentProducer = Callable[[Transaction], AsyncIterator[bytes]]

MAX_CONCURRENT_EXPORTS = 2
"""In one process, so that downloads leave connections for everything else. Others wait their turn."""
CHUNK_BYTES = 1 << 18

_semaphores = WeakKeyDictionary[Database, asyncio.Semaphore]()

SHEETS = tuple(SHEET_LAYOUTS)

PHOTO_PAGE_SIZE = 10

ARCHIVE_README = """\
spreadsheets/   Your contacts, bookings, tickets, chats, team and audit log. They open in Excel or Numbers.
photos/         The photos that visitors sent, in a folder for each chat.
business.yaml   Your details, hours, services and staff, for setting up another Deskbell.
tables/         Every record, for a programmer: one JSON object a line, one file a table.

Passwords, keys, webhook addresses and customers' private links are left out.
"""
_TEAM = "SELECT email, role FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 ORDER BY email"


async def _write_snapshot(
    database: Database, business: Business, content: ContentProducer, file: IO[bytes], grown: asyncio.Event
) -> None:
    async with (
        _semaphores.setdefault(database, asyncio.Semaphore(MAX_CONCURRENT_EXPORTS)),
        database.transaction(business.id) as tx,
    ):
        # With stale statistics, PostgreSQL would sort a whole table for every page.
        await tx.sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL enable_sort = off")
        await tx.sql.execute("SELECT set_config('TimeZone', $1, true)", business.zone.key)
        async for chunk in content(tx):
            file.write(chunk)
            file.flush()
            grown.set()


async def stream_snapshot(
    database: Database, business: Business, content: ContentProducer
) -> AsyncGenerator[bytes, None]:
    """`content` reads times in the business's zone. What it yields is passed on as it comes."""
    with TemporaryFile() as file:
        grown, sent = asyncio.Event(), 0
        writing = asyncio.create_task(_write_snapshot(database, business, content, file, grown))
        writing.add_done_callback(lambda _: grown.set())
        try:
            while True:
                grown.clear()
                if chunk := os.pread(file.fileno(), CHUNK_BYTES, sent):
                    sent += len(chunk)
                    yield chunk
                elif writing.done():
                    writing.result()
                    return
                else:
                    await grown.wait()
        finally:
            writing.cancel()


def export_spreadsheet(database: Database, business: Business, sheet: ExportSheet) -> AsyncIterator[bytes]:
    return stream_snapshot(database, business, lambda tx: _stream_csv(tx, sheet))


async def _stream_csv(tx: Transaction, sheet: ExportSheet) -> AsyncIterator[bytes]:
    layout = SHEET_LAYOUTS[sheet]
    yield BYTE_ORDER_MARK + render_csv([layout.columns])
    pages = paginate_table(tx, layout.table, layout.key, [*layout.columns.values()], layout.where)
    async for rows in pages:
        yield redact_signed_links(render_csv(rows))


class _ZipBuffer(io.RawIOBase):
    """Cannot seek, so ZipFile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def write(self, data: "ReadableBuffer") -> int:
        self._pending += data
        return len(memoryview(data))

    def drain(self) -> bytes:
        taken, self._pending = bytes(self._pending), bytearray()
        return taken


async def _single_chunk(content: bytes) -> AsyncIterator[bytes]:
    yield content


async def _stream_json_lines(tx: Transaction, table: TableInfo) -> AsyncIterator[bytes]:
    columns = ", ".join(f'r."{name}"' for name in exported_columns(table))
    as_json = f"(SELECT to_json(part)::text FROM (SELECT {columns}) part)"
    async for rows in paginate_table(tx, table.name, table.key, [as_json]):
        yield redact_signed_links("".join(f"{line}\n" for (line,) in rows).encode())


async def _archive_files(tx: Transaction) -> AsyncIterator[tuple[str, AsyncIterator[bytes]]]:
    tables, team = await list_tenant_tables(tx), await tx.sql.fetch(_TEAM, tx.tenant_id)
    logo = await tx.sql.fetchval("SELECT jpeg FROM logos")
    yield "README.txt", _single_chunk(ARCHIVE_README.encode())
    yield "business.yaml", _single_chunk((await dump_business_yaml(tx)).encode())
    yield "spreadsheets/team.csv", _single_chunk(BYTE_ORDER_MARK + render_csv([("Email", "Role"), *team]))
    for sheet in SHEETS:
        yield f"spreadsheets/{sheet}.csv", _stream_csv(tx, sheet)
    for table in filter(exported_columns, tables):
        yield f"tables/{table.name}.jsonl", _stream_json_lines(tx, table)
    if logo:
        yield "logo.jpg", _single_chunk(logo)
    wanted = ["conversation_id", "id", "jpeg"]
    async for photos in paginate_table(tx, "photos", ["id"], wanted, size=PHOTO_PAGE_SIZE):
        for chat_id, photo_id, jpeg in photos:
            yield f"photos/{chat_id}/{photo_id}.jpg", _single_chunk(jpeg)


def export_archive(database: Database, business: Business) -> AsyncIterator[bytes]:
    return stream_snapshot(database, business, lambda tx: _stream_zip(tx, business))


async def _stream_zip(tx: Transaction, business: Business) -> AsyncIterator[bytes]:
    outlet, made = _ZipBuffer(), clock.now().astimezone(business.zone).timetuple()[:6]
    with ZipFile(outlet, "w") as archive:
        async for name, content in _archive_files(tx):
            member, is_photo = ZipInfo(name, made), name.endswith(".jpg")
            member.compress_type = ZIP_STORED if is_photo else ZIP_DEFLATED
            member.external_attr = 0o644 << 16
            with archive.open(member, "w", force_zip64=not is_photo) as file:
                async for chunk in content:
                    await asyncio.to_thread(file.write, chunk)
                    yield outlet.drain()
    yield outlet.drain()


def download_response(request: Request, what: ExportKind) -> Stream:
    database, business = get_runtime(request).database, request.state.business
    if what == "everything":
        content, suffix, kind = export_archive(database, business), "zip", "application/zip"
    else:
        content, suffix, kind = export_spreadsheet(database, business, what), "csv", "text/csv"
    set_audit_details(request, "Download the audit log" if what == "audit" else f"Download {what}")
    name = f"{business.slug}-{what}-{business.today(clock.now())}.{suffix}"
    headers = STREAM_HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Stream(content, media_type=kind, headers=headers)
