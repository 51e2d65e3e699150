"""Makes a change to a booking safe to ask for again, when the answer to the first request was lost."""

from collections.abc import Awaitable, Callable

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import fingerprint
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.tenants.business import Business

_WAIT_FOR_TWIN = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))"
_FIND = "SELECT request, booking_id FROM idempotency_keys WHERE key = $1"
_KEEP = "INSERT INTO idempotency_keys (tenant_id, key, request, booking_id) VALUES ($1, $2, $3, $4)"


async def only_once(
    tx: Transaction, business: Business, key: str, request: str, change: Callable[[], Awaitable[Booking]]
) -> Booking:
    """The key is stored with the change or not at all. A repeat gets the booking as it is by then."""
    hashed, asked = fingerprint(key), fingerprint(key + request)
    await tx.sql.execute(_WAIT_FOR_TWIN, business.id.hex + hashed.hex())
    if earlier := await tx.sql.fetchrow(_FIND, hashed):
        if earlier["request"] != asked:
            raise BadInput("Idempotency-Key: this key was used for a different request.")
        return await get_booking(tx, business, earlier["booking_id"])
    booking = await change()
    await tx.sql.execute(_KEEP, business.id, hashed, asked, booking.id)
    return booking
