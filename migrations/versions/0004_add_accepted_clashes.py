"""Note which of a booking's clashes the business has accepted."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade():
    op.add_column("bookings", sa.Column("accepted_clashes", sa.ARRAY(sa.Text()), nullable=True))
