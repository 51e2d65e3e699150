"""The tables of users, sessions, memberships, invitations, API keys and the audit log."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import ARRAY, BigInteger, Column, Index, LargeBinary, Text, UniqueConstraint
from sqlmodel import Field, SQLModel

from deskbell.accounts.roles import Role
from deskbell.accounts.schemas import SessionKind
from deskbell.database.tables import TenantRecord
from deskbell.infra import clock
from deskbell.infra.ids import new_id


class ApiKey(TenantRecord, table=True):
    __tablename__ = "api_keys"
    __table_args__ = (UniqueConstraint("tenant_id", "fingerprint"),)

    fingerprint: bytes
    name: str
    ending: str
    """The key's last characters, which tell it from others."""
    last_used_at: datetime | None = None
    created_by: str | None = None
    """The email address of the user who made it in the dashboard."""


class AuditEntry(TenantRecord, table=True):
    __tablename__ = "audit_entries"
    __table_args__ = (Index(None, "tenant_id", "created_at", "id"), Index(None, "tenant_id", "record"))

    actor: str
    action: str
    area: str
    """The first part of the route's path, such as "bookings"."""
    record: str | None


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    email: str = Field(unique=True)
    name: str | None = None
    """The display name, which colleagues and visitors see."""
    is_operator: bool = False
    password_hash: str | None = None
    two_step: bool = False
    totp_secret: bytes | None = None
    """Encrypted. It is set before `two_step` is on, while the app is being connected."""
    totp_step: int = Field(default=0, sa_type=BigInteger)
    """The latest 30-second step whose code has been used."""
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


class UserSession(SQLModel, table=True):
    """A signed-in browser, a one-time link, or a sign-in that awaits its two-factor code."""

    __tablename__ = "sessions"

    fingerprint: bytes = Field(primary_key=True)
    id: UUID = Field(default_factory=new_id)
    kind: SessionKind = Field(sa_type=Text)
    device: str
    seen_at: datetime
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    expires_at: datetime
