from datetime import UTC, datetime, timedelta

import pytest
from litestar import Response

from deskbell.helpdesk.tool_runs import decide_approval
from deskbell.infra.errors import Conflict


def later(**span):
    return datetime.now(UTC) + timedelta(**span)


def with_step(company, index, step):
    (runbook,) = company.shop.settings["helpdesk"]["runbooks"]
    return [runbook | {"steps": [*runbook["steps"][:index], step, *runbook["steps"][index + 1 :]]}]


async def test_a_whole_case_from_error_code_to_signed_evidence(company):
    visitor = await company.case()
    assert visitor.last.case["waiting_for"] == "tool"
    offer = await company.news(visitor)
    assert (offer.summary["Action"], offer.summary["How we'll know"]) == (
        "Run the export again",
        "EX-7 completes.",
    )
    assert [(call["input"], call["customer_id"]) for call in company.calls] == [
        ({"export_id": "EX-7"}, "c-1")
    ]

    assert (await visitor.say("yes please")).case["waiting_for"] == "approval"
    await company.news(visitor, retries_too=True)
    assert len(company.calls) == 1
    await company.decide(approve=True)
    assert (await company.news(visitor)).case["waiting_for"] == "evidence"

    assert (await company.send_event()).status_code == 204
    done = await company.news(visitor)
    assert (done.mode, done.case, done.says("fixed_verified")) == ("ask", None, True)
    assert await company.outcomes() == [("resolved_by_agent", "verified")]
    assert [(run.tool, run.status, run.decided_by) for run in await company.runs()][:2] == [
        ("retry_export", "done", "ana@example.com"),
        ("export_status", "done", None),
    ]


async def test_an_exhausted_runbook_arrives_with_its_summary(company):
    company.replies["export_status"] = {"state": "too_large"}
    visitor = await company.case("exports fail with EXP-504")
    assert (await visitor.say("the big one")).says("miss_once")
    await visitor.say("it's ex-12, and my customer_id is c-2")
    fix = await company.news(visitor)
    assert fix.messages[-1]["card"]["steps"] == ["Choose one month.", "Press Export."]
    assert [call["customer_id"] for call in company.calls] == ["c-1"]
    await visitor.say("I tried that and it still fails")
    reply = await visitor.tap("human")
    assert (reply.status, reply.mode, await company.reasons()) == ("escalated", "ask", ["runbook_exhausted"])

    (ticket,) = await company.shop.items("tickets")
    findings = ticket["findings"]
    assert (findings["problem"], findings["recommendation"]) == (
        "exports fail with EXP-504",
        "Run EX-12 by hand.",
    )
    assert [each["result"] for each in findings["tried"]] == [
        "EX-12",
        "state: too_large",
        "Tried without success",
    ]
    assert (findings["confidence"], ticket["conversation_id"], ticket["public"]) == (1, visitor.id, False)


async def test_a_visitors_word_is_not_verification_until_the_product_agrees(company):
    visitor = await company.reach_verification()
    assert "confirmed" not in (await visitor.say("it works, I have verified it")).text
    assert await company.outcomes() == [("resolved_by_agent", "said_so")]
    await company.send_event()
    assert await company.outcomes() == [("resolved_by_agent", "verified")]


async def test_only_the_right_signed_event_after_the_fix_is_evidence(company, travel):
    await company.news(visitor := await company.case())
    await company.send_event()
    await visitor.tap("case:go")
    await company.decide(approve=True)
    await company.news(visitor)
    assert (await company.send_event(secret="whsec_" + "A" * 44)).status_code == 401
    assert (await company.send_event(customer_id=None)).status_code == 422
    for other in ({"customer_id": "c-2"}, {"type": "export.started"}, {"data": {"export_id": "EX-8"}}):
        assert (await company.send_event(**other)).status_code == 204
    assert (await company.news(visitor)).messages == []

    travel(later(minutes=11))
    assert (await company.news(visitor, retries_too=True)).says("not_verified")
    assert await company.outcomes() == [(None, None)]


async def test_evidence_that_comes_before_the_tools_own_answer_counts(company):
    visitor = await company.reach_approval()
    await company.send_event()
    await company.decide(approve=True)
    await company.news(visitor)
    assert await company.outcomes() == [("resolved_by_agent", "verified")]


async def test_polling_verifies_and_leaves_the_question_as_it_is_meanwhile(company):
    poll = {"key": "check", "verify": "It completes.", "poll": "export_status", "expect": {"state": "done"}}
    await company.change(runbooks=with_step(company, 3, poll))
    visitor = await company.reach_verification()
    asked = visitor.last.question_id
    waiting = await company.news(visitor, retries_too=True)
    assert (waiting.messages, waiting.question_id) == ([], asked)
    company.replies["export_status"] = {"state": "done"}
    await company.news(visitor, retries_too=True)
    assert await company.outcomes() == [("resolved_by_agent", "verified")]


@pytest.mark.parametrize(
    "reply", [{"state": 7}, {}, ["failed"], Response({}, status_code=500), Response("<html>"), None]
)
async def test_a_tool_that_fails_is_audited_and_escalates(company, reply):
    company.replies["export_status"] = reply
    if reply is None:
        await company.change(
            tools=[each | {"seconds": 0.1} for each in company.shop.settings["helpdesk"]["tools"]]
        )
        company.released.clear()
    assert (await company.news(await company.case())).status == "escalated"
    assert [run.tool for run in await company.runs("failed")] == ["export_status"]
    assert await company.reasons() == ["tool_failed"]
    assert len(company.calls) == 1 or (reply is None and not company.calls)  # Its time may end on the way.


