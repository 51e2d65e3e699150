"""Forms are sent as a browser would send them, from the pages that hold them."""

from deskbell.helpdesk.settings_store import has_authorization
from tests.support.dashboard import parsed, texts
from tests.support.github import TOKEN, GitHub
from tests.support.shop import checked


async def submit(owner, form, **changes):
    fields = {}
    for each in form.select("input, textarea, select"):
        if each.name == "select":
            fields[each["name"]] = (each.select_one("[selected]") or each.option)["value"]
        elif each.get("type") != "checkbox" or each.has_attr("checked"):
            fields[each["name"]] = each.get("value", each.text)
    return await owner.post(form["action"], fields | changes)


async def editor(owner, path):
    return (await owner.read(f"helpdesk/{path}")).select_one("form[data-warns-unsaved]")


async def settings_of(shop):
    return checked(await shop.admin("GET", "helpdesk"))["helpdesk"]


async def test_a_rejected_tool_arrives_as_a_summary_and_ends_as_a_draft_entry(company, owner):
    visitor = await company.reach_approval()
    page = await owner.read("approvals")
    assert texts(page, "#approvals-count") == ["1 to approve"]
    assert all(
        text in page.main.text for text in ("Run the export again", "export_id: EX-7", "c-1", "High risk")
    )
    reject = page.select_one("form[action$=reject]")
    assert "Nothing to approve" in parsed(await submit(owner, reject)).text
    assert (await submit(owner, reject)).status_code == 200  # The same form again gets its first answer.
    assert (await submit(owner, reject, client_id="another tab")).status_code == 409
    await company.news(visitor)

    chat = await owner.read(f"inbox/{visitor.id}")
    assert f"Rejected by {owner.shop.owner_email}" in chat.select_one("#hand-off").text
    assert all(
        text in chat.main.text for text in ("Verified customer", "First reply due", "for a reply to its")
    )
    page = await owner.read(chat.select_one("#escalation a")["href"])
    assert {"Problem", "Diagnosis", "Confidence", "Steps tried", "Recommendation", "Details"} <= {
        *texts(page, "dt")
    }
    assert not page.select("#publish")
    page = parsed(await submit(owner, page.select_one("#resolve form"), resolution="Ran it by hand."))
    page = parsed(await submit(owner, page.select_one("#check")))
    assert texts(page, "#resolution-title ~ dl dd") == ["No", "No", owner.shop.owner_email]
    entry = parsed(await submit(owner, page.select_one("#entry")))
    assert entry.select_one("[name=remedy]").text == "Ran it by hand."
    assert texts(await owner.read("tickets"), ".tally dd") == ["0", "0", "1"]


async def test_a_ticket_is_made_public_only_with_the_title_that_was_shown(owner):
    page = parsed(await submit(owner, (await owner.read("tickets")).select_one("#new form"), title="Slow"))
    edited = parsed(await submit(owner, page.select_one("#edit form"), title="Slow for Mia Roy"))
    assert (await submit(owner, page.select_one("#publish form"))).status_code == 409
    assert "Slow for Mia Roy" in edited.select_one("#publish").text
    await submit(owner, edited.select_one("#publish form"))
    assert "Public" in texts(await owner.read("tickets?search=t-1&status=open&priority="), "#tickets .badge")


async def test_a_tickets_extras_show_once_they_are_used(owner):
    form = (await owner.read("tickets")).select_one("#new form")
    first = parsed(await submit(owner, form, title="Refunds"))
    assert not first.select("#planning, #children, #links, #criteria-list, #milestone, details.fold[open]")
    await owner.post("tickets/milestones", {"name": "May", "starts_on": "", "ends_on": "2027-05-31"})
    form = (await owner.read("tickets")).select_one("#new form")
    extras = {"parent": "T-1", "labels": "Money, vip", "criteria": "Paid\r\n\r\nTold", "milestone": "May"}
    page = parsed(await submit(owner, form, title="Mia", assignee="Ana", **extras))
    page = parsed(await submit(owner, page.select_one("#edit form"), title="Mia’s refund"))
    assert texts(page, "#planning dd") == ["Ana", "T-1 Refunds", "May", "money vip"]
    assert texts(page, ".criteria li") == ["Paid", "Told"]
    page = parsed(await submit(owner, page.select_one("#link form"), ticket="T-1", relation="blocks"))
    assert texts(page, "#links a") == ["Blocks T-1 Refunds"]
    assert not parsed(await submit(owner, page.select_one("#links form"))).select("#links")
    assert texts(await owner.read("tickets?label=vip&assignee=Ana"), "#listed .reference") == ["T-2"]


async def test_github_is_connected_and_a_failure_shows_on_the_ticket(owner, configure, run_jobs):
    async with GitHub().serving() as github:
        configure(github_url=github.address)
        github.private, github.faults = False, [(410, {}, "Issues are disabled")]
        form = (await owner.read("helpdesk/connections")).select_one("#connect form")
        access = {"repository": "https://github.com/acme/support.git", "token": TOKEN}
        assert (await submit(owner, form, **access)).status_code == 422
        connected = await submit(owner, form, **access, allow_public="true")
        assert "This repository is public" in connected.text and TOKEN not in connected.text
        address = (await owner.post("tickets", {"title": "Slow"})).url.path
        await run_jobs()
        assert "didn’t reach GitHub" in (await owner.read("tickets")).text
        page = await owner.read(address)
        assert "Issues are turned off" in page.select_one("#mirror").text
        await submit(owner, page.select_one("#retry"))
        await run_jobs()
        assert texts(await owner.read(address), "#mirror a") == ["acme/support #1"]


