CREATE TABLE contacts (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    name varchar,
    email varchar NOT NULL,
    email_key varchar NOT NULL,
    phone varchar,
    status text NOT NULL,
    given_in uuid,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, email_key)
);
CREATE INDEX ON contacts (tenant_id, created_at, id);
CREATE INDEX ON contacts (tenant_id, given_in);
CREATE INDEX ON contacts (tenant_id, status, created_at, id);
