from datetime import timedelta
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from deskbell.contacts.schemas import ContactDetails
from deskbell.infra import clock
from deskbell.tickets.github import client, mirror
from deskbell.tickets.github.client import format_code_block
from deskbell.tickets.redaction import redact
from tests.support.deadlines import deadlines_of
from tests.support.github import TOKEN, GitHub
from tests.support.shop import checked

ACCESS = {"repository": "acme/support", "token": TOKEN}


@pytest.fixture
async def github(shop, configure, run_jobs):
    async with GitHub().serving() as github:
        configure(github_url=github.address)
        checked(await shop.admin("PUT", "github", ACCESS))
        yield github


@pytest.fixture
def later(travel, run_jobs):
    async def wait(**time):
        travel(clock.now() + timedelta(**time))
        await run_jobs(retries_too=True)

    return wait


async def write(shop, title="Exports hang", **more):
    return checked(await shop.admin("POST", "tickets", {"title": title} | more))


async def mirror_of(shop, reference="T-1"):
    return checked(await shop.admin("GET", f"tickets/{reference}"))["mirror"]


async def test_a_visitors_ticket_goes_without_findings_or_contact_details(company, github):
    visitor = await company.visitor()
    await visitor.tap("create_ticket")
    await visitor.say("Charts are blank for @octocat. I'm Mia Roy, mia@example.com, +49 151 23456789")
    await visitor.say("It began on 2027-03-08 with EX-1234567")
    await visitor.tap("file_ticket")
    await company.shop.admin("POST", "tickets/T-1/comments", {"text": "For our eyes"})
    await company.run_jobs()
    (issue,), (ticket,) = github.issues, await company.shop.items("tickets")
    assert "2027-03-08 with EX-1234567" in issue["body"] and "@octocat" not in issue["title"]
    for private in ("Mia", "example.com", "23456789", "our eyes", ticket["findings"]["diagnosis"]):
        assert private not in issue["title"] + issue["body"]
    assert (await mirror_of(company.shop))["url"] == issue["html_url"]


async def test_a_hand_off_goes_only_when_staff_send_it_and_only_once(shop, visitor, github, run_jobs):
    await visitor.tap("human")
    await run_jobs()
    assert (github.issues, await mirror_of(shop)) == ([], None)
    for _ in range(2):
        checked(await shop.admin("POST", "tickets/T-1/mirror"))
        async with shop.transaction() as tx:  # A job may run twice, and at once.
            await mirror.MIRROR_TICKET.enqueue(tx, UUID((await shop.items("tickets"))[0]["id"]))
        await run_jobs()
    assert len(github.issues) == 1


@pytest.mark.parametrize("fault", [(502, {}, "Bad Gateway"), (201, {}, "Not an issue"), "drop"])
async def test_a_passing_fault_delays_the_issue_and_never_doubles_it(shop, github, later, fault):
    github.faults = [fault]
    await write(shop)
    await later(seconds=0)
    waiting = await mirror_of(shop)
    assert waiting["state"] == "waiting" and "GitHub" in waiting["error"]
    await later(minutes=3)
    assert (len(github.issues), (await mirror_of(shop))["number"]) == (1, 1)


async def test_an_issue_that_appears_after_a_hang_is_found_among_others(shop, github, later, monkeypatch):
    github.faults, github.on_hang = ["hang"], deadlines_of(client, monkeypatch)
    await write(shop)
    await later(seconds=0)
    await later(seconds=30)
    assert (github.issues, (await mirror_of(shop))["error"]) == ([], "GitHub did not answer in time.")
    ours = github.add(**github.hung[0], state="closed")
    for _ in range(120):
        github.add(title="Something else")
    github.add(**github.hung[0], pull_request={"url": "https://github.com/acme/support/pull/122"})
    await later(minutes=3)
    assert (len(github.issues), (await mirror_of(shop))["number"]) == (122, ours["number"])


