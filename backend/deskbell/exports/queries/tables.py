"""Reads whole tables a page at a time, without their secrets. The SQL is raw, since it is built for each
table.

All raw, because the statements are built for any table.
"""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from deskbell.database.introspection import TableInfo
from deskbell.database.transaction import Transaction
from deskbell.exports.queries.csv_columns import SHEET_LAYOUTS
from deskbell.exports.schemas import ExportSheet

# A secret or hash that is stored as bytes is left out without being named here.
_EXCLUDED_TYPES = {"bytea", "_bytea", "halfvec", "vector", "tsvector"}
_EXCLUDED_TABLES = {"secrets", "search_words"}  # The second is only an index of the rest, and far larger.
_EXCLUDED_COLUMNS = {
    "api_keys.ending",
    "bookings.client_hash",  # Would show which customers share a network address.
    "calendar_links.identity",
    "deposits.session_id",  # Part of the address of its payment page.
    "webhook_endpoints.url",  # For Zapier and its like, the address is the password.
}

PAGE_SIZE = 500
PHOTO_PAGE_SIZE = 10

Pages = AsyncIterator[list[tuple[Any, ...]]]


async def begin_snapshot(tx: Transaction, zone: str) -> None:
    """Makes the transaction read one moment's data, with times in `zone`. Call it first."""
    # With stale statistics, PostgreSQL would sort a whole table for every page.
    await tx.sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL enable_sort = off")
    await tx.sql.execute("SELECT set_config('TimeZone', $1, true)", zone)


def exported_columns(table: TableInfo) -> list[str]:
    return [
        name
        for name, kind in table.types.items()
        if table.name not in _EXCLUDED_TABLES
        and kind not in _EXCLUDED_TYPES
        and f"{table.name}.{name}" not in _EXCLUDED_COLUMNS
    ]


async def paginate_table(
    tx: Transaction,
    table: str,
    key: Sequence[str],
    values: Sequence[str],
    where: str = "true",
    size: int | None = None,
) -> Pages:
    """Yields a table's rows, a page at a time. `values` and `where` are SQL about `r`, one of its rows."""
    order = ", ".join(f'r."{column}"' for column in key or ["tenant_id"])
    size = size or PAGE_SIZE
    last: tuple[object, ...] = ()
    while True:
        marks = ", ".join(f"${place + 1}" for place in range(len(last)))
        after = f"({order}) > ({marks})" if last else "true"
        rows = await tx.sql.fetch(
            f"""SELECT {", ".join(values)}, {order} FROM {table} r WHERE {where} AND {after}
                ORDER BY {order} LIMIT {size}""",
            *last,
        )
        if rows:
            yield [row[: len(values)] for row in rows]
        if len(rows) < size:
            return
        last = rows[-1][len(values) :]


def paginate_sheet(tx: Transaction, sheet: ExportSheet) -> Pages:
    layout = SHEET_LAYOUTS[sheet]
    return paginate_table(tx, layout.table, layout.key, [*layout.columns.values()], layout.where)


def paginate_as_json(tx: Transaction, table: TableInfo) -> Pages:
    columns = ", ".join(f'r."{name}"' for name in exported_columns(table))
    as_json = f"(SELECT to_json(part)::text FROM (SELECT {columns}) part)"
    return paginate_table(tx, table.name, table.key, [as_json])


def paginate_photos(tx: Transaction) -> Pages:
    return paginate_table(tx, "photos", ["id"], ["conversation_id", "id", "jpeg"], size=PHOTO_PAGE_SIZE)
