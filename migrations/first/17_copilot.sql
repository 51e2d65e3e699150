CREATE TABLE copilot_exchanges (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    person varchar NOT NULL,
    message varchar NOT NULL,
    answer jsonb NOT NULL,
    PRIMARY KEY (tenant_id, id)
);
CREATE INDEX ON copilot_exchanges (tenant_id, person, created_at, id);

CREATE TABLE copilot_plans (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    exchange_id uuid NOT NULL,
    plan jsonb NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, exchange_id) REFERENCES copilot_exchanges ON DELETE CASCADE
);
CREATE INDEX ON copilot_plans (tenant_id, exchange_id);
