"""Booking as people really put it."""

import pytest

from tests.support.bookings import STUDIO
from tests.support.wording import line

MIA = "Mia Roy, mia@example.com"


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


def service(name, **more):
    return {"key": name.lower().replace(" ", "-"), "name": name, "minutes": 30, **more}


async def test_a_service_is_known_by_the_templates_words_unless_another_has_them(open_shop):
    salon = await open_shop(template="salon", services=[service("Haircut"), service("Beard trim")])
    for text, chosen in {"I need a restyle": "Haircut", "just my beard please": "Beard trim"}.items():
        assert (await (await salon.visitor()).say(text)).text.startswith(chosen)


async def test_a_closed_day_or_a_day_off_is_said_before_any_details_are_asked_for(open_shop):
    staff = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben", "hours": {"sat": ["09:00-12:00"]}}]
    shop = await open_shop(hours={"mon-fri": ["09:00-17:00"]}, staff=staff)
    for text, (key, values) in {
        "haircut on Sunday": ("day_closed", {"day": "on Sunday 14 March"}),
        "haircut sat": ("day_noted", {"day": "on Saturday 13 March"}),
        "haircut with Ben on Tuesday": ("day_off", {"staff": "Ben", "day": "tomorrow"}),
    }.items():
        assert (await (await shop.visitor()).say(text)).says(key, **values)


async def test_the_cheapest_is_found_for_each_service_and_one_can_be_changed_alone(open_shop):
    staff = [{"key": name.lower(), "name": name} for name in ("Ana", "Ben", "Noor")]
    cut = service("Haircut", price="40.00", by_staff=[{"staff": "ben", "price": "30.00"}])
    colour = service("Colour", price="90.00", by_staff=[{"staff": "noor", "price": "70.00"}])
    visitor = await (await open_shop(template="salon", staff=staff, services=[cut, colour])).visitor()
    reply = await visitor.say("haircut and colour Tuesday", "whoever is cheapest", MIA, "at 10")
    assert reply.summary["Stylist"] == "Ben, Noor"
    assert (await visitor.say("Ana for the colour please")).summary["Stylist"] == "Ben, Ana"


async def test_a_time_on_screen_is_chosen_by_pointing_at_it(visitor, open_shop):
    await visitor.reach_slots()
    assert "Tuesday" in (await visitor.say("the tuesday afternoon one")).summary["Date"]
    visitor = await (await open_shop(**STUDIO)).visitor()
    assert "10:00 · Yoga" in (await visitor.say("whats on thursday")).text
    reply = await visitor.say("book me in", MIA, "thursday works", "can I bring my mum too")
    assert (reply.step, reply.summary["Seats"]) == ("confirm", "2")


async def test_an_open_question_keeps_only_its_answer(open_shop):
    firm = await open_shop(
        template="consulting", services=[service("Intro", price="0"), service("Audit", price="90")]
    )
    visitor = await firm.visitor()
    assert (await visitor.say("I'd like to book", "the free one")).step == "goal"
    await visitor.say("as I said, our pricing is a mess. do you sign NDAs?", "200ish", MIA)
    summary = (await visitor.say("Wednesday at 10")).summary
    assert (summary["Service"], summary["Topic"]) == ("Intro", "as I said, our pricing is a mess")
    assert summary["Team size"] == "More than 50"
    plans = "I will come back to the UK in May and need advice"
    assert (await (await firm.visitor()).say("book an intro", plans)).step == "size"
    refusal = await (await firm.visitor()).say("book an intro", "no I don't want a call")
    assert refusal.step is None or (refusal.step == "goal" and "cancel" in refusal.chips)


async def test_a_booking_is_moved_and_cancelled_in_passing(shop, visitor):
    await visitor.reach_confirm("Tuesday at 10")
    assert "10:30" in (await visitor.say("yes", "could we push it back by half an hour?")).summary["Time"]
    assert "10:30" in (await visitor.say("yes", "what time did I book again?")).text
    summary = (await visitor.say("I have a meeting then. can we do wed same time")).summary
    assert summary["Date"].startswith("Wednesday") and summary["Time"].startswith("10:30")
    assert (await visitor.say("actually I dont need the appointment anymore")).says("ask_cancel")
    assert len(await shop.items("bookings")) == 1


