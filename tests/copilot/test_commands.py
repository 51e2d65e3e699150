import asyncio
import re

import pytest

from deskbell.copilot.commands.syntax import SYNTAX, parse_exact_command
from deskbell.copilot.tools.registry import get_tool
from tests.copilot.client import call, changes, says, script

READ = {
    "Show T-12": ("view_ticket", {"ticket": "T-12"}),
    "could you open ticket 12, please?": ("view_ticket", {"ticket": "T-12"}),
    "t12": ("view_ticket", {"ticket": "T-12"}),
    "list escalated tickets": ("list_tickets", {"status": "escalated"}),
    "Any open P1 tickets?": ("list_tickets", {"status": "open", "priority": "P1"}),
    "my in progress tickets": ("list_tickets", {"status": "in_progress", "assignee": "me"}),
    "show tickets assigned to Ben": ("list_tickets", {"assignee": "Ben"}),
    "unassigned tickets": ("list_tickets", {"assignee": "nobody"}),
    "set T-4 to P1": ("update_ticket", {"ticket": "T-4", "priority": "P1"}),
    "Make #4 a p2.": ("update_ticket", {"ticket": "T-4", "priority": "P2"}),
    "change T-4’s priority to P3": ("update_ticket", {"ticket": "T-4", "priority": "P3"}),
    "mark T-4 as resolved": ("update_ticket", {"ticket": "T-4", "status": "resolved"}),
    "assign T-4 to Ben": ("assign_ticket", {"ticket": "T-4", "assignee": "Ben"}),
    "unassign T-4": ("assign_ticket", {"ticket": "T-4", "assignee": "nobody"}),
    "comment on T-4: Called her.\nThanks!": (
        "comment_on_ticket",
        {"ticket": "T-4", "text": "Called her.\nThanks!"},
    ),
    "any duplicates of T-9?": ("find_duplicates", {"ticket": "T-9"}),
    "Are there any duplicates for T-9": ("find_duplicates", {"ticket": "T-9"}),
    "is T-9 a duplicate?": ("find_duplicates", {"ticket": "T-9"}),
    "list sprints": ("list_milestones", {}),
    "search the wiki for refunds": ("search_knowledge", {"query": "refunds"}),
    "close T-2, T-3 and #5": ("bulk_update_tickets", {"tickets": ["T-2", "T-3", "T-5"], "status": "closed"}),
    "mark T-4 as a duplicate of T-2": (
        "link_tickets",
        {"ticket": "T-4", "other": "T-2", "kind": "duplicate"},
    ),
}
NOT_READ = [
    "don't set T-4 to P1",
    "set T-4 to P1 and hand it to Ben",
    "set T-4 to P1 if nobody has replied",
    "should I close T-4?",
    "assign T-4 to whoever is free",
    "list tickets about refunds from this week",
    "show today's tickets",
]


def test_the_syntax_reads_a_whole_message_or_none_of_it():
    found = {message: parse_exact_command(message) for message in (*READ, *NOT_READ)}
    read = {message: (each.step.tool, each.step.input) for message, each in found.items() if each}
    assert read == READ


@pytest.mark.parametrize("has_model", [True, False])
async def test_common_commands_make_no_model_call(salon, model, configure, has_model):
    if not has_model:
        configure(main_model=None)
    await salon.tickets(
        "Refund for a broken dryer", "Refund for my broken hair dryer", "Parking sign is missing"
    )
    await (await salon.shop.visitor()).tap("human")
    await salon.book("10:00", "Kim")
    model.requests.clear()

    async def data(text):
        exchange = await salon.ask(text)
        assert (exchange["path"], exchange["plans"]) == ("step", []), exchange
        return exchange["results"][0]["data"]

    assert (await data("Show T-3"))["title"] == "Parking sign is missing"
    assert (await data("list escalated tickets"))["ids"] == ["T-4"]
    assert (await data("any duplicates of T-1?"))["ids"] == ["T-2"]
    assert (await data("what's on tomorrow?"))["items"][0]["customer"] == "Kim"
    assert (await data("find customer Kim"))["items"][0]["name"] == "Kim"
    assert (await salon.plan_for("move Kim to Thursday at 11"))["status"] == "proposed"
    await data("set T-2 to P1")
    assert (await salon.ticket("T-2"))["priority"] == "P1"
    assert model.requests == []


