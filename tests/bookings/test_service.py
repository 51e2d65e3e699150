"""Every way in gets the same rules and the same notices."""

from datetime import datetime
from uuid import UUID

import pytest

from deskbell.bookings.service import BookingService
from deskbell.infra.errors import Conflict
from tests.support.bookings import ANA_AND_BEN, STUDIO, TUESDAY, act, at, booked, mail
from tests.support.shop import checked

KIM = "kim@example.com"


async def as_customer(shop, change):
    business = await shop.business()
    async with shop.transaction() as tx:
        return await change(BookingService.for_customer(tx, shop.runtime.settings, business))


async def test_a_move_to_another_person_at_the_same_time_is_not_called_a_move(open_shop):
    shop = await open_shop(staff=ANA_AND_BEN)
    booking = await booked(shop, "10:00", staff="ana", email=KIM)
    assert (await act(shop, booking, "move", start=at("10:00"))).status_code == 409
    checked(await act(shop, booking, "move", start=at("10:00"), staff="ben"))
    (notice,) = await mail(shop, "change")
    assert "now with Ben" in notice["text"] and "Moved" not in notice["text"]


async def test_both_sides_are_given_the_old_time_and_the_new(shop):
    booking = await booked(shop, "10:00", email=KIM)
    start = datetime.fromisoformat(at("14:00", "2027-03-10"))
    await as_customer(shop, lambda service: service.move(UUID(booking["id"]), start))
    notices = (await mail(shop))[1:]
    assert {each["to"] for each in notices} == {KIM, shop.owner_email}
    for notice in notices:
        assert "Moved from: Tuesday 9 March at 10:00" in notice["text"]
        assert "10 March" in notice["text"] and "14:00" in notice["text"]


async def test_the_old_time_is_in_the_customers_language_and_zone(open_shop):
    shop = await open_shop(services=[{"key": "cut", "name": "Call", "minutes": 30, "remote": True}])
    booking = await booked(shop, "10:00", email=KIM, language="de", timezone="Asia/Tokyo")
    checked(await act(shop, booking, "move", start=at("11:00")))
    (notice,) = await mail(shop, "change")
    assert "Bisheriger Termin: Dienstag, 9. März um 18:00" in notice["text"]


async def test_the_cutoff_binds_customers_whichever_way_they_come(shop, travel):
    booking = await booked(shop, "10:00")
    booking_id, later = UUID(booking["id"]), datetime.fromisoformat(at("15:00"))
    travel(at("09:00"))
    for change in (
        lambda service: service.cancel(booking_id),
        lambda service: service.move(booking_id, later),
    ):
        with pytest.raises(Conflict, match="too late"):
            await as_customer(shop, change)
    checked(await act(shop, booking, "cancel"))


async def test_came_after_all_takes_the_time_back(shop, travel):
    booking = await booked(shop, "09:00", "colour")
    travel(at("09:15"))
    checked(await act(shop, booking, "no-show"))
    assert at("09:30") in await shop.slots(TUESDAY)
    checked(await act(shop, booking, "complete"))
    assert (await shop.slots(TUESDAY))[0] == at("10:30")
    assert (await shop.book(at("09:30"), override=True)).status_code == 409


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"service": "cut", "staff": "ben"}, {"service": "cut", "staff": "ben"}),
        ({"service": "hire", "staff": "ben"}, {"service": "hire", "staff": "ana"}),
    ],
    ids=["person", "room"],
)
async def test_came_after_all_is_refused_while_the_time_is_someone_elses(open_shop, travel, first, second):
    shop = await open_shop(**STUDIO)
    booking = await booked(shop, "13:00", **first)
    travel(at("13:15"))
    checked(await act(shop, booking, "no-show"))
    walk_in = await booked(shop, "13:30", **second)
    refusal = await act(shop, booking, "complete")
    assert refusal.status_code == 409 and "gone to someone else" in refusal.text
    assert len(await shop.items("bookings?status=no_show")) == 1

    checked(await act(shop, walk_in, "cancel"))
    assert checked(await act(shop, booking, "complete"))["status"] == "completed"


async def test_came_after_all_needs_its_seats(open_shop, travel):
    shop = await open_shop(**STUDIO)
    seats = await booked(shop, "10:00", "yoga", seats=3)
    travel(at("10:05"))
    checked(await act(shop, seats, "no-show"))
    walk_in = await booked(shop, "10:00", "yoga", override=True)
    assert (await act(shop, seats, "complete")).status_code == 409
    checked(await act(shop, walk_in, "cancel"))
    checked(await act(shop, seats, "complete"))


async def test_came_after_all_stays_with_someone_who_has_left(open_shop, travel):
    shop = await open_shop(staff=ANA_AND_BEN)
    booking = await booked(shop, "09:00", "colour", staff="ben")
    travel(at("09:15"))
    checked(await act(shop, booking, "no-show"))
    await shop.change(staff=ANA_AND_BEN[:1])
    assert checked(await act(shop, booking, "complete"))["staff"] == "ben"
    assert at("09:30") in await shop.slots(TUESDAY)
