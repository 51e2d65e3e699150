import pytest

from tests.support.wording import line

MONDAY = "2027-03-08T08:00+01:00"


@pytest.fixture(autouse=True)
def monday(travel):
    travel(MONDAY)


async def test_a_booking_by_chips(shop, visitor):
    assert (await visitor.tap("book")).step == "service"
    assert (await visitor.tap("service:cut")).step == "contact"
    offer = await visitor.say("Mia Roy, mia@example.com")
    summary = await visitor.tap(offer.times[0]["id"])
    assert summary.summary == {
        "Service": "Haircut",
        "With": "Ana",
        "Date": "Monday 8 March 2027",
        "Time": "09:00 – 09:30",
        "Time zone": "Berlin time (UTC+01:00)",
        "Where": "4 Mill Lane, Kiel",
        "Price": "€35.00",
        "Name": "Mia Roy",
        "Email": "mia@example.com",
    }
    assert await shop.items("bookings") == []
    done = await visitor.tap("confirm")
    assert done.step == "done"
    assert not done.says("confirmation_coming", "links_sent"), "no mail provider is set up"
    assert [each["start"] for each in await shop.items("bookings")] == [offer.times[0]["start"]]


async def test_a_name_without_an_email_stays_on_contact(visitor):
    reply = await visitor.say("I'd like a haircut", "Mia Roy")
    assert reply.step == "contact"
    assert line("contact_email") in reply.text


async def test_a_visitor_who_leaves_is_a_lead(shop, visitor):
    await visitor.reach_slots()
    assert [(each["name"], each["status"]) for each in await shop.items("contacts")] == [("Mia Roy", "lead")]


@pytest.mark.parametrize(("chip", "email"), [("email:fix", "mia@gmail.com"), ("email:keep", "mia@gmial.com")])
async def test_a_slip_in_a_common_domain_is_asked_about(shop, visitor, chip, email):
    reply = await visitor.reach_slots("mia@gmial.com")
    assert (reply.step, chip in reply.chips) == ("contact", True)
    assert (await visitor.tap(chip)).step == "slots"
    assert [each["email"] for each in await shop.items("contacts")] == [email]


async def test_a_strangers_typing_changes_no_contact_and_reveals_nothing(shop, visitor):
    await visitor.reach_confirm()
    await visitor.tap("confirm")
    stranger = await shop.visitor()
    await stranger.tap("service:cut")
    reply = await stranger.say("mia@example.com")
    assert reply.step == "contact"
    assert "Mia" not in reply.text
    await stranger.say("Eve Black")
    assert [each["name"] for each in await shop.items("contacts")] == ["Mia Roy"]


async def test_what_is_said_early_is_remembered(visitor):
    await visitor.say("Can I book something for Friday at 3?")
    await visitor.tap("service:cut")
    reply = await visitor.say("Mia Roy, mia@example.com")
    assert (reply.summary["Date"], reply.summary["Time"]) == ("Friday 12 March 2027", "15:00 – 15:30")


async def test_a_question_about_a_price_starts_no_flow(visitor):
    reply = await visitor.say("how much is a trim?")
    assert reply.step is None
    assert "€35.00" in reply.text


async def test_a_side_question_is_answered_and_the_step_asked_again(visitor):
    asked = await visitor.tap("service:cut")
    reply = await visitor.say("When are you open?")
    assert "09:00–17:00" in reply.text
    assert reply.text.endswith(asked.text)
    assert reply.question_id == asked.question_id


async def test_starter_values_are_not_quoted(open_shop):
    visitor = await (await open_shop(hours=None)).visitor()
    assert "09:00" not in (await visitor.say("When are you open?")).text


async def test_a_taken_time_brings_the_nearest(shop, visitor):
    await shop.book("2027-03-09T11:30:00+01:00")
    await visitor.reach_slots()
    reply = await visitor.say("tomorrow around 11:30")
    assert [chip["start"][11:16] for chip in reply.times] == ["10:30", "11:00", "12:00", "12:30"]


async def test_a_bare_hour_is_the_one_at_which_the_business_is_open(open_shop):
    visitor = await (await open_shop(hours={"mon-sun": ["18:00-23:00"]})).visitor()
    assert (await visitor.reach_confirm("tomorrow at 9")).summary["Time"] == "21:00 – 21:30"


@pytest.mark.parametrize(("locale", "day"), [("en-GB", "Friday 4 June"), ("en-US", "Tuesday, April 6")])
async def test_numeric_dates_follow_the_locale(open_shop, locale, day):
    visitor = await (await open_shop(locale=locale)).visitor()
    assert (await visitor.reach_confirm("4/6 at 10am")).summary["Date"].startswith(day)


async def test_a_flow_can_start_with_every_chat(open_shop):
    visitor = await (await open_shop(widget={"start_with_booking": True})).visitor()
    assert visitor.last.step == "service"
    assert "service:cut" in visitor.last.chips


async def test_dropping_the_flow_frees_the_time(shop, visitor):
    await visitor.reach_confirm("tomorrow at 10")
    assert "2027-03-09T10:00:00+01:00" not in await shop.slots("2027-03-09")
    assert (await visitor.tap("cancel")).step is None
    assert "2027-03-09T10:00:00+01:00" in await shop.slots("2027-03-09")


async def test_another_booking_can_follow(shop, visitor):
    await visitor.reach_confirm("tomorrow at 10")
    await visitor.tap("confirm", "service:colour")
    await visitor.say("Friday at 11", "yes")
    assert [each["service"] for each in await shop.items("bookings")] == ["cut", "colour"]


async def test_the_day_picker_pages_through_every_free_time(shop, visitor):
    assert (await visitor.request("GET", "/days")).status_code == 409
    await visitor.reach_slots()
    week = (await visitor.request("GET", "/days")).json()
    following = (await visitor.request("GET", "/days", params={"from": week["next"]})).json()
    times = [chip for day in week["days"] + following["days"] for chip in day["times"]]
    assert [chip["start"] for chip in times] == await shop.slots("2027-03-08", "2027-03-21")
    assert (await visitor.tap(times[-1]["id"])).summary["Date"] == "Sunday 21 March 2027"


async def test_a_chat_ends_on_the_template_that_it_began_with(shop, visitor):
    await shop.change(template="trades")
    assert (await visitor.tap("service:cut")).step == "contact"
    assert (await (await shop.visitor()).tap("service:cut")).step == "urgency"
