from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy import Index, Text
from sqlalchemy import text as sql
from sqlmodel import Field, SQLModel

from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, stored_as_json
from deskbell.mail.invite import Invite

EmailStatus = Literal["queued", "sent", "kept", "failed", "bounced", "complained"]
TROUBLE = sql("status IN ('bounced', 'complained')")


class Email(TenantRecord, table=True):
    """Rendered once, in the transaction of its cause, so that every attempt sends the same bytes."""

    __tablename__ = "emails"
    __table_args__ = (
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "about", postgresql_where=sql("about IS NOT NULL")),
        Index(None, "tenant_id", "created_at", postgresql_where=TROUBLE),
        Index(None, "tenant_id", "booking_id", postgresql_where=sql("booking_id IS NOT NULL")),
        Index(None, "tenant_id", "id", postgresql_where=sql("status = 'queued'")),
    )
    model_config = HOLDS_STRUCTS

    kind: str
    sender_name: str
    to: str
    reply_to: str | None = None
    subject: str
    text: str
    html: str
    invite: Invite | None = stored_as_json(Invite, default=None)
    about: UUID | None = None
    booking_id: UUID | None = None
    expires_at: datetime | None = None
    superseded: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """What it tells of has changed since."""
    sealed_links: bytes | None = None
    """The signed links that were taken out of `text` and `html`."""
    status: EmailStatus = Field(sa_type=Text)
    error: str | None = None
    sent_at: datetime | None = None


class AccountEmail(SQLModel, table=True):
    """Exists only until it has been sent."""

    __tablename__ = "account_emails"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    created_at: datetime = Field(default_factory=clock.now)
    sealed_letter: bytes
