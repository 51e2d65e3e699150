"""SQL for bookings, one file per concept."""

from deskbell.bookings.queries.bookings import (
    latest_bookings_by_conversation as latest_bookings_by_conversation,
)
