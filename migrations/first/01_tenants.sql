CREATE TABLE tenants (
    id uuid NOT NULL PRIMARY KEY,
    slug varchar NOT NULL UNIQUE,
    name varchar NOT NULL,
    settings_version integer NOT NULL,
    knowledge_version integer NOT NULL,
    created_at timestamptz NOT NULL,
    named_owner varchar,
    keep_months integer,
    deleted_from timestamptz
);

CREATE TABLE users (
    id uuid NOT NULL PRIMARY KEY,
    email varchar NOT NULL UNIQUE,
    is_operator boolean NOT NULL,
    created_at timestamptz NOT NULL,
    password_hash varchar,
    two_step boolean NOT NULL DEFAULT false,
    totp_secret bytea,
    totp_step bigint NOT NULL DEFAULT 0,
    recovery_codes bytea[] NOT NULL DEFAULT '{}'::bytea[]
);

CREATE TABLE api_keys (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    fingerprint bytea NOT NULL,
    name varchar NOT NULL,
    ending varchar NOT NULL,
    last_used_at timestamptz,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, fingerprint)
);

CREATE TABLE calendars (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    "position" integer NOT NULL,
    archived boolean NOT NULL,
    person jsonb,
    resource jsonb,
    PRIMARY KEY (tenant_id, id)
);

CREATE TABLE memberships (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role text NOT NULL,
    PRIMARY KEY (tenant_id, user_id)
);
CREATE INDEX ON memberships (user_id);

CREATE TABLE profiles (
    tenant_id uuid NOT NULL PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    profile jsonb NOT NULL,
    starter_hours boolean NOT NULL,
    starter_services boolean NOT NULL,
    flow_version integer NOT NULL,
    filed jsonb
);

CREATE TABLE services (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    key varchar NOT NULL,
    "position" integer NOT NULL,
    archived boolean NOT NULL,
    service jsonb NOT NULL,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, key)
);

CREATE TABLE sessions (
    fingerprint bytea NOT NULL PRIMARY KEY,
    kind text NOT NULL,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL,
    id uuid NOT NULL,
    device varchar NOT NULL,
    seen_at timestamptz NOT NULL
);
CREATE INDEX ON sessions (user_id);

CREATE TABLE secrets (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name varchar NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (tenant_id, name)
);

CREATE TABLE invitations (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    email varchar NOT NULL,
    role text NOT NULL,
    invited_by varchar NOT NULL,
    fingerprint bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

CREATE TABLE audit_entries (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    actor varchar NOT NULL,
    action varchar NOT NULL,
    area varchar NOT NULL,
    record varchar,
    PRIMARY KEY (tenant_id, id)
);
CREATE INDEX ON audit_entries (tenant_id, created_at, id);
CREATE INDEX ON audit_entries (tenant_id, record);

CREATE TABLE logos (
    tenant_id uuid NOT NULL PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    digest varchar NOT NULL,
    jpeg bytea NOT NULL
);

CREATE TABLE retired_slugs (
    fingerprint bytea NOT NULL PRIMARY KEY
);
