"""Add users' display names, conversations' assignees, and saved replies."""

from deskbell.infra.revisions import isolate, run_script

revision = "0008"
down_revision = "0007"

SCRIPT = """
    ALTER TABLE users ADD name varchar;

    ALTER TABLE conversations ADD staff_name varchar, ADD assignee varchar,
        ADD assignee_untold boolean NOT NULL DEFAULT false;
    CREATE INDEX ON conversations (tenant_id, assignee) WHERE assignee IS NOT NULL;

    -- A chat starts with its hand-off's assignee. Forced row-level security would hide every row from this.
    ALTER TABLE conversations NO FORCE ROW LEVEL SECURITY;
    ALTER TABLE tickets NO FORCE ROW LEVEL SECURITY;
    UPDATE conversations c SET assignee = t.assignee FROM tickets t
    WHERE (t.tenant_id, t.conversation_id) = (c.tenant_id, c.id) AND t.origin = 'hand_off'
        AND t.assignee IS NOT NULL AND t.status NOT IN ('resolved', 'closed');
    ALTER TABLE conversations FORCE ROW LEVEL SECURITY;
    ALTER TABLE tickets FORCE ROW LEVEL SECURITY;

    CREATE TABLE saved_replies (
        tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
        id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        title varchar NOT NULL,
        text varchar NOT NULL,
        PRIMARY KEY (tenant_id, id)
    );
"""


def upgrade():
    run_script(SCRIPT)
    isolate("saved_replies")
