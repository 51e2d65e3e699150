"""How long imports, exports and erasure take: python benchmarks/moving_data.py [CONTACTS ...].

Each business gets that many contacts, a twenty-fifth as many bookings, and a fifth as many chats of ten
messages. Memory is the most that Python held during a second run of the export.
"""

import json
import sys
import time
import tracemalloc
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from serving import run_on_a_new_database

from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.exports.service import export_archive, export_spreadsheet
from deskbell.imports.schemas import ImportOptions
from deskbell.imports.service import run_import
from deskbell.infra import clock
from deskbell.infra.yaml_file import YamlFile
from deskbell.privacy.erasure import erase_contact
from deskbell.tenants.service import get_business

STAFF = ["ana", "ben", "cem", "dee", "eli"]
CHATS = """
    WITH chats AS (
        INSERT INTO conversations (tenant_id, id, created_at, updated_at, fingerprint, flow_version, state,
                                   mode, status, input, last_number, version, preview)
        SELECT $1, uuidv7(), now(), now(), '', 1, '{}', 'ask', 'open', 'text', 10, 1, 'Hello'
        FROM generate_series(1, $2) RETURNING id
    )
    INSERT INTO messages (tenant_id, conversation_id, number, role, text, attachments, created_at)
    SELECT $1, id, number, 'assistant', 'We are open until six on weekdays. ' || md5(id::text || number),
           '{}', now()
    FROM chats, generate_series(1, 10) number
"""


def files_for(size):
    first = clock.now().date() + timedelta(days=2)
    people = [f"Person N{n},person{n}@example.com,+49 151 2{n:07}" for n in range(size)]
    visits = [
        f"{first + timedelta(days=n // 40)},{9 + n // 5 % 8}:00,Style 0,{STAFF[n % 5]},{person}"
        for n, person in enumerate(people[: size // 25])
    ]
    return {
        "services": ["Service,Duration,Price", *(f"Style {n},45,35.00" for n in range(size // 100))],
        "contacts": ["Name,Email,Phone", *people],
        "bookings": ["Date,Time,Service,Staff,Name,Email,Phone", *visits],
    }


@contextmanager
def timed(label):
    start, used = time.perf_counter(), time.process_time()
    yield
    elapsed, used = time.perf_counter() - start, time.process_time() - used
    print(f"  {label:32}{elapsed:8.2f} s, {used:.2f} s of it in Python", flush=True)


async def length_of(download):
    return sum([len(chunk) async for chunk in download])


async def measure(runtime, size):
    print(f"{size:,} contacts")
    staff, database = [{"key": key, "name": key.title()} for key in STAFF], runtime.database
    settings = {"slug": f"shop-{size}", "name": "Sample", "timezone": "UTC", "owner_email": "o@example.com"}
    file = YamlFile("sample.yaml", json.dumps(settings | {"staff": staff}).encode())
    shop = await apply_blueprint(database, read_blueprint(file, Path()))
    for kind, lines in files_for(size).items():
        with timed(f"import {len(lines) - 1:,} {kind}"):
            report = await run_import(
                runtime, shop, kind, "\n".join(lines).encode(), ImportOptions(), apply=True
            )
        assert report.count("added") == len(lines) - 1, report
    async with database.transaction(shop) as tx:
        await tx.sql.execute(CHATS, shop, size // 5)
        someone = await tx.sql.fetchval("SELECT contact_id FROM bookings LIMIT 1")
    business = await get_business(database, shop)
    with timed("export contacts"):
        await length_of(export_spreadsheet(database, business, "contacts"))
    with timed("export everything"):
        length = await length_of(export_archive(database, business))
    tracemalloc.start()
    await length_of(export_archive(database, business))
    print(f"  a zip of {length / 1e6:.1f} MB, in {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB of memory")
    tracemalloc.stop()
    with timed("erase one contact"):
        async with database.transaction(shop) as tx:
            await erase_contact(tx, business, someone, clock.now())
    with timed("delete the business"):
        async with database.transaction(shop) as tx:
            await tx.sql.execute("DELETE FROM tenants WHERE id = $1", shop)


async def main(runtime):
    for size in map(int, sys.argv[1:] or (1000, 20_000)):
        await measure(runtime, size)


if __name__ == "__main__":
    run_on_a_new_database(main)
