"""The helpdesk: tickets, mirrors, comments, cases, tool runs, products' events, secrets and counters."""

from deskbell.infra.revisions import isolate, run_script

revision = "0003"
down_revision = "0002"

TABLES = """
CREATE TABLE secrets (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name varchar NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (tenant_id, name)
);

ALTER TABLE conversations
    ADD customer_id varchar,
    ADD staffed_by varchar,
    ADD seen_number integer NOT NULL DEFAULT 0,
    ADD case_id uuid,
    ADD case_title varchar,
    ADD case_waits_for text;

CREATE TABLE milestones (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    name varchar NOT NULL,
    starts_on date,
    ends_on date,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, name)
);

CREATE TABLE tickets (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    number integer NOT NULL,
    origin text NOT NULL,
    title varchar NOT NULL,
    description varchar NOT NULL,
    status text NOT NULL,
    priority text NOT NULL,
    public boolean NOT NULL,
    conversation_id uuid,
    findings jsonb,
    reply_due_at timestamptz,
    replied_at timestamptz,
    reminded_at timestamptz,
    resolution varchar NOT NULL,
    checked_by varchar,
    entry_id uuid,
    updated_at timestamptz NOT NULL,
    parent_number integer,
    assignee varchar,
    assignee_untold boolean NOT NULL DEFAULT false,
    milestone varchar,
    labels text[] NOT NULL DEFAULT '{}',
    criteria text[] NOT NULL DEFAULT '{}',
    embedded_with varchar NOT NULL DEFAULT '',
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, number),
    FOREIGN KEY (tenant_id, parent_number) REFERENCES tickets (tenant_id, number)
        ON DELETE SET NULL (parent_number),
    FOREIGN KEY (tenant_id, milestone) REFERENCES milestones (tenant_id, name)
        ON DELETE SET NULL (milestone) ON UPDATE CASCADE,
    CONSTRAINT hand_offs_are_private CHECK (NOT (public AND origin = 'hand_off')),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES entries ON DELETE SET NULL (entry_id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE SET NULL (conversation_id)
);
CREATE INDEX ON tickets (tenant_id, conversation_id);
CREATE INDEX ON tickets (tenant_id, created_at, id);
CREATE INDEX ON tickets (tenant_id, status, created_at, id);
CREATE INDEX ON tickets (tenant_id, entry_id);
CREATE INDEX ON tickets (tenant_id, parent_number);
CREATE INDEX ON tickets (tenant_id, milestone);
CREATE INDEX ON tickets (tenant_id, assignee);
CREATE INDEX ON tickets (tenant_id, embedded_with);

CREATE TABLE ticket_links (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    ticket_id uuid NOT NULL,
    other_id uuid NOT NULL,
    kind text NOT NULL,
    PRIMARY KEY (tenant_id, ticket_id, other_id),
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, other_id) REFERENCES tickets ON DELETE CASCADE
);
CREATE INDEX ON ticket_links (tenant_id, other_id);

CREATE TABLE ticket_vectors (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    ticket_id uuid NOT NULL,
    model varchar NOT NULL,
    vector halfvec NOT NULL,
    PRIMARY KEY (tenant_id, ticket_id),
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE
);

CREATE TABLE comments (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    ticket_id uuid,
    conversation_id uuid,
    author varchar NOT NULL,
    text varchar NOT NULL,
    PRIMARY KEY (tenant_id, id),
    CONSTRAINT on_one_thing CHECK (num_nonnulls(ticket_id, conversation_id) = 1),
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON comments (tenant_id, ticket_id);
CREATE INDEX ON comments (tenant_id, conversation_id);

CREATE TABLE github_repositories (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    name varchar NOT NULL,
    public boolean NOT NULL,
    paused_until timestamptz
);

CREATE TABLE ticket_mirrors (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    ticket_id uuid NOT NULL,
    state text NOT NULL,
    repository varchar NOT NULL,
    attempts integer NOT NULL,
    first_tried_at timestamptz,
    not_before timestamptz NOT NULL,
    number integer,
    url varchar,
    error varchar,
    PRIMARY KEY (tenant_id, ticket_id),
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE
);

ALTER TABLE escalations
    ADD ticket_id uuid,
    ADD FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE SET NULL (ticket_id);
CREATE INDEX ON escalations (tenant_id, ticket_id);

CREATE TABLE tool_runs (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    conversation_id uuid,
    tool varchar NOT NULL,
    risk text NOT NULL,
    status text NOT NULL,
    input jsonb NOT NULL,
    output jsonb,
    error varchar,
    decided_by varchar,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON tool_runs (tenant_id, conversation_id);
CREATE INDEX ON tool_runs (tenant_id, created_at, id);
CREATE INDEX ON tool_runs (tenant_id, status, created_at, id);

CREATE TABLE helpdesks (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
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
CREATE INDEX ON cases (tenant_id, customer_id);
CREATE INDEX ON cases (tenant_id, ticket_id);
CREATE INDEX ON cases (tenant_id, created_at);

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

CREATE TABLE counters (
    name varchar NOT NULL,
    label varchar NOT NULL,
    value bigint NOT NULL,
    PRIMARY KEY (name, label)
);
"""


def upgrade() -> None:
    run_script(TABLES)
    isolate("secrets", "tickets", "tool_runs", "helpdesks", "cases", "product_events")
    isolate("comments", "github_repositories", "ticket_mirrors")
    isolate("milestones", "ticket_links", "ticket_vectors")
