"""Several services, other people, and the waitlist."""

import pytest

from deskbell.bookings.waitlist import list_waitlist
from deskbell.infra import clock
from tests.support.bookings import ANA_AND_BEN
from tests.support.shop import USUAL


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


async def test_a_visit_shows_each_services_person_length_and_price(open_shop):
    services = [
        {
            "key": "cut",
            "name": "Haircut",
            "minutes": 30,
            "price": "35.00",
            "by_staff": [{"staff": "ben", "minutes": 45, "price": "50.00"}],
        },
        {"key": "colour", "name": "Colour", "minutes": 90, "price": "80.00", "staff": ["ana"]},
    ]
    shop = await open_shop(
        services=services, staff=[{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]
    )
    visitor = await shop.visitor()
    shown = (
        await visitor.say("A colour and a haircut with Ben on Tuesday at 9. Mia Roy, mia@example.com")
    ).summary
    assert (shown["Colour"], shown["Haircut"]) == ("Ana · 1 hour 30 min · €80.00", "Ben · 45 min · €50.00")
    assert (shown["Time"], shown["Price"]) == ("09:00 – 11:15", "€130.00")
    assert (await visitor.say("how much is it?")).says(
        "fact_together", duration="2 hours 15 min", price="€130.00"
    )
    assert (await visitor.tap("change", "remove:colour")).summary["Time"] == "09:00 – 09:45"


async def test_the_booking_has_the_childs_name_and_the_contact_the_parents(shop, visitor):
    await visitor.reach_confirm("Tuesday at 10")
    await visitor.say("it's for my son", "Leo Roy", "yes")
    (booking,) = await shop.items("bookings")
    assert (booking["name"], booking["email"]) == ("Leo Roy", "mia@example.com")
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT name FROM contacts") == "Mia Roy"


async def test_the_waitlist_is_offered_for_taken_times_only(shop, visitor):
    await shop.book("2027-03-09T10:00:00+01:00")
    await visitor.reach_slots()
    assert "waitlist" not in (await visitor.say("Tuesday at 11pm")).chips
    assert "waitlist" in (await visitor.say("Tuesday at 10am")).chips
    reply = await visitor.say("can you put me on the waiting list?")
    assert reply.step is None and reply.says("waitlist_no_mail")
    async with shop.transaction() as tx:
        (entry,) = await list_waitlist(tx, await shop.business(), clock.now())
    assert entry.wish.earliest == entry.wish.latest
    assert entry.wish.latest.isoformat() == "2027-03-09T10:00:00+01:00"


@pytest.mark.parametrize(
    "said",
    [
        ["Haircut with Ben and colour with Ana on Tuesday at 9"],
        ["I'd like to book Ben for a haircut and Ana for a colour on Tuesday at 9"],
        ["A haircut and a colour with Ben on Tuesday at 9", "yes, haircut with Ben and colour with Ana"],
        ["Haircut with Ana and colour with Ben on Tuesday at 9", "Ben for the haircut, Ana for the colour"],
    ],
)
async def test_each_service_can_have_its_own_person(open_shop, said):
    shop = await open_shop(staff=ANA_AND_BEN)
    visitor = await shop.visitor()
    await visitor.say(said[0], "Mia Roy, mia@example.com", *said[1:], "yes")
    (booking,) = await shop.items("bookings")
    assert [(each["service"], each["staff"]) for each in booking["lines"]] == [
        ("cut", "ben"),
        ("colour", "ana"),
    ]


async def test_a_person_named_for_a_service_that_they_do_not_do_is_refused(open_shop):
    cut, colour = USUAL["services"]
    shop = await open_shop(staff=ANA_AND_BEN, services=[cut, colour | {"staff": ["ana"]}])
    reply = await (await shop.visitor()).say("Haircut with Ana and colour with Ben please")
    assert reply.says("staff_cannot", staff="Ben", service="Colour", others="Ana")


async def test_one_person_named_later_does_it_all(open_shop):
    visitor = await (await open_shop(staff=ANA_AND_BEN)).visitor()
    await visitor.say("Haircut with Ben and colour with Ana on Tuesday at 9", "Mia Roy, mia@example.com")
    assert (await visitor.say("actually with Ben")).summary["With"] == "Ben"
