"""All of a business's data as a zip, written as it is downloaded."""

import asyncio
import io
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from deskbell.infra import clock
from deskbell.infra.catalogue import Table, tenant_tables
from deskbell.infra.database import Database, Transaction
from deskbell.infra.sheets.writing import BYTE_ORDER_MARK, as_csv
from deskbell.setup.applying import business_as_yaml
from deskbell.setup.exports.paging import pages_of
from deskbell.setup.exports.secrecy import exported_columns, without_links
from deskbell.setup.exports.snapshot import from_snapshot
from deskbell.setup.exports.spreadsheets import SHEETS, sheet_rows
from deskbell.tenants.business import Business

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

PHOTOS_AT_ONCE = 10

READ_ME = """\
spreadsheets/   Your contacts, bookings, tickets, chats, team and audit log. They open in Excel or Numbers.
photos/         The photos that visitors sent, in a folder for each chat.
business.yaml   Your details, hours, services and staff, for setting up another Deskbell.
tables/         Every record, for a programmer: one JSON object a line, one file a table.

Passwords, keys, webhook addresses and customers' private links are left out.
"""
_TEAM = "SELECT email, role FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1 ORDER BY email"


class _Outlet(io.RawIOBase):
    """Cannot seek, so ZipFile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._waiting = bytearray()

    def write(self, data: "ReadableBuffer") -> int:
        self._waiting += data
        return len(memoryview(data))

    def take(self) -> bytes:
        taken, self._waiting = bytes(self._waiting), bytearray()
        return taken


async def _whole(content: bytes) -> AsyncIterator[bytes]:
    yield content


async def _json_lines(tx: Transaction, table: Table) -> AsyncIterator[bytes]:
    columns = ", ".join(f'r."{name}"' for name in exported_columns(table))
    as_json = f"(SELECT to_json(part)::text FROM (SELECT {columns}) part)"
    async for rows in pages_of(tx, table.name, table.key, [as_json]):
        yield without_links("".join(f"{line}\n" for (line,) in rows).encode())


async def _files(tx: Transaction) -> AsyncIterator[tuple[str, AsyncIterator[bytes]]]:
    tables, team = await tenant_tables(tx), await tx.sql.fetch(_TEAM, tx.tenant_id)
    logo = await tx.sql.fetchval("SELECT jpeg FROM logos")
    yield "README.txt", _whole(READ_ME.encode())
    yield "business.yaml", _whole((await business_as_yaml(tx)).encode())
    yield "spreadsheets/team.csv", _whole(BYTE_ORDER_MARK + as_csv([("Email", "Role"), *team]))
    for sheet in SHEETS:
        yield f"spreadsheets/{sheet}.csv", sheet_rows(tx, sheet)
    for table in filter(exported_columns, tables):
        yield f"tables/{table.name}.jsonl", _json_lines(tx, table)
    if logo:
        yield "logo.jpg", _whole(logo)
    wanted = ["conversation_id", "id", "jpeg"]
    async for photos in pages_of(tx, "photos", ["id"], wanted, size=PHOTOS_AT_ONCE):
        for chat_id, photo_id, jpeg in photos:
            yield f"photos/{chat_id}/{photo_id}.jpg", _whole(jpeg)


def everything(database: Database, business: Business) -> AsyncIterator[bytes]:
    return from_snapshot(database, business, lambda tx: _zipped(tx, business))


async def _zipped(tx: Transaction, business: Business) -> AsyncIterator[bytes]:
    outlet, made = _Outlet(), clock.now().astimezone(business.zone).timetuple()[:6]
    with ZipFile(outlet, "w") as archive:
        async for name, content in _files(tx):
            member, is_photo = ZipInfo(name, made), name.endswith(".jpg")
            member.compress_type = ZIP_STORED if is_photo else ZIP_DEFLATED
            member.external_attr = 0o644 << 16
            with archive.open(member, "w", force_zip64=not is_photo) as file:
                async for chunk in content:
                    await asyncio.to_thread(file.write, chunk)
                    yield outlet.take()
    yield outlet.take()
