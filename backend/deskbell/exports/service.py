"""Streams the CSV and zip exports from one database snapshot.

An export passes through a temporary file, so that a slow download holds no database connection.
"""

import asyncio
import io
import os
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING
from weakref import WeakKeyDictionary
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from litestar.response import Stream

from deskbell.accounts.audit_log import set_audit_details
from deskbell.accounts.queries import list_members
from deskbell.business_settings.service import dump_business_yaml
from deskbell.database.introspection import TableInfo, list_tenant_tables
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.exports.queries import tables
from deskbell.exports.queries.csv_columns import SHEET_LAYOUTS
from deskbell.exports.schemas import ExportKind, ExportSheet
from deskbell.infra import clock
from deskbell.spreadsheets.writer import BYTE_ORDER_MARK, render_csv
from deskbell.tenants.business import Business
from deskbell.tenants.queries import find_logo
from deskbell.web.requests import Request, get_runtime
from deskbell.web.responses import STREAM_HEADERS

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


ContentProducer = Callable[[Transaction], AsyncIterator[bytes]]

MAX_CONCURRENT_EXPORTS = 2
"""For each process, so that downloads leave connections for everything else. Others wait their turn."""
CHUNK_BYTES = 1 << 18

_semaphores = WeakKeyDictionary[Database, asyncio.Semaphore]()

SHEETS = tuple(SHEET_LAYOUTS)

ARCHIVE_README = """\
spreadsheets/   Your contacts, bookings, tickets, chats, team and audit log. They open in Excel or Numbers.
photos/         The photos that visitors sent, in a folder for each chat.
business.yaml   Your details, hours, services and staff, for setting up another Deskbell.
tables/         Every record, for a programmer: one JSON object a line, one file a table.

Passwords, keys, webhook addresses and customers' private links are left out.
"""

_SIGNED_LINK = re.compile(rb"(/my/[\w-]+/\w+/)[0-9a-f]{32}[\w-]+")


def _redact_signed_links(text: bytes) -> bytes:
    """Removes customers' signed links, which let their holder move, cancel or pay for a booking."""
    return _SIGNED_LINK.sub(rb"\1removed", text)


async def _write_snapshot(
    database: Database, business: Business, content: ContentProducer, file: IO[bytes], grown: asyncio.Event
) -> None:
    async with (
        _semaphores.setdefault(database, asyncio.Semaphore(MAX_CONCURRENT_EXPORTS)),
        database.transaction(business.id) as tx,
    ):
        await tables.begin_snapshot(tx, business.zone.key)
        async for chunk in content(tx):
            file.write(chunk)
            file.flush()
            grown.set()


async def stream_snapshot(
    database: Database, business: Business, content: ContentProducer
) -> AsyncGenerator[bytes, None]:
    """Streams what `content` yields, as it comes. It reads one snapshot, in the business's time zone."""
    with TemporaryFile() as file:
        grown = asyncio.Event()
        sent = 0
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
    yield BYTE_ORDER_MARK + render_csv([SHEET_LAYOUTS[sheet].columns])
    async for rows in tables.paginate_sheet(tx, sheet):
        yield _redact_signed_links(render_csv(rows))


class _ZipBuffer(io.RawIOBase):
    """A buffer that cannot seek, so that ZipFile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def write(self, data: "ReadableBuffer") -> int:
        self._pending += data
        return len(memoryview(data))

    def drain(self) -> bytes:
        taken = bytes(self._pending)
        self._pending = bytearray()
        return taken


async def _single_chunk(content: bytes) -> AsyncIterator[bytes]:
    yield content


async def _stream_json_lines(tx: Transaction, table: TableInfo) -> AsyncIterator[bytes]:
    async for rows in tables.paginate_as_json(tx, table):
        yield _redact_signed_links("".join(f"{line}\n" for (line,) in rows).encode())


async def _archive_files(tx: Transaction) -> AsyncIterator[tuple[str, AsyncIterator[bytes]]]:
    team = [(member.email, member.role, member.name or "") for member in await list_members(tx)]
    yield "README.txt", _single_chunk(ARCHIVE_README.encode())
    yield "business.yaml", _single_chunk((await dump_business_yaml(tx)).encode())
    yield (
        "spreadsheets/team.csv",
        _single_chunk(BYTE_ORDER_MARK + render_csv([("Email", "Role", "Name"), *team])),
    )
    for sheet in SHEETS:
        yield f"spreadsheets/{sheet}.csv", _stream_csv(tx, sheet)
    for table in filter(tables.exported_columns, await list_tenant_tables(tx)):
        yield f"tables/{table.name}.jsonl", _stream_json_lines(tx, table)
    if logo := await find_logo(tx):
        yield "logo.jpg", _single_chunk(logo.jpeg)
    async for photos in tables.paginate_photos(tx):
        for chat_id, photo_id, jpeg in photos:
            yield f"photos/{chat_id}/{photo_id}.jpg", _single_chunk(jpeg)


def export_archive(database: Database, business: Business) -> AsyncIterator[bytes]:
    return stream_snapshot(database, business, lambda tx: _stream_zip(tx, business))


async def _stream_zip(tx: Transaction, business: Business) -> AsyncIterator[bytes]:
    buffer = _ZipBuffer()
    created = clock.now().astimezone(business.zone).timetuple()[:6]
    with ZipFile(buffer, "w") as archive:
        async for name, content in _archive_files(tx):
            member = ZipInfo(name, created)
            is_photo = name.endswith(".jpg")
            member.compress_type = ZIP_STORED if is_photo else ZIP_DEFLATED
            member.external_attr = 0o644 << 16
            with archive.open(member, "w", force_zip64=not is_photo) as file:
                async for chunk in content:
                    await asyncio.to_thread(file.write, chunk)
                    yield buffer.drain()
    yield buffer.drain()


def download_response(request: Request, what: ExportKind) -> Stream:
    database = get_runtime(request).database
    business = request.state.business
    if what == "everything":
        content = export_archive(database, business)
        suffix = "zip"
        kind = "application/zip"
    else:
        content = export_spreadsheet(database, business, what)
        suffix = "csv"
        kind = "text/csv"
    set_audit_details(request, "Download the audit log" if what == "audit" else f"Download {what}")
    name = f"{business.slug}-{what}-{business.today(clock.now())}.{suffix}"
    headers = STREAM_HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Stream(content, media_type=kind, headers=headers)
