-- Keeps `search_words` in step with the records that can be searched.

-- In lower case and without accents. Only the start of a long text or a long word is kept.
-- Both sides of an @ also make one word, which is rare even where each is common.
CREATE FUNCTION words_of(text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT left(word, 40) FROM regexp_split_to_table(
        regexp_replace(
            regexp_replace(
                lower(normalize(left($1, 2000), NFKD) COLLATE pg_c_utf8), '[\u0300-\u036f]', '', 'g'
            ), '([[:alnum:]]+)@([[:alnum:]]+)', '\1 \2 \1\2', 'g'
        ),
        '[^[:alnum:]]+'
    ) word WHERE word <> ''
$$;

-- Half of a chat's words are like "the" and "you", and each would cost its turn a row.
CREATE FUNCTION telling_words_of(text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT word FROM words_of($1) word WHERE ts_lexize('english_stem', word) <> '{}'
$$;

-- With and without a country code of any length, and without the area code.
CREATE FUNCTION ways_to_dial(text) RETURNS text LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT string_agg(ltrim(substr(digits, start), '0'), ' ')
    FROM regexp_replace($1, '\D', '', 'g') digits, unnest(ARRAY[1, 2, 3, 4, length(digits) - 6]) start
$$;

CREATE FUNCTION text_of(r contacts) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat_ws(' ', r.name, r.email, ways_to_dial(r.phone))
$$;
CREATE FUNCTION text_of(r bookings) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN r.status <> 'held' THEN concat_ws(' ', r.name, r.email, ways_to_dial(r.phone)) END
$$;
CREATE FUNCTION text_of(r tickets) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat_ws(
        ' ', 't' || r.number, r.number, r.title, r.findings ->> 'problem', r.resolution, r.description
    )
$$;
CREATE FUNCTION text_of(r audit_entries) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat_ws(' ', r.actor, r.action, r.area, r.record)
$$;

CREATE VIEW searchable (tenant_id, kind, record_id, text) WITH (security_invoker) AS
    SELECT tenant_id, 'contacts', id, text_of(contacts) FROM contacts
    UNION ALL
    SELECT tenant_id, 'bookings', id, text_of(bookings) FROM bookings
    UNION ALL
    SELECT tenant_id, 'conversations', id, concat_ws(' ', name, email, ways_to_dial(phone))
    FROM conversations WHERE rehearses IS NULL
    UNION ALL
    SELECT c.tenant_id, 'conversations', c.id,
           (SELECT string_agg(word, ' ') FROM telling_words_of(m.text) word)
    FROM conversations c JOIN messages m ON (m.tenant_id, m.conversation_id) = (c.tenant_id, c.id)
    WHERE c.rehearses IS NULL AND m.role <> 'assistant' AND m.trace ->> 'read_by' IS DISTINCT FROM 'chip'
    UNION ALL
    SELECT tenant_id, 'tickets', id, text_of(tickets) FROM tickets
    UNION ALL
    SELECT tenant_id, 'audit_entries', id, text_of(audit_entries) FROM audit_entries;

CREATE FUNCTION keep_words(tenant uuid, of_kind text, record uuid, words text[]) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    DELETE FROM search_words WHERE tenant_id = tenant AND record_id = record AND word <> ALL(words);
    INSERT INTO search_words SELECT tenant, record, unnest(words), of_kind ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION index_chat(tenant uuid, chat uuid) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    PERFORM keep_words(tenant, 'conversations', chat, ARRAY(
        SELECT DISTINCT word FROM searchable s, words_of(s.text) word
        WHERE s.tenant_id = tenant AND s.kind = 'conversations' AND s.record_id = chat
    ));
END $$;

-- Only a chat is looked up again. In a bulk write, stale statistics can make each look-up read every row.
CREATE FUNCTION index_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM search_words WHERE tenant_id = OLD.tenant_id AND record_id = OLD.id;
    ELSIF TG_TABLE_NAME = 'conversations' THEN
        PERFORM index_chat(NEW.tenant_id, NEW.id);
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO search_words SELECT NEW.tenant_id, NEW.id, word, TG_TABLE_NAME
        FROM words_of(text_of(NEW)) word ON CONFLICT DO NOTHING;
    ELSE
        PERFORM keep_words(
            NEW.tenant_id, TG_TABLE_NAME::text COLLATE "default", NEW.id, ARRAY(SELECT words_of(text_of(NEW)))
        );
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION index_message() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM conversations
        WHERE (tenant_id, id) = (coalesce(NEW.tenant_id, OLD.tenant_id),
                                 coalesce(NEW.conversation_id, OLD.conversation_id))
          AND rehearses IS NULL
    ) THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO search_words SELECT NEW.tenant_id, NEW.conversation_id, word, 'conversations'
        FROM telling_words_of(NEW.text) word ON CONFLICT DO NOTHING;
    ELSE
        PERFORM index_chat(OLD.tenant_id, OLD.conversation_id);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER index_new AFTER INSERT ON messages FOR EACH ROW
    WHEN (NEW.role <> 'assistant' AND NEW.trace ->> 'read_by' IS DISTINCT FROM 'chip')
    EXECUTE FUNCTION index_message();
CREATE TRIGGER index_changed AFTER UPDATE OF text OR DELETE ON messages FOR EACH ROW
    WHEN (OLD.role <> 'assistant') EXECUTE FUNCTION index_message();

CREATE TRIGGER index_new AFTER INSERT ON contacts FOR EACH ROW EXECUTE FUNCTION index_row();
CREATE TRIGGER index_changed AFTER UPDATE ON contacts FOR EACH ROW
    WHEN ((OLD.name, OLD.email, OLD.phone)
        IS DISTINCT FROM (NEW.name, NEW.email, NEW.phone))
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_gone AFTER DELETE ON contacts FOR EACH ROW EXECUTE FUNCTION index_row();

CREATE TRIGGER index_new AFTER INSERT ON bookings FOR EACH ROW
    WHEN (NEW.status <> 'held')
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_changed AFTER UPDATE ON bookings FOR EACH ROW
    WHEN ((OLD.name, OLD.email, OLD.phone, OLD.status = 'held')
        IS DISTINCT FROM (NEW.name, NEW.email, NEW.phone, NEW.status = 'held'))
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_gone AFTER DELETE ON bookings FOR EACH ROW
    WHEN (OLD.status <> 'held')
    EXECUTE FUNCTION index_row();

CREATE TRIGGER index_new AFTER INSERT ON conversations FOR EACH ROW
    WHEN (NEW.last_number > 0 OR num_nonnulls(NEW.name, NEW.email, NEW.phone) > 0)
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_changed AFTER UPDATE ON conversations FOR EACH ROW
    WHEN ((OLD.name, OLD.email, OLD.phone)
        IS DISTINCT FROM (NEW.name, NEW.email, NEW.phone))
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_gone AFTER DELETE ON conversations FOR EACH ROW
    WHEN (OLD.last_number > 0 OR num_nonnulls(OLD.name, OLD.email, OLD.phone) > 0)
    EXECUTE FUNCTION index_row();

CREATE TRIGGER index_new AFTER INSERT ON tickets FOR EACH ROW EXECUTE FUNCTION index_row();
CREATE TRIGGER index_changed AFTER UPDATE ON tickets FOR EACH ROW
    WHEN ((OLD.title, OLD.description, OLD.resolution, OLD.findings ->> 'problem')
        IS DISTINCT FROM (NEW.title, NEW.description, NEW.resolution, NEW.findings ->> 'problem'))
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_gone AFTER DELETE ON tickets FOR EACH ROW EXECUTE FUNCTION index_row();

CREATE TRIGGER index_new AFTER INSERT ON audit_entries FOR EACH ROW EXECUTE FUNCTION index_row();
CREATE TRIGGER index_changed AFTER UPDATE ON audit_entries FOR EACH ROW
    WHEN ((OLD.actor, OLD.action, OLD.record)
        IS DISTINCT FROM (NEW.actor, NEW.action, NEW.record))
    EXECUTE FUNCTION index_row();
CREATE TRIGGER index_gone AFTER DELETE ON audit_entries FOR EACH ROW EXECUTE FUNCTION index_row();
