"""Tables for subscriptions, connected Stripe accounts and deposits."""

from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy import Index, Text, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from deskbell.billing.schemas import StripeAccountStatus
from deskbell.bookings.schemas import DepositStatus, DisputeStatus
from deskbell.database.tables import TenantRecord, TenantTable, belongs_to


class StripeId(SQLModel, table=True):
    """Whose customer or account this is. Global, because a webhook names no business."""

    __tablename__ = "stripe_ids"

    id: str = Field(primary_key=True)
    tenant_id: UUID = Field(foreign_key="tenants.id", ondelete="CASCADE", index=True)


class BillingIdempotencyKey(TenantTable, table=True):
    """Records that a Stripe event was received or a notification sent, so that it happens only once."""

    __tablename__ = "billing_marks"

    key: str = Field(primary_key=True)
    created_at: datetime


class StripeMirror(TenantTable):
    """A copy of something at Stripe, where test mode and live mode share nothing."""

    live: bool = Field(primary_key=True)
    version: int = 0
    """An answer from Stripe is stored only if no other was stored while it was being fetched."""


class Subscription(StripeMirror, table=True):
    __tablename__ = "subscriptions"

    trial_ends_at: datetime
    customer_id: str | None = None
    status: str | None = None
    price_id: str | None = None
    renews_at: datetime | None = None
    ends_at: datetime | None = None


class StripeAccount(StripeMirror, table=True):
    """The business's own Stripe account, to which its deposits are paid."""

    __tablename__ = "stripe_accounts"

    account_id: str | None = None
    status: StripeAccountStatus = Field(default="none", sa_type=Text)
    paused: bool = False


class DepositRow(TenantRecord, table=True):
    """Changed only under the bookings lock, like its booking."""

    __tablename__ = "deposits"
    __table_args__ = (
        belongs_to("booking_id", "bookings"),
        UniqueConstraint("tenant_id", "booking_id"),
        UniqueConstraint("tenant_id", "session_id"),
        UniqueConstraint("tenant_id", "payment_id"),
        Index(None, "tenant_id", "status"),
        Index(None, "tenant_id", "pay_by", postgresql_where=text("watching")),
        Index(None, "tenant_id", "dispute", postgresql_where=text("dispute IS NOT NULL")),
    )

    booking_id: UUID
    amount: Decimal
    currency: str
    refund_hours: float
    moved_late: bool = False
    pay_by: datetime
    label: str
    """Stored, because a repeated request for its Checkout must be identical."""
    account_id: str
    status: DepositStatus = Field(default="due", sa_type=Text)
    version: int = 0
    session_id: str | None = None
    watching: bool = False
    """Its Checkout could still take money."""
    payment_id: str | None = None
    charged: int = 0
    """In Stripe's units."""
    failed_refunds: int = 0
    refunded: Decimal = Decimal(0)
    dispute: DisputeStatus | None = Field(default=None, sa_type=Text)
