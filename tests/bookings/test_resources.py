"""Rooms and equipment follow the settings, for what is already booked too."""

from datetime import datetime
from unittest.mock import AsyncMock
from uuid import UUID

from deskbell.availability.visits import build_visit
from deskbell.bookings import classes
from deskbell.bookings.schemas import BookingRequest, Customer
from deskbell.bookings.service import BookingService
from deskbell.contacts.schemas import ContactDetails
from tests.support.bookings import ANA_AND_BEN, STUDIO, TUESDAY, act, at, booked, clocks
from tests.support.shop import checked

STAFF = [*ANA_AND_BEN, {"key": "cy", "name": "Cy"}]
ROOM = {"key": "room", "name": "Room"}
MASSAGE = {"key": "cut", "name": "Massage", "minutes": 60}
IN_THE_ROOM = MASSAGE | {"needs": ["room"]}
HIRE = {"key": "hire", "name": "Room hire", "minutes": 30, "needs": ["room"]}


async def listed(shop):
    return [(each["start"][11:16], each["reason"]) for each in await shop.items("collisions")]


async def room_is_free(shop, clock):
    return clock in clocks(await shop.slots(TUESDAY, service="hire", staff="cy"))


async def test_bookings_take_a_room_that_their_service_comes_to_need_and_give_it_back(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    await booked(shop, "10:00", staff="ana")
    await shop.change(services=[IN_THE_ROOM, HIRE])
    assert (await shop.book(at("10:00"), staff="ben", override=True)).status_code == 409
    assert await listed(shop) == []

    await shop.change(services=[MASSAGE, HIRE])
    assert await room_is_free(shop, "10:00")


async def test_a_booking_left_without_a_room_is_listed_and_is_first_in_line(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    await booked(shop, "10:00", staff="ana")
    hire = await booked(shop, "10:30", "hire", staff="ben")
    await shop.change(services=[IN_THE_ROOM, HIRE])
    assert await listed(shop) == [("10:00", "resource_removed")]
    assert not await room_is_free(shop, "10:00")

    checked(await act(shop, hire, "cancel"))
    assert await listed(shop) == []
    assert not await room_is_free(shop, "10:30")


async def test_with_one_unit_fewer_bookings_move_to_those_that_are_left(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM | {"count": 2}], services=[IN_THE_ROOM, HIRE])
    first = await booked(shop, "10:00", staff="ana")
    await booked(shop, "10:00", staff="ben")
    checked(await act(shop, first, "cancel"))
    await shop.change(resources=[ROOM])
    assert await listed(shop) == []
    assert not await room_is_free(shop, "10:00")


async def test_one_more_unit_ends_a_collision(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    for person in ("ana", "ben"):
        await booked(shop, "10:00", staff=person)
    await shop.change(services=[IN_THE_ROOM, HIRE])
    assert await listed(shop) == [("10:00", "resource_removed")]
    await shop.change(resources=[ROOM | {"count": 2}])
    assert await listed(shop) == []
    assert not await room_is_free(shop, "10:00")


async def test_a_visit_under_way_takes_the_room_for_the_rest_of_its_time(open_shop, travel):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    await booked(shop, "10:00", "hire", staff="ben")
    await booked(shop, "10:00", staff="ana")
    travel(at("10:40"))
    await shop.change(services=[IN_THE_ROOM, HIRE])
    assert await listed(shop) == []
    assert (await shop.book(at("10:45"), "hire", staff="cy", override=True)).status_code == 409


async def test_a_booked_class_takes_a_room_that_it_comes_to_need(open_shop):
    yoga, *others = STUDIO["services"]
    shop = await open_shop(**STUDIO | {"staff": STAFF, "services": [yoga | {"needs": []}, *others]})
    await booked(shop, "10:00", "yoga")
    await shop.change(services=STUDIO["services"])
    assert not await room_is_free(shop, "10:00")
    assert await listed(shop) == []


async def test_a_held_time_gives_way_to_a_booking(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    await booked(shop, "10:00", staff="ana")
    visitor = await shop.visitor()
    await visitor.reach_confirm("tomorrow at 10am", service="hire")
    await shop.change(services=[IN_THE_ROOM, HIRE])
    await visitor.tap("confirm")
    assert [each["service"] for each in await shop.items("bookings")] == ["cut"]
    assert await listed(shop) == []


async def test_the_whole_diary_is_read_only_if_something_nearby_can_gain(open_shop, monkeypatch):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    far = checked(await shop.book(at("10:00", "2027-04-06"), staff="ana"))
    near, _ = [await booked(shop, "10:00", staff=person) for person in ("ana", "ben")]
    await shop.change(services=[IN_THE_ROOM, HIRE])
    monkeypatch.setattr(
        "deskbell.bookings.classes.rebuild_schedule", refit := AsyncMock(wraps=classes.rebuild_schedule)
    )
    checked(await act(shop, far, "cancel"))
    assert refit.await_count == 0
    checked(await act(shop, near, "cancel"))
    assert (refit.await_count, await listed(shop)) == (1, [])


async def test_time_that_a_visit_frees_goes_to_a_class_that_could_not_be_placed(open_shop):
    yoga, *others = STUDIO["services"]
    shop = await open_shop(**STUDIO | {"services": others})
    hire = await booked(shop, "10:30", "hire", staff="ben")
    await shop.change(services=[yoga, *others])
    assert await listed(shop) == [("10:00", "not_placed")]
    checked(await act(shop, hire, "move", start=at("14:00")))
    assert await listed(shop) == []
    assert "10:00" in clocks(await shop.slots(TUESDAY, service="yoga"))


async def test_a_booking_that_waited_for_a_save_takes_the_room_that_it_now_needs(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    before = await shop.business()
    await shop.change(services=[IN_THE_ROOM, HIRE])
    request = BookingRequest(
        visit=build_visit(before, [("cut", "ana")]),
        start=datetime.fromisoformat(at("10:00")),
        customer=Customer(attendee=ContactDetails("Kim")),
    )
    async with shop.transaction() as tx:
        await BookingService.silent(tx, before).book(request)
    assert "10:00" not in clocks(await shop.slots(TUESDAY, service="hire"))
    assert await listed(shop) == []


async def test_a_cancellation_that_waited_for_a_save_leaves_the_new_timetable(open_shop):
    yoga, *others = STUDIO["services"]
    shop = await open_shop(**STUDIO)
    hire, before = await booked(shop, "14:00", "hire"), await shop.business()
    await shop.change(services=[yoga | {"timetable": [{"when": "tue 16:00", "staff": "ana"}]}, *others])
    async with shop.transaction() as tx:
        await BookingService.silent(tx, before).cancel(UUID(hire["id"]))
    assert clocks(await shop.slots(TUESDAY, service="yoga")) == ["16:00"]


async def test_a_lasting_shortage_is_not_written_again_at_each_save(open_shop):
    shop = await open_shop(staff=STAFF, resources=[ROOM], services=[MASSAGE, HIRE])
    for person in ("ana", "ben"):
        await booked(shop, "10:00", staff=person)
    writers = []
    for change in ({"services": [IN_THE_ROOM, HIRE]}, {"phone": "+49 30 123456"}):
        await shop.change(**change)
        async with shop.transaction() as tx:
            writers.append({each for (each,) in await tx.sql.fetch("SELECT xmin::text FROM occupancies")})
    assert writers[0] == writers[1] and len(await listed(shop)) == 1
