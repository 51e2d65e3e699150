CREATE TABLE tool_runs (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid,
    tool varchar NOT NULL,
    risk text NOT NULL,
    status text NOT NULL,
    input jsonb NOT NULL,
    output jsonb,
    error varchar,
    decided_by varchar,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON tool_runs (tenant_id, conversation_id);
CREATE INDEX ON tool_runs (tenant_id, created_at, id);
CREATE INDEX ON tool_runs (tenant_id, status, created_at, id);
