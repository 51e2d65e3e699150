"""Who changed what, and when. Entries hold nothing that anyone typed."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, select

from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.infra.words import find_ids
from deskbell.tenants.tables import AuditEntry


class ListedChange(Struct, frozen=True):
    id: UUID
    created_at: datetime
    actor: str
    action: str
    area: str
    record: str | None


async def record_change(tx: Transaction, actor: str, action: str, area: str, record: object = None) -> None:
    """Routes need not call this: see auditing.py."""
    named = None if record is None else str(record)
    await tx.save(AuditEntry(tenant_id=tx.tenant_id, actor=actor, action=action, area=area, record=named))


async def list_changes(
    tx: Transaction,
    record: str | None = None,
    *,
    search: str = "",
    cursor: str | None = None,
    limit: int = DEFAULT_SIZE,
) -> Page[ListedChange]:
    query = select(AuditEntry).filter_by(record=record) if record else select(AuditEntry)
    if search.strip():
        query = query.where(col(AuditEntry.id).in_(await find_ids(tx, "audit_entries", search)))
    return await newest_first(tx, query, ListedChange, cursor, limit)
