"""PostgreSQL: the connection pool, tenant-isolated transactions, migrations and the embedded server."""
