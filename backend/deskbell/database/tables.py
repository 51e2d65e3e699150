"""Base classes and column helpers for declaring tables."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Dialect, ForeignKeyConstraint, MetaData, TypeDecorator
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from deskbell.infra import clock
from deskbell.infra.codec import from_plain
from deskbell.infra.ids import new_id

SQLModel.metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)


class TenantTable(SQLModel):
    """Its migration must `isolate` it. The tenant leads every key, because keys ignore row-level security."""

    tenant_id: UUID = Field(primary_key=True, foreign_key="tenants.id", ondelete="CASCADE")


class TenantRecord(TenantTable):
    id: UUID = Field(default_factory=new_id, primary_key=True)
    created_at: datetime = Field(default_factory=clock.now)


def belongs_to(column: str, table: str, on_delete: str | None = "CASCADE") -> ForeignKeyConstraint:
    """A reference to a row of the same tenant. Pass "SET NULL" for one that may outlive that row."""
    action = f"SET NULL ({column})" if on_delete == "SET NULL" else on_delete
    return ForeignKeyConstraint(["tenant_id", column], [f"{table}.tenant_id", f"{table}.id"], ondelete=action)


class StructJsonType(TypeDecorator[Any]):
    impl = JSONB
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__(none_as_null=True)
        self.kind = kind

    def process_result_value(self, value: object, dialect: Dialect) -> object:
        return None if value is None else from_plain(value, self.kind)


def json_field(kind: Any, **options: Any) -> Any:
    """A column that holds structs. The table needs `model_config = ALLOW_STRUCT_FIELDS`."""
    column_type: Any = StructJsonType(kind)
    return Field(sa_type=column_type, **options)


ALLOW_STRUCT_FIELDS: Any = {"arbitrary_types_allowed": True}
