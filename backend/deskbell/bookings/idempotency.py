"""Idempotency keys, which make a request to change a booking safe to retry."""

from collections.abc import Awaitable, Callable

from deskbell.bookings.queries.bookings import find_idempotency_key, get_booking
from deskbell.bookings.schemas import Booking
from deskbell.bookings.tables import IdempotencyKey
from deskbell.database.locks import lock_key
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import hash_token
from deskbell.tenants.business import Business


async def run_idempotently(
    tx: Transaction, business: Business, key: str, request: str, change: Callable[[], Awaitable[Booking]]
) -> Booking:
    """The key is stored with the change or not at all. A repeat gets the booking as it is by then."""
    key_hash = hash_token(key)
    request_hash = hash_token(key + request)
    await lock_key(tx, business.id.hex + key_hash.hex())
    if earlier := await find_idempotency_key(tx, key_hash):
        if earlier.request != request_hash:
            raise BadInput("Idempotency-Key: this key was used for a different request.")
        return await get_booking(tx, business, earlier.booking_id)
    booking = await change()
    await tx.save(
        IdempotencyKey(tenant_id=business.id, key=key_hash, request=request_hash, booking_id=booking.id)
    )
    return booking
