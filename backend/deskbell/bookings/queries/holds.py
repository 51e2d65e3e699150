"""SQL for holds, which are bookings with the status "held". Raw, since chat turns run it."""

from datetime import datetime
from uuid import UUID

from deskbell.bookings.schemas import Hold
from deskbell.database.transaction import Transaction

_EXPIRE_OTHER_HOLDS = """
    WITH expired AS (
        DELETE FROM bookings
        WHERE status = 'held' AND held_until <= $1 AND (conversation_id = $2) IS NOT true RETURNING true
    )
    SELECT EXISTS (SELECT FROM expired), EXISTS (SELECT FROM waitlist WHERE status IN ('waiting', 'offered')),
           own.id, own.created_at, own.held_until
    FROM (SELECT) one LEFT JOIN bookings own ON own.conversation_id = $2 AND own.status = 'held'
"""


async def find_hold(tx: Transaction, conversation_id: UUID) -> Hold | None:
    query = "SELECT id, created_at, held_until FROM bookings WHERE conversation_id = $1 AND status = 'held'"
    row = await tx.sql.fetchrow(query, conversation_id)
    return Hold(*row) if row else None


async def list_hold_expiries(tx: Transaction, now: datetime, conversation_id: UUID | None) -> list[datetime]:
    query = """SELECT DISTINCT held_until FROM bookings WHERE status = 'held'
               AND held_until > $1 AND conversation_id = coalesce($2, conversation_id)"""
    return [until for (until,) in await tx.sql.fetch(query, now, conversation_id)]


async def delete_hold(tx: Transaction, hold_id: UUID | None) -> None:
    await tx.sql.execute("DELETE FROM bookings WHERE id = $1 AND status = 'held'", hold_id)


async def delete_conversation_hold(tx: Transaction, conversation_id: UUID) -> None:
    query = "DELETE FROM bookings WHERE conversation_id = $1 AND status = 'held'"
    await tx.sql.execute(query, conversation_id)


async def delete_expired_holds(tx: Transaction, now: datetime) -> None:
    """Call under the lock."""
    await tx.sql.execute("DELETE FROM bookings WHERE status = 'held' AND held_until <= $1", now)


async def expire_other_holds(
    tx: Transaction, now: datetime, conversation_id: UUID | None
) -> tuple[bool, bool, Hold | None]:
    """Returns whether any expired, whether anyone is on the waitlist, and the conversation's own hold."""
    [(expired, has_waitlist, *own)] = await tx.sql.fetch(_EXPIRE_OTHER_HOLDS, now, conversation_id)
    return expired, has_waitlist, Hold(*own) if own[0] else None
