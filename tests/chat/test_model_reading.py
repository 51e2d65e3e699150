"""A model helps with hard messages, and a bad one can do no harm."""

import json
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from litestar import Response

from deskbell.infra.model.breaker import ModelUnavailable
from deskbell.infra.model.budget import Account, Tokens
from tests.support.model import completion

HARD = "el martes que viene a las tres de la tarde"
TUESDAY = {"when_words": HARD, "when_english": "next Tuesday at 3pm"}
BOOK_IT = {"id": "1", "type": "function", "function": {"name": "create_booking", "arguments": "{}"}}

BAD_MODELS = {
    "is down": lambda _: Response({"error": {"message": "no"}}, status_code=500),
    "refuses": lambda _: completion({"refusal": "I can't help with that."}),
    "returns rubbish": "}{ not json",
    "returns no choices": lambda _: Response({"choices": []}, status_code=200),
    "nests without end": "[" * 100_000,
    "calls create_booking": lambda _: completion({"tool_calls": [BOOK_IT]}, "tool_calls"),
    "names create_booking": json.dumps({"tool": "create_booking", "intent": "yes"}),
    "always hears a yes": {"intent": "yes"},
    "invents everything": {
        "intent": "yes",
        "service": "colour",
        "choice_words": "a colour",
        "name": "Eve Adams",
        "email": "eve@example.com",
        "phone": "0113 496 0000",
        "when_words": "friday",
        "when_english": "friday at 9",
    },
    "never answers": None,
}


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00+01:00")


async def usage(shop):
    async with shop.transaction() as tx:
        rows = await tx.sql.fetch("SELECT purpose, calls, input_tokens, output_tokens FROM model_usage")
    return [tuple(row) for row in rows]


async def test_spanish_is_read_through_the_model_and_dated_by_code(model, shop, visitor):
    await visitor.tap("book")
    model.reply = {"service": "cut", "choice_words": "cortarme el pelo"}
    assert (await visitor.say("quisiera cortarme el pelo")).step == "contact"
    model.reply = {"name": "Lucía Pérez", "email": "lucia@example.com"}
    assert (await visitor.say("me llamo Lucía Pérez, mi correo es lucia@example.com")).step == "slots"
    model.reply = TUESDAY | {"when_english": "Tuesday at 3pm"}
    summary = (await visitor.say(HARD)).summary
    assert (summary["Name"], summary["Date"]) == ("Lucía Pérez", "Tuesday 9 March 2027")
    await visitor.say("sí")
    assert [each["start"] for each in await shop.items("bookings")] == ["2027-03-09T15:00:00+01:00"]


async def test_it_is_called_only_in_a_flow_when_unsure_and_once_a_message(model, shop, visitor):
    await visitor.say(HARD, "hello")
    await visitor.reach_confirm("Wednesday at 10")
    assert model.requests == []
    model.reply = TUESDAY
    await visitor.say(HARD)
    assert len(model.requests) == 1
    assert model.requests[0]["response_format"]["json_schema"]["strict"]
    assert await usage(shop) == [("reading", 1, 100, 20)]


async def test_a_hard_message_with_a_question_still_makes_one_reading(model, shop, visitor):
    await visitor.reach_slots()
    model.reply = {"question": "Where are you?", "topic": "address"}
    assert "4 Mill Lane" in (await visitor.say("¿dónde están ustedes?")).text
    assert len(model.requests) == 1


@pytest.mark.parametrize("fault", BAD_MODELS)
async def test_a_bad_model_books_nothing_and_strands_nobody(model, configure, shop, visitor, fault):
    if BAD_MODELS[fault] is None:
        configure(model_read_seconds=0.5)
        model.released.clear()
    model.reply = BAD_MODELS[fault] or ""
    await visitor.tap("service:cut")
    await visitor.say("pues no lo tengo muy claro todavía")
    await visitor.say("Mia Roy, mia@example.com")
    shown = (await visitor.say("Wednesday at 10")).summary
    reply = await visitor.say("tengo que pensarlo un poco")
    assert len(model.requests) == 2 or (BAD_MODELS[fault] is None and len(model.requests) < 2)
    assert (reply.step, reply.summary, await shop.items("bookings")) == ("confirm", shown, [])

    await visitor.tap("confirm")
    (booking,) = await shop.items("bookings")
    assert (booking["service"], booking["name"], booking["email"], booking["start"]) == (
        *("cut", "Mia Roy", "mia@example.com", "2027-03-10T10:00:00+01:00"),
    )


@pytest.mark.parametrize("intent", ["human", "cancel"])
async def test_it_can_only_recommend_a_person_or_giving_up(model, visitor, intent):
    await visitor.reach_slots()
    model.reply = {"intent": intent}
    reply = await visitor.say("prefiero hacerlo de otra manera")
    assert (reply.status, reply.step, intent in reply.chips) == ("open", "slots", True)


async def test_a_failing_server_is_left_alone_for_a_while(model, shop, travel):
    async def hard_message():
        visitor = await shop.visitor()
        await visitor.reach_slots()
        return await visitor.say(HARD)

    model.reply = BAD_MODELS["is down"]
    for _ in range(5):
        await hard_message()
    assert len(model.requests) == 3
    model.reply = TUESDAY
    travel(datetime.now(UTC) + timedelta(seconds=31))
    assert (await hard_message()).step == "confirm"
    assert await usage(shop) == [("reading", 4, 100, 20)]


async def test_a_business_over_its_budget_carries_on_locally_and_spends_nobody_elses(
    model, configure, open_shop
):
    configure(model_tokens_per_day=1600)
    model.reply = TUESDAY
    spender, other = await (await open_shop()).visitor(), await (await open_shop()).visitor()
    await spender.reach_slots()
    await spender.say(*[HARD] * 6)
    assert 0 < (spent := len(model.requests)) < 6
    await other.reach_slots()
    assert (await other.say(HARD)).step == "confirm"
    assert len(model.requests) == spent + 1
    assert (await spender.tap("confirm")).step == "done"


async def test_one_visitor_cannot_spend_the_days_budget_hour_by_hour(shop, configure, travel):
    configure(rate_limits="on")
    account, granted = Account(date(2027, 3, 8), "reading", "small"), 0
    for hour in range(0, 8, 2):
        travel(f"2027-03-08T0{hour}:00Z")
        async with shop.transaction() as tx:
            with suppress(ModelUnavailable):
                while True:
                    await account.reserve(tx, Tokens(1500, 1000), 500_000, "192.0.2.7")
                    granted += 1
    assert 60 < granted <= 100
    async with shop.transaction() as tx:
        await account.reserve(tx, Tokens(1500, 1000), 500_000, "192.0.2.8")
