"""Add form submissions, hosted chats, and who made each API key."""

import sqlalchemy as sa
from alembic import op

from deskbell.infra.revisions import isolate

revision = "0003"
down_revision = "0002"


def upgrade():
    op.create_table(
        "form_submissions",
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("request_id", sa.Uuid(), nullable=False),
        sa.Column("content_digest", sa.LargeBinary(), nullable=False),
        sa.Column("encrypted_response", sa.LargeBinary(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("form_submissions_pkey")),
    )
    op.create_table(
        "hosted_chats",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("browser_fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("conversation_id", sa.Uuid(), nullable=False),
        sa.Column("sealed_token", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "conversation_id"],
            ["conversations.tenant_id", "conversations.id"],
            name=op.f("hosted_chats_tenant_id_conversation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id"], ["tenants.id"], name=op.f("hosted_chats_tenant_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("tenant_id", "browser_fingerprint", name=op.f("hosted_chats_pkey")),
        sa.UniqueConstraint(
            "tenant_id", "conversation_id", name=op.f("hosted_chats_tenant_id_conversation_id_key")
        ),
    )
    isolate("hosted_chats")
    op.add_column("api_keys", sa.Column("created_by", sa.String(), nullable=True))
    op.execute(
        """UPDATE api_keys k SET created_by = a.actor FROM audit_entries a
           WHERE (a.tenant_id, a.record, a.action) = (k.tenant_id, k.id::text, 'Create an API key')"""
    )
