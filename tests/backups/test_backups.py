"""Backing up two busy businesses, and restoring them into an embedded and an operator's database."""

import asyncio
import io
import json
import re
import shutil
import stat
import zipfile
from contextlib import nullcontext
from types import SimpleNamespace

import asyncpg
import httpx
import pytest
from msgspec.structs import replace
from PIL import Image

from deskbell.app import create_app
from deskbell.backups.archive import BackupArchive, atomic_write
from deskbell.backups.service import check_restorable, create_backup, restore_backup
from deskbell.bookings.links import signed_link
from deskbell.database.migrations import list_revisions, migrate, migration_transaction
from deskbell.database.startup import DatabaseUrls, open_database
from deskbell.infra.crypto import secret_file
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.paths import MIGRATIONS
from deskbell.infra.settings import Settings, load_settings
from deskbell.runtime import open_runtime
from deskbell.tenants.secrets import find_secret, set_secret
from tests.support.databases import ask, run_command
from tests.support.servers import serving
from tests.support.shop import Shop, checked

ODD = "Zoë\ttab \\N \\. back\\slash\n日本語 🙂"


async def contents(url):
    """Every row, and every constraint and trigger."""
    sql = await asyncpg.connect(url)
    tables = [
        name for (name,) in await sql.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    ]
    queries = {table: f"SELECT t::text FROM {table} t" for table in tables} | {
        "rules": "SELECT concat(conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint",
        "triggers": "SELECT (tgrelid::regclass, tgname, tgenabled)::text FROM pg_trigger"
        " WHERE NOT tgisinternal",
    }
    found = {name: sorted(row for (row,) in await sql.fetch(query)) for name, query in queries.items()}
    await sql.close()
    return found


async def populate(app, http):
    shop, picture = await Shop.open(app, http, {}), io.BytesIO()
    Image.effect_noise((64, 64), 50).save(picture, "PNG")
    visitor = await shop.visitor()
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    await visitor.say(ODD)
    checked(await visitor.request("POST", "/photos?client_id=p", content=picture.getvalue()))
    async with shop.transaction() as tx:
        await set_secret(tx, shop.runtime.settings, "token", f"of {shop.slug}")
        photo, jpeg = await tx.sql.fetchrow("SELECT id, jpeg FROM photos")
        booking = await tx.sql.fetchval("SELECT id FROM bookings")
    link = signed_link(shop.runtime.settings, await shop.business(), "booking", booking)
    return SimpleNamespace(shop=shop, visitor=visitor, photo=photo, jpeg=jpeg, link=httpx.URL(link).path)


@pytest.fixture(scope="module")
async def source(app, new_database, top):
    """A database of its own, so that nothing from other tests is in it or changes it."""
    _, urls = await new_database("source")
    # With no secret given, it is made in the data folder, as for an embedded database.
    settings = Settings(data_dir=str(top), rate_limits="off")
    await migrate(urls)
    async with open_runtime(settings, urls.app) as runtime:
        own = create_app(lambda: nullcontext(runtime))
        async with serving(own) as address, httpx.AsyncClient(base_url=address, trust_env=False) as http:
            shops = [await populate(own, http) for _ in range(2)]
            with atomic_write(top / "backup.zip", replace=False) as file:
                await create_backup(settings, urls, file)
            yield SimpleNamespace(
                settings=settings,
                urls=urls,
                app=own,
                http=http,
                shops=shops,
                file=top / "backup.zip",
                contents=await contents(urls.owner),
                secret=secret_file(settings).read_text(),
            )


@pytest.fixture
async def empty(new_database, source):
    settings, urls = await new_database()
    return replace(settings, secret=source.secret), urls


async def restore(settings, urls, content):
    backup = BackupArchive(io.BytesIO(content))
    check_restorable(settings, backup, without_secret=False)
    return await restore_backup(settings, urls, backup)


def rewritten(source, entry, change):
    with zipfile.ZipFile(source.file) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == entry else old.read(name))
    return out.getvalue()


def described(source, **fields):
    return rewritten(source, "manifest.json", lambda text: json.dumps(json.loads(text) | fields))


async def assert_works_as_before(source, settings, urls):
    assert await contents(urls.owner) == source.contents
    before = source.app.state.runtime
    async with open_runtime(replace(settings, rate_limits="off"), urls.app) as runtime:
        source.app.state.runtime = runtime
        try:
            for each in source.shops:
                assert (await each.visitor.request("GET", f"/photos/{each.photo}")).content == each.jpeg
                assert "Haircut" in (await source.http.get(each.link)).text
                async with each.shop.transaction() as tx:
                    assert await find_secret(tx, settings, "token") == f"of {each.shop.slug}"
                visitor = await each.shop.visitor()
                await visitor.reach_confirm(email="new@example.com")
                await visitor.tap("confirm")  # Its jobs need the sequences to have moved on.
                assert len(await each.shop.items("bookings")) == 2
        finally:
            source.app.state.runtime = before


@pytest.mark.slow
async def test_the_commands_carry_everything_into_a_new_data_folder(source, top):
    settings = Settings(data_dir=str(top / "new"), cache_dir=load_settings().cache_dir)
    done = await run_command(settings, "restore", "-", given=source.file.read_bytes())
    assert (done.status, "Restored 2 businesses" in done.errors) == (0, True), done.errors
    assert stat.S_IMODE(secret_file(settings).stat().st_mode) == 0o600
    with open_database(settings) as urls:
        await assert_works_as_before(source, settings, urls)
        assert (await run_command(settings, "backup", top / "again.zip")).status == 0
    assert stat.S_IMODE((top / "again.zip").stat().st_mode) == 0o600
    with (top / "again.zip").open("rb") as file:
        again = BackupArchive(file)
        assert (again.secret, again.manifest.tables["bookings"].rows) == (source.secret, 4)


