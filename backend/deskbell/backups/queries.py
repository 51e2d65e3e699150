"""Lists a database's tables, columns and sequences from PostgreSQL's own catalog, so that no new table can
be forgotten.
"""

import asyncpg

from deskbell.database.introspection import ROLE_BYPASSES_RLS
from deskbell.infra.errors import Unavailable

# Tables of other roles, such as an extension's, are not Deskbell's.
_IS_DESKBELL_RELATION = """
    c.relnamespace = 'public'::regnamespace AND c.relname <> 'alembic_version'
    AND c.relowner = (SELECT relowner FROM pg_class WHERE oid = to_regclass('alembic_version'))
"""
_COLUMNS = f"""
    SELECT c.relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE {_IS_DESKBELL_RELATION} AND c.relkind = 'r' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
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
_DUMP_SETTINGS = """
    SET LOCAL row_security = off; SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL datestyle = iso; SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3
"""


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


async def require_full_access(sql: asyncpg.Connection) -> None:
    if not await sql.fetchval(ROLE_BYPASSES_RLS):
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
        for table, column in [map(quote_identifier, row) for row in await sql.fetch(_ENCRYPTED_COLUMNS)]
        for (value,) in await sql.fetch(f"SELECT {column} FROM {table} WHERE {column} <> '' LIMIT 5")
    ]
