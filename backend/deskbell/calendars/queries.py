"""SQL for connected calendars. Only the union of bookings and sessions is raw."""

from collections.abc import Sequence
from uuid import UUID

from sqlmodel import col, delete, select, update

from deskbell.calendars.schemas import CalendarSnapshot
from deskbell.calendars.tables import CalendarLink
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Calendar
from deskbell.tenants.tables import CalendarRow

_SELECT_OWN_BOOKINGS = """
    SELECT id, status = 'cancelled' FROM bookings WHERE id = ANY($1)
    UNION ALL SELECT id, cancelled FROM class_sessions WHERE id = ANY($1)
"""


async def list_links(tx: Transaction) -> Sequence[CalendarLink]:
    """Includes those that are being disconnected."""
    return await tx.all(select(CalendarLink).order_by(col(CalendarLink.id)))


async def list_connected_links(tx: Transaction) -> Sequence[CalendarLink]:
    return await tx.all(select(CalendarLink).filter_by(leaving=False).order_by(col(CalendarLink.id)))


async def lock_link(tx: Transaction, link_id: UUID) -> CalendarLink | None:
    return await tx.first(select(CalendarLink).filter_by(id=link_id).with_for_update())


async def lock_link_by_identity(tx: Transaction, calendar_id: UUID, identity: str) -> CalendarLink | None:
    query = select(CalendarLink).filter_by(calendar_id=calendar_id, identity=identity)
    return await tx.first(query.with_for_update())


async def get_link(tx: Transaction, link_id: UUID) -> CalendarLink:
    if (link := await lock_link(tx, link_id)) and not link.leaving:
        return link
    raise NotFound("There is no such calendar.")


async def mark_sync_wanted(tx: Transaction, link_id: UUID) -> None:
    await tx.execute(update(CalendarLink).filter_by(id=link_id).values(wanted=True))


async def delete_link(tx: Transaction, link_id: UUID) -> None:
    await tx.execute(delete(CalendarLink).filter_by(id=link_id))


async def load_staff_calendars(tx: Transaction) -> dict[UUID, Calendar]:
    """Includes staff who have left: their calendars are synced until they are disconnected."""
    return {row.id: Calendar(row.id, row.person) for row in await tx.all(select(CalendarRow))}


async def find_own_bookings(tx: Transaction, snapshot: CalendarSnapshot) -> dict[UUID, bool]:
    """This business's bookings and sessions in a calendar, and whether each is cancelled."""
    stamps = {each.booking_id: each.stamp or "" for each in snapshot.occurrences if each.booking_id}
    # Only its stamp still tells whose a copy is once its session has been dropped from the timetable.
    stamped = {key: True for key, stamp in stamps.items() if stamp.startswith(tx.tenant_id.hex)}
    return stamped | {row[0]: row[1] for row in await tx.sql.fetch(_SELECT_OWN_BOOKINGS, list(stamps))}
