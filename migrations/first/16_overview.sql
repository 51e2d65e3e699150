CREATE TABLE daily_counts (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    day date NOT NULL,
    name varchar NOT NULL,
    label varchar NOT NULL,
    value integer NOT NULL,
    PRIMARY KEY (tenant_id, day, name, label)
);

CREATE TABLE visit_changes (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    starts_at timestamptz NOT NULL,
    status varchar NOT NULL,
    change integer NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

CREATE TABLE search_words (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    record_id uuid NOT NULL,
    word text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    PRIMARY KEY (tenant_id, record_id, word)
);
CREATE INDEX ON search_words (tenant_id, kind, word, record_id DESC);

-- Deleting a booking notes nothing, so the figures outlive erasure and retention.
CREATE FUNCTION note_visit_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO visit_changes (tenant_id, starts_at, status, change)
    SELECT NEW.tenant_id, OLD.starts_at, OLD.status, -1 WHERE OLD.was_confirmed
    UNION ALL SELECT NEW.tenant_id, NEW.starts_at, NEW.status, 1;
    RETURN NULL;
END $$;
CREATE TRIGGER count_new AFTER INSERT ON bookings FOR EACH ROW
    WHEN (NEW.was_confirmed) EXECUTE FUNCTION note_visit_change();
CREATE TRIGGER count_changed AFTER UPDATE OF status, starts_at, was_confirmed ON bookings FOR EACH ROW
    WHEN (NEW.was_confirmed) EXECUTE FUNCTION note_visit_change();
