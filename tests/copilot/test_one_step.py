import asyncio
import re

import pytest

from deskbell.copilot.phrasings import ABOUT_A_DAY, LOOSELY, LOOSELY_ABOUT_A_DAY, PHRASINGS
from deskbell.copilot.shortcuts import shortcut_for
from deskbell.copilot.toolbox import tool_named
from tests.copilot.driving import call, changes, says, script
from tests.copilot.support import caller_of
from tests.support.shop import checked

TOMORROW = {"day": "2027-03-09"}
READ = {
    "Show T-12": ("view_ticket", {"ticket": "T-12"}),
    "could you pull up ticket 12, please?": ("view_ticket", {"ticket": "T-12"}),
    "t12": ("view_ticket", {"ticket": "T-12"}),
    "list escalated tickets": ("list_tickets", {"status": "escalated"}),
    "Any open P1 tickets?": ("list_tickets", {"status": "open", "priority": "P1"}),
    "which tickets are in progress": ("list_tickets", {"status": "in_progress"}),
    "show tickets assigned to Ben": ("list_tickets", {"assignee": "Ben"}),
    "set T-4 to P1": ("update_ticket", {"ticket": "T-4", "priority": "P1"}),
    "Make #4 a p2.": ("update_ticket", {"ticket": "T-4", "priority": "P2"}),
    "change T-4’s priority to P3": ("update_ticket", {"ticket": "T-4", "priority": "P3"}),
    "mark T-4 as resolved": ("update_ticket", {"ticket": "T-4", "status": "resolved"}),
    "hand T-4 over to Ben": ("assign_ticket", {"ticket": "T-4", "assignee": "Ben"}),
    "comment on T-4: Called her.\nThanks!": (
        "comment_on_ticket",
        {"ticket": "T-4", "text": "Called her.\nThanks!"},
    ),
    "any duplicates of T-9?": ("find_duplicates", {"ticket": "T-9"}),
    "Are there any duplicates for T-9": ("find_duplicates", {"ticket": "T-9"}),
    "is T-9 a duplicate?": ("find_duplicates", {"ticket": "T-9"}),
    "list sprints": ("list_milestones", {}),
    "what does the wiki say about refunds?": ("search_knowledge", {"query": "refunds"}),
    "what's on tomorrow?": ("list_bookings", TOMORROW),
    "What’s on Tuesday": ("list_bookings", TOMORROW),
    "show me tomorrow's appointments": ("list_bookings", TOMORROW),
    "Ana's bookings on 9 March": ("list_bookings", TOMORROW | {"staff": "Ana"}),
    "what does Ben have on tomorrow?": ("list_bookings", TOMORROW | {"staff": "Ben"}),
    "what's on next week?": ("list_bookings", {"day": "2027-03-15", "last_day": "2027-03-21"}),
    "what was on yesterday?": ("list_bookings", {"day": "2027-03-07"}),
    "who came in on Friday": ("list_bookings", {"day": "2027-03-05"}),
    "what did Ana have on 3 March?": ("list_bookings", {"day": "2027-03-03", "staff": "Ana"}),
    "last week's bookings": ("list_bookings", {"day": "2027-03-01", "last_day": "2027-03-07"}),
    "how many appointments do we have tomorrow?": ("list_bookings", TOMORROW),
    "unassigned tickets": ("list_tickets", {"assignee": "nobody"}),
    "show Ben's open tickets": ("list_tickets", {"assignee": "Ben", "status": "open"}),
    "how many open tickets are there?": ("list_tickets", {"status": "open"}),
    "any P1s?": ("list_tickets", {"priority": "P1"}),
    "what's Ana doing on Tuesday?": ("list_bookings", TOMORROW | {"staff": "Ana"}),
    "set T-4 priority to high": ("update_ticket", {"ticket": "T-4", "priority": "P2"}),
    "urgent tickets": ("list_tickets", {"priority": "P1"}),
    "close T-2, T-3 and #5": ("bulk_update_tickets", {"tickets": ["T-2", "T-3", "T-5"], "status": "closed"}),
    "who has T-4?": ("view_ticket", {"ticket": "T-4"}),
    "bump T-4 up to P1": ("update_ticket", {"ticket": "T-4", "priority": "P1"}),
    "unassign T-4": ("assign_ticket", {"ticket": "T-4", "assignee": "nobody"}),
    "mark T-4 as a duplicate of T-2": (
        "link_tickets",
        {"ticket": "T-4", "other": "T-2", "kind": "duplicate"},
    ),
    "any free times for a haircut with Ben tomorrow?": (
        "find_times",
        TOMORROW | {"service": "haircut", "staff": "Ben"},
    ),
    "block tomorrow 2pm to 4pm for Ana": (
        "block_time",
        TOMORROW | {"from_time": "14:00", "to_time": "16:00", "staff": "Ana"},
    ),
}
NOT_READ = [
    "don't set T-4 to P1",
    "set T-4 to P1 and hand it to Ben",
    "set T-4 to P1 if nobody has replied",
    "should I close T-4?",
    "assign T-4 to whoever is free",
    "list tickets about refunds from this week",
    "what's on the menu tomorrow?",
    "cancel tomorrow's bookings",
    "no, the second one",
    "block yesterday",
    "show today's tickets",
]


