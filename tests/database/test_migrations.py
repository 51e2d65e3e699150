"""The tables' classes and the migrations say the same."""

import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from deskbell.database.pool import create_engine
from scripts.new_migration import comparing


@pytest.fixture
async def differences_after(app, database_urls):
    """What a new revision would have to change after this statement, which is then undone."""
    engine, options = create_engine(database_urls.owner), comparing()

    def compare(connection):
        return compare_metadata(
            MigrationContext.configure(connection, opts=options), options["target_metadata"]
        )

    async def differences(statement):
        async with engine.execution_options(isolation_level="READ COMMITTED").connect() as connection:
            await connection.exec_driver_sql(statement)
            return await connection.run_sync(compare)

    yield differences
    await engine.dispose()


async def test_a_new_revision_would_have_nothing_to_do(differences_after):
    assert await differences_after("SELECT") == []


async def test_a_column_that_only_the_database_has_is_noticed(differences_after):
    ((change, _, table, column),) = await differences_after("ALTER TABLE contacts ADD shoe_size integer")
    assert (change, table, column.name) == ("remove_column", "contacts", "shoe_size")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["tenant", "kb"])
def test_a_command_loads_every_table_that_its_own_refer_to(command):
    """The server loads them all, so only a process of its own shows a row that could not be saved."""
    program = f"import deskbell.cli.{command}, sqlmodel; sqlmodel.SQLModel.metadata.sorted_tables"
    subprocess.run([sys.executable, "-c", program], check=True)
