"""How long a business keeps its records, closing its account, and indexing imported contacts."""

from deskbell.infra.revisions import run_script

revision = "0011"
down_revision = "0010"

TABLES = """
ALTER TABLE tenants ADD keep_months integer, ADD deleted_from timestamptz;
ALTER TABLE profiles ADD filed jsonb;
CREATE TABLE retired_slugs (fingerprint bytea PRIMARY KEY);
"""

# An import adds contacts by the thousand. Looking each one up again takes quadratic time while the
# statistics still say that the table is empty. The words are those of the view `searchable`.
INDEXING = """
CREATE FUNCTION index_new_contacts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO search_words SELECT tenant_id, id, word, 'contacts'
    FROM added, words_of(concat_ws(' ', name, email, ways_to_dial(phone))) word ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
DROP TRIGGER index_new ON contacts;
CREATE TRIGGER index_new AFTER INSERT ON contacts REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION index_new_contacts();
"""


def upgrade() -> None:
    run_script(TABLES + INDEXING)
