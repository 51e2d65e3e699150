"""Busy time from outside calendars. It hides free times, and may overlap bookings: it cancels none."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from asyncpg import Range

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal
from deskbell.scheduling.spans import minute_of

BOOKING_CHANGED = Signal("scheduling.booking_changed")
"""With the id of a booking that was confirmed, moved, given to someone else or cancelled."""

_REPLACE = """
    INSERT INTO outside_busy (tenant_id, calendar_id, source_id, minutes) VALUES ($1, $2, $3, $4)
    ON CONFLICT (tenant_id, calendar_id, source_id) DO UPDATE SET minutes = excluded.minutes
    WHERE outside_busy.minutes <> excluded.minutes RETURNING true
"""


async def replace_busy(
    tx: Transaction, calendar_id: UUID, source_id: UUID, spans: Iterable[tuple[datetime, datetime]]
) -> bool:
    """All that this source blocks, without copies of our own bookings. True if that has changed.

    With no spans it is still a source.
    """
    minutes = [
        Range(minute_of(start), minute_of(end) + bool(end.second)) for start, end in spans if start < end
    ]
    return bool(await tx.sql.fetchval(_REPLACE, tx.tenant_id, calendar_id, source_id, minutes))


async def forget_source(tx: Transaction, source_id: UUID) -> None:
    await tx.sql.execute("DELETE FROM outside_busy WHERE source_id = $1", source_id)


async def signal_change(tx: Transaction, booking_id: UUID) -> None:
    if await tx.sql.fetchval("SELECT true FROM outside_busy LIMIT 1"):
        await BOOKING_CHANGED.enqueue(tx, booking_id)
