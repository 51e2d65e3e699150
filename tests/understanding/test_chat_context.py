"""Readings that depend on what the chat tells the reader: the locale, the hours, the step."""

import pytest

MONDAY = "2027-03-08T{}+01:00"


@pytest.fixture(autouse=True)
def monday_morning(travel):
    travel(MONDAY.format("08:00"))


@pytest.mark.parametrize(("locale", "day"), [("en-GB", "2027-06-04"), ("en-US", "2027-04-06")])
async def test_a_numeric_date_follows_the_locale(open_shop, locale, day):
    shop = await open_shop(locale=locale)
    visitor = await shop.visitor()
    await visitor.reach_confirm("4/6 at 10am")
    await visitor.say("yes")
    assert [each["start"] for each in await shop.items("bookings")] == [f"{day}T10:00:00+02:00"]


@pytest.mark.parametrize("text", ["skip", "don't have one", "not right now"])
async def test_a_photo_is_declined_in_words(open_shop, text):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    await visitor.tap("service:leak", "answer:urgency:flexible")
    assert (await visitor.say("14 Elm Road, Leeds")).step == "photo"
    assert (await visitor.say(text)).step == "contact"


async def test_the_first_is_the_first_time_on_offer(shop, visitor):
    offer = await visitor.reach_slots()
    await visitor.say("the first", "yes")
    assert [each["start"] for each in await shop.items("bookings")] == [offer.times[0]["start"]]


@pytest.mark.parametrize(
    ("now", "text", "day"),
    [
        ("12:00", "Monday", "2027-03-08"),
        ("17:30", "Monday", "2027-03-15"),
        ("17:30", "this Monday", "2027-03-15"),
        ("12:00", "Monday afternoon", "2027-03-08"),
        ("13:00", "Monday morning", "2027-03-15"),
        ("12:00", "Monday at 10 or 11", "2027-03-15"),
        ("17:30", "today", "2027-03-09"),
    ],
)
async def test_todays_weekday_is_next_weeks_once_it_is_too_late(visitor, travel, now, text, day):
    travel(MONDAY.format(now))
    await visitor.reach_slots()
    assert (await visitor.say(text)).times[0]["start"].startswith(day)


async def test_someone_working_late_keeps_today_open(open_shop, travel):
    shop = await open_shop(staff=[{"key": "ana", "name": "Ana", "hours": {"mon": ["12:00-21:00"]}}])
    travel(MONDAY.format("17:30"))
    visitor = await shop.visitor()
    await visitor.reach_slots()
    assert (await visitor.say("Monday")).times[0]["start"].startswith("2027-03-08")


async def test_a_question_about_saturdays_is_answered_for_the_next(open_shop):
    shop = await open_shop(hours={"mon-fri": ["09:00-17:00"], "sat": ["10:00-13:00"]})
    reply = await (await shop.visitor()).say("Are you open on Saturdays?")
    assert "Saturday 13 March" in reply.text
    assert "10:00" in reply.text
    assert "17:00" not in reply.text


async def test_a_side_question_does_not_lose_the_stylist(open_shop):
    staff = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]
    visitor = await (await open_shop(template="salon", staff=staff)).visitor()
    await visitor.tap("service:cut")
    reply = await visitor.say("Ben. Is there parking?", "Mia Roy, mia@example.com", "Friday at 3")
    assert reply.summary["Stylist"] == "Ben"


async def test_saying_how_urgent_it_is_keeps_the_time_asked_for(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    await visitor.say("Leak repair on Thursday at 3. Mia Roy, mia@example.com, +49 431 555 0111")
    reply = await visitor.say("next day or two", "14 Elm Road, Leeds", "skip")
    assert (reply.summary["Date"], reply.summary["Arrival"]) == ("Thursday 11 March 2027", "15:00 – 17:00")


async def test_a_time_in_a_named_zone_is_booked_at_that_moment(shop, visitor):
    await visitor.reach_slots()
    await visitor.say("Friday at 2pm London time", "yes")
    assert [each["start"] for each in await shop.items("bookings")] == ["2027-03-12T15:00:00+01:00"]


@pytest.mark.parametrize("text", ["Friday 2pm Narnia time", "haf 10 friday", "friday aftwr 2pm"])
async def test_a_doubtful_time_is_offered_and_not_chosen(visitor, text):
    await visitor.reach_slots()
    reply = await visitor.say(text)
    assert not reply.summary
    assert {each["start"][:10] for each in reply.times} == {"2027-03-12"}


@pytest.mark.parametrize(
    "text",
    [
        "no need to cancel, book it",
        "can I cancel later?",
        "yes please call 30 minutes before",
        "I have a dentist appointment at 2 so that works",
    ],
)
async def test_a_remark_leaves_the_summary_as_it_is(shop, visitor, text):
    await visitor.reach_confirm("Friday at 4pm")
    await visitor.say(text, "yes")
    assert [each["start"] for each in await shop.items("bookings")] == ["2027-03-12T16:00:00+01:00"]


async def test_refusing_the_day_offers_the_days_around_it(visitor):
    await visitor.reach_confirm("22 April at 10am")
    days = {each["start"][:10] for each in (await visitor.say("not thursday")).times}
    assert days == {f"2027-04-{day}" for day in (19, 20, 21, 23, 24, 25)}


@pytest.mark.parametrize("text", ["April Beard april@example.com", "april beard, april@example.com"])
async def test_a_surname_is_no_service(open_shop, text):
    services = [
        {"key": "cut", "name": "Haircut", "minutes": 30},
        {"key": "beard", "name": "Beard tidy", "minutes": 30, "aliases": ["beard"]},
    ]
    visitor = await (await open_shop(services=services)).visitor()
    await visitor.tap("service:cut")
    summary = (await visitor.say(text, "Friday at 3")).summary
    assert (summary["Service"], summary["Name"].title()) == ("Haircut", "April Beard")


@pytest.mark.parametrize("text", ["good to know", "great thanks", "makes sense", "that's helpful, thank you"])
async def test_thanks_for_an_answer_is_no_yes_to_the_summary(shop, visitor, text):
    await visitor.reach_confirm()
    reply = await visitor.say("what time do you close?", text)
    assert (reply.step, await shop.items("bookings")) == ("confirm", [])
    assert "Nothing is booked yet" in reply.text


@pytest.mark.parametrize("text", ["yes", "in that case yes", "great, book it", "yes thanks", "ok go ahead"])
async def test_a_yes_after_an_answer_books(visitor, text):
    await visitor.reach_confirm()
    assert (await visitor.say("what time do you close?", text)).step == "done"
