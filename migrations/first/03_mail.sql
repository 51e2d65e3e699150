CREATE TABLE emails (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    kind varchar NOT NULL,
    sender_name varchar NOT NULL,
    "to" varchar NOT NULL,
    reply_to varchar,
    subject varchar NOT NULL,
    text varchar NOT NULL,
    html varchar NOT NULL,
    invite jsonb,
    status text NOT NULL,
    error varchar,
    sent_at timestamptz,
    about uuid,
    sealed_links bytea,
    PRIMARY KEY (tenant_id, id)
);
CREATE INDEX ON emails (tenant_id, about) WHERE about IS NOT NULL;
CREATE INDEX ON emails (tenant_id, created_at, id);
CREATE INDEX ON emails (tenant_id, created_at) WHERE (status = ANY (ARRAY['bounced', 'complained']));

CREATE TABLE account_emails (
    id uuid NOT NULL PRIMARY KEY,
    created_at timestamptz NOT NULL,
    sealed_letter bytea NOT NULL
);