@pytest.mark.parametrize("way", ["retry-after", "reset", "text"])
async def test_a_rate_limit_holds_back_every_ticket_until_it_ends(shop, github, later, way):
    reset = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(clock.now().timestamp()) + 900}
    github.faults = {
        "retry-after": [(429, {"retry-after": 900}, "Slow down")],
        "reset": [(403, reset, "Forbidden")],
        "text": [(403, {}, "You have exceeded a secondary rate limit.")],
    }[way]
    await write(shop)
    await later(seconds=0)
    github.requests.clear()
    await write(shop, "Another")
    await later(seconds=5 if way == "text" else 600)
    assert github.requests == []
    await later(minutes=6)
    assert sorted(issue["title"] for issue in github.issues) == ["Another", "Exports hang"]


async def test_a_long_outage_ends_as_a_failure_that_can_be_retried(shop, github, later, monkeypatch):
    monkeypatch.setattr("deskbell.tickets.github.mirror.MAX_ATTEMPTS", 2)
    github.faults = [(503, {}, "Unavailable"), "drop"]
    await write(shop)
    for _ in range(2):
        await later(minutes=3)
    assert [each["reference"] for each in await shop.items("tickets?status=mirror_failed")] == ["T-1"]
    assert [each["title"] for each in await shop.items("tasks")] == ["A ticket didn’t reach GitHub"]
    checked(await shop.admin("POST", "tickets/T-1/mirror"))
    await later(minutes=3)
    assert (len(github.issues), (await mirror_of(shop))["state"]) == (1, "mirrored")
    assert await shop.items("tasks") == []


async def test_a_new_token_mends_what_failed_and_a_renamed_repository_is_followed(shop, github, run_jobs):
    github.token = "newer"
    await write(shop, "@" * 200, description="`" * 20_000)
    await run_jobs()
    assert "expired" in (await mirror_of(shop))["error"]
    checked(await shop.admin("PUT", "github", ACCESS | {"token": "newer"}))
    github.name = "acme/renamed"
    await run_jobs()
    assert "acme/renamed" in (await mirror_of(shop))["url"]


async def test_a_public_repository_needs_the_owners_word(shop, github, run_jobs):
    github.private = False
    await write(shop)
    await run_jobs()
    assert github.issues == [] and "become public" in (await mirror_of(shop))["error"]
    assert "anyone could read" in (await shop.admin("PUT", "github", ACCESS)).json()["detail"]
    assert checked(await shop.admin("PUT", "github", ACCESS | {"allow_public": True}))["public"]
    await run_jobs()
    assert len(github.issues) == 1


async def test_bad_access_changes_nothing_and_the_token_is_sealed_then_forgotten(shop, github, run_jobs):
    names = ("acme", "acme/..", "acme/...git", "a/b/c", "a/b?x", "acme/missing")
    for bad in (*({"repository": name} for name in names), {"token": "wrong"}, {"token": "é\n"}):
        assert (await shop.admin("PUT", "github", ACCESS | bad)).status_code == 422, bad
    assert checked(await shop.admin("GET", "github")) == {"repository": "acme/support", "public": False}
    async with shop.transaction() as tx:
        assert TOKEN.encode() not in await tx.sql.fetchval("SELECT sealed FROM secrets")
    await write(shop)
    await shop.admin("DELETE", "github")
    await run_jobs()
    assert github.issues == [] and "no longer connected" in (await mirror_of(shop))["error"]
    assert (await shop.admin("POST", "tickets/T-1/mirror")).status_code == 409


