"""The contacts table."""

from uuid import UUID

from sqlalchemy import Index, Text, UniqueConstraint
from sqlmodel import Field

from deskbell.contacts.schemas import ContactStatus
from deskbell.database.tables import TenantRecord


class Contact(TenantRecord, table=True):
    __tablename__ = "contacts"
    __table_args__ = (
        UniqueConstraint("tenant_id", "email_key"),
        Index(None, "tenant_id", "given_in"),
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "status", "created_at", "id"),
    )

    name: str | None
    email: str
    email_key: str
    """The address in lower case."""
    phone: str | None
    status: ContactStatus = Field(sa_type=Text)
    given_in: UUID | None
    """The conversation that made it, which may correct it until anyone else uses the address."""
