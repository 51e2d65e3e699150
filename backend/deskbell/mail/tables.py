"""The outbox of businesses' emails, and the queue of emails about users' accounts."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, Text
from sqlalchemy import text as sql
from sqlmodel import Field, SQLModel

from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, json_field
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.mail.schemas import DEFAULT_LIFETIME, CalendarInvite, EmailStatus

IS_BOUNCED_OR_COMPLAINED = sql("status IN ('bounced', 'complained')")
IS_QUEUED = sql("status = 'queued'")


class OutboxEmail(TenantRecord, table=True):
    """Rendered once, in the transaction of its cause, so that every attempt sends the same bytes."""

    __tablename__ = "emails"
    __table_args__ = (
        Index(None, "tenant_id", "created_at", "id"),
        Index(None, "tenant_id", "about", postgresql_where=sql("about IS NOT NULL")),
        Index(None, "tenant_id", "created_at", postgresql_where=IS_BOUNCED_OR_COMPLAINED),
        Index(None, "tenant_id", "booking_id", postgresql_where=sql("booking_id IS NOT NULL")),
        Index(None, "tenant_id", "id", postgresql_where=IS_QUEUED),
    )
    model_config = ALLOW_STRUCT_FIELDS

    kind: str
    sender_name: str
    to: str
    reply_to: str | None = None
    subject: str
    text: str
    html: str
    invite: CalendarInvite | None = json_field(CalendarInvite, default=None)
    about: UUID | None = None
    booking_id: UUID | None = None
    expires_at: datetime | None = None
    superseded: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """What it describes has changed since, or it has been sent again."""
    sealed_links: bytes | None = None
    """The signed links that were taken out of `text` and `html`."""
    status: EmailStatus = Field(sa_type=Text)
    error: str | None = None
    sent_at: datetime | None = None
    counted: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Whether it has been counted against the business's daily limit, which retries must not use up."""

    @property
    def deadline(self) -> datetime:
        return self.expires_at or self.created_at + DEFAULT_LIFETIME


class AccountEmail(SQLModel, table=True):
    """An encrypted email about a user's account, which is deleted once it has been sent."""

    __tablename__ = "account_emails"

    id: UUID = Field(default_factory=new_id, primary_key=True)
    created_at: datetime = Field(default_factory=clock.now)
    sealed_letter: bytes
