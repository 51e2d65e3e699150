import asyncio
import csv
import io
import json
import re
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.database.introspection import list_tenant_tables
from deskbell.exports.queries.tables import paginate_table
from deskbell.exports.service import SHEETS, stream_snapshot
from deskbell.spreadsheets.writer import render_csv, unescape_formula
from deskbell.tenants.secrets import set_secret
from tests.support.dashboard import SOON, TRADES, fill
from tests.support.data import exported, imported, rows_of, whole_database
from tests.support.shop import checked

FORMULA = re.compile(r"""[\s"]*[=+\-@＝]""")


@given(st.text(" =+-@＝'\";,\t\r\na1", max_size=12))
def test_no_cell_becomes_a_formula_under_any_separator_and_each_comes_back(text):
    written = render_csv([["x", text]]).decode()
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(written, newline=""), delimiter=separator)
        assert not [cell for row in rows for cell in row if FORMULA.match(cell)]
    assert unescape_formula(next(csv.reader(io.StringIO(written, newline="")))[1]) == text


async def test_the_zip_has_every_row_and_photo_and_no_secret(
    open_shop, configure, database_urls, monkeypatch, owner_of
):
    monkeypatch.setattr("deskbell.exports.queries.tables.PAGE_SIZE", 2)
    configure(show_signed_links="on")
    shop = await open_shop(**TRADES)
    ids = await fill(shop, "=HYPERLINK(1)")
    await (await (await open_shop()).visitor()).say("A neighbour’s words")
    async with shop.transaction() as tx:
        await set_secret(tx, shop.runtime.settings, "github", "ghp_planted")
        await tx.sql.execute("DELETE FROM logos")
        await tx.sql.execute("INSERT INTO logos VALUES ($1, 'digest', 'picture')", shop.id)
        tables = await list_tenant_tables(tx)
    owner = await owner_of(shop)
    stored = await whole_database(database_urls, shop.id)
    (link, *_) = re.findall(r"/my/[\w-]+/booking/([\w-]+)", str(stored))

    archive = ZipFile(io.BytesIO((await owner.client.get(owner.address("data/everything"))).content))
    assert archive.testzip() is None
    for table in (
        each.name for each in tables if each.name not in ("secrets", "search_words", "audit_entries")
    ):
        lines = archive.read(f"tables/{table}.jsonl").splitlines()
        assert len({json.dumps(json.loads(line)) for line in lines}) == len(stored.get(table, ())), table
    assert archive.read(f"photos/{ids['chat_id']}/{ids['photo_id']}.jpg").startswith(b"\xff\xd8")
    assert archive.read("logo.jpg") == b"picture"
    text = "".join(archive.read(name).decode() for name in archive.namelist() if not name.endswith(".jpg"))
    for secret in (link[32:], shop.key, "ghp_", "gAAAA", "\\\\x", "hooks.invalid/in", "neighbour"):
        assert secret not in text, secret
    assert not re.findall(r'"\w*(?:token|secret|sealed|password|hash)(?:_\w+)?":', text)
    for sheet in SHEETS:
        rows = rows_of(archive.read(f"spreadsheets/{sheet}.csv"))
        assert rows and not [cell for row in rows for cell in row.values() if FORMULA.match(cell)], sheet
    assert (await shop.items("audit"))[0]["action"] == "Download everything"


async def test_exported_contacts_and_bookings_import_to_the_same_values(shop, open_shop, visitor):
    await visitor.reach_slots()
    people = [("=cmd|' /C calc'!A0", "+49 151 23456789"), ("'-Ola; =1", "0431 555"), ('李 "Lee", Jr', None)]
    for number, ((name, phone), start) in enumerate(
        zip(people, (await shop.slots(str(SOON)))[::4], strict=False)
    ):
        more = {"then": [{"service": "colour"}]} if number else {}
        checked(await shop.book(start, name=name, phone=phone, email=f"+{number}@Example.com", **more))
    other = await open_shop()
    for sheet in ("contacts", "bookings"):
        file = await exported(shop, sheet)
        assert (await imported(shop, sheet, file)).keys() == {"unchanged"}
        assert (await imported(other, sheet, file)).keys() == {"added"}
        ours, theirs = (
            [row | {"Booked on": "", "Booking ID": ""} for row in rows_of(each)]
            for each in (file, await exported(other, sheet))
        )
        assert ours == theirs and len(ours) >= 3
    assert {name for name, _ in people} < {each["name"] for each in await other.items("contacts")}


@pytest.mark.parametrize("what", ["bookings", "everything"])
async def test_a_download_is_of_one_moment(shop, monkeypatch, what):
    starts = (await shop.slots(str(SOON)))[::2]
    ids = [checked(await shop.book(start))["id"] for start in starts[:3]]
    monkeypatch.setattr("deskbell.exports.queries.tables.PAGE_SIZE", 1)

    async def pages_with_changes_between(tx, table, *arguments, **options):
        async for rows in paginate_table(tx, table, *arguments, **options):
            yield rows
            if table == "bookings" and len(starts) > 3:
                checked(await shop.admin("POST", f"bookings/{ids[2]}/cancel"))
                checked(await shop.book(starts[3]))
                del starts[3:]

    monkeypatch.setattr("deskbell.exports.queries.tables.paginate_table", pages_with_changes_between)
    content = await exported(shop, what)
    if what == "everything":
        archive = ZipFile(io.BytesIO(content))
        content = archive.read("spreadsheets/bookings.csv")
        assert len(archive.read("tables/booking_lines.jsonl").splitlines()) == 3
    assert {row["Booking ID"]: row["Status"] for row in rows_of(content)} == dict.fromkeys(ids, "confirmed")


async def test_a_slow_or_abandoned_download_holds_no_connection(shop):
    ended = asyncio.Event()

    async def two_parts(_):
        yield b"first"
        yield b"second"
        ended.set()

    download = stream_snapshot(shop.runtime.database, await shop.business(), two_parts)
    received = await anext(download)
    await asyncio.wait_for(ended.wait(), 30)
    assert received + b"".join([each async for each in download]) == b"firstsecond"

    async def endless(_):
        try:
            yield b"first"
            await asyncio.Event().wait()
        finally:
            ended.set()

    ended.clear()
    download = stream_snapshot(shop.runtime.database, await shop.business(), endless)
    await anext(download)
    await download.aclose()
    await asyncio.wait_for(ended.wait(), 30)
