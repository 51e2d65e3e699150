CREATE TABLE flow_versions (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    version integer NOT NULL,
    stock varchar,
    template jsonb NOT NULL,
    created_at timestamptz NOT NULL,
    author varchar,
    PRIMARY KEY (tenant_id, version)
);

CREATE TABLE flow_drafts (
    tenant_id uuid NOT NULL PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    template jsonb NOT NULL
);
