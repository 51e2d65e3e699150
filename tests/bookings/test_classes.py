from uuid import UUID

import pytest

from deskbell.bookings.availability import max_seats
from deskbell.bookings.jobs import EXTEND_TIMETABLES
from deskbell.bookings.queries.bookings import get_booking
from deskbell.infra import clock
from tests.support.bookings import STUDIO, TUESDAY, YOGA, act, at, booked, clocks, mail
from tests.support.shop import checked


@pytest.fixture
async def studio(open_shop):
    return await open_shop(**STUDIO, booking={"notice_hours": 0, "horizon_days": 14})


async def sessions(studio):
    return await studio.items(f"sessions?from={TUESDAY}&to={TUESDAY}")


async def test_a_class_runs_by_its_timetable_and_takes_its_teacher_and_room(studio):
    assert await studio.slots(TUESDAY, "2027-03-14", "yoga") == [
        at("10:00"),
        at("19:00"),
        at("10:00", "2027-03-11"),
    ]
    assert clocks(await studio.slots(TUESDAY, staff="ana"))[:2] == ["09:00", "11:00"]
    assert clocks(await studio.slots(TUESDAY, service="hire", staff="ben"))[:2] == ["09:00", "11:00"]
    assert (await studio.book(at("10:00"), staff="ana", override=True)).status_code == 409
    assert (await studio.book(at("11:00"), "yoga", override=True)).status_code == 409


async def test_a_parent_takes_two_seats_and_the_class_fills(studio):
    two = await booked(studio, "10:00", "yoga", seats=2, email="kim@example.com")
    assert two["price"] == "24.00"
    assert clocks(await studio.slots(TUESDAY, service="yoga", seats=2)) == ["19:00"]
    await booked(studio, "10:00", "yoga", email="kim@example.com")
    assert (await studio.book(at("10:00"), "yoga", override=True)).status_code == 409

    checked(await act(studio, two, "move", start=at("19:00")))
    assert [each["seats_taken"] for each in await sessions(studio)] == [1, 2]


async def test_a_seat_is_booked_in_the_chat(studio):
    visitor = await studio.visitor()
    await visitor.reach_confirm("tomorrow at 7pm", service="yoga")
    await visitor.tap("confirm")
    assert [each["seats_taken"] for each in await sessions(studio)] == [0, 1]


async def test_a_substitute_takes_over_and_attendees_are_told(studio):
    seat = await booked(studio, "10:00", "yoga", email="kim@example.com")
    path, massage = f"sessions/{seat['session_id']}/substitute", await booked(studio, "10:30", staff="ben")
    assert "Ben is busy" in (await studio.admin("POST", path, {"staff": "ben"})).text
    await act(studio, massage, "cancel")

    assert checked(await studio.admin("POST", path, {"staff": "ben"}))["staff"] == "ben"
    await studio.change()

    assert [(each["staff"], each["sequence"]) for each in await studio.items("bookings")] == [("ben", 1)]
    assert "now with Ben" in (await mail(studio, "change"))[0]["text"]
    assert at("10:00") in await studio.slots(TUESDAY, staff="ana")
    assert at("10:00") not in await studio.slots(TUESDAY, staff="ben")
    assert await studio.items("collisions") == []


async def test_calling_off_one_session_tells_everyone_and_stays_so(studio):
    seats = [await booked(studio, "10:00", "yoga", email=f"{name}@example.com") for name in "ab"]
    checked(await studio.admin("POST", f"sessions/{seats[0]['session_id']}/cancel"))
    await studio.change()
    assert [each["to"] for each in await mail(studio, "cancellation")] == ["a@example.com", "b@example.com"]
    assert await studio.items("bookings") == []
    assert clocks(await studio.slots(TUESDAY, "2027-03-11", "yoga")) == ["19:00", "10:00"]
    assert at("10:00") in await studio.slots(TUESDAY, service="hire", staff="ana")


async def test_a_new_timetable_keeps_booked_sessions_and_shows_what_does_not_fit(studio):
    await booked(studio, "10:00", "yoga")
    await booked(studio, "14:00", staff="ana")
    await studio.change(services=[YOGA | {"timetable": [{"when": "tue 14:00"}]}])
    assert clocks(each["start"] for each in await sessions(studio)) == ["10:00"]
    found = [(each["start"], each["reason"]) for each in await studio.items("collisions")]
    assert found == [(at("10:00"), "timetable"), (at("14:00"), "not_placed")]


async def test_a_dropped_session_sells_no_seats_until_it_is_back(studio):
    seat, other = await booked(studio, "10:00", "yoga"), await booked(studio, "19:00", "yoga")
    await studio.change(services=[YOGA | {"timetable": [{"when": "tue 19:00", "staff": "ana"}]}])
    assert clocks(await studio.slots(TUESDAY, service="yoga")) == ["19:00"]
    assert (await studio.book(at("10:00"), "yoga")).status_code == 409
    assert (await act(studio, other, "move", start=at("10:00"))).status_code == 409
    business = await studio.business()
    async with studio.transaction() as tx:
        booking = await get_booking(tx, business, UUID(seat["id"]))
        assert await max_seats(tx, business, booking, clock.now()) == 1

    await studio.change(services=STUDIO["services"])
    assert clocks(await studio.slots(TUESDAY, service="yoga")) == ["10:00", "19:00"]
    assert await studio.items("collisions") == []


async def test_a_dropped_session_makes_way_once_its_last_customer_has_gone(studio):
    seat = await booked(studio, "10:00", "yoga")
    await studio.change(services=[YOGA | {"timetable": [{"when": "tue 10:30", "staff": "ana"}]}])
    checked(await act(studio, seat, "cancel"))
    assert clocks(each["start"] for each in await sessions(studio)) == ["10:30"]
    assert await studio.items("collisions") == []


async def test_a_class_cut_below_its_bookings_lists_the_latest(studio):
    first, two = await booked(studio, "10:00", "yoga"), await booked(studio, "10:00", "yoga", seats=2)
    yoga = STUDIO["services"][0]
    await studio.change(services=[yoga | {"seats": 2}])
    found = [(each["booking"]["id"], each["reason"]) for each in await studio.items("collisions")]
    assert found == [(two["id"], "over_capacity")]
    checked(await act(studio, first, "cancel"))
    assert await studio.items("collisions") == []

    await studio.change(services=[yoga | {"seats": 1}])
    assert (await act(studio, two, "move", start=at("19:00"))).status_code == 409


async def test_no_class_on_a_closed_day_or_while_its_teacher_is_away(studio):
    await studio.change(overrides={TUESDAY: ["09:00-12:00"]})
    checked(await studio.admin("POST", "time-off", {"staff": "ana", "when": "2027-03-11"}))
    assert await studio.slots(TUESDAY, "2027-03-14", "yoga") == [at("10:00")]


async def test_the_timetable_rolls_on_and_keeps_local_time(studio, travel, runtime):
    travel("2027-04-05T08:00+02:00")
    await EXTEND_TIMETABLES.run(runtime)
    assert await studio.slots("2027-04-15", service="yoga") == ["2027-04-15T10:00:00+02:00"]


async def test_the_chat_tells_one_days_classes(open_shop):
    reply = await (await (await open_shop(**STUDIO)).visitor()).say("What classes are on Thursday?")
    assert reply.text.endswith("timetable has:\nThu 10:00 · Yoga")