async def test_a_tenants_number_is_a_note_and_neither_the_visitors_nor_part_of_the_address(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    await visitor.say("leak repair, no rush", "14 Elm Road, 55414. Tenant is Ali 0151 2345 6789", "skip")
    assert line("contact_phone") in (await visitor.say(MIA)).text
    summary = (await visitor.say("0151 9876 5432", "Wednesday at 10")).summary
    assert summary["Address"] == "14 Elm Road, 55414" and "9876" in summary["Phone"]
    reply = await visitor.say("yes, can you call Ali when you're on the way?")
    assert reply.step == "done"
    assert reply.summary["Note"].startswith("Tenant is Ali 0151 2345 6789; can you call Ali when you're on")
    [owners] = [each for each in await visitor.shop.items("emails") if each["to"] == visitor.shop.owner_email]
    assert "Note: Tenant is Ali" in owners["text"]


async def test_a_service_that_is_refused_is_not_the_answer_to_an_open_question(open_shop):
    garage = await open_shop(template="auto", services=[service("Tire rotation"), service("Oil change")])
    visitor = await garage.visitor()
    assert (await visitor.say("I need new tires")).step in ("service", "vehicle")
    await visitor.tap("service:tire-rotation")
    reply = await visitor.say("I dont want a rotation")
    assert "service:oil-change" in reply.chips
    assert (await visitor.tap("service:oil-change")).step == "vehicle"


async def test_a_couple_keep_both_names_and_a_colleague_does_not_take_the_email(visitor):
    await visitor.say("haircut Tuesday at 10", "Luc and Amy Tremblay, luc@example.com")
    summary = (await visitor.say("yes. can you add my colleague too, lena@example.com")).summary
    assert (summary["Name"], summary["Email"]) == ("Luc and Amy Tremblay", "luc@example.com")


async def test_a_parent_who_comes_too_is_booked_first_and_the_next_follows_on(shop, visitor):
    await visitor.say("haircuts for myself and my two kids", f"{MIA}. kids are Leo and Emma", "Tuesday at 10")
    assert "Attendee" not in visitor.last.summary
    assert (await visitor.say("yes")).says("ask_next_named", name="Leo")
    summary = (await visitor.say("yes", "straight after me")).summary
    assert (summary["Attendee"], summary["Time"][:5]) == ("Leo", "10:30")


async def test_a_second_yes_starts_nothing_and_a_bare_hour_moves_within_the_day(visitor):
    await visitor.reach_confirm("Tuesday at 10")
    assert (await visitor.say("yes", "yes book it")).step == "done"
    summary = (await visitor.say("actually can we push it to 11")).summary
    assert summary["Date"].startswith("Tuesday") and summary["Time"].startswith("11:00")


async def test_fewer_seats_is_neither_a_move_nor_a_cancellation(open_shop):
    for text in ("beth cant make it, can you drop it to 1 spot", "I need to cancel one of the two seats"):
        visitor = await (studio := await open_shop(**STUDIO)).visitor()
        await visitor.say(f"yoga Tuesday at 10 for the two of us. {MIA}", "yes")
        assert (await visitor.say(text)).says("row_changed", label=line("row_seats"), value=1)
        await visitor.say("yes")
        assert [each["seats"] for each in await studio.items("bookings")] == [1]


async def test_what_does_not_answer_a_step_is_not_stored_as_its_answer(open_shop):
    for template, *texts, step in (
        ("consulting", "an intro call", "pricing", "there's 2 partners and 6 staff", "size"),
        ("auto", "an oil change", "i just told you", "vehicle"),
    ):
        visitor = await (await open_shop(template=template, services=None)).visitor()
        assert (await visitor.say(*texts)).step == step
    dentist = await (await open_shop(template="dental", services=None)).visitor()
    assert not (await dentist.say("a check-up", "I was in about 2 years ago")).says("day_noted")
    await dentist.say("been before", "it's not aching", "no", f"{MIA}, 0151 9876 5432")
    assert (await dentist.say("Wednesday at 10")).summary["Pain"] == "No pain"


async def test_my_time_chooses_no_hour_when_the_visitors_zone_is_unknown(open_shop):
    visitor = await (await open_shop(services=[service("Call", remote=True)])).visitor()
    assert (await visitor.say(f"book a call. {MIA}", "Friday 10am my time")).step == "slots"


async def test_whoever_names_themselves_as_the_attendee_is_booked_as_themselves(visitor):
    reply = await visitor.say(
        "haircut Tuesday at 10. It's for Jean-Luc van der Young. Email j@example.com",
        "Jean-Luc van der Young",
    )
    assert reply.summary["Name"] == "Jean-Luc van der Young" and "Attendee" not in reply.summary
