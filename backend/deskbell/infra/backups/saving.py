"""Writes the database as it stood at one moment, while others go on using it."""

from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import asyncpg
import msgspec

from deskbell.infra import clock
from deskbell.infra.backups import catalog
from deskbell.infra.backups.archive import FORMAT, MANIFEST, SECRET, Manifest, Table, rows_entry
from deskbell.infra.errors import Unavailable
from deskbell.infra.migrations import ONE_AT_A_TIME, explaining_failures
from deskbell.infra.postgres import DatabaseUrls
from deskbell.infra.sealing import fingerprint, installation_secret, is_wrong_for
from deskbell.infra.settings import Settings


async def save_backup(settings: Settings, urls: DatabaseUrls, file: IO[bytes]) -> Manifest:
    """Does not migrate, so that a backup can be taken between installing an upgrade and running it."""
    with explaining_failures():
        sql = await asyncpg.connect(urls.owner)
    try:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            await sql.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            manifest = await _save(settings, sql, archive)
            # A secret that the operator keeps stays apart from the data that it protects.
            if not settings.secret:
                archive.writestr(SECRET, installation_secret(settings))
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise Unavailable(f"cannot read the database: {error}") from error
    finally:
        sql.terminate()
    return manifest


async def _save(settings: Settings, sql: asyncpg.Connection, archive: ZipFile) -> Manifest:
    if not await sql.fetchval("SELECT pg_try_advisory_xact_lock_shared($1)", ONE_AT_A_TIME):
        raise Unavailable("the database is being migrated or restored: try again when that has ended")
    await catalog.see_every_row(sql)
    if not (revision := await catalog.revision_of(sql)):
        raise Unavailable("there is nothing to back up: Deskbell has never used this database")
    wrong_secret = is_wrong_for(settings, await catalog.sealed_samples(sql))
    return Manifest(
        format=FORMAT,
        made_at=clock.now(),
        revision=revision,
        fingerprint=None if wrong_secret else fingerprint(settings),
        tables={
            table: await _save_table(sql, table, columns, archive)
            for table, columns in (await catalog.columns_by_table(sql)).items()
        },
        sequences=await catalog.sequence_values(sql),
    )


async def _save_table(sql: asyncpg.Connection, table: str, columns: list[str], archive: ZipFile) -> Table:
    with archive.open(rows_entry(table), "w", force_zip64=True) as entry:

        async def write(rows: bytes) -> None:
            entry.write(rows)

        copied = await sql.copy_from_table(table, columns=columns, output=write)
    return Table(columns, int(copied.split()[-1]))
