"""A salon, a plumber and a dentist, from the same few ideas."""

from datetime import datetime

import pytest

from deskbell.availability.visits import build_visit
from deskbell.bookings.schemas import BookingRequest, Customer
from deskbell.bookings.service import BookingService
from deskbell.contacts.schemas import ContactDetails
from tests.support.bookings import ANA_AND_BEN, TUESDAY, act, at, booked, clocks, mail
from tests.support.shop import checked

CUT = {"key": "cut", "name": "Cut", "minutes": 30, "price": "35.00"}
COLOUR = {"key": "colour", "name": "Colour", "minutes": 90, "processing": {"after": 30, "minutes": 30}}
CHAIRS = [{"key": "chair", "name": "Chair", "count": 1}]
REPAIR = {"key": "cut", "name": "Repair", "minutes": 60, "arrival_window": 240, "travel_minutes": 30}


async def test_each_stylist_has_a_length_and_a_price(open_shop):
    slower = CUT | {"by_staff": [{"staff": "ben", "minutes": 60, "price": "50.00"}]}
    shop = await open_shop(staff=ANA_AND_BEN, services=[slower, COLOUR | {"price": "80.00"}])
    assert clocks(await shop.slots(TUESDAY, staff="ben"))[-1] == "16:00"
    visit = await booked(shop, "09:00", staff="ben", then=[{"service": "colour"}])
    assert (visit["service_name"], visit["staff_name"], visit["price"]) == ("Cut + Colour", "Ben", "130.00")
    assert [line["end"] for line in visit["lines"]] == [at("10:00"), at("11:30")]

    visitor = await shop.visitor()
    await visitor.reach_slots()
    summary = (await visitor.say("tomorrow at 2pm with Ben")).summary
    assert (summary["Time"], summary["Price"]) == ("14:00 – 15:00", "€50.00")


@pytest.mark.parametrize(("needs", "free"), [([], ["09:30", "10:30"]), (["chair"], ["10:30", "11:00"])])
async def test_while_colour_sets_the_stylist_is_free_but_the_chair_is_not(open_shop, needs, free):
    shop = await open_shop(resources=CHAIRS, services=[each | {"needs": needs} for each in (CUT, COLOUR)])
    await booked(shop, "09:00", "colour")
    assert clocks(await shop.slots(TUESDAY))[:2] == free


async def test_hygienist_then_dentist_keep_one_chair_and_move_together(open_shop):
    services = [
        CUT | {"key": key, "name": key, "staff": [by], "needs": ["chair"]}
        for key, by in [("clean", "ana"), ("cut", "ben")]
    ]
    shop = await open_shop(staff=ANA_AND_BEN, resources=CHAIRS, services=services)
    await booked(shop, "09:30")
    assert clocks(await shop.slots(TUESDAY, service="clean", then="cut:ben"))[0] == "10:00"
    visit = await booked(shop, "10:00", "clean", then=[{"service": "cut"}])
    moved = checked(await act(shop, visit, "move", start=at("10:30")))
    assert [(each["staff"], each["start"]) for each in moved["lines"]] == [
        ("ana", at("10:30")),
        ("ben", at("11:00")),
    ]
    assert clocks(await shop.slots(TUESDAY))[:3] == ["09:00", "10:00", "11:30"]


async def test_a_window_takes_jobs_until_it_is_full_with_travel_between(open_shop):
    shop = await open_shop(services=[REPAIR])
    assert clocks(await shop.slots(TUESDAY)) == ["09:00", "13:00"]
    jobs = [await booked(shop, "09:00", email="kim@example.com") for _ in range(3)]
    assert clocks(job["start"] for job in jobs) == ["09:30", "11:00", "12:30"]
    assert {(job["arrives_from"], job["arrives_by"]) for job in jobs} == {(at("09:00"), at("13:00"))}
    assert clocks(await shop.slots(TUESDAY)) == ["13:00"]
    assert "Arrival: Between 09:00 and 13:00" in (await mail(shop))[-1]["text"]


