"""The tables of businesses, their profiles, calendars, services, logos and secrets."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, TenantTable, json_field
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.tenants.schemas import BusinessProfile
from deskbell.tenants.services_and_staff import Resource, Service, StaffMember


class Tenant(SQLModel, table=True):
    """The directory of businesses. Every cache is keyed by one of its versions."""

    __tablename__ = "tenants"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    slug: str = Field(unique=True)
    name: str
    settings_version: int = 0
    knowledge_version: int = 0
    named_owner: str | None = None
    """The email address that its business file last made an owner."""
    created_at: datetime = Field(default_factory=clock.now)
    keep_months: int | None = None
    """How long it keeps conversations and bookings. None is for ever."""
    deleted_from: datetime | None = None
    """Set while its account is closed."""


class RetiredSlug(SQLModel, table=True):
    """The hash of a deleted business's slug, which sign-up does not give out again."""

    __tablename__ = "retired_slugs"

    fingerprint: bytes = Field(primary_key=True)


class ProfileRow(TenantTable, table=True):
    __tablename__ = "profiles"
    model_config = ALLOW_STRUCT_FIELDS

    profile: BusinessProfile = json_field(BusinessProfile)
    starter_hours: bool
    starter_services: bool
    flow_version: int
    filed: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    """The settings as they were when a business file was last applied."""


class Logo(TenantTable, table=True):
    __tablename__ = "logos"

    digest: str
    """Part of its URL, so that browsers can cache it for good."""
    jpeg: bytes


class CalendarRow(TenantRecord, table=True):
    """What cannot be double-booked: a person, one unit of a resource, or a business with no staff."""

    __tablename__ = "calendars"
    model_config = ALLOW_STRUCT_FIELDS

    position: int
    archived: bool = False
    person: StaffMember | None = json_field(StaffMember, default=None)
    resource: Resource | None = json_field(Resource, default=None)


class ServiceRow(TenantRecord, table=True):
    __tablename__ = "services"
    __table_args__ = (UniqueConstraint("tenant_id", "key"),)
    model_config = ALLOW_STRUCT_FIELDS

    key: str
    position: int
    archived: bool = False
    service: Service = json_field(Service)


class SecretRow(TenantTable, table=True):
    __tablename__ = "secrets"

    name: str = Field(primary_key=True)
    sealed: bytes
