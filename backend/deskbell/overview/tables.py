from datetime import date, datetime
from uuid import UUID

from sqlalchemy import Column, Index, Text, text
from sqlmodel import Field

from deskbell.infra.tables import TenantTable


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


class SearchWord(TenantTable, table=True):
    """Kept by triggers, from the view `searchable`. See infra/words.py."""

    __tablename__ = "search_words"
    __table_args__ = (
        Index(
            "search_words_tenant_id_kind_word_record_id_idx",
            *("tenant_id", "kind", "word", text("record_id DESC")),
        ),
    )

    record_id: UUID = Field(primary_key=True)
    word: str = Field(sa_column=Column(Text(collation="C"), primary_key=True))
    kind: str = Field(sa_type=Text)
