"""Add users' display names, conversations' assignees, and saved replies."""

from deskbell.infra.revisions import isolate, run_script

revision = "0008"
down_revision = "0007"

SCRIPT = """
    ALTER TABLE users ADD name varchar;

    ALTER TABLE conversations ADD staff_name varchar, ADD assignee varchar,
        ADD assignee_untold boolean NOT NULL DEFAULT false;
    CREATE INDEX ON conversations (tenant_id, assignee, updated_at, id) WHERE assignee IS NOT NULL;
    CREATE INDEX ON conversations (tenant_id, staffed_by) WHERE staffed_by IS NOT NULL;

    CREATE TABLE saved_replies (
        tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
        id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        title varchar NOT NULL,
        text varchar NOT NULL,
        PRIMARY KEY (tenant_id, id)
    );
"""

# A chat starts with its hand-off's assignee, an unfinished one's first. Those who have left are passed over.
BACKFILL = """
    UPDATE conversations c SET assignee = latest.assignee FROM (
        SELECT DISTINCT ON (tenant_id, conversation_id) tenant_id, conversation_id, assignee
        FROM tickets WHERE origin = 'hand_off'
        ORDER BY tenant_id, conversation_id, status IN ('resolved', 'closed'), number DESC
    ) latest
    WHERE (latest.tenant_id, latest.conversation_id) = (c.tenant_id, c.id)
        AND (latest.tenant_id, latest.assignee) IN (
            SELECT tenant_id, email FROM memberships JOIN users ON id = user_id
            UNION SELECT tenant_id, person ->> 'name' FROM calendars WHERE NOT archived
        );
"""
BACKFILL_READS = ("conversations", "tickets", "calendars")


def upgrade():
    run_script(SCRIPT)
    isolate("saved_replies")
    # Forced row-level security would hide every tenant's rows from the tables' owner.
    run_script("".join(f"ALTER TABLE {each} NO FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
    run_script(BACKFILL)
    run_script("".join(f"ALTER TABLE {each} FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
