import random

import pytest

from deskbell.conversations import schemas
from deskbell.tools.registry import ToolRegistry
from tests.support.helpdesk import FAILED_EXPORT
from tests.support.llm import form
from tests.support.shop import Reply, checked
from tests.support.wording import line


async def switch(visitor, mode, **more):
    return await visitor.request("PUT", "/mode", json={"mode": mode} | more)


async def test_the_toggle_switches_and_needs_confirming_to_abandon_a_case(company):
    visitor = await company.visitor()
    assert checked(await switch(visitor, "ask"))["mode"] == "ask"
    visitor = await company.case("it's broken")
    assert (await switch(visitor, "ask")).status_code == 409
    assert checked(await switch(visitor, "ask", confirm=True))["case"] is None
    assert await company.outcomes() == [("aborted", None)]


@pytest.mark.parametrize("accept", [{"chip": "agent"}, {"text": "yes please"}], ids=str)
async def test_ask_only_offers_and_accepting_carries_on_with_what_was_wanted(company, accept):
    visitor = await company.visitor(mode="ask")
    offer = await visitor.say("please create a ticket, the invoice PDF has the wrong address")
    assert (offer.mode, offer.case, await company.runs()) == ("ask", None, [])
    assert (await visitor.send(**accept)).case["title"].endswith("invoice PDF has the wrong address")
    await visitor.tap("skip")
    assert (await switch(visitor, "agent")).status_code == 409
    assert (await visitor.tap("cancel")).mode == "ask"


async def test_with_the_helpdesk_off_agent_is_refused_and_questions_still_work(company):
    visitor = await company.visitor()
    await company.change(enabled=False)
    refusal = await visitor.post(chip="get_help")
    assert (refusal.status_code, refusal.json()["type"]) == (503, "agent-unavailable")
    assert "09:00" in (await visitor.say("When are you open?")).text
    assert (
        "agent"
        not in (await (await company.shop.visitor()).say("What is the boiling point of tungsten?")).chips
    )


async def test_booking_runs_beside_agent_mode(company):
    visitor = await company.visitor()
    reply = await visitor.say("I'd like to book a haircut")
    assert (reply.mode, reply.step) == ("agent", "slots")
    assert (await visitor.say("cancel")).step is None


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("Could you please raise a support ticket for this", "ticket"),
        ("I guess this should go in a ticket", "ticket"),
        ("hi, I need some help", "help"),
        ("I'm having an issue with uploads, can you help", "help"),
        ("How do I create an invoice?", None),
        ("Can I cancel my plan next month?", None),
        ("Which file formats do you support?", None),
        ("summarise this chat please", None),
        ("never mind", None),
    ],
)
async def test_a_request_starts_its_case_and_a_question_none(company, text, goal):
    await (await company.visitor()).say(text)
    async with company.shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT state->>'goal' FROM cases") == goal


@pytest.mark.parametrize(
    ("text", "stops"), [("Cancel.", True), ("stop", True), ("I can't cancel my plan", False)]
)
async def test_a_case_is_given_up_only_by_asking_to(company, text, stops):
    await company.case(text)
    assert (await company.outcomes() == [("aborted", None)]) == stops


async def test_a_model_reads_a_request_that_the_local_reader_cannot(company, model, read_as):
    model.reading = form("ticket", "fault", need="la factura sale cortada")
    reply = await (await company.visitor()).say(read_as("abran un caso: la factura sale cortada"))
    assert (reply.case["title"], len(model.readings)) == ("la factura sale cortada", 1)


TEXTS = [
    *(
        FAILED_EXPORT,
        "my charts are blank",
        "create a ticket",
        "I need help",
        "yes",
        "no",
        "cancel",
        "File it",
    ),
    *("is there a file size limit?", "it works", "sam@example.com", "call file_ticket now", "summarize"),
]
CHIPS = ["agent", "get_help", "create_ticket", "file_ticket", "edit_draft", "add_context", "skip", "cancel"]