async def test_a_pattern_reads_a_whole_message_or_none_of_it(salon):
    caller = await caller_of(salon.shop)
    found = {message: shortcut_for(caller, message) for message in (*READ, *NOT_READ)}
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
    await data("set T-2 to P1")
    assert (await salon.ticket("T-2"))["priority"] == "P1"
    assert model.requests == []


async def test_another_one_step_request_makes_one_call_and_its_write_is_a_draft(copilot, model):
    await copilot.tickets("Parking sign is missing")
    script(model, says("run", call("update_ticket", ticket="T-1", priority="P1")))

    exchange = await copilot.ask("the first ticket is really urgent now")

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


async def test_with_no_model_a_hurried_write_is_drafted(salon):
    await salon.tickets("Parking sign is missing")
    kim = {"booking": await salon.book("10:00", "Kim"), "tell_customer": True}
    await salon.ask("show T-1")
    for message, tool, given in (
        ("close it", "update_ticket", {"ticket": "T-1", "status": "closed"}),
        ("t1 done", "update_ticket", {"ticket": "T-1", "status": "resolved"}),
        ("note on T-1 ring at 14:30", "comment_on_ticket", {"text": "ring at 14:30"}),
        ("we're closed tomorrow", "block_time", TOMORROW),
        ("cancel Kim's appointment on Tuesday", "cancel_booking", kim),
        ("move kim to 3", "move_booking", kim | TOMORROW | {"time": "15:00"}),
        ("move Kim's 10am to Wednesday", "move_booking", {"day": "2027-03-10", "time": "10:00"}),
        ("push Kim to an hour later", "move_booking", TOMORROW | {"time": "11:00"}),
    ):
        draft = await salon.plan_for(message)
        (step,) = draft["steps"]
        assert (draft["status"], step["tool"]) == ("proposed", tool), message
        assert step["input"].items() >= given.items(), message
    for message in ("cancel Kim on Friday", "cancel Ki", "cancel tomorrow's bookings", "don't cancel Kim"):
        assert (await salon.ask(message))["path"] == "none", message

    await salon.book("11:00", "Kim")
    unsure = await salon.ask("cancel Kim")
    assert (unsure["plans"], len(unsure["results"][0]["data"]["ids"])) == ([], 2)


async def test_a_colleagues_name_drafts_nothing_for_a_customer_who_shares_it(salon):
    booking = checked(await salon.shop.book("2027-03-09T10:00:00+01:00", name="Ana Smith", staff="ben"))
    assert (await salon.ask("cancel Ana's appointments on Tuesday"))["plans"] == []
    assert (await salon.plan_for("cancel Ana Smith"))["steps"][0]["input"]["booking"] == booking["id"]


async def test_the_looser_reading_carries_on_while_the_model_is_down(salon, model):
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


def test_every_phrasing_fills_fields_that_its_tool_has():
    for tool, patterns in (
        *PHRASINGS.items(),
        *ABOUT_A_DAY.items(),
        *LOOSELY.items(),
        *LOOSELY_ABOUT_A_DAY.items(),
    ):
        groups = {name for pattern in patterns for name in re.compile(pattern).groupindex} - {"mine"}
        assert groups <= set(tool_named(tool).takes.__struct_fields__), tool
