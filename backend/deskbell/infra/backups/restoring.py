"""Fills an empty installation from a backup, in one transaction: schema, rows and any migrations since."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO, cast

import asyncpg
from msgspec.structs import replace

from deskbell.infra.backups import catalog
from deskbell.infra.backups.archive import Backup, written_whole
from deskbell.infra.backups.catalog import quoted
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.migrations import changing_schema, explaining_failures, revisions, role_and_revision
from deskbell.infra.postgres import DatabaseUrls
from deskbell.infra.sealing import fingerprint, secret_file
from deskbell.infra.settings import Settings

HOUSEKEEPING = re.compile(r"pgqueuer.*|rate_counts|form_submissions|counters")
"""A server fills these by merely running."""

_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
    WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])
"""


def require_fit(settings: Settings, backup: Backup, *, without_secret: bool) -> None:
    """What can be refused without a database."""
    if (revision := backup.manifest.revision) not in revisions():
        raise BadInput(f"the backup was made by a newer Deskbell (revision {revision}): upgrade this one")
    if without_secret or not backup.manifest.fingerprint:
        return
    secret = settings.secret or _secret_to_keep(settings, backup)
    if not secret or fingerprint(replace(settings, secret=secret)) != backup.manifest.fingerprint:
        raise BadInput(
            "DESKBELL_SECRET must be the secret that this backup was made with. "
            + (
                "The backup holds it: `unzip -p FILE secret` prints it."
                if backup.secret
                else "If that is lost, add --without-secret: credentials and mailed links will not work."
            )
        )


async def restore_backup(settings: Settings, urls: DatabaseUrls, backup: Backup) -> list[str]:
    """Returns the tables that were left out because they are not Deskbell's."""
    with explaining_failures():
        role, _ = await role_and_revision(urls.app)
        async with changing_schema(urls.owner, role) as schema:
            sql = schema.sql
            await catalog.see_every_row(sql)
            await _require_empty(sql, backup)
            await schema.upgrade(backup.manifest.revision)
            tables = await catalog.columns_by_table(sql)
            await _load(sql, backup, tables)
            await schema.upgrade()
            await sql.execute(f"ANALYZE {', '.join(map(quoted, await catalog.columns_by_table(sql)))}")
            # Before the commit: should that fail, an empty installation is none the worse for another secret.
            await _keep_secret(settings, sql, backup)
    return sorted(backup.manifest.tables.keys() - tables.keys())


async def _require_empty(sql: asyncpg.Connection, backup: Backup) -> None:
    advice = "Restore into a new DESKBELL_DATA_DIR or a new database."
    for table in await catalog.columns_by_table(sql):
        if not HOUSEKEEPING.fullmatch(table):
            await sql.execute(f"LOCK {quoted(table)} IN SHARE MODE")
            if await sql.fetchval(f"SELECT EXISTS (SELECT FROM {quoted(table)})"):
                raise Conflict(f"this installation is not empty: it has rows in {table}. {advice}")
    if (await catalog.revision_of(sql) or "") > backup.manifest.revision:
        raise Conflict(
            f"the backup is from an older Deskbell, and this database is already migrated past it. {advice}"
        )


async def _load(sql: asyncpg.Connection, backup: Backup, tables: dict[str, list[str]]) -> None:
    for table, columns in tables.items():
        if not (saved := backup.manifest.tables.get(table)) or set(saved.columns) != set(columns):
            raise BadInput(f"the backup's table {table} is not as this Deskbell's migrations make it")
    try:
        async with _rows_as_they_are(sql, [*map(quoted, tables)]):
            for table in tables:
                saved = backup.manifest.tables[table]
                with backup.rows(table) as rows:
                    copied = await sql.copy_to_table(
                        table, columns=saved.columns, source=cast(BinaryIO, rows)
                    )
                if copied != f"COPY {saved.rows}":
                    raise BadInput(f"the backup is damaged: {table} should have {saved.rows:,} rows")
        for sequence in await catalog.sequence_values(sql):
            following = backup.manifest.sequences.get(sequence, 0) + 1
            await sql.execute(f"ALTER SEQUENCE {quoted(sequence)} RESTART WITH {following}")
    except (asyncpg.DataError, asyncpg.IntegrityConstraintViolationError) as error:
        raise BadInput(f"the backup is damaged: {error}") from error


@asynccontextmanager
async def _rows_as_they_are(sql: asyncpg.Connection, tables: list[str]) -> AsyncIterator[None]:
    """Triggers would derive rows that the backup holds too. Foreign keys form cycles, so they wait."""
    keys = await sql.fetch(_FOREIGN_KEYS, tables)
    await sql.execute(
        "".join(f"ALTER TABLE {table} DROP CONSTRAINT {name};" for table, name, _ in keys)
        + "".join(f"ALTER TABLE {table} DISABLE TRIGGER USER; DELETE FROM {table};" for table in tables)
    )
    yield
    await sql.execute(
        "".join(f"ALTER TABLE {table} ADD CONSTRAINT {name} {rule};" for table, name, rule in keys)
        + "".join(f"ALTER TABLE {table} ENABLE TRIGGER USER;" for table in tables)
    )


def _secret_to_keep(settings: Settings, backup: Backup) -> str | None:
    return None if settings.secret or settings.database_url else backup.secret


async def _keep_secret(settings: Settings, sql: asyncpg.Connection, backup: Backup) -> None:
    secret, path = _secret_to_keep(settings, backup), secret_file(settings)
    if not secret or (path.exists() and path.read_text() == secret):
        return
    if await sql.fetchval(catalog.WORKERS):
        raise Unavailable("a server is running here with a secret of its own: stop it, then restore")
    with written_whole(path, replace=True) as file:
        file.write(secret.encode())
