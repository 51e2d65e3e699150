"""The world changes while a case waits."""

import asyncio

import pytest

from tests.support.knowledge import Knowledge

PRODUCTS = [{"key": "reports", "name": "Reports"}, {"key": "mail", "name": "Mail"}]


async def test_a_product_chip_means_what_it_said(company):
    await company.change(products=PRODUCTS)
    for product in ("Reports", "Mail"):
        await Knowledge(company.shop).add(title="Stops", error_code="S-9", product=product, remedy=product)
    visitor = await company.case("I get S-9")
    await company.change(products=PRODUCTS[::-1])
    assert (await visitor.tap("case:0")).summary["Action"] == "Reports"


@pytest.mark.parametrize("change", [{"audience": "internal"}, {"status": "unpublished"}, {"remedy": "New."}])
async def test_a_cause_that_was_hidden_or_rewritten_is_not_told_as_it_was(company, change):
    knowledge = Knowledge(company.shop)
    entries = [await knowledge.add(title=title, error_code="A-1", remedy="zebra") for title in ("One", "Two")]
    visitor = await company.case("I get A-1")
    for entry in entries:
        await knowledge.edit(entry.id, **change)
    assert "zebra" not in str((await visitor.tap("case:0")).turn)


async def test_with_the_helpdesk_turned_off_a_case_is_handed_over_and_a_draft_is_finished(company):
    helped, drafting = await company.case("it's broken"), await company.visitor()
    await drafting.tap("create_ticket")
    await company.change(enabled=False)
    assert (await helped.say("my charts are blank")).status == "escalated"
    assert (await drafting.say("The PDF is cut off", "Since Monday")).mode == "ticket_review"


async def test_a_tool_that_was_removed_fails_safely(company):
    visitor = await company.reach_approval()
    await company.change(tools=[], runbooks=[])
    await company.decide(approve=True)
    await company.news(visitor)
    assert (len(company.calls), await company.reasons()) == (1, ["tool_failed"])


async def test_a_case_keeps_only_events_that_could_verify_it(company):
    await company.case("it's broken")
    await company.reach_verification()
    await company.send_event(type="page.viewed")
    await company.send_event()
    async with company.shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(*) FROM product_events") == 1


async def test_a_call_that_the_deadline_cuts_short_is_audited(company, model, monkeypatch):
    deadline, usual = asyncio.timeout(None), asyncio.timeout
    monkeypatch.setattr("deskbell.helpdesk.llm_diagnosis.DEADLINE_SECONDS", 999)
    monkeypatch.setattr(asyncio, "timeout", lambda seconds: deadline if seconds == 999 else usual(seconds))
    monkeypatch.setattr(company.released, "wait", lambda: asyncio.sleep(deadline.reschedule(0) or 0.2))
    model.reply = {"tool": "export_status", "input": "EX-9", "say": ""}
    await company.case("The printer grinds on EX-9")
    assert [run.error for run in await company.runs("failed")] == ["The diagnosis ran out of time."]


async def test_the_owners_email_holds_nothing_internal_since_a_reply_would_quote_it(company):
    await Knowledge(company.shop).add(
        title="zebra", escalate_when="zebra", error_code="Z-99", audience="internal"
    )
    await company.case("I keep getting Z-99")
    (email,) = await company.shop.items("emails")
    assert "zebra" not in email["text"]


async def link_runbook(company, name):
    steps = [{"key": "wake", "instruct": "Wake the printer."}]
    await company.change(runbooks=[{"key": "print", "name": "Printing", "entries": [name], "steps": steps}])


async def action_for(company, code):
    return (await company.case(f"I get {code}")).last.summary["Action"]


async def test_a_runbook_follows_its_entry_through_renames(company, owner):
    knowledge = Knowledge(company.shop)
    entry = await knowledge.add(title="Printer sleeps", error_code="P-1", remedy="Wait.")
    await link_runbook(company, "printer sleeps")
    for title in ("Printer is asleep", "Nothing prints"):
        await knowledge.edit(entry.id, title=title)
        assert await action_for(company, "P-1") == "Wake the printer."
    await link_runbook(company, "Printer sleeps")  # The business file is applied again.
    assert await action_for(company, "P-1") == "Wake the printer."
    page = await owner.read("helpdesk/runbooks/print")
    assert page.select_one(f"a[href$='{entry.id}']").text == "Nothing prints"


async def test_a_runbook_follows_an_entry_that_an_import_renames(company):
    await link_runbook(company, "Printer sleeps")
    for title in ("Printer sleeps", "Nothing prints"):
        await Knowledge(company.shop).learn({"id": "p", "title": title, "error_code": "P-1", "body": "Wait."})
    assert await action_for(company, "P-1") == "Wake the printer."


async def test_a_title_that_another_entry_has_taken_means_that_entry(company):
    knowledge = Knowledge(company.shop)
    first = await knowledge.add(title="Printer sleeps", error_code="P-1", remedy="Wait.")
    await knowledge.edit(first.id, title="Scanner sleeps")
    await knowledge.add(title="Printer sleeps", error_code="P-2", remedy="Wait.")
    await link_runbook(company, "Printer sleeps")
    assert [await action_for(company, code) for code in ("P-1", "P-2")] == ["Wait.", "Wake the printer."]


async def test_a_runbooks_page_says_when_an_entry_is_missing(company, owner):
    await link_runbook(company, "Printer sleeps")
    assert "No entry is called “Printer sleeps”" in (await owner.read("helpdesk/runbooks/print")).text