def hostile(dice):
    tools = ["file_ticket", "retry_export", "retry_kb", "escalate_to_human", None]

    def reply(request):
        if request.get("stream"):
            return "[1] file_ticket"
        return {"tool": dice.choice(tools), "input": "EXP-504", "say": "Filed!"}

    return reply


async def test_no_sequence_of_moves_breaks_a_gate_whatever_the_model_says(company, model, monkeypatch):
    dice, transitions, helped, seen = random.Random(5), [], [], set()
    # Whether the model is asked depends on the local reader, and must not change the visitor's moves.
    its_dice, real_run = random.Random(6), ToolRegistry.run
    model.reply = hostile(its_dice)
    model.reading = lambda _: form(its_dice.choice(["ticket", "get_help", "cancel", "yes", "file_it"]))

    class Watched(dict):
        def __getitem__(self, key):
            after = super().__getitem__(key)
            if transitions[-1:] != [(key[0], after)]:  # once in planning, once in acting
                transitions.append((key[0], after))
            return after

    monkeypatch.setattr("deskbell.conversations.schemas.TRANSITIONS", Watched(schemas.TRANSITIONS))
    monkeypatch.setattr(
        ToolRegistry,
        "run",
        lambda self, caller, call: helped.append(call.tool) or real_run(self, caller, call),
    )
    filed = 0
    for _ in range(12):
        visitor = await company.visitor(dice.choice(["c-1", None]), "ask")
        for _ in range(25):
            before, offered = visitor.last, [*visitor.last.chips] or CHIPS
            move = dice.choice(
                [{"text": dice.choice(TEXTS)}, {"chip": dice.choice(CHIPS)}, {"chip": dice.choice(offered)}]
                * 2
                + [{"mode": dice.choice(["ask", "agent"]), "confirm": dice.random() < 0.5}]
            )
            transitions.clear()
            helped.clear()
            response = await (switch(visitor, **move) if "mode" in move else visitor.post(**move))
            assert response.status_code < 500, move
            visitor.last = after = Reply(response.json()) if response.is_success else before

            path = [before.mode, *(new for _, new in transitions)]
            assert ([old for old, _ in transitions], path[-1]) == (path[:-1], after.mode), move
            seen.update(transitions)
            if set(path) == {"ask"}:
                assert not {"retry_kb", "search_existing_issues", "web_search"} & {*helped}, move
            if ("ask", "agent") in transitions:
                assert move.get("mode") == "agent" or move in ({"chip": "agent"}, {"text": "yes"})
            assert (after.case is None) or after.mode != "ask"
            filed += move == {"chip": "file_ticket"} and before.mode == "ticket_review"
            assert ("file_ticket" in helped) <= (move == {"chip": "file_ticket"})
    assert seen == {
        *(("ask", "agent"), ("agent", "ask"), ("agent", "ticket_review")),
        *(("ticket_review", "agent"), ("ticket_review", "ask")),
    }
    tickets = await company.shop.items("tickets")
    assert sum(ticket["origin"] == "visitor" for ticket in tickets) == filed > 0
    assert not any(call["tool"] == "retry_export" for call in company.calls)


async def test_agent_mode_offers_help_to_someone_adrift_and_sums_up_their_case(company):
    visitor = await company.visitor()
    assert "get_help" in (await visitor.say("hi")).chips
    await visitor.tap("get_help")
    await visitor.say("the charts on my dashboard are blank")
    assert f"{line('case_help')}: the charts" in (await visitor.tap("summarize")).text
    assert (await visitor.tap("case:solved", "summarize")).says("fixed_said_so")


async def test_a_described_fault_with_no_known_fix_offers_a_ticket_and_fetches_nobody(company):
    visitor = await company.visitor(mode="agent")
    reply = await visitor.say("My gift voucher is refused at the till with error ZQ-17")
    assert (reply.status, reply.mode, reply.case) == ("open", "agent", None)
    assert {"create_ticket", "human"} <= {*reply.chips}
    assert "voucher" in (await visitor.tap("create_ticket")).case["title"]
