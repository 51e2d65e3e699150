"""An option's notice fits the service that is being booked."""

import pytest

from deskbell.chat.decision import Decision
from deskbell.chat.events.visitor import MessageEvent
from deskbell.conversations.wording import stock_lines
from deskbell.flows.template import stock_template
from deskbell.flows.translation import translate_template

EMERGENCY = stock_template("trades").step("urgency").option("emergency")


@pytest.fixture
async def shop(open_shop):
    return await open_shop(template="trades", services=None)


@pytest.mark.parametrize(
    ("service", "advice"), [("leak", "main valve"), ("heating", "one room warm"), ("quote", "looks unsafe")]
)
async def test_an_emergency_gets_the_advice_for_its_service(visitor, service, advice):
    reply = await visitor.tap(f"service:{service}", "answer:urgency:emergency")
    assert advice in reply.messages[0]["text"]
    assert ("main valve" in reply.text) == (service == "leak")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("ELECTRICAL fault", "the mains"), ("Gas leak check", "smell gas"), ("Bagpipe tuning", "looks unsafe")],
)
def test_a_phrase_fits_from_the_start_of_a_word_and_the_first_notice_wins(name, advice):
    assert advice in EMERGENCY.notice_for([name])


async def test_the_water_advice_is_given_once_in_a_turn(visitor, monkeypatch):
    async def hears_a_flood(event, chat):
        return Decision(caution="advice_flood", urgent_option=EMERGENCY)

    await visitor.tap("service:leak")
    monkeypatch.setattr(MessageEvent, "decide", hears_a_flood)
    assert (await visitor.say("…")).text.count("main valve") == 1


@pytest.mark.parametrize("language", ["es", "fr", "de"])
def test_the_water_advice_is_the_chats_own_line_so_that_a_repeat_is_noticed(language):
    option = translate_template(stock_template("trades"), language).step("urgency").option("emergency")
    assert option.notice_for(["Leak repair"]) == stock_lines(language)["advice_flood"]
