"""Runs Alembic migrations as the database's owner, and grants the app's role its rights."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import asyncpg

from deskbell.database.startup import DatabaseUrls
from deskbell.infra.errors import Unavailable
from deskbell.infra.paths import MIGRATIONS

if TYPE_CHECKING:
    from sqlalchemy.ext.asyncio import AsyncConnection


MIGRATION_LOCK_ID = 0x6465736B


async def migrate(urls: DatabaseUrls) -> None:
    with translate_database_errors():
        role, revision = await get_role_and_revision(urls.app)
        if revision != list_revisions()[-1]:
            async with migration_transaction(urls.owner, role) as migrator:
                await migrator.upgrade()


@contextmanager
def translate_database_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise Unavailable(f"cannot use the database: {str(error) or 'it does not answer'}") from error


def list_revisions() -> list[str]:
    # Files are named for their revision, so the usual case, nothing to do, needs no Alembic.
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


async def get_role_and_revision(url: str) -> tuple[str, str | None]:
    sql = await asyncpg.connect(url, statement_cache_size=0)  # It may be a pooler.
    try:
        role = await sql.fetchval("SELECT quote_ident(current_user)")
        revision = await sql.fetchval("SELECT version_num FROM alembic_version")
    except (asyncpg.UndefinedTableError, asyncpg.InsufficientPrivilegeError):
        return role, None
    finally:
        await sql.close()
    if revision not in list_revisions():
        raise Unavailable(
            f"the database was written by a newer Deskbell (revision {revision}): upgrade this one"
        )
    return role, revision


@dataclass(frozen=True)
class Migrator:
    connection: "AsyncConnection"
    driver_connection: asyncpg.Connection

    async def upgrade(self, revision: str = "head") -> None:
        from alembic import command
        from alembic.config import Config

        def run(connection: object) -> None:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, revision)

        await self.connection.run_sync(run)


@asynccontextmanager
async def migration_transaction(owner_url: str, app_role: str) -> AsyncIterator[Migrator]:
    """Opens a transaction as the owner, in one process at a time. It ends by granting the app its rights."""
    from sqlalchemy.exc import DBAPIError

    from deskbell.database.pool import create_engine

    engine = create_engine(owner_url)
    try:
        async with engine.execution_options(isolation_level="READ COMMITTED").begin() as connection:
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK_ID})")
            sql = cast(asyncpg.Connection, (await connection.get_raw_connection()).driver_connection)
            yield Migrator(connection, sql)
            for rights in ("SELECT, INSERT, UPDATE, DELETE ON ALL TABLES", "USAGE ON ALL SEQUENCES"):
                await connection.exec_driver_sql(f"GRANT {rights} IN SCHEMA public TO {app_role}")
    except DBAPIError as error:
        hint = "Does DESKBELL_OWNER_DATABASE_URL name the database's owner?"
        raise Unavailable(f"cannot migrate the database: {error.orig}. {hint}") from error
    finally:
        await engine.dispose()
