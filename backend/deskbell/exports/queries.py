"""SQL for exports: what is left out, the columns of each spreadsheet, and pagination over whole tables.

All raw, because the statements are built for any table.
"""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from msgspec import Struct

from deskbell.database.introspection import TableInfo
from deskbell.database.transaction import Transaction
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

_CONTACT_COLUMNS = {"Name": "r.name", "Email": "r.email", "Phone": "r.phone"}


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


class _SheetLayout(Struct, frozen=True):
    table: str
    columns: dict[str, str]
    """Each heading, and its SQL about `r`, a row of the table."""
    where: str = "true"
    key: tuple[str, ...] = ("id",)


def _local_time(column: str, layout: str = "YYYY-MM-DD HH24:MI:SS") -> str:
    return f"to_char({column}, '{layout}')"


def _lines_subquery(value: str) -> str:
    return f"""(SELECT {value} FROM booking_lines l JOIN calendars c ON c.id = l.calendar_id
                WHERE l.booking_id = r.id)"""


def _conversation_subquery(column: str) -> str:
    return f"(SELECT {column} FROM conversations WHERE id = r.conversation_id)"


SHEET_LAYOUTS: dict[ExportSheet, _SheetLayout] = {
    "contacts": _SheetLayout(
        "contacts", {**_CONTACT_COLUMNS, "Status": "status", "First contact": _local_time("created_at")}
    ),
    "bookings": _SheetLayout(
        "bookings",
        {
            "Date": _local_time("starts_at", "YYYY-MM-DD"),
            "Start time": _local_time("starts_at", "HH24:MI"),
            "End time": _local_time("ends_at", "HH24:MI"),
            "Time zone": "current_setting('TimeZone')",
            "Service": _lines_subquery("string_agg(service_name, ' + ' ORDER BY l.position)"),
            "Staff": _lines_subquery("string_agg(person ->> 'name', ' + ' ORDER BY l.position)"),
            **_CONTACT_COLUMNS,
            "Status": "replace(status, '_', ' ')",
            "Seats": "seats",
            "Price": _lines_subquery("CASE WHEN count(price) = count(*) THEN sum(price) * r.seats END"),
            "Currency": _lines_subquery("min(currency)"),
            "Deposit": "(SELECT amount FROM deposits WHERE booking_id = r.id)",
            "Deposit status": "(SELECT replace(status, '_', ' ') FROM deposits WHERE booking_id = r.id)",
            "Answers": """(SELECT string_agg(concat(a ->> 'label', ': ', a ->> 'value'), E'\n')
                           FROM jsonb_array_elements(answers) a
                           WHERE a ->> 'kind' IS DISTINCT FROM 'photo')""",
            "Booked on": _local_time("created_at"),
            "Booking ID": "id",
        },
        "status <> 'held'",
        ("status", "starts_at", "id"),
    ),
    "tickets": _SheetLayout(
        "tickets",
        {
            "Ticket": "'T-' || number",
            "Title": "title",
            "Status": "status",
            "Priority": "priority",
            "Assignee": "assignee",
            "Milestone": "milestone",
            "Description": "description",
            "Resolution": "resolution",
            "Labels": "array_to_string(labels, ', ')",
            "Name": _conversation_subquery("name"),
            "Email": _conversation_subquery("email"),
            "Opened": _local_time("created_at"),
            "Last changed": _local_time("updated_at"),
            "Chat ID": "conversation_id",
        },
        key=("number",),
    ),
    "chats": _SheetLayout(
        "messages",
        {
            "Chat ID": "conversation_id",
            "Name": _conversation_subquery("name"),
            "Email": _conversation_subquery("email"),
            "Sent": _local_time("created_at"),
            "From": "role",
            "Message": "text",
        },
        _conversation_subquery("preview IS NOT NULL AND rehearses IS NULL"),
        ("conversation_id", "number"),
    ),
    "audit": _SheetLayout(
        "audit_entries",
        {
            "When": _local_time("created_at"),
            "Who": "actor",
            "What": "action",
            "Area": "area",
            "Record": "record",
        },
    ),
}
