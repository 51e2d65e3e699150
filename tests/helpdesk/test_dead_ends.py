"""Cases with no fix, with no fix left, or with a fix that the product does not confirm."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from litestar import Response

from deskbell.chat.events.staff import hand_back
from tests.support.knowledge import Knowledge
from tests.support.wording import line

CHARTS = "the charts on my dashboard are blank"
SYMPTOM = "The calendar shows every meeting twice."
CHOICES = ["create_ticket", "human", "cancel"]
RESTART = {"key": "restart", "instruct": "Restart the export."}
POLL = {
    "key": "check",
    "verify": "It completes.",
    "poll": "export_status",
    "input": {"export_id": "EX-7"},
    "expect": {"state": "done"},
}
EVENT = {"key": "check", "verify": "It completes.", "event": "export.completed", "expect": {"state": "done"}}
GIVE_UP = {"key": "give-up", "escalate": "Run it by hand."}


def later(**span):
    return datetime.now(UTC) + timedelta(**span)


async def start_runbook(company, *steps):
    (runbook,) = company.shop.settings["helpdesk"]["runbooks"]
    await company.change(runbooks=[runbook | {"steps": [*steps]}])
    return await company.case()


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "known_issue", "symptoms": SYMPTOM},
        {"kind": "known_issue", "body": SYMPTOM},
        {"symptoms": SYMPTOM, "cause": "A faulty release.", "verification": "Each shows once."},
    ],
)
async def test_a_known_issue_with_no_fix_proposes_none(company, fields):
    await Knowledge(company.shop).add(title="Doubled meetings", error_code="C-2", **fields)
    reply = (await company.case("C-2: my calendar shows every meeting twice")).last
    assert (reply.summary, [*reply.chips]) == ({}, CHOICES)
    assert reply.says("looks_like", problem="Doubled meetings")


@pytest.mark.parametrize(
    "fields",
    [
        {"symptoms": SYMPTOM, "body": "Remove the second feed."},
        {"body": f"## Symptoms\n\n{SYMPTOM}\n\n## Workaround\n\nRemove the second feed."},
    ],
)
async def test_a_fix_in_the_body_of_a_known_issue_is_proposed(company, fields):
    await Knowledge(company.shop).add(title="Doubles", kind="known_issue", error_code="C-2", **fields)
    reply = (await company.case("C-2: my calendar shows every meeting twice")).last
    assert reply.summary["Action"] == "Remove the second feed."


@pytest.mark.parametrize("check", [POLL, EVENT], ids=["poll", "event"])
async def test_the_visitors_word_does_not_outweigh_failed_checks(company, travel, check):
    visitor = await start_runbook(company, RESTART, check)
    await visitor.tap("case:solved")
    await company.send_event(data={"state": "failed"})
    await company.news(visitor)
    assert (await visitor.tap("case:solved")).says("check_still_fails")
    travel(later(minutes=11))
    reply = await company.news(visitor, retries_too=True)
    assert (reply.says("check_failed"), [*reply.chips]) == (True, CHOICES)
    await visitor.say("it works now")
    assert await company.outcomes() == [(None, None)]


async def test_a_check_that_passes_in_the_end_verifies(company):
    visitor = await start_runbook(company, RESTART, POLL)
    await visitor.tap("case:solved")
    await company.news(visitor, retries_too=True)
    await visitor.tap("case:solved")
    company.replies["export_status"] = {"state": "done"}
    assert (await company.news(visitor, retries_too=True)).says("fixed_verified")


@pytest.mark.parametrize(("failed_before", "outcome"), [(False, "resolved_by_agent"), (True, "escalated")])
async def test_a_check_that_breaks_is_not_good_news(company, failed_before, outcome):
    visitor = await start_runbook(company, RESTART, POLL)
    await visitor.tap("case:solved")
    if failed_before:
        await company.news(visitor)
    company.replies["export_status"] = Response({}, status_code=500)
    reply = await company.news(visitor, retries_too=True)
    assert (reply.says("fixed_said_so"), (await company.outcomes())[0][0]) == (False, outcome)


async def test_when_the_fixes_run_out_the_draft_says_what_was_tried(company):
    visitor = await start_runbook(company, RESTART, GIVE_UP)
    offer = await visitor.tap("case:failed")
    assert (offer.status, [*offer.chips]) == ("open", CHOICES)
    draft = (await visitor.tap("create_ticket")).messages[-1]["card"]["draft"]
    assert draft["description"].endswith(f"{line('already_tried')}\n- Restart the export.")
    await visitor.tap("file_ticket")
    (ticket,) = await company.shop.items("tickets")
    assert (ticket["origin"], ticket["findings"]["recommendation"]) == ("visitor", "Run it by hand.")
    assert await company.reasons() == []


async def test_a_draft_holds_nothing_of_an_internal_entry_but_its_customer_remedy(company):
    await Knowledge(company.shop).add(
        title="zebra", error_code="Z-99", audience="internal", customer_remedy="Sign in again."
    )
    visitor = await company.case("I keep getting Z-99")
    reply = await visitor.tap("case:failed", "create_ticket")
    assert ("Sign in again." in str(reply.turn), "zebra" in str(reply.turn)) == (True, False)


@pytest.mark.parametrize(
    ("words", "mode", "outcome"),
    [
        ("yes please", "ticket_review", None),
        ("a ticket please", "ticket_review", None),
        ("I'd rather talk to a person", "ask", "escalated"),
        ("no thanks", "ask", "aborted"),
        ("it works now", "ask", "resolved_by_agent"),
        ("it also happens on my laptop", "agent", None),
    ],
)
async def test_the_offer_can_be_answered_in_words(company, words, mode, outcome):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:failed")
    assert ((await visitor.say(words)).mode, (await company.outcomes())[0][0]) == (mode, outcome)


@pytest.mark.parametrize(("answer", "reply"), [("yes", "fixed_said_so"), ("no", "ask_ticket_or_person")])
async def test_an_unsure_success_after_the_offer_is_asked_about(company, read_as, answer, reply):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:failed")
    assert (await visitor.say(read_as("seems better", solved=0.8))).says("ask_solved")
    assert (await visitor.say(answer)).says(reply)


@pytest.mark.parametrize(("chips", "reasons"), [([], ["runbook_exhausted"]), (["create_ticket"], [])])
async def test_a_visitor_who_chooses_nothing_is_handed_over(company, travel, chips, reasons):
    visitor = await start_runbook(company, RESTART, GIVE_UP)
    await visitor.tap("case:failed", *chips)
    assert await company.reasons() == []
    await visitor.say("When are you open?")
    travel(later(minutes=11))
    await company.news(visitor, retries_too=True)
    assert await company.reasons() == reasons


async def test_a_check_that_passes_after_the_offer_verifies(company, travel):
    visitor = await start_runbook(company, RESTART, EVENT)
    await visitor.tap("case:solved")
    await company.send_event(data={"state": "failed"})
    await company.news(visitor)
    await visitor.tap("case:failed")
    await company.send_event(data={"state": "done"})
    assert (await company.news(visitor)).says("fixed_verified")
    travel(later(minutes=11))
    await company.news(visitor, retries_too=True)
    assert await company.reasons() == []


async def test_taking_back_a_success_after_the_offer_brings_the_offer_back(company):
    visitor = await company.case(CHARTS)
    await visitor.tap("case:failed")
    await visitor.say("it works now")
    assert [*(await visitor.say("it still doesn't work")).chips] == CHOICES


async def test_a_chat_that_staff_resolved_is_not_handed_over(company, travel):
    visitor = await start_runbook(company, RESTART, GIVE_UP)
    await visitor.tap("case:failed")
    await hand_back(company.shop.runtime, await company.shop.business(), UUID(str(visitor.id)), resolved=True)
    travel(later(minutes=11))
    await company.news(visitor, retries_too=True)
    assert await company.reasons() == []
