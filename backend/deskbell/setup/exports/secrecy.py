"""What never leaves in an export."""

import re

from deskbell.infra.catalogue import Table

# A secret or hash that is stored as bytes is left out without being named here.
_TYPES = {"bytea", "_bytea", "halfvec", "vector", "tsvector"}
_TABLES = {"secrets", "search_words"}  # The second is only an index of the rest, and far larger.
_COLUMNS = {
    "api_keys.ending",
    "bookings.client_hash",  # Would show which customers share a network address.
    "calendar_links.identity",
    "deposits.session_id",  # Part of the address of its payment page.
    "webhook_endpoints.url",  # For Zapier and its like, the address is the password.
}
_SIGNED_LINK = re.compile(rb"(/my/[\w-]+/\w+/)[0-9a-f]{32}[\w-]+")


def exported_columns(table: Table) -> list[str]:
    return [
        name
        for name, kind in table.types.items()
        if table.name not in _TABLES and kind not in _TYPES and f"{table.name}.{name}" not in _COLUMNS
    ]


def without_links(text: bytes) -> bytes:
    """A customer's link lets its holder move, cancel or pay for their booking."""
    return _SIGNED_LINK.sub(rb"\1removed", text)
