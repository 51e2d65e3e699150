"""Answers, notes and dangers in the visitor's own words, none of which may be refused or dropped."""

import pytest

from deskbell.flows.template import stock_template_names
from tests.support.bookings import ANA_AND_BEN
from tests.support.shop import TRADES_AT_SET_TIMES
from tests.support.tool_calls import emails_to
from tests.support.wording import NOT_KNOWN

MIA = "Mia Roy, mia@example.com, 0151 9876 5432"
ADDRESS = "14 Elm Road, Leeds LS6 2AB"
ALLERGIES = {"kind": "text", "key": "allergies", "label": "Allergies", "ask": "Any allergies?"}
LENGTH = {
    "kind": "choice",
    "key": "length",
    "label": "Hair",
    "ask": "How long is your hair?",
    "options": [{"key": "short", "label": "Above the chin"}, {"key": "long", "label": "Shoulder length"}],
}


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


@pytest.fixture
async def plumber(open_shop):
    return await open_shop(template="trades", services=TRADES_AT_SET_TIMES)


def asking(step):
    rest = [{"kind": kind} for kind in ("contact", "slots", "confirm")]
    return {"name": "Mine", "steps": [{"kind": "service"}, step, *rest]}


async def finish(visitor):
    """Taps on from wherever the booking stands to its summary."""
    while (last := visitor.last).step != "confirm":
        if typed := {"address": ADDRESS, "contact": MIA}.get(last.step):
            await visitor.say(typed)
        else:
            onward = ("answer:urgency:flexible", "skip", "service:leak", *(each["id"] for each in last.times))
            await visitor.tap(next(chip for chip in onward if chip in last.chips))
        assert visitor.last.step != last.step, visitor.last.text
    return visitor.last


async def assert_it_reaches_everyone(visitor, words):
    shop = visitor.shop
    assert words in " ".join((await finish(visitor)).summary.values())
    assert (await visitor.tap("confirm")).step == "done"
    (booking,) = await shop.items("bookings")
    assert words in " ".join(each["value"] for each in booking["answers"])
    assert words in (await emails_to(shop, shop.owner_email))[-1]


@pytest.mark.parametrize("answer", ["No", "None", "nope, none that I know of"])
async def test_no_is_an_answer_to_an_owners_open_question(open_shop, answer):
    visitor = await (await open_shop(template=asking(ALLERGIES))).visitor()
    await visitor.tap("service:cut")
    reply = await visitor.say(answer)
    assert (reply.step, reply.status) == ("contact", "open")
    assert (await finish(visitor)).summary["Allergies"] == answer


async def test_yes_to_a_photo_is_told_how_to_add_one(plumber):
    visitor = await plumber.visitor()
    await visitor.tap("service:leak", "answer:urgency:flexible")
    reply = await visitor.say(ADDRESS, "yes", "yes", "yes")
    assert (reply.step, reply.status) == ("photo", "open")
    assert reply.says("how_to_photo")


@pytest.mark.parametrize("answer", ["asap", "ASAP please", "as soon as possible"])
async def test_asap_says_how_urgent_it_is(plumber, answer):
    visitor = await plumber.visitor()
    await visitor.tap("service:leak")
    assert (await visitor.say(answer)).step == "address"
    assert (await finish(visitor)).summary["Urgency"] != "No rush"


async def test_an_options_label_answers_its_step_early(open_shop):
    visitor = await (await open_shop(template=asking(LENGTH))).visitor()
    assert (await visitor.say("I'd like a haircut, it's shoulder length")).step == "contact"
    assert (await finish(visitor)).summary["Hair"] == "Shoulder length"


@pytest.mark.parametrize("at_the_summary", [False, True])
@pytest.mark.parametrize(
    ("text", "kept"),
    [("We have a big dog", "big dog"), ("please call before you come", "call before"), ("Apt 5C", "Apt 5C")],
)
async def test_a_note_reaches_the_summary_the_booking_and_the_owner(plumber, text, kept, at_the_summary):
    visitor = await plumber.visitor()
    await visitor.tap("service:leak", "answer:urgency:flexible")
    await visitor.say(ADDRESS)
    await (finish(visitor) if at_the_summary else visitor.tap("skip"))
    await visitor.say(text)
    await assert_it_reaches_everyone(visitor, kept)


async def test_an_allergy_reaches_the_summary_the_booking_and_the_owner(visitor):
    await visitor.tap("service:colour")
    assert (await visitor.say("I'm allergic to PPD")).status == "open"
    await assert_it_reaches_everyone(visitor, "allergic to PPD")


async def test_the_opening_description_reaches_the_summary_the_booking_and_the_owner(plumber):
    visitor = await plumber.visitor()
    await visitor.say("the pipe under my kitchen sink is dripping, can someone come and look?")
    await assert_it_reaches_everyone(visitor, "under my kitchen sink is dripping")


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("trades", "I need a leak repair at three different addresses"),
        ("salon", "a haircut for me and a colour for my wife"),
    ],
)
async def test_several_visits_are_said_to_be_booked_one_at_a_time(open_shop, template, text):
    visitor = await (await open_shop(template=template, services=None)).visitor()
    reply = await visitor.say(text)
    assert reply.step and reply.says("one_at_a_time", "one_visit_at_a_time")


@pytest.mark.parametrize("day", ["February 30", "31 April"])
async def test_a_day_that_does_not_exist_is_named(visitor, day):
    await visitor.reach_slots()
    reply = await visitor.say(f"can I come on {day}?")
    assert reply.step == "slots"
    assert reply.says("no_such_day", words=day)


@pytest.mark.parametrize("template", stock_template_names())
async def test_a_danger_in_other_words_gets_advice_that_fits_it(open_shop, template):
    shop = await open_shop(template=template, services=None)
    for text, advice in {
        "my lips and tongue are puffing up": "emergency number now",
        "I can't wake her": "medical emergency",
        "there's a hissing from the meter and it stinks in here": "leave the building",
        "flames are coming out of the back of it": "fire",
    }.items():
        reply = await (await shop.visitor()).say(text)
        first = reply.messages[0]
        assert (reply.status, (first["card"] or {}).get("type")) == ("escalated", "notice"), text
        assert advice in first["text"] and "valve" not in reply.text, text


async def test_an_emergency_about_heating_is_not_told_of_the_water_valve(plumber):
    visitor = await plumber.visitor()
    reply = await visitor.tap("service:heating", "answer:urgency:emergency")
    assert "keep one room warm" in reply.text and "valve" not in reply.text


async def test_an_emergency_gets_no_i_dont_know_beside_its_advice(plumber):
    reply = await (await plumber.visitor()).say("no heating and I've got a baby in the house")
    assert reply.status == "escalated"
    assert not reply.says(*NOT_KNOWN) and "valve" not in reply.text


async def test_a_day_asked_about_before_the_booking_is_used(visitor):
    await visitor.say("are you open on Friday?")
    await visitor.tap("book")
    assert {each["start"][:10] for each in (await visitor.reach_slots()).times} == {"2027-03-12"}


async def test_a_person_asked_about_before_the_booking_is_used(open_shop):
    visitor = await (await open_shop(template="salon", staff=ANA_AND_BEN)).visitor()
    await visitor.say("does Ben still work there?")
    await visitor.tap("book", "service:cut")
    assert (await finish(visitor)).summary["Stylist"] == "Ben"


async def test_a_note_given_before_the_booking_is_used(visitor):
    await visitor.say("just so you know, I use a wheelchair")
    await visitor.tap("book", "service:cut")
    await assert_it_reaches_everyone(visitor, "wheelchair")
