"""The keys that make the owner's changes to bookings safe to repeat."""

from deskbell.infra.revisions import isolate, run_script

revision = "0012"
down_revision = "0011"

TABLES = """
CREATE TABLE idempotency_keys (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    key bytea NOT NULL,
    request bytea NOT NULL,
    booking_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, key),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings (tenant_id, id) ON DELETE CASCADE
);
CREATE INDEX ON idempotency_keys (tenant_id, booking_id);
"""


def upgrade() -> None:
    run_script(TABLES)
    isolate("idempotency_keys")
