"""A model helps with hard messages, and a bad one can do no harm."""

import asyncio
import json
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from litestar import Response

from deskbell.llm.client import UsageMeter
from deskbell.llm.schemas import LLMUnavailable, TokenUsage
from tests.support.llm import completion, form

HARD = "el martes que viene a las tres de la tarde"
TUESDAY = form(when=(HARD, "next Tuesday at 3pm"))
BOOK_IT = {"id": "1", "type": "function", "function": {"name": "create_booking", "arguments": "{}"}}

BAD_MODELS = {
    "is down": lambda _: Response({"error": {"message": "no"}}, status_code=500),
    "refuses": lambda _: completion({"refusal": "I can't help with that."}),
    "returns rubbish": "}{ not json",
    "returns no choices": lambda _: Response({"choices": []}, status_code=200),
    "nests without end": "[" * 100_000,
    "calls create_booking": lambda _: completion({"tool_calls": [BOOK_IT]}, "tool_calls"),
    "names create_booking": json.dumps(form("create_booking", "yes")),
    "always hears a yes": form("yes"),
    "always gives up": form("drop", "later", "cancel"),
    "always moves a booking": form("move"),
    "invents everything": form(
        "yes", chosen=["colour"], svc=("a colour", "colour"), name="Eve Adams", when=("friday", "friday at 9")
    ),
    "never answers": lambda _: asyncio.sleep(1, ""),
}


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00+01:00")


@pytest.fixture(autouse=True)
def hard_is_not_understood(read_as):
    read_as(HARD)


@pytest.fixture
def reach_slots(model, read_as):
    """With a message that the local reader is sure of, so that the model is not asked on the way."""
    details = read_as("Mia Roy, mia@example.com", name="Mia Roy")

    async def reach(visitor):
        await visitor.tap("service:cut")
        return await visitor.say(details)

    return reach


async def usage(shop):
    async with shop.transaction() as tx:
        rows = await tx.sql.fetch("SELECT purpose, calls, input_tokens, output_tokens FROM model_usage")
    return [tuple(row) for row in rows]


async def test_spanish_is_read_through_the_model_and_dated_by_code(model, read_as, shop, visitor):
    model.reading = form("book", svc=("cortarme el pelo", "cut"), chosen=["cut"])
    assert (await visitor.say(read_as("quisiera cortarme el pelo"))).step == "contact"
    model.reading = form(name="Lucía Pérez")
    assert (await visitor.say(read_as("me llamo Lucía Pérez, lucia@example.com"))).step == "slots"
    model.reading = form(when=(HARD, "Tuesday at 3pm"))
    summary = (await visitor.say(HARD)).summary
    assert (summary["Name"], summary["Date"]) == ("Lucía Pérez", "Tuesday 9 March 2027")
    model.reading = form("yes")
    await visitor.say("sí")
    assert [each["start"] for each in await shop.items("bookings")] == ["2027-03-09T15:00:00+01:00"]


async def test_it_is_called_only_when_the_local_reader_is_unsure_and_once_a_message(
    model, read_as, reach_slots, shop, visitor
):
    await visitor.say(read_as("hello", hello=1))
    await reach_slots(visitor)
    assert model.readings == []
    model.reading = TUESDAY
    assert (await visitor.say(HARD)).step == "confirm"
    (request,) = model.readings
    assert request["response_format"]["json_schema"]["strict"]
    assert await usage(shop) == [("reading", 1, 100, 20)]


async def test_it_is_called_in_every_state_and_told_what_was_asked(model, reach_slots, visitor):
    async def situation():
        await visitor.say(HARD)
        instructions, message = model.readings.pop()["messages"]
        assert (message["content"], model.readings) == (HARD, [])
        return json.loads(instructions["content"].rpartition("The chat: ")[2])

    opening = await situation()
    assert (opening["they_were_asked"], [*opening["services"]]) == ("nothing", ["cut", "colour"])
    await visitor.tap((await reach_slots(visitor)).times[0]["id"])
    summary = await situation()
    assert summary["they_were_asked"] == "to confirm the summary"
    assert {"customer": HARD} in summary["last_turns"]
    await visitor.tap("confirm")
    assert "booking is made" in (await situation())["they_were_asked"]


async def test_a_hard_message_with_a_question_still_makes_one_reading(model, read_as, reach_slots, visitor):
    await reach_slots(visitor)
    question = read_as("¿dónde están ustedes?")
    model.reading = form("location", q=(question, "Where are you?"))
    assert "4 Mill Lane" in (await visitor.say(question)).text
    assert len(model.readings) == 1


@pytest.mark.parametrize("fault", BAD_MODELS)
async def test_a_bad_model_books_nothing_and_strands_nobody(model, configure, read_as, shop, visitor, fault):
    if fault == "never answers":
        configure(model_read_seconds=0.5)
    model.reading = model.reply = BAD_MODELS[fault]
    await visitor.tap("service:cut")
    await visitor.say(read_as("pues no lo tengo muy claro todavía"))
    await visitor.say(read_as("Mia Roy, mia@example.com", name="Mia Roy"))
    shown = (await visitor.say(read_as("Wednesday at 10", when="Wednesday at 10"))).summary
    reply = await visitor.say(read_as("tengo que pensarlo un poco"))
    assert len(model.readings) == 2 or fault == "never answers"
    assert (reply.step, await shop.items("bookings")) == ("confirm", [])
    assert reply.summary in (shown, {})

    await visitor.tap(*["book"] * ("confirm" not in reply.chips), "confirm")
    (booking,) = await shop.items("bookings")
    assert (booking["service"], booking["name"], booking["email"], booking["start"]) == (
        *("cut", "Mia Roy", "mia@example.com", "2027-03-10T10:00:00+01:00"),
    )


