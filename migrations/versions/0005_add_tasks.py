"""Add tasks, how long an email matters, a cancelled class's roster, and a mark on corrected addresses."""

from deskbell.infra.revisions import isolate, run_script

revision = "0005"
down_revision = "0004"

SCRIPT = """
    ALTER TABLE emails ADD booking_id uuid, ADD expires_at timestamptz,
        ADD superseded boolean NOT NULL DEFAULT false, ADD counted boolean NOT NULL DEFAULT false;
    CREATE INDEX ON emails (tenant_id, booking_id) WHERE booking_id IS NOT NULL;
    CREATE INDEX ON emails (tenant_id, id) WHERE status = 'queued';

    ALTER TABLE class_sessions ADD roster uuid[];
    ALTER TABLE bookings ADD readdressed boolean;
    ALTER TABLE waitlist ADD readdressed boolean;

    CREATE TABLE tasks (
        tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
        id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        key varchar NOT NULL,
        title varchar NOT NULL,
        detail varchar,
        page varchar,
        for_admins boolean NOT NULL,
        booking_id uuid,
        contact_id uuid,
        conversation_id uuid,
        email_id uuid,
        done_at timestamptz,
        PRIMARY KEY (tenant_id, id),
        UNIQUE (tenant_id, key),
        FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings (tenant_id, id) ON DELETE CASCADE,
        FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts (tenant_id, id) ON DELETE CASCADE,
        FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations (tenant_id, id) ON DELETE CASCADE,
        FOREIGN KEY (tenant_id, email_id) REFERENCES emails (tenant_id, id) ON DELETE CASCADE
    );
    CREATE INDEX ON tasks (tenant_id, done_at);
    CREATE INDEX ON tasks (tenant_id, booking_id) WHERE booking_id IS NOT NULL;
    CREATE INDEX ON tasks (tenant_id, contact_id) WHERE contact_id IS NOT NULL;
    CREATE INDEX ON tasks (tenant_id, conversation_id) WHERE conversation_id IS NOT NULL;
    CREATE INDEX ON tasks (tenant_id, email_id) WHERE email_id IS NOT NULL;
"""


def upgrade():
    run_script(SCRIPT)
    isolate("tasks")
