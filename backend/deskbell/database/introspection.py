"""Asks PostgreSQL about itself: the tables of businesses' rows, disk room, running workers and roles.

security.

forgotten.
"""

import asyncpg
from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Unavailable

# More rows than fit in work_mem spill to a temporary file. That needs no rights, and leaves nothing behind.
_WRITE_A_FILE = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000)"

COUNT_WORKERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'deskbell-jobs'
"""
ROLE_BYPASSES_RLS = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"

_COLUMNS = """
    SELECT c.relname::text, a.attname::text, t.typname::text, array_position(i.indkey::int2[], a.attnum)
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
    WHERE c.relforcerowsecurity AND c.relnamespace = 'public'::regnamespace AND a.attgenerated = ''
    ORDER BY c.relname, 4, a.attnum
"""


async def check_disk(sql: asyncpg.Connection) -> None:
    """Call it inside a transaction."""
    # Hosted databases turn read-only when their disk fills.
    if await sql.fetchval("SHOW transaction_read_only") == "on":
        raise Unavailable("The database is read-only. Its disk may be full.")
    try:
        await sql.execute(_WRITE_A_FILE)
    except asyncpg.DiskFullError:
        raise Unavailable("The database's disk is full.") from None


class TableInfo(Struct, frozen=True):
    name: str
    types: dict[str, str] = {}
    """By column, without `tenant_id`."""
    key: list[str] = []
    """Likewise. It is empty where a business has one row."""


async def list_tenant_tables(tx: Transaction) -> list[TableInfo]:
    tables: dict[str, TableInfo] = {}
    for name, column, kind, place_in_key in await tx.sql.fetch(_COLUMNS):
        table = tables.setdefault(name, TableInfo(name))
        if column != "tenant_id":
            table.types[column] = kind
            if place_in_key is not None:
                table.key.append(column)
    return list(tables.values())