@pytest.mark.parametrize(
    ("local", "acts", "books"),
    [
        ({"yes": 0.6}, ["yes"], True),
        ({"yes": 0.6}, ["maybe"], False),
        ({"yes": 0.4}, ["yes"], False),
        ({"yes": 0.6, "maybe": 0.6}, ["yes"], False),
        ({"yes": 0.6, "when": "Friday"}, ["yes"], False),
    ],
    ids=str,
)
async def test_its_yes_counts_only_if_the_local_reader_leans_to_a_plain_one(
    model, read_as, shop, visitor, local, acts, books
):
    await visitor.reach_confirm("Wednesday at 10")
    model.reading = form(*acts)
    await visitor.say(read_as("right you are Friday" if "when" in local else "right you are", **local))
    assert len(await shop.items("bookings")) == books


@pytest.mark.parametrize("act", ["yes", "cancel"])
async def test_its_word_alone_cancels_no_booking(model, read_as, shop, visitor, act):
    await visitor.reach_confirm("Wednesday at 10")
    await visitor.tap("confirm")
    assert (await visitor.say(read_as("cancel my booking", cancel=1))).step == "confirm"
    model.reading = form(act)
    await visitor.say(read_as("tengo que pensarlo un poco", cancel=0.1))
    assert [each["status"] for each in await shop.items("bookings")] == ["confirmed"]


@pytest.mark.parametrize(
    ("acts", "chip"), [(["human"], "human"), (["drop"], "cancel"), (["drop", "later"], "cancel")]
)
async def test_it_can_only_recommend_a_person_or_giving_up(model, read_as, reach_slots, visitor, acts, chip):
    await reach_slots(visitor)
    model.reading = form(*acts)
    reply = await visitor.say(read_as("prefiero hacerlo de otra manera"))
    assert (reply.status, reply.step, chip in reply.chips) == ("open", "slots", True)


@pytest.mark.parametrize("act", ["human", "urgent"])
async def test_it_cannot_silence_a_call_for_help(model, read_as, visitor, act):
    model.reading = form("hello")
    reply = await visitor.say(read_as("hello, somebody come quickly", hello=0.5, **{act: 0.95}))
    assert model.readings
    assert reply.status == "escalated" or "human" in reply.chips


async def test_a_danger_that_only_it_can_read_gets_advice(model, read_as, visitor):
    model.reading = form("gas")
    reply = await visitor.say(read_as("huele mucho a gas en la cocina"))
    assert (reply.status, "gas" in str(reply.messages)) == ("escalated", True)


async def test_no_act_of_its_own_ends_a_case(company, model, read_as):
    for act in ("solved", "yes", "drop", "cancel", "human", "angry", "demand"):
        visitor = await company.case("the charts on my dashboard are blank")
        model.reading = form(act)
        assert (await visitor.say(read_as("tengo que pensarlo un poco"))).case, act
        model.reading = form()


async def test_it_is_offered_the_helpdesks_acts_only_in_agent_mode(company, model):
    for mode in ("ask", "agent"):
        await (await company.visitor(mode=mode)).say(HARD)
        schema = model.readings[-1]["response_format"]["json_schema"]["schema"]
        assert ("ticket" in schema["properties"]["acts"]["items"]["enum"]) == (mode == "agent")


async def test_a_failing_server_is_left_alone_for_a_while(model, reach_slots, shop, travel):
    async def hard_message():
        await reach_slots(visitor := await shop.visitor())
        return await visitor.say(HARD)

    model.reading = BAD_MODELS["is down"]
    for _ in range(5):
        await hard_message()
    assert len(model.readings) == 3
    model.reading = TUESDAY
    travel(datetime.now(UTC) + timedelta(seconds=31))
    assert (await hard_message()).step == "confirm"
    assert await usage(shop) == [("reading", 4, 100, 20)]


async def test_a_business_over_its_budget_carries_on_locally_and_spends_nobody_elses(
    model, configure, open_shop, reach_slots
):
    shop = await open_shop()
    spender, other = await shop.visitor(), await (await open_shop()).visitor()
    configure(model_tokens_per_day=10_000)
    model.reading = TUESDAY
    await reach_slots(spender)
    assert (await spender.say(HARD)).step == "confirm"
    async with shop.transaction() as tx:
        await tx.sql.execute("UPDATE model_usage SET input_tokens = 9500")
    await spender.say(HARD)
    assert len(model.readings) == 1
    await reach_slots(other)
    assert (await other.say(HARD)).step == "confirm"
    assert (await spender.tap("confirm")).step == "done"


async def test_one_visitor_cannot_spend_the_days_budget_hour_by_hour(shop, configure, travel):
    configure(rate_limits="on")
    account, granted = UsageMeter(date(2027, 3, 8), "reading", "small"), 0
    for hour in range(0, 8, 2):
        travel(f"2027-03-08T0{hour}:00Z")
        async with shop.transaction() as tx:
            with suppress(LLMUnavailable):
                while True:
                    await account.reserve(tx, TokenUsage(1500, 1000), 500_000, "192.0.2.7")
                    granted += 1
    assert 60 < granted <= 100
    async with shop.transaction() as tx:
        await account.reserve(tx, TokenUsage(1500, 1000), 500_000, "192.0.2.8")
