CREATE TABLE imports (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    name varchar NOT NULL,
    url varchar,
    upload bytea,
    as_drafts boolean NOT NULL,
    refresh_days integer,
    author varchar NOT NULL,
    due_at timestamptz,
    run uuid,
    state text NOT NULL,
    done integer NOT NULL,
    total integer NOT NULL,
    error varchar,
    report jsonb,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, name)
);

CREATE TABLE entries (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    version integer NOT NULL,
    content jsonb NOT NULL,
    tier text NOT NULL,
    import_id uuid,
    key varchar,
    provenance jsonb,
    updated_at timestamptz NOT NULL,
    title varchar NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    audience text NOT NULL,
    stale_on date,
    size integer NOT NULL,
    words tsvector NOT NULL,
    model varchar,
    unit_count integer,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, import_id, key),
    FOREIGN KEY (tenant_id, import_id) REFERENCES imports ON DELETE SET NULL (import_id)
);
CREATE INDEX ON entries (tenant_id, updated_at, id);

CREATE TABLE entry_versions (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    entry_id uuid NOT NULL,
    number integer NOT NULL,
    content jsonb NOT NULL,
    author varchar NOT NULL,
    reason varchar NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, entry_id, number),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES entries ON DELETE CASCADE
);

CREATE TABLE entry_units (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    entry_id uuid NOT NULL,
    "position" integer NOT NULL,
    kind varchar NOT NULL,
    text varchar NOT NULL,
    passage varchar NOT NULL,
    vector halfvec NOT NULL,
    PRIMARY KEY (tenant_id, entry_id, "position"),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES entries ON DELETE CASCADE
);

CREATE TABLE deleted_keys (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    import_id uuid NOT NULL,
    key varchar NOT NULL,
    PRIMARY KEY (tenant_id, import_id, key),
    FOREIGN KEY (tenant_id, import_id) REFERENCES imports ON DELETE CASCADE
);

CREATE TABLE unanswered_questions (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid NOT NULL,
    text varchar NOT NULL,
    model varchar,
    vector halfvec,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON unanswered_questions (tenant_id, conversation_id);
