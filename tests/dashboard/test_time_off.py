"""Time off, and the bookings that are in its way."""

import pytest

from tests.support.bookings import ANA_AND_BEN, STUDIO, TUESDAY, YOGA, act, at, booked, mail
from tests.support.dashboard import parsed, texts
from tests.support.forms import notice, refusal, submit
from tests.support.shop import checked

THREE = [*ANA_AND_BEN, {"key": "cy", "name": "Cy"}]
ON_REQUEST = [{"key": "cut", "name": "Cut", "minutes": 30, "approval": True}]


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


async def people_of(shop):
    return [line["staff"] for line in (await shop.items("bookings"))[0]["lines"]]


async def test_a_visit_that_has_begun_can_be_given_to_someone_else(open_shop, travel):
    shop = await open_shop(staff=ANA_AND_BEN)
    booking = await booked(shop, "09:30", "colour", staff="ana")
    travel(at("09:45"))
    await take_off(shop)
    assert checked(await act(shop, booking, "reassign"))["staff"] == "ben"
    assert await shop.items("collisions") == []


@pytest.mark.parametrize("way", ["api", "clashes", "details"])
@pytest.mark.parametrize("to", [None, "cy"])
async def test_a_well_colleague_keeps_their_part(open_shop, owner_of, way, to):
    owner = await owner_of(shop := await open_shop(staff=THREE))
    booking = await booked(shop, "10:00", staff="ben", then=[{"service": "colour", "staff": "ana"}])
    await booked(shop, "10:30", staff="ben")
    await take_off(shop)
    if way == "api":
        checked(await act(shop, booking, "reassign", staff=to))
    elif way == "clashes":
        parsed(await submit(owner, "bookings/clashes", action="reassign?back=clashes", staff=to))
    else:
        parsed(await submit(owner, f"bookings/{booking['id']}", action="reassign", staff=to))
    assert await people_of(shop) == ["ben", "cy"]


async def test_a_part_can_go_to_the_colleague_who_does_the_rest(open_shop, owner_of):
    owner = await owner_of(shop := await open_shop(staff=ANA_AND_BEN))
    booking = await booked(shop, "10:00", staff="ben", then=[{"service": "colour", "staff": "ana"}])
    path = f"bookings/{booking['id']}"
    page = await owner.read(path)
    assert texts(page, "[name=instead_of] option") == ["Haircut with Ben", "Colour with Ana"]
    assert "Ben" in texts(page, "[name=staff] option")
    parsed(await submit(owner, path, action="reassign", instead_of="ana", staff="ben"))
    assert await people_of(shop) == ["ben", "ben"]


@pytest.mark.parametrize("way", ["api", "dashboard"])
async def test_a_request_is_approved_into_time_off_only_on_purpose(open_shop, owner_of, way):
    owner = await owner_of(shop := await open_shop(services=ON_REQUEST))
    request = await booked(shop, "10:00", approved=False, email="kim@example.com")
    await take_off(shop)

    async def approve(anyway):
        if way == "api":
            return await act(shop, request, "approve", override=anyway)
        return await submit(
            owner, f"bookings/{request['id']}", action="approve", anyway="on" if anyway else None
        )

    assert "it falls in time off" in refusal(await approve(False), 409)
    assert not await mail(shop, "confirmation")
    assert (await approve(True)).is_success
    assert len(await mail(shop, "confirmation")) == 1
    assert await shop.items("collisions") == []


async def test_what_is_booked_or_moved_anyway_is_no_clash_until_more_time_is_taken_off(shop, owner):
    other = await booked(shop, "09:00")
    await take_off(shop, f"{TUESDAY} 16:00 to 19:00")
    form = {"name": "Lu", "date": TUESDAY, "start": "other", "time": "17:00"}
    said = refusal(await submit(owner, "bookings/new", form), 409)
    assert "has time off" in said and "working hours" in said
    parsed(await submit(owner, "bookings/new", form, anyway="on"))
    checked(await act(shop, other, "move", start=at("16:00"), override=True))
    assert await shop.items("collisions") == []
    assert await take_off(shop) == [("16:00", "time_off"), ("17:00", "time_off")]


async def test_a_booking_in_time_off_can_be_left_as_it_is(shop, owner):
    booking = await booked(shop, "10:00")
    await take_off(shop)
    assert texts(await owner.read(f"bookings/{booking['id']}"), ".why-not") == ["During time off"]
    assert "Everything fits" in (await submit(owner, "bookings/clashes", action="keep?back=clashes")).text


async def test_a_seat_can_be_left_in_a_dropped_session_but_not_in_an_overfull_one(open_shop, owner_of):
    owner = await owner_of(shop := await open_shop(**STUDIO))
    seats = await booked(shop, "10:00", "yoga", seats=2)
    evenings = YOGA | {"timetable": [{"when": "tue 19:00", "staff": "ana"}]}
    await shop.change(services=[evenings])
    assert "Everything fits" in (await submit(owner, "bookings/clashes", action="keep?back=clashes")).text
    await shop.change(services=[evenings | {"seats": 1}])
    assert "Leave as it is" not in (await owner.read("bookings/clashes")).text
    checked(await act(shop, seats, "keep"))
    assert [each["reason"] for each in await shop.items("collisions")] == ["over_capacity"]


async def test_accepting_time_off_does_not_accept_shorter_hours_later(shop):
    booking = await booked(shop, "10:00")
    await take_off(shop)
    checked(await act(shop, booking, "keep"))
    checked(await shop.admin("PATCH", "settings", {"hours": {"tue": ["12:00-17:00"]}}))
    assert [each["reason"] for each in await shop.items("collisions")] == ["hours"]
    checked(await act(shop, booking, "keep"))
    assert await shop.items("collisions") == []
