"""Gives a business years of history at once, by bulk SQL.

Every history has the same days: 40 chats and 40 visits, and visits booked two weeks ahead. A longer one goes
further back. Of the people, each has three chats and three visits. One chat in twenty was escalated.
"""

import asyncpg

A_DAY, DAYS_AHEAD = 40, 14
STAFF = ("Ana", "Ben", "Cai", "Dev", "Eli")

_PREPARE = """
SET session_replication_role = replica;  -- No triggers: what they keep is filled in at the end.
CREATE FUNCTION pg_temp.id(at timestamptz) RETURNS uuid LANGUAGE sql
    AS 'SELECT uuidv7(at - clock_timestamp())';
CREATE TEMP TABLE people AS
    SELECT n, pg_temp.id(at) AS id, at, first || ' ' || last AS name,
           lower(first || '.' || last) || n || '@example.com' AS email,
           '+49 151 ' || 20000000 + n * 37 AS phone
    FROM generate_series(0, {size} / 3) n, LATERAL (SELECT
        now() - n * interval '3 days' / {a_day} AS at,
        (ARRAY['Mia','Sam','Kim','Leo','Ana','Noor','Ben','Eva','Tom','Ida','Raj'])[1 + n % 11] AS first,
        (ARRAY['Roy','Lee','Berg','Khan','Diaz','Wolf','Park','Novak','Shah'])[1 + n % 9] AS last
    ) person;
CREATE TEMP TABLE chats AS
    SELECT i, pg_temp.id(began) AS id, began, p.id AS contact_id, name, email, phone,
           (ARRAY['Where can I park?', 'Do you take cards?', 'My sink is leaking', 'How much is a call-out?',
                  'Can someone come tomorrow?'])[1 + i % 5] AS said
    FROM generate_series(0, {size} - 1) i JOIN people p ON n = i / 3,
         LATERAL (SELECT now() - i * interval '1 day' / {a_day} AS began) began;
CREATE TEMP TABLE visits AS
    SELECT c.*, pg_temp.id(began) AS booking_id, starts,
           CASE WHEN i % 12 = 0 THEN 'cancelled' WHEN starts > now() THEN 'confirmed'
                WHEN i % 19 = 0 THEN 'no_show' WHEN i % 3 = 0 THEN 'confirmed' ELSE 'completed' END AS status,
           (ARRAY(SELECT id FROM calendars WHERE tenant_id = {tenant} ORDER BY position))[1 + i % {staff}]
           AS calendar_id
    FROM chats c, LATERAL (SELECT (
        current_date + {days_ahead} - i / {a_day} + time '09:00' + i % {a_day} / {staff} * interval '1 hour'
    ) AT TIME ZONE '{zone}' AS starts) starts;
CREATE TEMP TABLE troubles AS SELECT *, pg_temp.id(began) AS ticket_id FROM chats WHERE i % 20 = 0;
"""

