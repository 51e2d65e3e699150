"""Add visitors' reports on tickets, and each ticket's count of people affected."""

from deskbell.infra.revisions import isolate, run_script

revision = "0007"
down_revision = "0006"

SCRIPT = """
    ALTER TABLE tickets ADD affected integer NOT NULL DEFAULT 0;

    CREATE TABLE ticket_reports (
        tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
        id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        ticket_id uuid NOT NULL,
        conversation_id uuid NOT NULL,
        text varchar NOT NULL,
        told_finished boolean NOT NULL,
        reopened_at timestamptz,
        reopen_note varchar NOT NULL,
        PRIMARY KEY (tenant_id, id),
        UNIQUE (tenant_id, ticket_id, conversation_id),
        FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE,
        FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
    );
    CREATE INDEX ON ticket_reports (tenant_id, conversation_id);
"""

# Whoever filed a ticket or was linked to one. Nobody is told now of what was finished earlier.
BACKFILL = """
    INSERT INTO ticket_reports
    SELECT tenant_id, id, created_at, id, conversation_id, '', status IN ('resolved', 'closed'), NULL, ''
    FROM tickets WHERE conversation_id IS NOT NULL;

    INSERT INTO ticket_reports
    SELECT c.tenant_id, c.id, c.updated_at, t.id, c.conversation_id,
        array_to_string(ARRAY(SELECT jsonb_array_elements_text(c.state -> 'said')), E'\\n'),
        t.status IN ('resolved', 'closed'), NULL, ''
    FROM cases c JOIN tickets t ON (t.tenant_id, t.id) = (c.tenant_id, c.ticket_id)
    WHERE c.outcome = 'linked' ORDER BY c.id ON CONFLICT DO NOTHING;

    UPDATE tickets t SET affected = counted.people FROM (
        SELECT r.tenant_id, r.ticket_id,
            count(DISTINCT coalesce(lower(c.email), c.customer_id, c.id::text)) AS people
        FROM ticket_reports r JOIN conversations c ON (c.tenant_id, c.id) = (r.tenant_id, r.conversation_id)
        GROUP BY r.tenant_id, r.ticket_id
    ) counted WHERE (t.tenant_id, t.id) = (counted.tenant_id, counted.ticket_id);
"""
BACKFILL_READS = ("tickets", "cases", "conversations")


def upgrade():
    run_script(SCRIPT)
    # Forced row-level security would hide every tenant's rows from the tables' owner.
    run_script("".join(f"ALTER TABLE {each} NO FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
    run_script(BACKFILL)
    run_script("".join(f"ALTER TABLE {each} FORCE ROW LEVEL SECURITY;" for each in BACKFILL_READS))
    isolate("ticket_reports")
