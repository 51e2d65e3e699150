"""The daily counts that reports read, and booking changes not yet counted."""

from datetime import date, datetime
from uuid import UUID

from sqlalchemy import text
from sqlmodel import Field

from deskbell.database.tables import TenantTable


class DailyCount(TenantTable, table=True):
    """Refers to no person or chat, so nothing is erased with them."""

    __tablename__ = "daily_counts"

    day: date = Field(primary_key=True)
    """In the business's zone."""
    name: str = Field(primary_key=True)
    label: str = Field(primary_key=True)
    value: int


class VisitChange(TenantTable, table=True):
    """Written by a trigger on bookings, and not yet in the daily counts. Adding a row waits for nobody."""

    __tablename__ = "visit_changes"

    id: UUID = Field(primary_key=True, sa_column_kwargs={"server_default": text("gen_random_uuid()")})
    starts_at: datetime
    status: str
    change: int
