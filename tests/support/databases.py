"""Databases as an operator would make them, and commands run against them."""

import asyncio
import os
import re
import sys
import tempfile
import uuid
from pathlib import Path
from types import SimpleNamespace

import asyncpg
import pytest
from msgspec.structs import asdict

from deskbell.database.startup import DatabaseUrls
from deskbell.infra.settings import ENV_PREFIX, Settings

DESKBELL = Path(sys.executable).with_name("deskbell")


async def ask(url, query):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


@pytest.fixture(scope="session")
async def new_database(database_urls):
    """Gives settings and addresses. As in docs/operators/deployment.md, its owner is no superuser."""
    await ask(database_urls.owner, "CREATE ROLE plain_owner LOGIN BYPASSRLS")

    made = set()

    async def create(name="usual"):
        """One of the same name is emptied instead, which spares the disk."""
        given = (database_urls.app, database_urls.owner)
        app, superuser = (url.replace("/deskbell?", f"/own_{name}?") for url in given)
        if name in made:
            await ask(superuser, "DROP OWNED BY plain_owner CASCADE")
            await ask(superuser, f"GRANT ALL ON DATABASE own_{name} TO plain_owner")
        else:
            await ask(database_urls.owner, f"CREATE DATABASE own_{name} OWNER plain_owner")
            await ask(superuser, "CREATE EXTENSION vector")
            made.add(name)
        urls = DatabaseUrls(app, superuser.replace("deskbell_owner@", "plain_owner@"))
        return Settings(database_url=urls.app, owner_database_url=urls.owner, secret=uuid.uuid4().hex), urls

    return create


@pytest.fixture(scope="module")
def top():
    """pytest's own folders admit no other user, and are too long for a socket."""
    with tempfile.TemporaryDirectory(prefix="deskbell-", dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name).resolve()


def environment_for(settings):
    usual = asdict(Settings())
    given = {
        ENV_PREFIX + name.upper(): str(value)
        for name, value in asdict(settings).items()
        if value != usual[name]
    }
    return os.environ | given


async def run_command(settings, *arguments, given=b""):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        DESKBELL, *arguments, env=environment_for(settings), **pipes
    )
    output, errors = await asyncio.wait_for(process.communicate(given), 120)
    return SimpleNamespace(status=process.returncode, output=output, errors=errors.decode())


GLOBAL_TABLES = (
    r"tenants|users|memberships|sessions|account_emails|rate_counts|counters|stripe_ids|"
    r"form_submissions|retired_slugs|alembic_version|pgqueuer.*"
)


async def tenant_tables(tx):
    rows = await tx.sql.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return [name for (name,) in rows if not re.fullmatch(GLOBAL_TABLES, name)]