async def test_another_one_step_request_makes_one_call_and_its_write_is_a_draft(copilot, model):
    await copilot.tickets("Parking sign is missing")
    script(model, says("run", call("update_ticket", ticket="T-1", priority="P1")))

    exchange = await copilot.ask("the parking sign matter has become serious")

    (draft,) = exchange["plans"]
    assert (exchange["path"], len(model.requests), changes(draft["steps"][0])[0][2]) == ("step", 1, "P1")
    assert (await copilot.ticket("T-1"))["priority"] != "P1"
    assert (await copilot.approve(draft))["status"] == (await copilot.approve(draft))["status"] == "done"
    assert (await copilot.ticket("T-1"))["priority"] == "P1"
    assert await copilot.column("SELECT tool FROM tool_runs") == ["update_ticket"]
    assert await copilot.column("SELECT calls FROM model_usage WHERE purpose = 'copilot'") == [1]


async def test_a_message_that_is_sent_again_is_done_once(copilot, owner):
    await copilot.tickets("Parking sign is missing")
    answers = await asyncio.gather(*(copilot.ask("clone T-1", client_id="a") for _ in range(3)))
    assert answers == [await copilot.ask("clone T-1", client_id="a")] * 3
    assert len(await copilot.shop.items("tickets")) == 2

    await copilot.ask("clone T-1", client_id="b")
    once = (await owner.read("copilot")).select_one("#ask [name=client_id]")["value"]
    for _ in range(2):
        await owner.post("copilot/messages", {"text": "clone T-1", "client_id": once})
    assert len(await copilot.shop.items("tickets")) == 4


async def test_missing_fields_are_asked_for_one_by_one(copilot):
    await copilot.tickets("Parking sign is missing")
    assert (await copilot.ask("comment on a ticket"))["text"].startswith("Which ticket?")
    assert (await copilot.ask("1"))["text"] == "What should it say?"
    draft = await copilot.plan_for("Ordered a new one.")
    assert draft["steps"][0]["input"]["text"] == "Ordered a new one."

    assert (await copilot.ask("block time"))["text"] == "Which day?"
    assert "dropped" in (await copilot.ask("never mind"))["text"]
    assert (await copilot.ask("tomorrow"))["plans"] == []


async def test_what_is_vague_is_asked_about_or_drafted(salon):
    await salon.tickets("Parking sign is missing")
    assert (await salon.plan_for("T-1 is urgent"))["status"] == "proposed"
    assert (await salon.ask("Ana is sick"))["text"].startswith("Which day")
    assert "Tuesday 9 March" in (await salon.plan_for("tomorrow"))["goal"]
    assert (await salon.ask("is Ben free tomorrow?"))["text"] == "Which service?"
    assert (await salon.ask("haircut"))["results"][0]["data"]["time"] == "09:00"


async def test_the_local_reading_carries_on_while_the_model_is_down(salon, model):
    await salon.book("10:00", "Kim")
    script(model)
    assert (await salon.ask("when is Kim coming in?"))["results"][0]["text"] == "1 booking to come."


async def test_what_needs_a_model_says_so(copilot):
    await copilot.tickets("Parking sign is missing")
    for message in ("summarize T-1", "Group the refund complaints"):
        assert "language model" in (await copilot.ask(message))["text"]


async def test_bad_input_is_named_and_changes_nothing(copilot):
    assert "T-77" in (await copilot.ask("close T-77"))["text"]
    for text in (" ", "x" * 2001):
        assert (await copilot.shop.admin("POST", "copilot/messages", {"text": text})).status_code == 422
    assert len(await copilot.shop.items("copilot/messages")) == 1
    assert await copilot.column("SELECT status FROM tool_runs") == ["failed"]


def test_every_pattern_fills_fields_that_its_tool_has():
    for tool, patterns in SYNTAX.items():
        groups = {name for pattern in patterns for name in re.compile(pattern).groupindex}
        assert groups <= set(get_tool(tool).input_type.__struct_fields__), tool
