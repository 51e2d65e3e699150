CREATE UNLOGGED TABLE rate_counts (
    key varchar NOT NULL PRIMARY KEY,
    count integer NOT NULL,
    resets_at timestamptz NOT NULL
);

CREATE TABLE model_usage (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    day date NOT NULL,
    purpose varchar NOT NULL,
    model varchar NOT NULL,
    calls integer NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (tenant_id, day, purpose, model)
);

CREATE TABLE counters (
    name varchar NOT NULL,
    label varchar NOT NULL,
    value bigint NOT NULL,
    PRIMARY KEY (name, label)
);
