"""Time off, and the bookings that are in its way."""

import pytest

from tests.dashboard.forms import notice, refusal, submit
from tests.scheduling.support import ANA_AND_BEN, TUESDAY, at, booked
from tests.support.shop import checked


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00+01:00")


async def take_off(shop, when=TUESDAY, staff="ana"):
    """Returns the clashes."""
    found = checked(await shop.admin("POST", "time-off", {"when": when, "staff": staff}))["items"]
    return [(each["start"][11:16], each["reason"]) for each in found]


async def test_a_visit_that_has_begun_is_listed_until_it_is_over(shop, travel):
    for clock, service in (("09:00", "cut"), ("09:30", "colour"), ("11:00", "cut")):
        await booked(shop, clock, service)
    travel(at("09:45"))
    assert await take_off(shop) == [("09:30", "time_off"), ("11:00", "time_off")]


async def test_time_off_during_the_journey_to_a_visit_is_a_clash(open_shop):
    shop = await open_shop(services=[{"key": "cut", "name": "Call", "minutes": 30, "travel_minutes": 30}])
    await booked(shop, "11:00")
    assert await take_off(shop, f"{TUESDAY} 09:00 to 11:00") == [("11:00", "time_off")]


async def test_nobody_is_off_until_they_are_chosen(open_shop, owner_of):
    owner = await owner_of(shop := await open_shop(staff=ANA_AND_BEN))
    assert "Choose who is off" in refusal(await submit(owner, "hours/time-off", first=TUESDAY))
    assert await shop.slots(TUESDAY)
    assert notice(await submit(owner, "hours/time-off", first=TUESDAY, staff="*")) == "Time off added."
    assert not await shop.slots(TUESDAY)
