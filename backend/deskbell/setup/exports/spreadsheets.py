"""Lists as CSV, for people to open in a spreadsheet."""

from collections.abc import AsyncIterator
from typing import Literal

from msgspec import Struct

from deskbell.infra.database import Database, Transaction
from deskbell.infra.sheets.writing import BYTE_ORDER_MARK, as_csv
from deskbell.setup.exports.paging import pages_of
from deskbell.setup.exports.secrecy import without_links
from deskbell.setup.exports.snapshot import from_snapshot
from deskbell.tenants.business import Business

Sheet = Literal["contacts", "bookings", "tickets", "chats", "audit"]


class _Layout(Struct, frozen=True):
    table: str
    """It is `r` in the SQL."""
    columns: dict[str, str]
    """Each heading, and its SQL."""
    where: str = "true"
    key: tuple[str, ...] = ("id",)


def _local(column: str, layout: str = "YYYY-MM-DD HH24:MI:SS") -> str:
    return f"to_char({column}, '{layout}')"


def _of_lines(value: str) -> str:
    return f"""(SELECT {value} FROM booking_lines l JOIN calendars c ON c.id = l.calendar_id
                WHERE l.booking_id = r.id)"""


def _of_chat(column: str) -> str:
    return f"(SELECT {column} FROM conversations WHERE id = r.conversation_id)"


_PERSON = {"Name": "r.name", "Email": "r.email", "Phone": "r.phone"}
_LAYOUTS: dict[Sheet, _Layout] = {
    "contacts": _Layout("contacts", {**_PERSON, "Status": "status", "First contact": _local("created_at")}),
    "bookings": _Layout(
        "bookings",
        {
            "Date": _local("starts_at", "YYYY-MM-DD"),
            "Start time": _local("starts_at", "HH24:MI"),
            "End time": _local("ends_at", "HH24:MI"),
            "Time zone": "current_setting('TimeZone')",
            "Service": _of_lines("string_agg(service_name, ' + ' ORDER BY l.position)"),
            "Staff": _of_lines("string_agg(person ->> 'name', ' + ' ORDER BY l.position)"),
            **_PERSON,
            "Status": "replace(status, '_', ' ')",
            "Seats": "seats",
            "Price": _of_lines("CASE WHEN count(price) = count(*) THEN sum(price) * r.seats END"),
            "Currency": _of_lines("min(currency)"),
            "Deposit": "(SELECT amount FROM deposits WHERE booking_id = r.id)",
            "Deposit status": "(SELECT replace(status, '_', ' ') FROM deposits WHERE booking_id = r.id)",
            "Answers": """(SELECT string_agg(concat(a ->> 'label', ': ', a ->> 'value'), E'\n')
                           FROM jsonb_array_elements(answers) a
                           WHERE a ->> 'kind' IS DISTINCT FROM 'photo')""",
            "Booked on": _local("created_at"),
            "Booking ID": "id",
        },
        "status <> 'held'",
        ("status", "starts_at", "id"),
    ),
    "tickets": _Layout(
        "tickets",
        {
            "Ticket": "'T-' || number",
            **{
                name.capitalize(): name
                for name in (
                    "title",
                    "status",
                    "priority",
                    "assignee",
                    "milestone",
                    "description",
                    "resolution",
                )
            },
            "Labels": "array_to_string(labels, ', ')",
            "Name": _of_chat("name"),
            "Email": _of_chat("email"),
            "Opened": _local("created_at"),
            "Last changed": _local("updated_at"),
            "Chat ID": "conversation_id",
        },
        key=("number",),
    ),
    "chats": _Layout(
        "messages",
        {
            "Chat ID": "conversation_id",
            "Name": _of_chat("name"),
            "Email": _of_chat("email"),
            "Sent": _local("created_at"),
            "From": "role",
            "Message": "text",
        },
        _of_chat("preview IS NOT NULL AND rehearses IS NULL"),
        ("conversation_id", "number"),
    ),
    "audit": _Layout(
        "audit_entries",
        {"When": _local("created_at"), "Who": "actor", "What": "action", "Area": "area", "Record": "record"},
    ),
}
SHEETS = tuple(_LAYOUTS)


def spreadsheet(database: Database, business: Business, sheet: Sheet) -> AsyncIterator[bytes]:
    return from_snapshot(database, business, lambda tx: sheet_rows(tx, sheet))


async def sheet_rows(tx: Transaction, sheet: Sheet) -> AsyncIterator[bytes]:
    layout = _LAYOUTS[sheet]
    yield BYTE_ORDER_MARK + as_csv([layout.columns])
    pages = pages_of(tx, layout.table, layout.key, [*layout.columns.values()], layout.where)
    async for rows in pages:
        yield without_links(as_csv(rows))
