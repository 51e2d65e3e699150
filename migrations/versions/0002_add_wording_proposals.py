"""Add wording proposals."""

import sqlalchemy as sa
from alembic import op

from deskbell.infra.revisions import isolate

revision = "0002"
down_revision = "0001"


def upgrade():
    op.create_table(
        "reviewed_wordings",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("wording_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"], ["tenants.id"], name=op.f("reviewed_wordings_tenant_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("tenant_id", "wording_id", name=op.f("reviewed_wordings_pkey")),
    )
    op.create_table(
        "wording_proposals",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("conversation_id", sa.Uuid(), nullable=False),
        sa.Column("service_id", sa.Uuid(), nullable=False),
        sa.Column("wording_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "conversation_id"],
            ["conversations.tenant_id", "conversations.id"],
            name=op.f("wording_proposals_tenant_id_conversation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id", "service_id"],
            ["services.tenant_id", "services.id"],
            name=op.f("wording_proposals_tenant_id_service_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id"], ["tenants.id"], name=op.f("wording_proposals_tenant_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("tenant_id", "id", name=op.f("wording_proposals_pkey")),
        sa.UniqueConstraint(
            "tenant_id",
            "conversation_id",
            "wording_id",
            name=op.f("wording_proposals_tenant_id_conversation_id_wording_id_key"),
        ),
    )
    isolate("reviewed_wordings", "wording_proposals")
