"""Rows for knowledge entries, their versions and vectors, imports and unanswered questions."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import Index, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlmodel import Field

import deskbell.conversations.tables  # noqa: F401 (saving a row needs the tables that it refers to)
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, belongs_to, json_field
from deskbell.knowledge.schemas import (
    Audience,
    EntryContent,
    EntryKind,
    EntryStatus,
    ImportState,
    KnowledgeImportReport,
    Provenance,
    Tier,
)


class ImportRow(TenantRecord, table=True):
    """A file, folder or website, and its latest run. Importing the same name again reuses the row."""

    __tablename__ = "imports"
    __table_args__ = (UniqueConstraint("tenant_id", "name"),)
    model_config = ALLOW_STRUCT_FIELDS

    name: str
    url: str | None
    upload: bytes | None
    as_drafts: bool
    refresh_days: int | None
    author: str
    due_at: datetime | None
    """When a job should read it next."""
    run: UUID | None
    """The only run that may still write. A newer one takes its place."""
    state: ImportState = Field(sa_type=Text)
    done: int
    total: int
    error: str | None
    report: KnowledgeImportReport | None = json_field(KnowledgeImportReport)
    updated_at: datetime


class EntryRow(TenantRecord, table=True):
    __tablename__ = "entries"
    __table_args__ = (
        belongs_to("import_id", "imports", "SET NULL"),
        UniqueConstraint("tenant_id", "import_id", "key"),
        Index(None, "tenant_id", "updated_at", "id"),
    )
    model_config = ALLOW_STRUCT_FIELDS

    version: int
    content: EntryContent = json_field(EntryContent)
    tier: Tier = Field(sa_type=Text)
    import_id: UUID | None
    key: str | None
    provenance: Provenance | None = json_field(Provenance)
    updated_at: datetime

    # Derived from the content, for lists and limits.
    title: str
    kind: EntryKind = Field(sa_type=Text)
    status: EntryStatus = Field(sa_type=Text)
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
    model_config = ALLOW_STRUCT_FIELDS

    entry_id: UUID = Field(primary_key=True)
    number: int = Field(primary_key=True)
    content: EntryContent = json_field(EntryContent)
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
    """The key of an imported entry that a user deleted, kept so that no import brings it back."""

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
    split_id: UUID | None = None
    """Shared by the questions that a user took out of a group together."""
