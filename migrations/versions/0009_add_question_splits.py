"""Keep questions that were split from a group apart, and index the answers rated down."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade():
    op.add_column("unanswered_questions", sa.Column("split_id", sa.Uuid(), nullable=True))
    op.create_index(
        "messages_rated_down",
        "messages",
        ["tenant_id", "created_at"],
        postgresql_where=sa.text("feedback = 'down'"),
    )
