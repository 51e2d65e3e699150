"""The columns of each exported spreadsheet, as SQL expressions."""

from msgspec import Struct

from deskbell.exports.schemas import ExportSheet

_CONTACT_COLUMNS = {"Name": "r.name", "Email": "r.email", "Phone": "r.phone"}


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
            "People affected": "affected",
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
