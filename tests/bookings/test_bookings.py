import pytest

NINE, TEN = "2027-03-09T09:00:00+01:00", "2027-03-09T10:00:00+01:00"
TWO_STAFF = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]


async def move(shop, booking, start):
    return await shop.admin("POST", f"bookings/{booking.json()['id']}/move", {"start": start})


async def test_a_booking_does_not_block_its_own_move(shop):
    booking = await shop.book("2027-03-09T13:00:00+01:00", "colour")
    moved = await move(shop, booking, "2027-03-09T13:30:00+01:00")
    assert moved.json()["end"] == "2027-03-09T15:00:00+01:00"
    assert "2027-03-09T13:00:00+01:00" in await shop.slots("2027-03-09")


async def test_a_failed_move_keeps_the_original(shop):
    booking = await shop.book(NINE)
    await shop.book(TEN)
    for override in (False, True):
        path = f"bookings/{booking.json()['id']}/move"
        assert (await shop.admin("POST", path, {"start": TEN, "override": override})).status_code == 409
    assert [each["start"] for each in await shop.items("bookings")] == [NINE, TEN]
    assert NINE not in await shop.slots("2027-03-09")


async def test_a_cancelled_booking_blocks_nothing(shop):
    booking = await shop.book(NINE)
    await shop.admin("POST", f"bookings/{booking.json()['id']}/cancel")
    assert (await shop.book(NINE)).status_code == 201
    assert (await move(shop, booking, TEN)).status_code == 409
    assert len(await shop.items("bookings?status=cancelled")) == 1


@pytest.mark.parametrize(
    "start", ["2027-03-09T09:07:00+01:00", "2027-03-09T20:00:00+01:00", "2027-03-07T10:00:00+01:00"]
)
async def test_only_an_override_books_a_time_that_is_not_on_offer(shop, start):
    assert (await shop.book(start)).status_code == 409
    assert await shop.items("bookings") == []
    assert (await shop.book(start, override=True)).status_code == 201
    assert (await shop.book(start, override=True)).status_code == 409


async def test_one_email_can_book_two_people_at_once(open_shop):
    shop = await open_shop(staff=TWO_STAFF)
    for name in ("Ida", "Tom"):
        await shop.book(NINE, name=name, email="parent@example.com")
    assert {(each["name"], each["staff"]) for each in await shop.items("bookings")} == {
        ("Ida", "ana"),
        ("Tom", "ben"),
    }
    assert len(await shop.items("contacts")) == 1


async def test_anyone_is_shared_fairly(open_shop):
    shop = await open_shop(staff=TWO_STAFF)
    assert [(await shop.book(start)).json()["staff"] for start in (NINE, TEN)] == ["ana", "ben"]


async def test_a_booking_keeps_its_terms_when_the_service_changes(shop):
    booking = await shop.book(NINE)
    await shop.change(services=[{"key": "perm", "name": "Perm", "minutes": 120}])
    moved = (await move(shop, booking, TEN)).json()
    assert (moved["service_name"], moved["price"], moved["end"][11:16]) == ("Haircut", "35.00", "10:30")


async def test_the_first_named_person_inherits_the_unnamed_calendar(open_shop):
    shop = await open_shop(staff=None)
    await shop.book(NINE)
    await shop.change(staff=TWO_STAFF)
    assert NINE not in await shop.slots("2027-03-09", staff="ana")
    assert NINE in await shop.slots("2027-03-09", staff="ben")


async def test_a_list_is_read_a_page_at_a_time(shop):
    starts = (await shop.slots("2027-03-09"))[:5]
    for start in starts:
        await shop.book(start)
    first = (await shop.admin("GET", "bookings?limit=3")).json()
    second = (await shop.admin("GET", f"bookings?limit=3&cursor={first['next']}")).json()
    assert [each["start"] for each in first["items"] + second["items"]] == starts
    assert second["next"] is None
    assert (await shop.admin("GET", "bookings?cursor=nonsense")).status_code == 422
