from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import ARRAY, BigInteger, Column, Index, LargeBinary, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, TenantTable, stored_as_json
from deskbell.tenants.profile import Person, Profile, Resource, Service
from deskbell.tenants.roles import Role


class Tenant(SQLModel, table=True):
    """The directory of businesses. Every cache is keyed by one of its versions."""

    __tablename__ = "tenants"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    slug: str = Field(unique=True)
    name: str
    settings_version: int = 0
    knowledge_version: int = 0
    named_owner: str | None = None
    """Whom its business file last made an owner."""
    created_at: datetime = Field(default_factory=clock.now)
    keep_months: int | None = None
    """How long it keeps chats and bookings. None is for ever."""
    deleted_from: datetime | None = None
    """Set while its account is closed."""


class RetiredSlug(SQLModel, table=True):
    """All that is left of a deleted business."""

    __tablename__ = "retired_slugs"

    fingerprint: bytes = Field(primary_key=True)


class ProfileRow(TenantTable, table=True):
    __tablename__ = "profiles"
    model_config = HOLDS_STRUCTS

    profile: Profile = stored_as_json(Profile)
    starter_hours: bool
    starter_services: bool
    flow_version: int
    filed: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    """The business as a file, just after its own was last applied."""


class Logo(TenantTable, table=True):
    __tablename__ = "logos"

    digest: str
    """Part of its address, so that browsers can keep it for good."""
    jpeg: bytes


class CalendarRow(TenantRecord, table=True):
    """What cannot be in two places at once: a person, one unit of a resource, or a business with no staff."""

    __tablename__ = "calendars"
    model_config = HOLDS_STRUCTS

    position: int
    archived: bool = False
    person: Person | None = stored_as_json(Person, default=None)
    resource: Resource | None = stored_as_json(Resource, default=None)


class ServiceRow(TenantRecord, table=True):
    __tablename__ = "services"
    __table_args__ = (UniqueConstraint("tenant_id", "key"),)
    model_config = HOLDS_STRUCTS

    key: str
    position: int
    archived: bool = False
    service: Service = stored_as_json(Service)


class ApiKey(TenantRecord, table=True):
    __tablename__ = "api_keys"
    __table_args__ = (UniqueConstraint("tenant_id", "fingerprint"),)

    fingerprint: bytes
    name: str
    ending: str
    """Its last characters, to tell it from others."""
    last_used_at: datetime | None = None
    created_by: str | None = None
    """The address of the person who made it in the dashboard."""


class AuditEntry(TenantRecord, table=True):
    __tablename__ = "audit_entries"
    __table_args__ = (Index(None, "tenant_id", "created_at", "id"), Index(None, "tenant_id", "record"))

    actor: str
    action: str
    area: str
    """The first part of the route's address, such as "bookings"."""
    record: str | None


class SecretRow(TenantTable, table=True):
    __tablename__ = "secrets"

    name: str = Field(primary_key=True)
    sealed: bytes


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    email: str = Field(unique=True)
    is_operator: bool = False
    password_hash: str | None = None
    two_step: bool = False
    totp_secret: bytes | None = None
    """Sealed. There is one before `two_step` is on, while the app is being connected."""
    totp_step: int = Field(default=0, sa_type=BigInteger)
    """The latest half-minute whose code has been used."""
    recovery_codes: list[bytes] = Field(
        default_factory=list, sa_column=Column(ARRAY(LargeBinary), nullable=False)
    )
    created_at: datetime = Field(default_factory=clock.now)


class Membership(SQLModel, table=True):
    __tablename__ = "memberships"

    tenant_id: UUID = Field(primary_key=True, foreign_key="tenants.id", ondelete="CASCADE")
    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE", index=True)
    role: Role = Field(sa_type=Text)


class Invitation(TenantRecord, table=True):
    __tablename__ = "invitations"

    email: str
    role: Role = Field(sa_type=Text)
    invited_by: str
    fingerprint: bytes
    expires_at: datetime


SessionKind = Literal["link", "reset", "code", "browser"]


class Session(SQLModel, table=True):
    """A signed-in browser, or what has yet to become one: a one-time link, or a sign-in awaiting its code."""

    __tablename__ = "sessions"

    fingerprint: bytes = Field(primary_key=True)
    id: UUID = Field(default_factory=new_id)
    kind: SessionKind = Field(sa_type=Text)
    device: str
    seen_at: datetime
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    expires_at: datetime
