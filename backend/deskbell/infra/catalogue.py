"""The tables that hold businesses' rows, as the database lists them: so that none can be forgotten."""

from msgspec import Struct

from deskbell.infra.database import Transaction

_COLUMNS = """
    SELECT c.relname::text, a.attname::text, t.typname::text, array_position(i.indkey::int2[], a.attnum)
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
    WHERE c.relforcerowsecurity AND c.relnamespace = 'public'::regnamespace AND a.attgenerated = ''
    ORDER BY c.relname, 4, a.attnum
"""


class Table(Struct, frozen=True):
    name: str
    types: dict[str, str] = {}
    """By column, without `tenant_id`."""
    key: list[str] = []
    """Likewise. It is empty where a business has one row."""


async def tenant_tables(tx: Transaction) -> list[Table]:
    tables: dict[str, Table] = {}
    for name, column, kind, place_in_key in await tx.sql.fetch(_COLUMNS):
        table = tables.setdefault(name, Table(name))
        if column != "tenant_id":
            table.types[column] = kind
            if place_in_key is not None:
                table.key.append(column)
    return list(tables.values())
