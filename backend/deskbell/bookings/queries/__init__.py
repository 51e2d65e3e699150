"""SQL for bookings, one file per concept."""

from collections.abc import Sequence
from uuid import UUID

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import Booking
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business


async def latest_bookings_by_conversation(
    tx: Transaction, business: Business, conversation_ids: Sequence[UUID]
) -> dict[UUID | None, Booking]:
    """The last one made in each chat that has one, as it stands now."""
    where = "b.conversation_id = ANY($1) AND b.status <> 'held' ORDER BY b.created_at, b.id"
    return {each.conversation_id: each for each in await find_bookings(tx, business, where, conversation_ids)}
