"""Asks PostgreSQL about itself: its tables, disk, roles, settings and connections.

`deskbell doctor` and `deskbell backup` use this module, so it must not import SQLAlchemy.
"""

import asyncio
from typing import TYPE_CHECKING

import asyncpg
from msgspec import Struct

from deskbell.infra.errors import Unavailable
from deskbell.infra.ids import new_id

if TYPE_CHECKING:
    from deskbell.database.transaction import Transaction


ROLE_BYPASSES_RLS = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
_TENANT_COLUMNS = """
    SELECT c.relname::text, a.attname::text, t.typname::text, array_position(i.indkey::int2[], a.attnum)
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
    WHERE c.relforcerowsecurity AND c.relnamespace = 'public'::regnamespace AND a.attgenerated = ''
    ORDER BY c.relname, 4, a.attnum
"""
_TABLES_WITHOUT_RLS = """
    SELECT relname FROM pg_class c JOIN pg_policy ON polrelid = c.oid
    WHERE polname = 'own_tenant' AND NOT (relrowsecurity AND relforcerowsecurity)
"""
_SPARE_CONNECTIONS = """
    SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
        - count(*) FROM pg_stat_activity WHERE datid IS NOT NULL
"""
_COUNT_WORKERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'deskbell-jobs'
"""
_UNAVAILABLE_EXTENSIONS = """
    SELECT name FROM unnest(ARRAY['vector', 'btree_gist']) name
    WHERE name NOT IN (SELECT extname FROM pg_extension UNION SELECT name FROM pg_available_extensions)
"""


class TableInfo(Struct, frozen=True):
    name: str
    types: dict[str, str] = {}
    """The type of each column but `tenant_id`."""
    key: list[str] = []
    """The primary key without `tenant_id`. It is empty where a business has one row."""


async def list_tenant_tables(tx: "Transaction") -> list[TableInfo]:
    """Reads the catalog, so that exports and erasure cannot forget a new table."""
    tables: dict[str, TableInfo] = {}
    for name, column, kind, place_in_key in await tx.sql.fetch(_TENANT_COLUMNS):
        table = tables.setdefault(name, TableInfo(name))
        if column != "tenant_id":
            table.types[column] = kind
            if place_in_key is not None:
                table.key.append(column)
    return list(tables.values())


async def list_tables_without_rls(sql: asyncpg.Connection) -> list[str]:
    return [name for (name,) in await sql.fetch(_TABLES_WITHOUT_RLS)]


async def list_unavailable_extensions(sql: asyncpg.Connection) -> list[str]:
    return [name for (name,) in await sql.fetch(_UNAVAILABLE_EXTENSIONS)]


async def count_spare_connections(sql: asyncpg.Connection) -> int:
    return int(await sql.fetchval(_SPARE_CONNECTIONS))


async def count_workers(sql: asyncpg.Connection) -> int:
    return int(await sql.fetchval(_COUNT_WORKERS))


async def bypasses_rls(sql: asyncpg.Connection) -> bool:
    return bool(await sql.fetchval(ROLE_BYPASSES_RLS))


async def has_durable_commits(sql: asyncpg.Connection) -> bool:
    query = "SELECT 'off' NOT IN (current_setting('fsync'), current_setting('synchronous_commit'))"
    return bool(await sql.fetchval(query))


async def is_same_database(one: asyncpg.Connection, other: asyncpg.Connection) -> bool:
    query = "SELECT current_database() || extract(epoch FROM pg_postmaster_start_time())"
    return bool(await one.fetchval(query) == await other.fetchval(query))


async def check_notifications(
    sender: asyncpg.Connection, listener: asyncpg.Connection, seconds: float
) -> None:
    """Raises TimeoutError if a NOTIFY on one connection does not reach the other."""
    heard = asyncio.Event()
    channel = f"doctor_{new_id().hex}"
    # A pooler would lend the listener's own connection to the sender, were this one not taken.
    async with sender.transaction():
        await listener.add_listener(channel, lambda *_: heard.set())
        await sender.execute(f"NOTIFY {channel}")
    await asyncio.wait_for(heard.wait(), seconds)


async def check_disk(sql: asyncpg.Connection) -> None:
    """Raises Unavailable if the database cannot write. Call it inside a transaction."""
    # Hosted databases turn read-only when their disk fills.
    if await sql.fetchval("SHOW transaction_read_only") == "on":
        raise Unavailable("The database is read-only. Its disk may be full.")
    try:
        # Rows that exceed work_mem spill to a temporary file, which needs no rights and leaves nothing.
        await sql.execute("SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000)")
    except asyncpg.DiskFullError:
        raise Unavailable("The database's disk is full.") from None