async def test_every_form_saved_untouched_changes_nothing(company, owner):
    helpdesk = company.shop.settings["helpdesk"]
    options = [{"label": "Yes", "aliases": ["aye, sure", "yep"], "next": "narrow"}, {"label": "No"}]
    poll = {"poll": "export_status", "expect": {"state": "done: all"}, "input": {"export_id": "{export_id}"}}
    steps = helpdesk["runbooks"][0]["steps"]
    steps[1:1] = [
        {"key": "big", "ask": "Big?\nReally?", "options": options},
        {"key": "poll", "verify": "Done.", **poll},
    ]
    await company.change(
        bands=[{"product": "reports", "high": 0.575, "low": 0}], needs_a_person=[{"phrases": ["refund"]}]
    )
    before = await settings_of(company.shop)
    paths = [f"runbooks/export/steps/{step['key']}" for step in steps]
    forms = [
        await editor(owner, path)
        for path in (*paths, "runbooks/export", "runbooks/export/yaml", "tools/retry_export")
    ]
    forms += (await owner.read("helpdesk")).select("form[action*='/rules/'][action*=was]")
    assert len(forms) == 14
    for form in forms:
        parsed(await submit(owner, form))
        assert await settings_of(company.shop) == before, form["action"]


async def test_a_runbook_built_in_forms_is_followed(company, owner):
    new = (await owner.read("helpdesk/runbooks")).select_one("#new form")
    parsed(await submit(owner, new, name="Sign-in loops", key="loop", error_codes="AUTH-302"))
    add = "runbooks/loop/new-step?before=hand-over&kind="
    parsed(
        await submit(
            owner, await editor(owner, add + "instruct"), instruct="Clear cookies.", steps="One\r\nTwo"
        )
    )
    choices = {"options.0.label": "Safari", "options.2.label": "Other", "options.2.next": "hand-over"}
    parsed(await submit(owner, await editor(owner, add + "ask"), ask="Which browser?", **choices))
    page = await owner.read("helpdesk/runbooks/loop/steps/step-2")
    page = parsed(await submit(owner, page.select_one("form[action$=earlier]")))
    assert texts(page, "#steps > li:first-child li") == [
        *("If they choose “Safari”, go to step 2 .", "If they choose “Other”, go to step 3 .")
    ]
    visitor = await company.case("I cannot sign in, it says AUTH-302")
    assert "Which browser?" in visitor.last.text
    assert (await visitor.say("Safari")).messages[-1]["card"]["steps"] == ["One", "Two"]


async def test_a_bad_or_stale_edit_is_refused_with_its_cause(company, owner):
    shop, yaml = company.shop, await editor(owner, "runbooks/export/yaml")
    before, text = await settings_of(shop), yaml.textarea.text
    line = text.splitlines().index("- key: status") + 1
    step, tool = (
        await editor(owner, "runbooks/export/steps/status"),
        await editor(owner, "tools/export_status"),
    )
    product = (await owner.read("helpdesk")).select_one("#products-1-remove form")
    for form, changes, cause in (
        (
            yaml,
            {"yaml": text.replace("next: narrow", "next: which")},
            f"line {line}: steps: which is not a later",
        ),
        (
            yaml,
            {"yaml": text.replace("  tool: export_status", "  tol: x")},
            f"line {line + 1}: tol: there is no",
        ),
        (step, {"input": "export_id"}, "as name: value"),
        (tool, {"input": "Export Id: text"}, "small letters"),
        (tool, {"output": ""}, "step 2: state is not in the output"),
        (tool, {"name": "New", "authorization": "é"}, "ASCII"),
        (product, {}, "Tool “Run the export again” still uses this"),
    ):
        response = await submit(owner, form, **changes)
        assert response.status_code == 422 and cause in response.text, cause
    assert await settings_of(shop) == before

    parsed(await submit(owner, yaml, yaml=text.replace("Press Export.", "Press Go.")))
    assert (await submit(owner, step)).status_code == 409
    parsed(await submit(owner, tool, name="Look it up"))  # Another item, so the runbook's change is kept.
    assert "Press Go." in str(await settings_of(shop))


async def test_secrets_show_only_when_asked_for_and_a_tools_never(company, owner):
    shop, signing = company.shop, await company.secret("product")
    assert signing not in (await owner.read("helpdesk/connections")).text
    assert texts(parsed(await owner.post("helpdesk/secrets/signing/reveal")), ".secret code") == [signing]
    await owner.post("helpdesk/secrets/signing/replace")
    assert await company.secret("product") != signing

    for changes, kept in (
        ({"authorization": "Bearer hidden"}, True),
        ({}, True),
        ({"forget_authorization": "true"}, False),
    ):
        form = await editor(owner, "tools/export_status")
        assert "Bearer hidden" not in str(form)
        parsed(await submit(owner, form, **changes))
        async with shop.transaction() as tx:
            assert await has_authorization(tx, shop.runtime.settings, "export_status") == kept
    assert "file_ticket" in texts(await owner.read("helpdesk/tools"), "#built-in summary strong")


async def test_the_helpdesk_is_turned_off(owner, visitor):
    await submit(owner, (await owner.read("helpdesk")).select_one("form[action*=switch]"))
    assert not (await visitor.request("PUT", "/mode", json={"mode": "agent"})).is_success
