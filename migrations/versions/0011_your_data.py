"""How long a business keeps its records, and closing its account."""

from deskbell.infra.revisions import run_script

revision = "0011"
down_revision = "0010"

TABLES = """
ALTER TABLE tenants ADD keep_months integer, ADD deleted_from timestamptz;
CREATE TABLE retired_slugs (fingerprint bytea PRIMARY KEY);
"""


def upgrade() -> None:
    run_script(TABLES)
