"""Saving settings when the diary is full: python benchmarks/full_diary.py [BOOKINGS].

Ten people share the bookings, and teach 21 classes a week. Nobody can book at the business during a save.
"""

import random
import sys
import time
from datetime import timedelta

from serving import open_business, run_on_a_new_database

from deskbell.availability.visits import build_visit
from deskbell.bookings.bulk_import import BookingImporter
from deskbell.bookings.collisions import list_collisions
from deskbell.bookings.jobs import RESCHEDULE_REMINDERS
from deskbell.bookings.schemas import BookingRequest, Customer
from deskbell.business_settings.edits import update_settings
from deskbell.contacts.schemas import ContactDetails
from deskbell.infra import clock
from deskbell.infra.ids import new_id
from deskbell.tenants.service import get_business

BOOKINGS = int(sys.argv[1]) if sys.argv[1:] else 5000
STAFF = [{"key": f"s{n}", "name": f"Staff {n}"} for n in range(10)]
CUT = {"key": "cut", "name": "Cut", "minutes": 45}
YOGA = {"key": "yoga", "name": "Yoga", "minutes": 60, "seats": 10, "needs": ["studio"]}
YOGA |= {"timetable": [{"when": f"mon,tue,wed,thu,fri,sat,sun {hour}:00"} for hour in (18, 19, 20)]}


def chairs(count):
    return [{"key": "chair", "name": "Chair", "count": count}, {"key": "studio", "name": "Studio"}]


CHANGES = {
    "Every booking now needs a chair": {"services": [CUT | {"needs": ["chair"]}, YOGA]},
    "A new phone number": {"phone": "+49 30 123456"},
    "Shorter hours": {"hours": {"mon-sun": ["10:00-17:00"]}},
    "Two chairs fewer": {"resources": chairs(8)},
    "A new phone number, while chairs are short": {"phone": "+49 30 654321"},
    "New reminder times": {"booking": {"reminder_hours": [48]}},
}


async def fill(runtime, business):
    now, chance = clock.now(), random.Random(0)
    first = now.replace(hour=9, minute=0, second=0, microsecond=0) + timedelta(days=3)
    times = [
        (first + timedelta(days=day, hours=hour), person["key"])
        for day in range(BOOKINGS // 56 + 1)
        for hour in range(8)
        for person in STAFF
    ]
    customer = Customer(attendee=ContactDetails("Kim", "kim@example.com"))
    async with runtime.database.transaction(business.id) as tx:
        newcomers = BookingImporter(tx, business, now)
        for start, person in chance.sample(times, BOOKINGS):
            visit = build_visit(business, [("cut", person)])
            await newcomers.add(
                new_id(),
                BookingRequest(visit=visit, start=start, customer=customer, rules="ignore_grid_and_notice"),
            )
        await newcomers.save()


async def main(runtime):
    settings = {"hours": {"mon-sun": ["09:00-17:00"]}, "booking": {"horizon_days": 120}, "staff": STAFF}
    tenant_id = await open_business(runtime, "full", resources=chairs(10), services=[CUT, YOGA], **settings)
    await fill(runtime, await get_business(runtime.database, tenant_id))
    for label, changes in CHANGES.items():
        began = time.perf_counter()
        async with runtime.database.transaction(tenant_id) as tx:
            business = await update_settings(tx, changes, server=runtime.settings)
            collisions = await list_collisions(tx, business, clock.now())
        print(f"{label:44}{time.perf_counter() - began:5.2f} s, listing {len(collisions):,} collisions")
    began = time.perf_counter()
    await RESCHEDULE_REMINDERS.run(runtime, tenant_id, tenant_id)
    print(f"{'The job that then plans reminders anew':44}{time.perf_counter() - began:5.2f} s")


if __name__ == "__main__":
    run_on_a_new_database(main)
