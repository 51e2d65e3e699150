"""Drafts the next revision from changes to the tables: python scripts/new_migration.py "Add tickets"."""

import asyncio
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import TypeDecorator
from sqlmodel import SQLModel

import deskbell
from deskbell.database.pool import create_engine
from deskbell.database.startup import open_database
from deskbell.infra.paths import MIGRATIONS
from deskbell.infra.settings import Settings


def declared_tables():
    for module in pkgutil.walk_packages(deskbell.__path__, "deskbell."):
        import_module(module.name)
    return SQLModel.metadata


def is_ours(name, kind, parents):
    return kind != "table" or not name.startswith("pgqueuer")


def plain_type(kind, item, context):
    """A revision must not change when the code does, so it names the database's types, not ours."""
    if kind == "type" and isinstance(item, TypeDecorator):
        names = {
            "JSONB": "postgresql.JSONB()",
            "DateTime": "sa.DateTime(timezone=True)",
            "String": "sa.String()",
        }
        return names[type(item.impl).__name__]
    return False


def comparing():
    return {"target_metadata": declared_tables(), "include_name": is_ours, "render_item": plain_type}


def draft(connection, message):
    options = comparing()
    config = Config(attributes={"connection": connection, "options": options})
    config.set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(config, "head")
    number = len(list((MIGRATIONS / "versions").glob("[0-9]*.py"))) + 1
    command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


async def main(url, message):
    engine = create_engine(url)
    async with engine.execution_options(isolation_level="READ COMMITTED").begin() as connection:
        await connection.run_sync(draft, message)
    await engine.dispose()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        with open_database(Settings(data_dir=f"{folder}/data")) as urls:
            asyncio.run(main(urls.owner, sys.argv[1]))