@given(st.lists(st.sampled_from(["`", "```", "~~~", "\n", " ", "@ana", "<!--", "<img>", "#1"])).map("".join))
def test_no_text_gets_out_of_its_fence(text):
    tokens = MarkdownIt().parse(f"{format_code_block(text)}\n\nAfter")
    assert [token.type for token in tokens] == ["fence", "paragraph_open", "inline", "paragraph_close"]
    assert "<!--" not in tokens[0].content


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Call (415) 555-0132 or 0431/555 0100.", "Call [removed] or [removed]."),
        ("tel:+44 (0)20 7946 0958", "tel:[removed]"),
        ("o'neil+x@mail.example.org wrote", "[removed] wrote"),
        ("will roy here. It will fail. Will", "[removed] here. It will fail. [removed]"),
        ("At 12 Quay Street, Leeds LS1 4AB or 4 mill lane", "At [removed] [removed] or [removed]"),
        ("To 350 N 5th Ave, New York, NY 10118.", "To [removed]."),
        ("in der Holstenstraße 12a, 24103 Kiel", "in der [removed]"),
        ("au 8 rue de la Paix y calle Mayor, 5", "au [removed] y [removed]"),
        ("My colleague Zoë O'Neil and Dr. Patel saw it", "My colleague [removed] and Dr. [removed] saw it"),
        ("3 rows in the wrong place, my manager says", "3 rows in the wrong place, my manager says"),
        ("EXP-504 on 08.03.2027 10:15 in v2.14.1", "EXP-504 on 08.03.2027 10:15 in v2.14.1"),
    ],
)
def test_contact_details_are_taken_out_and_codes_and_dates_stay(text, left):
    assert redact(text, ContactDetails("Will Roy", None, None)) == left


@pytest.mark.parametrize("allowed", ["before filing", "while it waits", "after it failed"])
async def test_a_visitors_words_reach_a_public_repository_only_through_staff(company, github, allowed):
    async def allow():
        checked(await company.shop.admin("PUT", "github", ACCESS | {"allow_public": True}))

    github.private = False
    if allowed == "before filing":
        await allow()
    visitor = await company.visitor()
    await visitor.tap("create_ticket")
    await visitor.say("Charts are blank for Priya", "It began on 2027-03-08 with EX-1234567")
    await visitor.tap("file_ticket")
    if allowed == "after it failed":
        await company.run_jobs()
    await allow()
    cloning = checked(await company.shop.admin("POST", "copilot/messages", {"text": "clone T-1"}))
    await company.run_jobs()
    assert github.issues == [] and "quotes a visitor" in cloning["text"]
    checked(await company.shop.admin("POST", "tickets/T-1/mirror"))
    await company.run_jobs()
    assert len(github.issues) == 1


async def test_an_issue_follows_its_ticket_and_keeps_what_did_not_change(shop, github, later):
    async def change(**fields):
        checked(await shop.admin("PATCH", "tickets/T-1", fields))
        for _ in range(2):
            await later(minutes=3)
        return github.issues[0]

    await write(shop)
    issue = await change(status="resolved")  # Before the issue has been made.
    assert issue["state"] == "closed"
    issue["title"] = "A developer's title"
    github.faults = [(502, {}, "Bad Gateway")]
    await change(status="open")
    assert (issue["state"], issue["title"]) == ("open", "A developer's title")
    await change(title="Exports hang for mia@example.com")
    assert issue["title"] == "Exports hang for [removed]"

    github.private = False
    await change(description="Only for us")
    assert "Only for us" not in issue["body"] and "become public" in (await mirror_of(shop))["error"]
    assert len(await shop.items("tickets?status=mirror_failed")) == 1
    github.private = True
    checked(await shop.admin("POST", "tickets/T-1/mirror"))
    await later(seconds=0)
    assert "Only for us" in issue["body"] and not (await mirror_of(shop))["error"]


@pytest.mark.parametrize("gone", ["deleted", "moved"])
async def test_an_issue_that_is_gone_is_noted_once_and_made_again_only_on_request(shop, github, later, gone):
    await write(shop)
    await later(seconds=0)
    github.issues[0]["gone"] = gone
    checked(await shop.admin("PATCH", "tickets/T-1", {"title": "Exports fail", "status": "resolved"}))
    await later(minutes=3)
    checked(await shop.admin("PUT", "github", ACCESS))
    await later(minutes=3)
    ticket = checked(await shop.admin("GET", "tickets/T-1"))
    (comment,) = ticket["comments"]
    assert f"acme/support#1 was {gone}" in comment["text"] and not ticket["mirror"]
    assert len(github.issues) == 1 and await shop.items("tickets?status=mirror_failed") == []
    checked(await shop.admin("POST", "tickets/T-1/mirror"))
    await later(seconds=0)
    assert (await mirror_of(shop))["url"] == github.issues[1]["html_url"]
