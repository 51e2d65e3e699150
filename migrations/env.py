"""Run by `deskbell.database.migrations`, which hands over a connection inside a transaction."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], **context.config.attributes.get("options", {})
)
context.run_migrations()
