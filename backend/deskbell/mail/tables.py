from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from sqlalchemy import Index, Text
from sqlalchemy import text as sql
from sqlmodel import Field, SQLModel

from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.infra.tables import HOLDS_STRUCTS, TenantRecord, stored_as_json
from deskbell.mail.invite import Invite

EmailStatus = Literal["queued", "sent", "kept", "dropped", "failed", "bounced", "complained"]
TROUBLE = sql("status IN ('bounced', 'complained')")
QUEUED = sql("status = 'queued'")

INVITATION = "invitation"
OPTIONAL_KINDS = ("reminder", "recall")
"""Not sent to someone who has reported the business's mail as spam."""
DEFAULT_LIFETIME = timedelta(days=7)


class Email(TenantRecord, table=True):
    """Rendered once, in the transaction of its cause, so that every attempt sends the same bytes."""

    __tablename__ = "emails"
    __table_args__ = (
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "about", postgresql_where=sql("about IS NOT NULL")),
        Index(None, "tenant_id", "created_at", postgresql_where=TROUBLE),
        Index(None, "tenant_id", "booking_id", postgresql_where=sql("booking_id IS NOT NULL")),
        Index(None, "tenant_id", "id", postgresql_where=QUEUED),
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
    """What it tells of has changed since, or it has been sent again."""
    sealed_links: bytes | None = None
    """The signed links that were taken out of `text` and `html`."""
    status: EmailStatus = Field(sa_type=Text)
    error: str | None = None
    sent_at: datetime | None = None
    counted: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Against the business's daily allowance, which retries must not use up."""

    @property
    def deadline(self) -> datetime:
        return self.expires_at or self.created_at + DEFAULT_LIFETIME


class AccountEmail(SQLModel, table=True):
    """Exists only until it has been sent."""

    __tablename__ = "account_emails"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    created_at: datetime = Field(default_factory=clock.now)
    sealed_letter: bytes
