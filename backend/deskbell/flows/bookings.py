"""The bookings that a chat has made."""

from datetime import datetime
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.scheduling.booking import STANDING, Booking, bookings_made_in
from deskbell.tenants.business import Business


async def coming_bookings(
    tx: Transaction, business: Business, conversation_id: UUID, now: datetime
) -> tuple[Booking, ...]:
    made = await bookings_made_in(tx, business, conversation_id)
    return tuple(each for each in made if each.status in STANDING and each.end > now)
