"""Note which visitor's caps a booking counts towards, and whether it is past them."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade():
    op.add_column("bookings", sa.Column("client_hash", sa.String(), nullable=True))
    op.add_column("bookings", sa.Column("past_cap", sa.Boolean(), nullable=True))
    op.create_index(
        "bookings_by_client",
        "bookings",
        ["tenant_id", "client_hash"],
        postgresql_where=sa.text("client_hash IS NOT NULL"),
    )
