"""Index conversations by assignee and activity, and give finished hand-offs' assignees to their chats."""

from deskbell.infra.revisions import run_script

revision = "0010"
down_revision = "0009"

INDEXES = """
    DROP INDEX conversations_tenant_id_assignee_idx;
    CREATE INDEX ON conversations (tenant_id, assignee, updated_at, id) WHERE assignee IS NOT NULL;
    CREATE INDEX ON conversations (tenant_id, staffed_by) WHERE staffed_by IS NOT NULL;
"""

# A reopened hand-off follows its chat, so it would lose its assignee. Those who have left are passed over.
BACKFILL = """
    UPDATE conversations c SET assignee = latest.assignee FROM (
        SELECT DISTINCT ON (tenant_id, conversation_id) tenant_id, conversation_id, assignee
        FROM tickets WHERE origin = 'hand_off'
        ORDER BY tenant_id, conversation_id, status IN ('resolved', 'closed'), number DESC
    ) latest
    WHERE (latest.tenant_id, latest.conversation_id) = (c.tenant_id, c.id) AND c.assignee IS NULL
        AND (latest.tenant_id, latest.assignee) IN (
            SELECT tenant_id, email FROM memberships JOIN users ON id = user_id
            UNION SELECT tenant_id, person ->> 'name' FROM calendars WHERE NOT archived
        );
"""
BACKFILL_READS = ("conversations", "tickets", "calendars")


def upgrade():
    run_script(INDEXES)
    # Forced row-level security would hide every tenant's rows from the tables' owner.
    run_script("".join(f"ALTER TABLE {each} NO FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
    run_script(BACKFILL)
    run_script("".join(f"ALTER TABLE {each} FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
