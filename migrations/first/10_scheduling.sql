CREATE TABLE bookings (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    status text NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at timestamptz NOT NULL,
    held_until timestamptz,
    sequence integer NOT NULL,
    name varchar NOT NULL,
    email varchar,
    phone varchar,
    timezone varchar,
    answers jsonb NOT NULL,
    contact_id uuid,
    conversation_id uuid,
    arrives_from timestamptz,
    arrives_by timestamptz,
    session_id uuid,
    seats integer NOT NULL,
    language varchar,
    was_confirmed boolean NOT NULL,
    overridden boolean NOT NULL,
    follow_up_at timestamptz,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE SET NULL (contact_id),
    FOREIGN KEY (tenant_id, conversation_id) REFERENCES conversations ON DELETE SET NULL (conversation_id)
);
CREATE INDEX ON bookings (tenant_id, contact_id);
CREATE INDEX ON bookings (tenant_id, conversation_id);
CREATE INDEX ON bookings (tenant_id, created_at);
CREATE INDEX ON bookings (tenant_id, session_id) WHERE session_id IS NOT NULL;
CREATE INDEX ON bookings (tenant_id, status, starts_at, id);

CREATE TABLE booking_lines (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    booking_id uuid NOT NULL,
    "position" integer NOT NULL,
    service_id uuid NOT NULL,
    service_name varchar NOT NULL,
    calendar_id uuid NOT NULL,
    minutes integer NOT NULL,
    buffer_before integer NOT NULL,
    buffer_after integer NOT NULL,
    remote boolean NOT NULL,
    price numeric,
    currency varchar NOT NULL,
    starts_at timestamptz NOT NULL,
    travel_minutes integer NOT NULL,
    processing_after integer,
    processing_minutes integer,
    PRIMARY KEY (tenant_id, booking_id, "position"),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, calendar_id) REFERENCES calendars,
    FOREIGN KEY (tenant_id, service_id) REFERENCES services
);

CREATE TABLE outside_busy (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    calendar_id uuid NOT NULL,
    source_id uuid NOT NULL,
    minutes int4multirange NOT NULL,
    PRIMARY KEY (tenant_id, calendar_id, source_id),
    FOREIGN KEY (tenant_id, calendar_id) REFERENCES calendars ON DELETE CASCADE
);

CREATE TABLE class_sessions (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    service_id uuid NOT NULL,
    calendar_id uuid NOT NULL,
    starts_at timestamptz NOT NULL,
    minutes integer NOT NULL,
    cancelled boolean NOT NULL,
    substituted boolean NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, service_id) REFERENCES services,
    FOREIGN KEY (tenant_id, calendar_id) REFERENCES calendars
);
CREATE INDEX ON class_sessions (tenant_id, starts_at);

ALTER TABLE bookings ADD FOREIGN KEY (tenant_id, session_id)
    REFERENCES class_sessions ON DELETE SET NULL (session_id);

CREATE TABLE occupancies (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    calendar_id uuid NOT NULL,
    starts integer NOT NULL,
    ends integer NOT NULL,
    booking_id uuid,
    session_id uuid,
    held_until timestamptz,
    PRIMARY KEY (tenant_id, calendar_id, starts),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, session_id) REFERENCES class_sessions ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, calendar_id) REFERENCES calendars,
    CONSTRAINT no_double_booking
        EXCLUDE USING gist (tenant_id WITH =, calendar_id WITH =, int4range(starts, ends) WITH &&)
        WHERE (starts < ends)
);
CREATE INDEX ON occupancies (tenant_id, booking_id);
CREATE INDEX ON occupancies (tenant_id, session_id) WHERE session_id IS NOT NULL;

CREATE TABLE waitlist (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    status text NOT NULL,
    wish jsonb NOT NULL,
    customer jsonb NOT NULL,
    contact_id uuid NOT NULL,
    latest timestamptz NOT NULL,
    booking_id uuid,
    offered_until timestamptz,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE SET NULL (booking_id)
);
CREATE INDEX ON waitlist (tenant_id, booking_id);
CREATE INDEX ON waitlist (tenant_id, contact_id);
CREATE INDEX ON waitlist (tenant_id, status);

CREATE TABLE idempotency_keys (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    key bytea NOT NULL,
    request bytea NOT NULL,
    booking_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, key),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE CASCADE
);
CREATE INDEX ON idempotency_keys (tenant_id, booking_id);
