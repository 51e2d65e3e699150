"""Time off, holidays and new hours: what they take off the list, and which bookings they meet."""

from datetime import datetime

import pytest
import yaml

from deskbell.bookings.queries.busy_times import delete_external_busy_time, replace_external_busy_time
from deskbell.business_settings.service import export_business
from tests.support.bookings import ANA_AND_BEN, TUESDAY, YOGA, act, at, booked, clocks
from tests.support.shop import checked


def reasons(collisions):
    return [(each["start"][11:16], each["reason"]) for each in collisions]


async def test_holidays_close_unless_an_override_opens(open_shop):
    own_hours = [{"key": "ana", "name": "Ana", "hours": {"mon-sun": ["09:00-10:00"]}}]
    shop = await open_shop(holidays="de-sh", staff=own_hours, overrides={"2027-03-29": ["09:00-12:00"]})
    assert {slot[8:10] for slot in await shop.slots("2027-03-25", "2027-03-29")} == {"25", "27", "28", "29"}


async def test_time_off_leaves_the_grid_alone_and_cancels_nothing(shop):
    await booked(shop, "09:30")
    off = {"staff": "ana", "when": f"{TUESDAY} 09:00 to 10:10"}
    assert reasons(checked(await shop.admin("POST", "time-off", off))["items"]) == [("09:30", "time_off")]
    assert clocks(await shop.slots(TUESDAY))[0] == "10:30"
    assert len(await shop.items("bookings")) == 1
    assert (await shop.admin("DELETE", f"time-off?staff=ana&when={off['when']}")).is_success
    assert (await shop.items("collisions"), clocks(await shop.slots(TUESDAY))[0]) == ([], "09:00")


async def test_new_settings_answer_with_the_bookings_that_no_longer_fit(open_shop):
    chair = {"key": "chair", "name": "Chair"}
    cut = {"key": "cut", "name": "Cut", "minutes": 30, "needs": ["chair"]}
    staff = [*ANA_AND_BEN, {"key": "cy", "name": "Cy"}]
    shop = await open_shop(staff=staff, resources=[chair | {"count": 2}], services=[cut])
    for clock, person in (("09:00", "ana"), ("11:00", "cy"), ("12:00", "ana"), ("12:00", "ben")):
        await booked(shop, clock, staff=person)
    await booked(shop, "20:00", staff="ana", override=True)
    changes = {"hours": {"tue": ["10:00-17:00"]}, "staff": ANA_AND_BEN, "resources": [chair]}
    found = checked(await shop.admin("PATCH", "settings", changes))["collisions"]
    assert reasons(found) == [("09:00", "hours"), ("11:00", "staff_left"), ("12:00", "resource_removed")]
    assert checked(await act(shop, found[1]["booking"], "reassign"))["staff"] in ("ana", "ben")
    assert len(await shop.items("bookings")) == 5


async def test_outside_busy_time_hides_times_and_may_overlap_a_booking(shop):
    await booked(shop, "09:00")
    calendar, span = (await shop.business()).calendars[0], [at("09:00", "2027-02-01"), at("10:10")]
    async with shop.transaction() as tx:
        await replace_external_busy_time(tx, calendar.id, shop.id, [map(datetime.fromisoformat, span)])
    assert clocks(await shop.slots(TUESDAY))[0] == "10:30"
    assert (await shop.book(at("10:00"))).status_code == 409
    assert reasons(await shop.items("collisions")) == [("09:00", "outside_calendar")]
    async with shop.transaction() as tx:
        await delete_external_busy_time(tx, shop.id)
    assert clocks(await shop.slots(TUESDAY))[0] == "09:30"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"owner_email": "x@example.com"}, "owner_email: choose from"),
        ({"booking": {"cutoff_hours": -1}}, "booking.cutoff_hours: must be at least 0"),
        ({"booking": 5}, "booking: expected settings"),
        ({"services": [{"key": "a", "name": "A", "minutes": 5, "staff": ["zed"]}]}, "services[0].staff: zed"),
    ],
)
async def test_a_bad_change_names_its_cause_and_changes_nothing(shop, changes, cause):
    before = checked(await shop.admin("GET", "settings"))
    assert cause in (await shop.admin("PATCH", "settings", {"hours": {}} | changes)).json()["detail"]
    assert checked(await shop.admin("GET", "settings")) == before


async def test_every_setting_is_exported_as_it_was_written(open_shop, runtime):
    colour = {"key": "colour", "name": "Colour", "minutes": 90, "processing": {"after": 30, "minutes": 30}}
    colour |= {"by_staff": [{"staff": "ana", "minutes": 75, "price": "0"}], "travel_minutes": 10}
    colour |= {"arrival_window": 120, "approval": True, "recall_days": 42, "max_per_week": 3}
    settings = {
        "holidays": "GB-ENG",
        "time_off": ["2027-08-01", "2027-08-03 to 2027-08-09"],
        "resources": [{"key": "room", "name": "Room"}],
        "staff": [{"key": "ana", "name": "Ana", "time_off": ["2027-07-01 13:00 to 2027-07-02 00:00"]}],
        "services": [colour, YOGA | {"timetable": [{"when": "mon,wed 18:30", "staff": "ana"}]}],
    }
    shop = await open_shop(**settings, booking={"horizon_days": 7, "reminder_hours": [], "max_per_day": 9})
    exported = yaml.safe_load(await export_business(runtime.database, shop.slug))
    assert {key: exported[key] for key in settings} == settings
    assert (exported["booking"]["reminder_hours"], exported["booking"]["max_per_day"]) == ([], 9)
