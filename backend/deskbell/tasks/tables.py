"""The table of tasks."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, UniqueConstraint, text

from deskbell.database.tables import TenantRecord, belongs_to

_SUBJECTS = {
    "booking_id": "bookings",
    "contact_id": "contacts",
    "conversation_id": "conversations",
    "email_id": "emails",
}


class Task(TenantRecord, table=True):
    """Names and numbers are read from the records it refers to, and it is deleted with any of them."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("tenant_id", "key"),
        Index(None, "tenant_id", "done_at"),
        *(belongs_to(column, table) for column, table in _SUBJECTS.items()),
        *(Index(None, "tenant_id", each, postgresql_where=text(f"{each} IS NOT NULL")) for each in _SUBJECTS),
    )

    key: str
    title: str
    detail: str | None
    page: str | None
    for_admins: bool
    booking_id: UUID | None
    contact_id: UUID | None
    conversation_id: UUID | None
    email_id: UUID | None
    done_at: datetime | None
