"""What came of chats, for a list of them."""

from collections.abc import Sequence
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.scheduling.booking import Booking, find_bookings
from deskbell.tenants.business import Business


async def latest_bookings(
    tx: Transaction, business: Business, conversation_ids: Sequence[UUID]
) -> dict[UUID | None, Booking]:
    """The last one made in each chat that has one, as it stands now."""
    where = "b.conversation_id = ANY($1) AND b.status <> 'held' ORDER BY b.created_at, b.id"
    return {each.conversation_id: each for each in await find_bookings(tx, business, where, conversation_ids)}