_INSERT = """
INSERT INTO contacts (tenant_id, id, created_at, name, email, email_key, phone, status)
    SELECT {tenant}, id, at, name, email, email, phone, CASE WHEN n % 6 = 0 THEN 'lead' ELSE 'customer' END
    FROM people ORDER BY at;
INSERT INTO conversations (tenant_id, id, created_at, updated_at, fingerprint, flow_version, state, mode,
                           status, input, last_number, version, contact_id, name, email, preview)
    SELECT {tenant}, id, began, began, '', 1, '{{}}', 'ask',
           CASE WHEN i % 20 > 0 THEN 'open' WHEN i < 100 THEN 'escalated' ELSE 'resolved' END,
           'text', 3, 2, contact_id, name, email, said
    FROM chats ORDER BY began;
INSERT INTO messages (tenant_id, conversation_id, number, role, text, attachments, created_at)
    SELECT {tenant}, id, number, (ARRAY['assistant', 'visitor', 'assistant'])[number],
           (ARRAY['Hello! How can I help?', said, 'Here is what I found.'])[number], '{{}}', began
    FROM chats, generate_series(1, 3) number ORDER BY began;
INSERT INTO bookings (tenant_id, id, created_at, status, starts_at, ends_at, sequence, name, email, answers,
                      contact_id, conversation_id, seats, was_confirmed, overridden)
    SELECT {tenant}, booking_id, began, status, starts, starts + interval '1 hour', 0, name, email, '[]',
           contact_id, id, 1, true, false
    FROM visits ORDER BY began;
INSERT INTO booking_lines (tenant_id, booking_id, position, service_id, service_name, calendar_id, minutes,
                           buffer_before, buffer_after, remote, price, currency, starts_at, travel_minutes)
    SELECT {tenant}, booking_id, 0, {service}, 'Repair', calendar_id, 60, 0, 0, false, 80, 'EUR', starts, 0
    FROM visits ORDER BY began;
INSERT INTO occupancies (tenant_id, calendar_id, starts, ends, booking_id)
    SELECT {tenant}, calendar_id, minute, minute + 60, booking_id
    FROM visits, LATERAL (SELECT extract(epoch FROM starts) / 60 AS minute) minute
    WHERE status IN ('confirmed', 'completed') ON CONFLICT DO NOTHING;
INSERT INTO waitlist (tenant_id, id, created_at, status, wish, customer, contact_id, latest)
    SELECT {tenant}, pg_temp.id(began), began, 'lapsed', wish, customer, t.contact_id, began
    FROM troubles t, (SELECT wish, customer FROM waitlist WHERE tenant_id = {tenant} LIMIT 1) example;
INSERT INTO emails (tenant_id, id, created_at, kind, sender_name, "to", subject, text, html, status, about)
    SELECT {tenant}, pg_temp.id(began), began, 'confirmed', 'Shop', email, 'You are booked', 'See you then.',
           '<p>See you then.</p>', CASE WHEN i % 200 = 0 THEN 'bounced' ELSE 'sent' END, booking_id
    FROM visits ORDER BY began;
INSERT INTO tickets (tenant_id, id, created_at, updated_at, number, origin, title, description, status,
                     priority, public, conversation_id, reply_due_at, replied_at, resolution)
    SELECT {tenant}, ticket_id, began, began, 100 + {size} - i, 'hand_off', said, 'Asked for a person',
           CASE WHEN i < 100 THEN 'open' ELSE 'resolved' END, 'P3', false, id, began + interval '8 hours',
           CASE WHEN i >= 100 THEN began END, ''
    FROM troubles ORDER BY began;
INSERT INTO escalations (tenant_id, id, created_at, conversation_id, reason, priority, resolved_at, ticket_id)
    SELECT {tenant}, pg_temp.id(began), began, id, 'asked', 'normal',
           CASE WHEN i >= 100 THEN began END, ticket_id
    FROM troubles ORDER BY began;
INSERT INTO cases (tenant_id, id, created_at, updated_at, conversation_id, state, outcome, ticket_id)
    SELECT {tenant}, ticket_id, began, began, id, jsonb_build_object('id', ticket_id, 'goal', 'help'),
           'escalated', ticket_id
    FROM troubles ORDER BY began;
INSERT INTO tool_runs (tenant_id, id, created_at, conversation_id, tool, risk, status, input)
    SELECT {tenant}, pg_temp.id(began), began, id, 'retry_kb', 'low', 'done', '{{}}'
    FROM chats WHERE i % 5 = 0 ORDER BY began;
INSERT INTO audit_entries (tenant_id, id, created_at, actor, action, area, record)
    SELECT {tenant}, pg_temp.id(began), began, 'ana@example.com', 'Move a booking', 'bookings', booking_id
    FROM visits WHERE i % 5 = 0 ORDER BY began;
INSERT INTO webhook_deliveries (tenant_id, id, created_at, endpoint_id, type, subject, body, status, attempts)
    SELECT {tenant}, pg_temp.id(began), began, (SELECT id FROM webhook_endpoints WHERE tenant_id = {tenant}),
           'booking.moved', booking_id, '{{}}', 'delivered', 1
    FROM visits WHERE i % 5 = 0 ORDER BY began;
INSERT INTO model_usage
    SELECT {tenant}, current_date - n, purpose, 'small', 20, 9000, 700
    FROM generate_series(0, {size} / {a_day}) n, unnest(ARRAY['reading', 'answering']) purpose;
INSERT INTO daily_counts
    SELECT {tenant}, current_date - n, name, label, ceil(usual * (0.7 + n * 7 % 10 / 15.0))
    FROM generate_series(1, {size} / {a_day}) n, (VALUES
        ('chats', '', {a_day}), ('flows_started', '', 30), ('flow_steps', 'service', 30),
        ('flow_steps', 'urgency', 28), ('flow_steps', 'address', 27), ('flow_steps', 'photo', 25),
        ('flow_steps', 'contact', 24), ('flow_steps', 'slots', 21), ('flow_steps', 'confirm', 19),
        ('flow_steps', 'done', 18), ('questions', 'answer', 14), ('questions', 'fact', 9),
        ('questions', 'suggest', 3), ('questions', 'unknown', 2), ('escalations', 'asked', 2),
        ('escalations', 'urgent', 1), ('cases_started', 'help', 8), ('cases_ended', 'resolved_by_agent', 4),
        ('cases_ended', 'escalated', 1), ('fixes', 'verified', 2), ('fixes', 'said_so', 1)
    ) usual (name, label, usual) ON CONFLICT DO NOTHING;
INSERT INTO visit_changes (tenant_id, starts_at, status, change)
    SELECT {tenant}, starts, status, count(*) FROM visits GROUP BY starts, status;
ANALYZE;
DELETE FROM search_words WHERE tenant_id = {tenant};
INSERT INTO search_words
    SELECT DISTINCT tenant_id, record_id, word, kind FROM searchable, words_of(text) word
    WHERE tenant_id = {tenant} ORDER BY record_id;
"""


async def add_history(superuser_url, business, size):
    """`size` conversations and as many bookings, with all that comes with them."""
    values = {
        "size": size,
        "a_day": A_DAY,
        "days_ahead": DAYS_AHEAD,
        "staff": len(STAFF),
        "zone": business.zone.key,
    }
    service = next(iter(business.service_ids.values()))
    values |= {"tenant": f"'{business.id}'::uuid", "service": f"'{service}'::uuid"}
    sql = await asyncpg.connect(superuser_url, server_settings={"work_mem": "128MB", "jit": "off"})
    try:
        await sql.execute((_PREPARE + _INSERT).format(**values))
        await sql.execute("VACUUM ANALYZE")
    finally:
        await sql.close()
