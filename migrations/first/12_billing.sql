CREATE TABLE stripe_ids (
    id varchar NOT NULL PRIMARY KEY,
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE
);
CREATE INDEX ON stripe_ids (tenant_id);

CREATE TABLE billing_marks (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    key varchar NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, key)
);

CREATE TABLE subscriptions (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    live boolean NOT NULL,
    version integer NOT NULL,
    trial_ends_at timestamptz NOT NULL,
    customer_id varchar,
    status varchar,
    price_id varchar,
    renews_at timestamptz,
    ends_at timestamptz,
    PRIMARY KEY (tenant_id, live)
);

CREATE TABLE stripe_accounts (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    live boolean NOT NULL,
    version integer NOT NULL,
    account_id varchar,
    status text NOT NULL,
    paused boolean NOT NULL,
    PRIMARY KEY (tenant_id, live)
);

CREATE TABLE deposits (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    booking_id uuid NOT NULL,
    amount numeric NOT NULL,
    currency varchar NOT NULL,
    refund_hours double precision NOT NULL,
    moved_late boolean NOT NULL,
    pay_by timestamptz NOT NULL,
    label varchar NOT NULL,
    account_id varchar NOT NULL,
    status text NOT NULL,
    version integer NOT NULL,
    session_id varchar,
    watching boolean NOT NULL,
    payment_id varchar,
    charged integer NOT NULL,
    failed_refunds integer NOT NULL,
    refunded numeric NOT NULL,
    dispute text,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, booking_id),
    UNIQUE (tenant_id, session_id),
    UNIQUE (tenant_id, payment_id),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE CASCADE
);
CREATE INDEX ON deposits (tenant_id, pay_by) WHERE watching;
CREATE INDEX ON deposits (tenant_id, status);
CREATE INDEX ON deposits (tenant_id, dispute) WHERE dispute IS NOT NULL;