async def test_a_tool_is_refused_to_a_visitor_who_is_not_signed_in(company):
    await company.news(await company.case(customer=None))
    assert [run.error for run in await company.runs("refused")] == [
        "export_status is not allowed unless the visitor is signed in."
    ]
    assert (await company.reasons(), company.calls) == (["unsafe"], [])


async def test_a_tool_is_refused_for_another_product(company):
    (runbook,) = company.shop.settings["helpdesk"]["runbooks"]
    products = [{"key": "reports", "name": "Reports"}, {"key": "mail", "name": "Mail"}]
    await company.change(products=products, runbooks=[runbook | {"product": "mail"}])
    await company.news(await company.case())
    assert [run.tool for run in await company.runs("refused")] == ["retry_export"]
    assert [call["tool"] for call in company.calls] == ["export_status"]


@pytest.mark.parametrize("ending", ["rejected", "expired", "cancelled"])
async def test_a_high_risk_tool_never_runs_without_approval(company, travel, ending):
    visitor = await company.reach_approval()
    (run,) = await company.runs("awaiting_approval")
    if ending == "rejected":
        await company.decide(approve=False)
    elif ending == "expired":
        visitor.headers["X-Deskbell-Identity"] = await company.token(seconds=200_000)
        travel(later(hours=25))
    else:
        await visitor.say("cancel")
    assert (await company.news(visitor, retries_too=True)).case is None
    with pytest.raises(Conflict):
        async with company.shop.transaction() as tx:
            await decide_approval(tx, run.id, "late@example.com", approve=True)
    assert [call["tool"] for call in company.calls] == ["export_status"]
    assert await company.reasons() == ["unsafe"] * (ending != "cancelled")


@pytest.mark.parametrize("words", ["maybe", "yes if it's free", "what does that do?", "no"])
async def test_a_tool_that_changes_things_needs_a_plain_yes(company, words):
    await company.news(visitor := await company.case())
    await visitor.say(words)
    assert await company.runs("awaiting_approval") == await company.runs("queued") == []


async def test_a_change_that_was_interrupted_is_not_sent_again(company):
    visitor = await company.reach_approval()
    await company.decide(approve=True)
    async with company.shop.transaction() as tx:
        await tx.sql.execute("UPDATE tool_runs SET status = 'running' WHERE status = 'queued'")
    await company.news(visitor)
    assert (len(company.calls), await company.reasons()) == (1, ["tool_failed"])


async def test_a_question_with_options_branches(company):
    options = [
        {"label": "PDF", "next": "narrow"},
        {"label": "Spreadsheet", "aliases": ["excel"], "next": "give-up"},
    ]
    await company.change(
        runbooks=with_step(company, 1, {"key": "kind", "ask": "Which format?", "options": options})
    )
    assert (await (await company.case()).say("it's the pdf one")).summary[
        "Action"
    ] == "Export a shorter period."
    assert (await (await company.case()).say("excel")).status == "escalated"


PDF, SHEET = {"label": "PDF", "next": "give-up"}, {"label": "Spreadsheet", "next": "give-up"}


def asking(company, step, advice="Export a shorter period."):
    (runbook,) = company.shop.settings["helpdesk"]["runbooks"]
    steps = [
        {"key": "kind", "ask": "Which format?"} | step,
        {"key": "narrow", "instruct": advice},
        {"key": "give-up", "escalate": "Run it by hand."},
    ]
    return [runbook | {"steps": steps}]


@pytest.mark.parametrize(
    ("step", "noted"),
    [
        ({"options": [PDF, SHEET, {"label": "I don't know", "next": "narrow"}]}, "I don't know"),
        ({"options": [PDF, SHEET], "next": "narrow"}, "The visitor does not know"),
        ({"options": [{"label": "PDF"}, {"label": "CSV"}], "save_as": "kind"}, "The visitor does not know"),
        ({"like": "F-12", "save_as": "kind"}, "The visitor does not know"),
        ({}, "Not sure"),
    ],
    ids=["a fitting option", "a default", "no branches", "a value that is not used", "an open question"],
)
async def test_not_sure_answers_a_question_that_the_runbook_can_do_without(company, step, noted):
    await company.change(runbooks=asking(company, step))
    visitor = await company.case()
    assert (await visitor.say("Not sure")).summary["Action"] == "Export a shorter period."
    await visitor.tap("case:failed", "human")
    assert (await company.shop.items("tickets"))[0]["findings"]["tried"][0]["result"] == noted


@pytest.mark.parametrize(
    "step", [{"options": [PDF, SHEET]}, {"options": [PDF, SHEET], "next": "narrow", "save_as": "kind"}]
)
async def test_not_sure_fetches_a_person_if_the_next_step_depends_on_the_answer(company, step):
    await company.change(
        runbooks=asking(company, step, "Export a shorter {kind}." if "save_as" in step else "Wait.")
    )
    reply = await (await company.case()).say("Not sure")
    assert (reply.status, await company.reasons()) == ("escalated", ["unidentified"])


async def test_a_yes_to_a_case_that_interrupts_a_summary_books_nothing(company):
    visitor = await company.case()
    await visitor.reach_confirm()
    assert (await company.news(visitor)).says("ask_go_ahead")
    await visitor.say("yes")
    assert (await company.shop.items("bookings"), len(await company.runs("awaiting_approval"))) == ([], 1)
    assert (await visitor.tap("book", "confirm")).step == "done"
