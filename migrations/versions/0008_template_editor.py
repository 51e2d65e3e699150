"""Drafts of a template, who published each version, preview chats and logos."""

from deskbell.infra.revisions import isolate, run_script

revision = "0008"
down_revision = "0007"

TABLES = """
CREATE TABLE flow_drafts (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    template jsonb NOT NULL
);
CREATE TABLE logos (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    digest varchar NOT NULL,
    jpeg bytea NOT NULL
);
ALTER TABLE flow_versions ADD author varchar;
ALTER TABLE conversations ADD rehearses varchar;
CREATE INDEX conversations_tenant_id_created_at_rehearsal_idx ON conversations (tenant_id, created_at)
    WHERE rehearses IS NOT NULL;
"""


def upgrade() -> None:
    run_script(TABLES)
    isolate("flow_drafts", "logos")
