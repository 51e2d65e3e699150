CREATE TABLE webhook_endpoints (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    url varchar NOT NULL,
    events text[] NOT NULL,
    sealed_secret bytea NOT NULL,
    active boolean NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

CREATE TABLE webhook_deliveries (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    endpoint_id uuid NOT NULL,
    type varchar NOT NULL,
    subject uuid NOT NULL,
    body varchar NOT NULL,
    status text NOT NULL,
    attempts integer NOT NULL,
    attempted_at timestamptz,
    outcome varchar,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, endpoint_id) REFERENCES webhook_endpoints ON DELETE CASCADE
);
CREATE INDEX ON webhook_deliveries (tenant_id, endpoint_id, created_at, id);
CREATE INDEX ON webhook_deliveries (tenant_id, subject);
