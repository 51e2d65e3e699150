"""The database, as the app's role finds it."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

import asyncpg

from deskbell.cli.doctor.contents import check_contents
from deskbell.cli.doctor.findings import WAIT_SECONDS, Finding, cause, fault, fine, note
from deskbell.infra.backups.catalog import SEES_EVERY_ROW
from deskbell.infra.conda import has_programs
from deskbell.infra.disk import check_disk
from deskbell.infra.errors import Unavailable
from deskbell.infra.ids import new_id
from deskbell.infra.migrations import revisions, role_and_revision
from deskbell.infra.paths import data_dir
from deskbell.infra.postgres import DatabaseUrls, has_database, open_database, programs_prefix
from deskbell.infra.settings import Settings

QUERY_SECONDS = 30
FAILURES = (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError)
_SAME_DATABASE = "SELECT current_database() || extract(epoch FROM pg_postmaster_start_time())"
_MISSING_EXTENSIONS = """
    SELECT name, EXISTS (SELECT FROM pg_available_extensions a WHERE a.name = wanted.name)
    FROM unnest(ARRAY['vector', 'btree_gist']) wanted (name)
    WHERE name NOT IN (SELECT extname FROM pg_extension)
"""


def check_database(settings: Settings) -> Iterator[Finding]:
    if settings.database_url and not settings.secret:
        yield fault(
            "DESKBELL_SECRET is not set, and your own database needs it.",
            "Give every process the same one. For a new installation: openssl rand -hex 32",
        )
    try:
        if not has_database(settings):
            yield note(f"There is no database in {data_dir(settings)} yet.", "`deskbell serve` makes one.")
        elif not settings.database_url and not has_programs(programs_prefix(settings)):
            yield note(
                "The database was not checked: its programs are missing.", "`deskbell migrate` gets them."
            )
        else:
            with open_database(settings) as urls:
                yield from asyncio.run(_collect(settings, urls))
    except (Unavailable, OSError) as error:
        yield fault("The embedded database cannot be started.", str(error))


@asynccontextmanager
async def _connected(url: str) -> AsyncIterator[asyncpg.Connection]:
    sql = await asyncpg.connect(
        url, timeout=WAIT_SECONDS, command_timeout=QUERY_SECONDS, statement_cache_size=0
    )
    try:
        yield sql
    finally:
        sql.terminate()


async def _collect(settings: Settings, urls: DatabaseUrls) -> list[Finding]:
    found: list[Finding] = []
    try:
        async with _connected(urls.app) as sql:
            async for finding in _examine(settings, urls, sql):
                found.append(finding)  # noqa: PERF401 (what was found before a failure is kept)
    except FAILURES as error:
        remedy = "Check that it runs, and the host, role and password in DESKBELL_DATABASE_URL."
        found.append(fault(f"The database cannot be used: {cause(error)}.", remedy))
    return found


async def _examine(settings: Settings, urls: DatabaseUrls, sql: asyncpg.Connection) -> AsyncIterator[Finding]:
    yield fine(f"PostgreSQL {sql.get_server_version().major} answers.")
    if await sql.fetchval(SEES_EVERY_ROW):
        yield fault(
            "The app's role bypasses row-level security, which keeps businesses apart.",
            "Give DESKBELL_DATABASE_URL a plain role, and put this one in DESKBELL_OWNER_DATABASE_URL.",
        )
    if await sql.fetchval(
        "SELECT 'off' IN (current_setting('fsync'), current_setting('synchronous_commit'))"
    ):
        yield fault("A crash would lose confirmed bookings.", "Turn fsync and synchronous_commit on.")
    try:
        async with sql.transaction():
            await check_disk(sql)
    except Unavailable as error:
        yield fault(str(error), "Make room: nothing can be booked until then.")
    yield await _notifications(settings, urls, sql)
    if settings.owner_database_url:
        yield await _owner(urls.owner, sql)
    try:
        _, revision = await role_and_revision(urls.app)
    except Unavailable as error:
        yield fault(f"This Deskbell is too old: {error}.", "Or restore a backup from before the upgrade.")
        return
    if revision == revisions()[-1]:
        yield fine("The database is up to date.")
        async for finding in check_contents(settings, sql):
            yield finding
        return
    for name, available in await sql.fetch(_MISSING_EXTENSIONS):
        if not available:
            yield fault(f"PostgreSQL lacks the extension {name}.", "Install it on the database's server.")
    yield fault(
        "The database needs migrating.",
        "Run `deskbell migrate`"
        + (" with DESKBELL_OWNER_DATABASE_URL set." if settings.database_url else "."),
    )


async def _notifications(settings: Settings, urls: DatabaseUrls, sql: asyncpg.Connection) -> Finding:
    heard, channel = asyncio.Event(), f"doctor_{new_id().hex}"
    try:
        async with _connected(settings.direct_database_url or urls.app) as listener:
            # A pooler would lend the listener's own connection to the sender, were this one not taken.
            async with sql.transaction():
                await listener.add_listener(channel, lambda *_: heard.set())
                await sql.execute(f"NOTIFY {channel}")
            await asyncio.wait_for(heard.wait(), WAIT_SECONDS)
    except FAILURES as error:
        return fault(
            f"Notifications do not arrive, so jobs and live chats would stall: {cause(error)}.",
            "Set DESKBELL_DIRECT_DATABASE_URL to the same database and role, past any pooler.",
        )
    return fine("Notifications arrive.")


async def _owner(url: str, sql: asyncpg.Connection) -> Finding:
    remedy = "Check DESKBELL_OWNER_DATABASE_URL."
    try:
        async with _connected(url) as owner:
            if await owner.fetchval(_SAME_DATABASE) != await sql.fetchval(_SAME_DATABASE):
                return fault("The owner and the app are given different databases.", remedy)
            if not await owner.fetchval(SEES_EVERY_ROW):
                return fault(
                    "The owner cannot see businesses' rows, to back them up or migrate them.",
                    "As a superuser: ALTER ROLE deskbell_owner BYPASSRLS",
                )
    except FAILURES as error:
        return fault(f"The database's owner cannot connect: {cause(error)}.", remedy)
    return fine("The database's owner can migrate and back up.")