async def test_an_operators_migrated_database_takes_it_once_and_its_backup_leaves_the_secret_out(
    source, empty
):
    settings, urls = empty
    await migrate(urls)
    await restore(settings, urls, source.file.read_bytes())
    await assert_works_as_before(source, settings, urls)
    before = await contents(urls.owner)
    with pytest.raises(Conflict, match="not empty"):
        await restore(settings, urls, source.file.read_bytes())
    assert await contents(urls.owner) == before

    piped = BackupArchive(io.BytesIO((await run_command(settings, "backup", "-")).output))
    assert (piped.secret, piped.manifest.tables["bookings"].rows) == (None, 4)
    with pytest.raises(BadInput, match="--without-secret"):
        check_restorable(Settings(), piped, without_secret=False)
    check_restorable(Settings(), piped, without_secret=True)


async def test_a_backup_is_of_one_moment_whatever_is_written_meanwhile(source, empty):
    writer = await asyncpg.connect(source.urls.owner)
    await writer.execute("BEGIN; LOCK counters")  # The backup waits here, half-way through the tables.
    saving = asyncio.create_task(create_backup(source.settings, source.urls, file := io.BytesIO()))
    while not await ask(source.urls.owner, "SELECT count(*) FROM pg_locks WHERE NOT granted"):
        assert not saving.done()
    await populate(source.app, source.http)
    await writer.close()
    await saving
    await restore(*empty, file.getvalue())
    assert await contents(empty[1].owner) == source.contents


async def test_a_bad_backup_is_refused_with_its_cause_and_leaves_nothing(source, empty):
    settings, urls = empty
    whole = source.file.read_bytes()
    at = whole.index(b"tables/photos.tsv") + 200
    for content, cause in [
        (b"", "not a Deskbell backup"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "damaged"),
        (described(source, format=2, tables=None), "newer Deskbell"),
        (described(source, revision="9999"), "newer Deskbell"),
        (described(source, fingerprint="0"), "DESKBELL_SECRET must be"),
        (rewritten(source, "tables/users.tsv", lambda _: b""), "users should have 2 rows"),
        (rewritten(source, "tables/tenants.tsv", lambda rows: re.sub(b"(?m)^.", b"f", rows)), "foreign key"),
    ]:
        with pytest.raises(BadInput, match=cause):
            await restore(settings, urls, content)
        assert await ask(urls.owner, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == 0


async def test_a_backup_at_the_first_revision_gains_the_later_tables(source, new_database, empty):
    _, old = await new_database("first")
    async with migration_transaction(old.owner, "deskbell_app") as schema:
        await schema.upgrade("0001")
    await create_backup(empty[0], old, file := io.BytesIO())
    assert await restore(*empty, file.getvalue()) == []
    assert await ask(empty[1].app, "SELECT count(*) FROM wording_proposals") == 0


@pytest.mark.slow
async def test_an_older_backup_is_migrated_as_it_is_restored(
    source, new_database, empty, tmp_path, monkeypatch
):
    _, old = await new_database("older")
    present, later = list_revisions()[-1], shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (later / "versions/9999_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', {present!r}\n"
        "def upgrade(): op.execute('UPDATE rate_counts SET count = count + 1')\n"
    )
    monkeypatch.setattr("deskbell.database.migrations.MIGRATIONS", later)
    async with migration_transaction(old.owner, "deskbell_app") as schema:
        await schema.upgrade(present)
        await schema.driver_connection.execute(
            "INSERT INTO rate_counts VALUES ('kept', 7, now()); CREATE TABLE own (n int)"
        )
    await create_backup(empty[0], old, file := io.BytesIO())
    assert await restore(*empty, file.getvalue()) == ["own"]
    assert await ask(empty[1].app, "SELECT version_num FROM alembic_version") == list_revisions()[-1]
    assert await ask(empty[1].app, "SELECT count FROM rate_counts") == 8
    with pytest.raises(Conflict, match="already migrated past it"):
        await restore(*empty, file.getvalue())


async def test_a_role_that_sees_no_business_cannot_make_an_empty_backup(source):
    with pytest.raises(Unavailable, match="BYPASSRLS"):
        await create_backup(source.settings, DatabaseUrls(source.urls.app, source.urls.app), io.BytesIO())


async def test_a_backup_made_with_the_wrong_secret_does_not_insist_on_it(source):
    made = await create_backup(replace(source.settings, secret="wrong" * 8), source.urls, io.BytesIO())
    assert made.fingerprint is None


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(tmp_path):
    (path := tmp_path / "backup.zip").write_text("yesterday")
    with pytest.raises(Conflict, match="--replace"), atomic_write(path, replace=False):
        pass
    with pytest.raises(KeyboardInterrupt), atomic_write(path, replace=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["yesterday"]


async def test_a_mistyped_data_folder_is_not_made_and_backed_up(tmp_path):
    done = await run_command(Settings(data_dir=str(tmp_path / "typo")), "backup", tmp_path / "backup.zip")
    assert (done.status, "no database in" in done.errors, list(tmp_path.iterdir())) == (1, True, [])
