CREATE TABLE helpdesks (
    tenant_id uuid NOT NULL PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    helpdesk jsonb NOT NULL
);

CREATE TABLE cases (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid NOT NULL,
    customer_id varchar,
    state jsonb NOT NULL,
    outcome text,
    evidence text,
    ticket_id uuid,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE SET NULL (ticket_id)
);
CREATE INDEX ON cases (tenant_id, conversation_id);
CREATE INDEX ON cases (tenant_id, created_at);
CREATE INDEX ON cases (tenant_id, customer_id);
CREATE INDEX ON cases (tenant_id, ticket_id);

CREATE TABLE product_events (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    key varchar NOT NULL,
    case_id uuid NOT NULL,
    type varchar NOT NULL,
    data jsonb NOT NULL,
    received_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, key, case_id),
    FOREIGN KEY (tenant_id, case_id) REFERENCES cases ON DELETE CASCADE
);
CREATE INDEX ON product_events (tenant_id, case_id);
