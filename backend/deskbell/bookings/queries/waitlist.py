"""Reads waitlist entries."""

from collections.abc import Sequence
from uuid import UUID

from sqlmodel import col, select

from deskbell.bookings.tables import WaitlistRow
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound


async def list_open_waitlist_rows(tx: Transaction) -> list[WaitlistRow]:
    """In their order."""
    query = select(WaitlistRow).where(col(WaitlistRow.status).in_(["waiting", "offered"]))
    return list(await tx.all(query.order_by(col(WaitlistRow.id)).execution_options(populate_existing=True)))


async def was_emailed(tx: Transaction, entry_id: UUID, kind: str) -> bool:
    """Since the place last began to wait."""
    return bool(
        await tx.sql.fetchval("SELECT true FROM emails WHERE about = $1 AND kind = $2", entry_id, kind)
    )


async def get_waitlist_row(tx: Transaction, entry_id: UUID) -> WaitlistRow:
    query = select(WaitlistRow).filter_by(id=entry_id).execution_options(populate_existing=True)
    if row := await tx.first(query):
        return row
    raise NotFound("There is no such place on the waitlist.")


async def find_waitlist_rows(tx: Transaction, entry_ids: Sequence[UUID]) -> Sequence[WaitlistRow]:
    """Those that still exist, open or not, in their order."""
    query = select(WaitlistRow).where(col(WaitlistRow.id).in_(entry_ids)).order_by(col(WaitlistRow.id))
    return await tx.all(query.execution_options(populate_existing=True))


async def has_open_waitlist_entries(tx: Transaction) -> bool:
    return bool(
        await tx.sql.fetchval("SELECT true FROM waitlist WHERE status IN ('waiting', 'offered') LIMIT 1")
    )
