"""The whole schema. Its SQL is in ../first/, in a file for each package."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op
from pgqueuer.adapters.persistence.qb import QueryBuilderEnvironment

from deskbell.infra.revisions import isolate, run_script

revision = "0001"
down_revision = None

GLOBAL = {
    *("tenants", "retired_slugs", "users", "memberships", "sessions"),
    *("account_emails", "stripe_ids", "rate_counts", "counters"),
}


def table_names():
    return set(sa.inspect(op.get_bind()).get_table_names())


def upgrade():
    op.execute("CREATE EXTENSION IF NOT EXISTS btree_gist")
    op.execute("CREATE EXTENSION IF NOT EXISTS vector")
    run_script(QueryBuilderEnvironment().build_install_query())
    # With these, each look for work would walk past every reminder to come. Without, it reads what is due.
    op.execute("DROP INDEX pgqueuer_ep_prio_id_idx, pgqueuer_priority_id_id1_idx")
    not_ours = table_names()
    for file in sorted((Path(__file__).parents[1] / "first").glob("*.sql")):
        run_script(file.read_text())
    isolate(*sorted(table_names() - not_ours - GLOBAL))
