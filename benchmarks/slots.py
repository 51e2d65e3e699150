"""Thirty days of free times over HTTP, by staff and by history: python benchmarks/slots.py [OTHER_TENANTS].

Each business is 60% booked, and gets a new booking before every request. The crowded one has a database and a
server of its own. The businesses take turns, so that a busy machine slows them alike.
"""

import asyncio
import json
import random
import sys
from collections import defaultdict
from datetime import timedelta
from statistics import median

import asyncpg
from serving import milliseconds, new_database, open_business, post, serving

from deskbell.accounts.api_keys import create_api_key
from deskbell.availability.spans import from_minute
from deskbell.availability.working_hours import working_periods
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.tenants.service import get_business

ROUNDS = 60
FIRST = clock.now().date() + timedelta(days=7)
LAST = FIRST + timedelta(days=29)
OTHERS = int(sys.argv[1]) if sys.argv[1:] else 1000
OTHERS_BOOKINGS = 500

_BOOK = """
    WITH given AS (SELECT * FROM unnest($2::uuid[], $3::uuid[], $4::int[]) given (id, calendar_id, starts)),
    booked AS (
        INSERT INTO bookings (tenant_id, id, created_at, status, starts_at, ends_at, sequence, name, answers,
                              seats, was_confirmed, overridden)
        SELECT $1, id, now(), 'confirmed', to_timestamp(starts * 60.0), to_timestamp((starts + 30) * 60.0),
               0, 'Kim', '[]', 1, true, false FROM given
    )
    INSERT INTO occupancies (tenant_id, booking_id, calendar_id, starts, ends)
    SELECT $1, id, calendar_id, starts, starts + 30 FROM given
"""


# Each of the other tenants gets a copy of the clinic's newest bookings.
_CROWD = """
    CREATE TEMP TABLE others AS SELECT uuidv7() AS id, n FROM generate_series(1, {others}) n;
    CREATE TEMP TABLE some_bookings AS SELECT * FROM bookings ORDER BY starts_at DESC LIMIT {bookings};
    CREATE TEMP TABLE some_calendars AS TABLE calendars;
    CREATE TEMP TABLE some_occupancies AS
        SELECT * FROM occupancies WHERE booking_id IN (SELECT id FROM some_bookings);
    INSERT INTO tenants SELECT (jsonb_populate_record(t, jsonb_build_object('id', o.id, 'slug', n))).*
    FROM tenants t, others o;
"""
_COPY = """
    INSERT INTO {table} SELECT copied.*
    FROM others, some_{table} given,
         jsonb_populate_record(given, jsonb_build_object('tenant_id', others.id)) copied
"""


async def add_other_tenants(owner_url):
    sql = await asyncpg.connect(owner_url)
    await sql.execute(_CROWD.format(others=OTHERS, bookings=OTHERS_BOOKINGS))
    for table in ("calendars", "bookings", "occupancies"):
        await sql.execute(_COPY.format(table=table))
    await sql.close()


async def analyse(owner_url):
    sql = await asyncpg.connect(owner_url)
    await sql.execute("ANALYZE")
    await sql.close()


async def open_clinic(runtime, staff, history_days=0):
    """Returns its address, a key, and the times that are left."""
    settings = {
        "timezone": "America/New_York",
        "hours": {"mon-fri": ["09:00-12:00", "13:00-17:00"]},
        "booking": {"step_minutes": 15, "notice_hours": 0, "horizon_days": 90},
        "staff": [{"key": f"s{n}", "name": f"Staff {n}"} for n in range(staff)],
        "services": [{"key": "visit", "name": "Check-up", "minutes": 30}],
    }
    business = await get_business(runtime.database, await open_business(runtime, f"c-{staff}", **settings))
    chance, taken, left = random.Random(0), [], []
    for period in working_periods(business, None, (FIRST - timedelta(days=history_days), LAST)):
        for start in range(*period, 30):
            for calendar in business.calendars:
                if chance.random() < 0.6:
                    taken.append((new_id(), calendar.id, start))
                elif from_minute(start).date() >= FIRST:
                    left.append({"start": from_minute(start).isoformat(), "staff": calendar.key})
    async with runtime.database.transaction(business.id) as tx:
        await tx.sql.execute(_BOOK, business.id, *zip(*taken, strict=True))
        return f"/api/v1/{business.slug}", await create_api_key(tx), chance.sample(left, ROUNDS)


def list_times(connection, base):
    connection.request("GET", f"{base}/slots?service=visit&from={FIRST}&to={LAST}")
    assert json.loads(connection.getresponse().read())["slots"]


def measure(clinics):
    listing, booking = defaultdict(list), defaultdict(list)
    for turn in range(ROUNDS):
        for case, (connection, base, key, left) in clinics.items():
            new = left[turn] | {"service": "visit", "name": "Kim"}
            booking[case].append(milliseconds(post, connection, f"{base}/admin/bookings", new, key))
            listing[case].append(milliseconds(list_times, connection, base))
    least = median(listing["10 staff"])
    for case, times in listing.items():
        print(
            f"{case:44}list {median(times):5.1f} ms median, {median(times) / least:.2f} times the first; "
            f"book {median(booking[case]):5.1f} ms"
        )


async def main():
    async with new_database() as (quiet, quiet_url), new_database() as (crowded, owner_url):
        small, large = await open_clinic(quiet, 10), await open_clinic(quiet, 100)
        old = await open_clinic(crowded, 10, 5 * 365)
        await add_other_tenants(owner_url)
        await asyncio.gather(analyse(quiet_url), analyse(owner_url))
        with serving(crowded.settings) as there, serving(quiet.settings) as here:
            there.close()  # It has been idle for longer than a server waits.
            crowd = f"10 staff, 5 years, {OTHERS:,} other tenants"
            measure({"10 staff": (here, *small), "100 staff": (here, *large), crowd: (there, *old)})


if __name__ == "__main__":
    asyncio.run(main())
