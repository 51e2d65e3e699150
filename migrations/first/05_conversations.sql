CREATE TABLE conversations (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    fingerprint bytea NOT NULL,
    timezone varchar,
    language varchar,
    flow_version integer NOT NULL,
    state jsonb NOT NULL,
    mode text NOT NULL,
    status text NOT NULL,
    step varchar,
    question_id varchar,
    input text NOT NULL,
    last_number integer NOT NULL,
    version integer NOT NULL,
    contact_id uuid,
    name varchar,
    email varchar,
    phone varchar,
    preview varchar,
    updated_at timestamptz NOT NULL,
    customer_id varchar,
    staffed_by varchar,
    seen_number integer NOT NULL DEFAULT 0,
    case_id uuid,
    case_title varchar,
    case_waits_for text,
    rehearses varchar,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE SET NULL (contact_id)
);
CREATE INDEX ON conversations (tenant_id, contact_id) WHERE contact_id IS NOT NULL;
CREATE INDEX conversations_tenant_id_created_at_rehearsal_idx ON conversations (tenant_id, created_at)
    WHERE rehearses IS NOT NULL;
CREATE INDEX ON conversations (tenant_id, status, updated_at, id);
CREATE INDEX ON conversations (tenant_id, updated_at, id);

CREATE TABLE messages (
    tenant_id uuid NOT NULL,
    conversation_id uuid NOT NULL,
    number integer NOT NULL,
    role text NOT NULL,
    text varchar NOT NULL,
    attachments jsonb NOT NULL,
    client_id varchar,
    outcome jsonb,
    trace jsonb,
    feedback text,
    feedback_comment varchar,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, conversation_id, number),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE UNIQUE INDEX ON messages (tenant_id, conversation_id, client_id) WHERE client_id IS NOT NULL;

CREATE TABLE photos (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid NOT NULL,
    jpeg bytea NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON photos (tenant_id, conversation_id);