async def test_a_request_keeps_its_time_until_it_is_answered(open_shop):
    shop = await open_shop(services=[CUT | {"approval": True}])
    visitor = await shop.visitor()
    await visitor.reach_confirm("tomorrow at 9am")
    reply = await visitor.tap("confirm")
    assert "request" in reply.text
    assert "booked" not in reply.text
    (first,) = await shop.items("bookings?status=awaiting_approval")
    assert (await shop.book(at("09:00"))).status_code == 409
    assert (await mail(shop, to=shop.owner_email))[0]["subject"].startswith("Booking to approve")

    assert checked(await act(shop, first, "approve"))["sequence"] == 0
    assert (await act(shop, first, "decline")).status_code == 409
    second = await booked(shop, "10:00", email="mia@example.com", approved=False)
    assert checked(await act(shop, second, "decline"))["status"] == "cancelled"
    assert at("10:00") in await shop.slots(TUESDAY)
    async with shop.transaction() as tx:
        query = """SELECT kind, invite IS NOT NULL FROM emails WHERE "to" = 'mia@example.com' ORDER BY id"""
        sent = [tuple(row) for row in await tx.sql.fetch(query)]
    assert sent == [("request", False), ("confirmation", True), ("request", False), ("declined", False)]


async def test_a_booking_awaiting_payment_never_lapses_by_itself(shop, travel):
    business, customer = await shop.business(), Customer(attendee=ContactDetails("Kim"))
    start = datetime.fromisoformat(at("09:00"))
    request = BookingRequest(visit=build_visit(business, [("cut", None)]), start=start, customer=customer)
    async with shop.transaction() as tx:
        booking = await BookingService.silent(tx, business).book(request, to_be_paid=True)
    travel("2027-03-08T23:00+01:00")
    assert (await shop.book(at("09:00"))).status_code == 409
    assert await shop.items("bookings") == []
    async with shop.transaction() as tx:
        assert (await BookingService.silent(tx, business).mark_paid(booking.id)).status == "confirmed"


async def test_attendance_is_recorded_once_the_visit_has_begun(shop, travel):
    booking = await booked(shop, "09:00", "colour")
    assert (await act(shop, booking, "no-show")).status_code == 409
    travel(at("09:15"))
    assert checked(await act(shop, booking, "no-show"))["status"] == "no_show"
    assert clocks(await shop.slots(TUESDAY))[0] == "09:30"
    assert checked(await act(shop, booking, "complete"))["status"] == "completed"
    assert (await act(shop, booking, "cancel")).status_code == 409


async def test_one_booking_a_day_is_shared_fairly_too(open_shop):
    shop = await open_shop(staff=ANA_AND_BEN)
    people = [checked(await shop.book(at("09:00", f"2027-03-{day}")))["staff"] for day in range(10, 14)]
    assert people == ["ana", "ben", "ana", "ben"]


async def test_a_booking_goes_to_whoever_is_free_at_the_same_time_and_price(open_shop):
    dearer = CUT | {"by_staff": [{"staff": "cy", "price": "99.00"}]}
    shop = await open_shop(staff=[*ANA_AND_BEN, {"key": "cy", "name": "Cy"}], services=[dearer])
    booking = await booked(shop, "09:10", staff="ana", override=True, email="kim@example.com")
    await booked(shop, "09:00", staff="ben")
    assert (await act(shop, booking, "reassign", staff="ben")).status_code == 409
    given = checked(await act(shop, booking, "reassign"))
    assert (given["staff"], given["start"], given["price"]) == ("cy", at("09:10"), "35.00")
    assert "now with Cy" in (await mail(shop, "change"))[0]["text"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"seats": 2}, "no seats"),
        ({"then": [{"service": "cut"}] * 5}, "then"),
        ({"then": [{"service": "perm"}]}, "perm"),
        ({"timezone": "Mars"}, "Mars"),
        ({"language": "<b>"}, "language"),
    ],
)
async def test_a_bad_visit_names_its_cause(shop, more, cause):
    response = await shop.book(at("09:00"), **more)
    assert response.is_client_error
    assert cause in response.json()["detail"]


async def test_only_the_part_of_whoever_is_ill_is_given_away(open_shop):
    shop = await open_shop(staff=[*ANA_AND_BEN, {"key": "cy", "name": "Cy"}])
    visit = await booked(shop, "09:00", staff="ana", then=[{"service": "cut", "staff": "ben"}])
    await booked(shop, "09:30", staff="ana")
    given = checked(await act(shop, visit, "reassign", instead_of="ben"))
    assert [line["staff"] for line in given["lines"]] == ["ana", "cy"]
