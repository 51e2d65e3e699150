"""Customers whom no email can tell of a change become tasks on Today."""

from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.scheduling.booking import Booking
from deskbell.tasks.service import add_task, remove_task

_TITLES = {
    "confirmed": "Tell them that their request is approved",
    "declined": "Tell them that their request is declined",
    "moved": "Tell them that their booking has moved",
    "requested": "Tell them that their request has changed",
    "reassigned": "Tell them who they will see instead",
    "cancelled": "Tell them that their booking is cancelled",
    "called_off": "Tell them that their class is cancelled",
    "offer": "Offer them this time from the waitlist",
}


def _key(booking_id: UUID, news: str) -> str:
    return f"phone {booking_id} {news}"


async def add_phone_task(tx: Transaction, booking: Booking, news: str) -> None:
    """Corrected details are no news: the customer gave them."""
    if title := _TITLES.get(news):
        await add_task(tx, _key(booking.id, news), title, booking_id=booking.id)


async def remove_phone_tasks(tx: Transaction, *booking_ids: UUID) -> None:
    await remove_task(tx, *(_key(each, news) for each in booking_ids for news in _TITLES))
