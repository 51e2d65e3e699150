"""Steps that the revisions in migrations/ share."""

from alembic import op

# After a transaction, a local setting is left as an empty string, which is no UUID.
# The subquery hides it from the planner: a plan made for a small tenant is kept, and must suit a large one.
_OWN_ROW = "tenant_id = (SELECT nullif(current_setting('deskbell.tenant', true), '')::uuid)"


def isolate(*tables: str) -> None:
    """Shows each transaction its own tenant's rows only. Forced, or the table's owner would be exempt."""
    for table in tables:
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"CREATE POLICY own_tenant ON {table} USING ({_OWN_ROW})")


def run_script(script: str) -> None:
    """Several statements at once, which SQLAlchemy's prepared statements cannot carry."""
    connection = op.get_bind().connection.dbapi_connection
    assert connection
    connection.run_async(lambda sql: sql.execute(script))
