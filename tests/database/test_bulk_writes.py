"""Statistics always lag behind a bulk write. Work is counted in rows read, which no load can change."""

from datetime import timedelta

from deskbell.imports.booking_import import import_bookings
from deskbell.imports.reader import read_sheet
from deskbell.imports.schemas import ImportOptions, ImportReport
from tests.support.dashboard import SOON

ROWS = 80
READ_SO_FAR = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(bookings|contacts)'
"""
INDEXED = "SELECT record_id, word FROM search_words"
TO_BE_INDEXED = "SELECT record_id, word FROM searchable, words_of(text) word"


async def test_indexing_many_records_does_not_read_them_again_for_each(shop):
    lines = [f"{SOON + timedelta(days=n)},9:00,Haircut,Kim N{n},kim{n}@example.com" for n in range(ROWS)]
    sheet = await read_sheet(
        "bookings", "\n".join(["Date,Time,Service,Name,Email", *lines]).encode(), "en-GB"
    )
    business, report = await shop.business(), ImportReport(applied=True)
    async with shop.transaction() as tx:
        await import_bookings(tx, business, shop.runtime.settings, sheet.records, ImportOptions(), report)
    async with shop.transaction() as tx:
        before = await tx.sql.fetchval(READ_SO_FAR)
        for table in ("bookings", "contacts"):
            assert await tx.sql.execute(f"UPDATE {table} SET name = 'Al' || name") == f"UPDATE {ROWS}"
        read = await tx.sql.fetchval(READ_SO_FAR) - before
        # The updates themselves may read all businesses' rows, once.
        await tx.sql.execute("SELECT FROM bookings; SELECT FROM contacts")
        assert read <= 2 * (await tx.sql.fetchval(READ_SO_FAR) - before - read)
        assert set(await tx.sql.fetch(INDEXED)) == set(await tx.sql.fetch(TO_BE_INDEXED))
