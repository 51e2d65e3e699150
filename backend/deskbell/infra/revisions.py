"""Steps that the revisions in migrations/ share."""

from alembic import op

# After a transaction, a local setting is left as an empty string, which is no UUID.
# The subquery hides it from the planner: a plan made for a small tenant is kept, and must suit a large one.
_OWN_ROW = "tenant_id = (SELECT nullif(current_setting('deskbell.tenant', true), '')::uuid)"

# Until a table is first analysed, the planner would take `tenant_id` alone for as good as the whole key, and
# could look a row up by reading all of its tenant's.
_ONE_TENANT_SO_FAR = """
    SELECT pg_restore_attribute_stats(
        'schemaname', current_schema()::text, 'relname', '{table}', 'attname', 'tenant_id',
        'inherited', false, 'n_distinct', 1::real
    )
"""


def isolate(*tables: str) -> None:
    """Shows each transaction its own tenant's rows only. Forced, or the table's owner would be exempt."""
    for table in tables:
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"CREATE POLICY own_tenant ON {table} USING ({_OWN_ROW})")
        if (op.get_bind().dialect.server_version_info or ()) >= (18,):
            op.execute(_ONE_TENANT_SO_FAR.format(table=table))


def run_script(script: str) -> None:
    """Several statements at once, which SQLAlchemy's prepared statements cannot carry."""
    connection = op.get_bind().connection.dbapi_connection
    assert connection
    connection.run_async(lambda sql: sql.execute(script))
