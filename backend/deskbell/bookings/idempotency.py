"""Idempotency keys, which make a request to change a booking safe to retry."""

from collections.abc import Awaitable, Callable

from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.schemas import Booking
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import hash_token
from deskbell.tenants.business import Business

_LOCK_KEY = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))"
_SELECT_KEY = "SELECT request, booking_id FROM idempotency_keys WHERE key = $1"
_INSERT_KEY = "INSERT INTO idempotency_keys (tenant_id, key, request, booking_id) VALUES ($1, $2, $3, $4)"


async def run_idempotently(
    tx: Transaction, business: Business, key: str, request: str, change: Callable[[], Awaitable[Booking]]
) -> Booking:
    """The key is stored with the change or not at all. A repeat gets the booking as it is by then."""
    hashed, asked = hash_token(key), hash_token(key + request)
    await tx.sql.execute(_LOCK_KEY, business.id.hex + hashed.hex())
    if earlier := await tx.sql.fetchrow(_SELECT_KEY, hashed):
        if earlier["request"] != asked:
            raise BadInput("Idempotency-Key: this key was used for a different request.")
        return await get_booking(tx, business, earlier["booking_id"])
    booking = await change()
    await tx.sql.execute(_INSERT_KEY, business.id, hashed, asked, booking.id)
    return booking
