"""Add form submissions, and who made each API key."""

import sqlalchemy as sa
from alembic import op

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
    op.add_column("api_keys", sa.Column("created_by", sa.String(), nullable=True))
    op.execute(
        """UPDATE api_keys k SET created_by = a.actor FROM audit_entries a
           WHERE (a.tenant_id, a.record, a.action) = (k.tenant_id, k.id::text, 'Create an API key')"""
    )
