from tests.copilot.support import use
from tests.support.shop import checked


async def test_a_cancelled_booking_leaves_its_day(shop, travel):
    travel("2027-03-08T08:00+01:00")
    booking = checked(await shop.book("2027-03-09T10:00:00+01:00"))
    assert [row.customer for row in (await use(shop, "list_bookings", day="2027-03-09")).data.items] == [
        "Kim"
    ]

    done = await use(shop, "cancel_booking", "staff", booking=booking["id"])

    assert [change.what for change in done.changes] == ["Cancelled"]
    assert (await use(shop, "list_bookings", day="2027-03-09")).data.items == []
