"""SQL for backups, all raw. Tables are listed from PostgreSQL's catalog, so that none can be forgotten."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import asyncpg

from deskbell.database.introspection import bypasses_rls
from deskbell.database.migrations import MIGRATION_LOCK_ID
from deskbell.infra.errors import Unavailable

# Tables of other roles, such as an extension's, are not Deskbell's.
_IS_DESKBELL_RELATION = """
    c.relnamespace = 'public'::regnamespace AND c.relname <> 'alembic_version'
    AND c.relowner = (SELECT relowner FROM pg_class WHERE oid = to_regclass('alembic_version'))
"""
_COLUMNS = f"""
    SELECT c.relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE {_IS_DESKBELL_RELATION} AND c.relkind = 'r'
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY 1 ORDER BY 1
"""
_SEQUENCES = f"""
    SELECT c.relname, coalesce(pg_sequence_last_value(c.oid), 0) FROM pg_class c
    WHERE {_IS_DESKBELL_RELATION} AND c.relkind = 'S'
"""
_ENCRYPTED_COLUMNS = f"""
    SELECT c.relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE {_IS_DESKBELL_RELATION} AND c.relkind = 'r' AND atttypid = 'bytea'::regtype
      AND attname SIMILAR TO 'sealed%|totp_secret|access'
"""
_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
    WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])
"""
_DUMP_SETTINGS = """
    SET LOCAL row_security = off; SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL datestyle = iso; SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3
"""


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


async def begin_snapshot(sql: asyncpg.Connection) -> None:
    await sql.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    if not await sql.fetchval("SELECT pg_try_advisory_xact_lock_shared($1)", MIGRATION_LOCK_ID):
        raise Unavailable("the database is being migrated or restored: try again when that has ended")


async def require_full_access(sql: asyncpg.Connection) -> None:
    if not await bypasses_rls(sql):
        raise Unavailable(
            "this needs every business's rows: set DESKBELL_OWNER_DATABASE_URL to the database's owner, "
            "a role with BYPASSRLS"
        )
    await sql.execute(_DUMP_SETTINGS)


async def get_revision(sql: asyncpg.Connection) -> str | None:
    if not await sql.fetchval("SELECT to_regclass('alembic_version')"):
        return None
    revision: str | None = await sql.fetchval("SELECT version_num FROM alembic_version")
    return revision


async def get_columns_by_table(sql: asyncpg.Connection) -> dict[str, list[str]]:
    return {row[0]: row[1] for row in await sql.fetch(_COLUMNS)}


async def get_sequence_values(sql: asyncpg.Connection) -> dict[str, int]:
    return {row[0]: row[1] for row in await sql.fetch(_SEQUENCES)}


async def sample_encrypted_values(sql: asyncpg.Connection) -> list[bytes]:
    """A few of the encrypted values that this transaction can see, to try a secret on."""
    return [
        value
        for table, column in [map(_quote, row) for row in await sql.fetch(_ENCRYPTED_COLUMNS)]
        for (value,) in await sql.fetch(f"SELECT {column} FROM {table} WHERE {column} <> '' LIMIT 5")
    ]


async def sample_oldest_encrypted_values(sql: asyncpg.Connection, max_businesses: int) -> list[bytes]:
    """Samples from the oldest business that has any: they are the likeliest to predate a change of secret."""
    for (tenant_id,) in await sql.fetch("SELECT id::text FROM tenants ORDER BY id LIMIT $1", max_businesses):
        async with sql.transaction():
            await sql.execute("SELECT set_config('deskbell.tenant', $1, true)", tenant_id)
            if samples := await sample_encrypted_values(sql):
                return samples
    return []


async def lock_and_check_empty(sql: asyncpg.Connection, table: str) -> bool:
    """Locks the table against writes, and returns whether it is empty."""
    await sql.execute(f"LOCK {_quote(table)} IN SHARE MODE")
    return not await sql.fetchval(f"SELECT EXISTS (SELECT FROM {_quote(table)})")


@asynccontextmanager
async def replacing_rows(sql: asyncpg.Connection, names: Iterable[str]) -> AsyncIterator[None]:
    """Empties the tables, and suspends their triggers and foreign keys while they are filled.

    Triggers would derive rows that the backup holds too, and foreign keys form cycles.
    """
    tables = [_quote(name) for name in names]
    keys = await sql.fetch(_FOREIGN_KEYS, tables)
    await sql.execute(
        "".join(f"ALTER TABLE {table} DROP CONSTRAINT {name};" for table, name, _ in keys)
        + "".join(f"ALTER TABLE {table} DISABLE TRIGGER USER; DELETE FROM {table};" for table in tables)
    )
    yield
    await sql.execute(
        "".join(f"ALTER TABLE {table} ADD CONSTRAINT {name} {rule};" for table, name, rule in keys)
        + "".join(f"ALTER TABLE {table} ENABLE TRIGGER USER;" for table in tables)
    )


async def restart_sequences(sql: asyncpg.Connection, last_values: dict[str, int]) -> None:
    for name in await get_sequence_values(sql):
        await sql.execute(f"ALTER SEQUENCE {_quote(name)} RESTART WITH {last_values.get(name, 0) + 1}")


async def analyze_tables(sql: asyncpg.Connection) -> None:
    await sql.execute(f"ANALYZE {', '.join(map(_quote, await get_columns_by_table(sql)))}")
