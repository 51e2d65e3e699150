CREATE TABLE escalations (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid NOT NULL,
    reason text NOT NULL,
    priority text NOT NULL,
    resolved_at timestamptz,
    ticket_id uuid,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE SET NULL (ticket_id)
);
CREATE INDEX ON escalations (tenant_id, conversation_id);
CREATE INDEX ON escalations (tenant_id, ticket_id);
