"""Backs up a running database consistently, and restores into an empty one in one transaction."""

import re
from typing import IO, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

import asyncpg
import msgspec
from msgspec.structs import replace

from deskbell.backups import queries
from deskbell.backups.archive import (
    FORMAT_VERSION,
    MANIFEST_ENTRY,
    SECRET_ENTRY,
    BackupArchive,
    BackupManifest,
    BackupTable,
    atomic_write,
    rows_entry,
)
from deskbell.database.introspection import count_workers
from deskbell.database.migrations import (
    get_role_and_revision,
    list_revisions,
    migration_transaction,
    translate_database_errors,
)
from deskbell.database.startup import DatabaseUrls
from deskbell.infra import clock
from deskbell.infra.crypto import installation_secret, is_wrong_secret, secret_file, secret_fingerprint
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.settings import Settings

HOUSEKEEPING_TABLES = re.compile(r"pgqueuer.*|rate_counts|form_submissions|counters")
"""A server fills these by merely running."""


async def create_backup(settings: Settings, urls: DatabaseUrls, file: IO[bytes]) -> BackupManifest:
    """Writes a backup. It does not migrate, so one can be taken before an installed upgrade first runs."""
    with translate_database_errors():
        sql = await asyncpg.connect(urls.owner)
    try:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = await _dump_database(settings, sql, archive)
            # A secret that the operator keeps stays apart from the data that it protects.
            if not settings.secret:
                archive.writestr(SECRET_ENTRY, installation_secret(settings))
            archive.writestr(MANIFEST_ENTRY, msgspec.json.encode(manifest))
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise Unavailable(f"cannot read the database: {error}") from error
    finally:
        sql.terminate()
    return manifest


async def _dump_database(settings: Settings, sql: asyncpg.Connection, archive: ZipFile) -> BackupManifest:
    await queries.begin_snapshot(sql)
    await queries.require_full_access(sql)
    if not (revision := await queries.get_revision(sql)):
        raise Unavailable("there is nothing to back up: Deskbell has never used this database")
    wrong_secret = is_wrong_secret(settings, await queries.sample_encrypted_values(sql))
    return BackupManifest(
        format=FORMAT_VERSION,
        made_at=clock.now(),
        revision=revision,
        fingerprint=None if wrong_secret else secret_fingerprint(settings),
        tables={
            table: await _dump_table(sql, table, columns, archive)
            for table, columns in (await queries.get_columns_by_table(sql)).items()
        },
        sequences=await queries.get_sequence_values(sql),
    )


async def _dump_table(
    sql: asyncpg.Connection, table: str, columns: list[str], archive: ZipFile
) -> BackupTable:
    with archive.open(rows_entry(table), "w", force_zip64=True) as entry:

        async def write(rows: bytes) -> None:
            entry.write(rows)

        copied = await sql.copy_from_table(table, columns=columns, output=write)
    return BackupTable(columns, int(copied.split()[-1]))


def check_restorable(settings: Settings, backup: BackupArchive, *, without_secret: bool) -> None:
    """Checks the backup's revision and secret, which takes no database."""
    if (revision := backup.manifest.revision) not in list_revisions():
        raise BadInput(f"the backup was made by a newer Deskbell (revision {revision}): upgrade this one")
    if without_secret or not backup.manifest.fingerprint:
        return
    secret = settings.secret or _secret_to_restore(settings, backup)
    if not secret or secret_fingerprint(replace(settings, secret=secret)) != backup.manifest.fingerprint:
        advice = "If that is lost, add --without-secret: credentials and mailed links will not work."
        if backup.secret:
            advice = "The backup holds it: `unzip -p FILE secret` prints it."
        raise BadInput(f"DESKBELL_SECRET must be the secret that this backup was made with. {advice}")


async def restore_backup(settings: Settings, urls: DatabaseUrls, backup: BackupArchive) -> list[str]:
    """Restores and migrates. Returns the tables that were left out because they are not Deskbell's."""
    with translate_database_errors():
        role, _ = await get_role_and_revision(urls.app)
        async with migration_transaction(urls.owner, role) as migrator:
            sql = migrator.driver_connection
            await queries.require_full_access(sql)
            await _require_empty(sql, backup)
            await migrator.upgrade(backup.manifest.revision)
            tables = await queries.get_columns_by_table(sql)
            await _load_tables(sql, backup, tables)
            await migrator.upgrade()
            await queries.analyze_tables(sql)
            # Before the commit: should that fail, an empty installation is none the worse for another secret.
            await _restore_secret(settings, sql, backup)
    return sorted(backup.manifest.tables.keys() - tables.keys())


async def _require_empty(sql: asyncpg.Connection, backup: BackupArchive) -> None:
    advice = "Restore into a new DESKBELL_DATA_DIR or a new database."
    for table in await queries.get_columns_by_table(sql):
        if not HOUSEKEEPING_TABLES.fullmatch(table) and not await queries.lock_and_check_empty(sql, table):
            raise Conflict(f"this installation is not empty: it has rows in {table}. {advice}")
    if (await queries.get_revision(sql) or "") > backup.manifest.revision:
        raise Conflict(
            f"the backup is from an older Deskbell, and this database is already migrated past it. {advice}"
        )


async def _load_tables(sql: asyncpg.Connection, backup: BackupArchive, tables: dict[str, list[str]]) -> None:
    for table, columns in tables.items():
        if not (saved := backup.manifest.tables.get(table)) or set(saved.columns) != set(columns):
            raise BadInput(f"the backup's table {table} is not as this Deskbell's migrations make it")
    try:
        async with queries.replacing_rows(sql, tables):
            for table in tables:
                saved = backup.manifest.tables[table]
                with backup.open_rows(table) as rows:
                    copied = await sql.copy_to_table(
                        table, columns=saved.columns, source=cast(BinaryIO, rows)
                    )
                if copied != f"COPY {saved.rows}":
                    raise BadInput(f"the backup is damaged: {table} should have {saved.rows:,} rows")
        await queries.restart_sequences(sql, backup.manifest.sequences)
    except (asyncpg.DataError, asyncpg.IntegrityConstraintViolationError) as error:
        raise BadInput(f"the backup is damaged: {error}") from error


def _secret_to_restore(settings: Settings, backup: BackupArchive) -> str | None:
    return None if settings.secret or settings.database_url else backup.secret


async def _restore_secret(settings: Settings, sql: asyncpg.Connection, backup: BackupArchive) -> None:
    secret, path = _secret_to_restore(settings, backup), secret_file(settings)
    if not secret or (path.exists() and path.read_text() == secret):
        return
    if await count_workers(sql):
        raise Unavailable("a server is running here with a secret of its own: stop it, then restore")
    with atomic_write(path, replace=True) as file:
        file.write(secret.encode())
