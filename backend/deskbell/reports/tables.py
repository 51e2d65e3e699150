"""The daily counts that reports read, and booking changes not yet counted."""

from datetime import date, datetime
from uuid import UUID

from sqlalchemy import text
from sqlmodel import Field

from deskbell.database.tables import TenantTable


class DailyCount(TenantTable, table=True):
    """One counter on one day. It refers to no person or conversation, so erasure leaves it alone."""

    __tablename__ = "daily_counts"

    day: date = Field(primary_key=True)
    """In the business's zone."""
    name: str = Field(primary_key=True)
    label: str = Field(primary_key=True)
    value: int


class VisitChange(TenantTable, table=True):
    """A change of a booking, written by a trigger and not yet counted. Adding one waits for no lock."""

    __tablename__ = "visit_changes"

    id: UUID = Field(primary_key=True, sa_column_kwargs={"server_default": text("gen_random_uuid()")})
    starts_at: datetime
    status: str
    change: int
