from datetime import date, datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct
from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import Index, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlmodel import Field

import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, TenantTable, belongs_to, stored_as_json
from deskbell.knowledge.entry import Audience, Content, Kind, Provenance, Status, Tier

ImportState = Literal["waiting", "reading", "embedding", "done", "failed"]


class Report(Struct, kw_only=True):
    """What an import changed."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    unpublished: int = 0  # They are no longer in the source.
    notes: list[str] = []


class ImportRow(TenantRecord, table=True):
    """A file, folder or website, and its latest reading. Importing the same name again reuses the row."""

    __tablename__ = "imports"
    __table_args__ = (UniqueConstraint("tenant_id", "name"),)
    model_config = HOLDS_STRUCTS

    name: str
    url: str | None
    upload: bytes | None
    as_drafts: bool
    refresh_days: int | None
    author: str
    due_at: datetime | None
    """When a job should read it next."""
    run: UUID | None
    """The one reading that may still write. A newer one takes its place."""
    state: ImportState = Field(sa_type=Text)
    done: int
    total: int
    error: str | None
    report: Report | None = stored_as_json(Report)
    updated_at: datetime


class EntryRow(TenantRecord, table=True):
    __tablename__ = "entries"
    __table_args__ = (
        belongs_to("import_id", "imports", "SET NULL"),
        UniqueConstraint("tenant_id", "import_id", "key"),
        Index(None, "tenant_id", "updated_at", "id"),
    )
    model_config = HOLDS_STRUCTS

    version: int
    content: Content = stored_as_json(Content)
    tier: Tier = Field(sa_type=Text)
    import_id: UUID | None
    key: str | None
    provenance: Provenance | None = stored_as_json(Provenance)
    updated_at: datetime

    # Derived from the content, for lists and limits.
    title: str
    kind: Kind = Field(sa_type=Text)
    status: Status = Field(sa_type=Text)
    audience: Audience = Field(sa_type=Text)
    stale_on: date | None
    size: int
    words: Any = Field(sa_type=TSVECTOR)
    """Has no GIN index, as row-level security would not use one. A search reads one business's rows."""

    model: str | None
    """The embedding model that made its units' vectors."""
    unit_count: int | None


class VersionRow(TenantTable, table=True):
    __tablename__ = "entry_versions"
    __table_args__ = (belongs_to("entry_id", "entries"),)
    model_config = HOLDS_STRUCTS

    entry_id: UUID = Field(primary_key=True)
    number: int = Field(primary_key=True)
    content: Content = stored_as_json(Content)
    author: str
    reason: str
    created_at: datetime


class UnitRow(TenantTable, table=True):
    __tablename__ = "entry_units"
    __table_args__ = (belongs_to("entry_id", "entries"),)

    entry_id: UUID = Field(primary_key=True)
    position: int = Field(primary_key=True)
    kind: str
    text: str
    passage: str
    vector: Any = Field(sa_type=HALFVEC)


class DeletedKey(TenantTable, table=True):
    """All that is left of an imported entry that a person deleted, so that no import brings it back."""

    __tablename__ = "deleted_keys"
    __table_args__ = (belongs_to("import_id", "imports"),)

    import_id: UUID = Field(primary_key=True)
    key: str = Field(primary_key=True)


class UnansweredRow(TenantRecord, table=True):
    __tablename__ = "unanswered_questions"
    __table_args__ = (
        belongs_to("conversation_id", "conversations"),
        Index(None, "tenant_id", "conversation_id"),
    )

    conversation_id: UUID
    text: str
    model: str | None
    vector: Any = Field(sa_type=HALFVEC, nullable=True)
    """Filled in when the questions are first grouped, not during the visitor's turn."""
