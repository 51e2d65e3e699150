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
    labels text[] NOT NULL DEFAULT '{}'::text[],
    criteria text[] NOT NULL DEFAULT '{}'::text[],
    embedded_with varchar NOT NULL DEFAULT '',
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, number),
    FOREIGN KEY (tenant_id, parent_number)
        REFERENCES tickets (tenant_id, number) ON DELETE SET NULL (parent_number),
    FOREIGN KEY (tenant_id, milestone)
        REFERENCES milestones (tenant_id, name) ON UPDATE CASCADE ON DELETE SET NULL (milestone),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES entries ON DELETE SET NULL (entry_id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE SET NULL (conversation_id),
    CONSTRAINT hand_offs_are_private CHECK ((NOT (public AND (origin = 'hand_off'))))
);
CREATE INDEX ON tickets (tenant_id, assignee);
CREATE INDEX ON tickets (tenant_id, conversation_id);
CREATE INDEX ON tickets (tenant_id, created_at, id);
CREATE INDEX ON tickets (tenant_id, embedded_with);
CREATE INDEX ON tickets (tenant_id, entry_id);
CREATE INDEX ON tickets (tenant_id, milestone);
CREATE INDEX ON tickets (tenant_id, parent_number);
CREATE INDEX ON tickets (tenant_id, status, created_at, id);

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
    FOREIGN KEY (tenant_id, ticket_id) REFERENCES tickets ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE CASCADE,
    CONSTRAINT on_one_thing CHECK ((num_nonnulls(ticket_id, conversation_id) = 1))
);
CREATE INDEX ON comments (tenant_id, conversation_id);
CREATE INDEX ON comments (tenant_id, ticket_id);

CREATE TABLE github_repositories (
    tenant_id uuid NOT NULL PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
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
