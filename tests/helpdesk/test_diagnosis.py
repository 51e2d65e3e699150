import json

import pytest

from deskbell.escalation.policy import HELP_CASE_REASONS, PRIORITY_BY_REASON, decide_escalation
from deskbell.escalation.schemas import EscalationSigns
from tests.support.helpdesk import BLANK_CHARTS
from tests.support.knowledge import Knowledge
from tests.support.shop import checked
from tests.support.wording import line

CHARTS = "the charts on my dashboard are blank"


async def test_a_confident_diagnosis_proposes_a_fix_and_waits(company):
    visitor = await company.case(CHARTS)
    assert visitor.last.summary == {
        "Problem": "Charts are blank",
        "Likely cause": BLANK_CHARTS["cause"],
        "Action": line("follow_the_steps"),
        "How we'll know": "The charts appear.",
    }
    assert visitor.last.messages[-1]["card"]["steps"][1] == "Reload the page."
    assert [*visitor.last.chips] == ["case:solved", "case:not_it", "case:failed"]
    for waiting in ("ok let me try", "I hope it works", "When are you open?"):
        assert (await visitor.say(waiting)).case
    assert (await visitor.say("that worked, thanks")).mode == "ask"
    assert await company.outcomes() == [("resolved_by_agent", "said_so")]


async def test_it_starts_from_what_was_just_said_and_asks_when_that_is_vague(company):
    visitor = await company.visitor(mode="ask")
    assert (await visitor.say(CHARTS)).case is None
    await visitor.request("PUT", "/mode", json={"mode": "agent"})
    assert (await visitor.tap("get_help")).summary["Problem"] == "Charts are blank"
    vague = await company.case("it's broken")
    assert vague.last.says("ask_problem_more")
    assert (await vague.say(CHARTS)).summary["Problem"] == "Charts are blank"


async def test_in_agent_mode_describing_a_fault_starts_a_case(company):
    reply = await (await company.visitor()).say(CHARTS)
    assert (reply.case["title"], reply.summary["Problem"]) == (CHARTS, "Charts are blank")
    assert (await (await company.visitor()).say("When are you open?")).case is None


async def test_a_band_for_the_category_makes_it_ask_first(company):
    await company.change(bands=[{"high": 0.1, "low": 0}, {"category": "Dashboards", "high": 1}])
    visitor = await company.case(CHARTS)
    assert visitor.last.chips["case:0"]["label"] == "Charts are blank"
    assert (await visitor.say("yes")).summary["Problem"] == "Charts are blank"


async def test_a_failed_fix_leads_to_the_next_cause(company):
    for title in ("Wrong password", "Expired invitation"):
        await Knowledge(company.shop).add(title=title, error_code="A-1", remedy=f"Fix the {title}.")
    visitor = await company.case("I get A-1")
    first = (await visitor.tap("case:0")).summary["Problem"]
    assert {first, (await visitor.tap("case:not_it")).summary["Problem"]} == {
        "Wrong password",
        "Expired invitation",
    }


async def test_it_asks_which_product_and_searches_only_there(company):
    await company.change(products=[{"key": "reports", "name": "Reports"}, {"key": "mail", "name": "Mail"}])
    for product in ("Reports", "Mail"):
        await Knowledge(company.shop).add(
            title="Sync stops", error_code="S-9", product=product, remedy=product
        )
    visitor = await company.case("I get S-9")
    assert (await visitor.say("mail")).summary["Action"] == "Mail"


@pytest.mark.parametrize("remedy", ["Sign out and in again.", ""])
async def test_an_internal_entry_steers_but_only_its_customer_remedy_is_told(company, model, remedy):
    secret = {name: f"zebra {name}" for name in ("title", "cause", "remedy", "verification", "escalate_when")}
    await Knowledge(company.shop).add(
        **secret, error_code="Z-99", audience="internal", customer_remedy=remedy
    )
    model.reply = {"input": "", "say": ""}
    visitor = await company.case("I keep getting Z-99")
    assert visitor.last.summary.get("Action", "") == remedy
    await visitor.tap("create_ticket" if remedy else "summarize", "human")
    assert model.requests
    assert "zebra" not in model.seen + json.dumps(checked(await visitor.request("GET")))
    assert "zebra title" in (await company.shop.items("tickets"))[0]["findings"]["diagnosis"]


@pytest.mark.parametrize(
    ("problem", "then", "settings", "reason"),
    [
        ("The office printer makes a grinding noise", [], {}, "no_knowledge"),
        (CHARTS, [], {"bands": [{"high": 1, "low": 1}]}, "low_confidence"),
        (CHARTS, ["no luck", "can I talk to a person"], {}, "unidentified"),
        (CHARTS, ["no", "it happens on Tuesdays"], {"bands": [{"high": 1}]}, "unidentified"),
        ("The editor crashes whenever I paste a table", [], {}, "defect"),
        ("Production is down for every customer", [], {}, "critical"),
        ("I was charged twice and want a refund", [], {}, "cannot_do"),
        (CHARTS, [], {"needs_a_person": [{"category": "dashboards"}]}, "needs_a_person"),
        (CHARTS, ["can I talk to a person"], {}, "asked"),
        (CHARTS, ["this is useless, you're not listening"], {}, "frustrated"),
        (CHARTS, ["blorp", "zzkx", "qwrt"], {}, "not_understood"),
        (CHARTS, ["I have chest pain"], {}, "safety"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
async def test_each_trigger_ends_the_case_with_a_hand_off(company, problem, then, settings, reason):
    await company.change(**settings)
    reply = await (await company.case(problem)).say(*then)
    assert (reply.status, reply.mode, await company.reasons()) == ("escalated", "ask", [reason])
    assert await company.outcomes() == [("escalated", None)]
    assert (await company.shop.items("tickets"))[0]["findings"]["problem"].startswith(problem)


@pytest.mark.parametrize("reason", PRIORITY_BY_REASON)
def test_only_the_triggers_about_knowledge_need_a_get_help_case(reason):
    assert (
        decide_escalation(EscalationSigns(reported_reasons=frozenset({reason}), in_help_case=True)).reason
        == reason
    )
    assert (decide_escalation(EscalationSigns(reported_reasons=frozenset({reason}))) is None) == (
        reason in HELP_CASE_REASONS
    )


async def test_what_a_supervising_model_finds_is_put_as_a_question(company, model):
    moves = [{"tool": "retry_kb", "input": CHARTS}, {"say": "That sounds annoying.", "needs_a_person": True}]
    model.reply = lambda _: {"input": "", "say": ""} | moves.pop(0)
    reply = (await company.case("los gráficos no aparecen")).last
    assert (reply.text.startswith("That sounds annoying."), reply.status) == (True, "open")
    assert [chip["label"] for chip in reply.chips.values()][::2] == ["Charts are blank", line("chip_human")]
    offered = model.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["tool"]["enum"]
    assert set(offered) == {None, "retry_kb", "search_existing_issues", "export_status"}


@pytest.mark.parametrize(
    ("tool", "rounds"), [("retry_kb", 4), ("export_status", 2), ("retry_export", 1), ("file_ticket", 1)]
)
async def test_a_supervisor_is_held_to_its_rounds_and_its_tools(company, model, tool, rounds):
    model.reply = {"tool": tool, "input": "EX-9", "say": ""}
    await company.case("The office printer makes a grinding noise")
    assert (len(model.requests), company.calls) == (rounds, [])
    assert [ticket["origin"] for ticket in await company.shop.items("tickets")] == ["hand_off"]
