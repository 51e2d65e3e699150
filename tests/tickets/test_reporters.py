"""What those who report a ticket hear of it, how they reopen it, and what is kept of them."""

import random
import re
import runpy
from uuid import UUID

import asyncpg
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from deskbell.copilot.tool_calls import parse_call, preview_write
from deskbell.database.pool import create_engine
from deskbell.infra.paths import MIGRATIONS
from deskbell.privacy.jobs import enqueue_retention_jobs
from deskbell.tickets.queries import list_untold_reports
from tests.copilot.support import caller_of, use
from tests.support.billing import later
from tests.support.dashboard import texts
from tests.support.data import contact_id, erase, tables_with
from tests.support.shop import checked
from tests.support.wording import has_line, line

PROBLEM = "The invoice PDF shows the wrong address"
KNOWN_ISSUE = "Invoice PDFs show an old address"
MIA = "mia@example.com"


@pytest.fixture
def shown_links(configure):
    configure(show_signed_links="on")


async def file_ticket(company):
    visitor = await company.visitor()
    await visitor.say(f"Please create a ticket: {PROBLEM}", "Since Monday")
    await visitor.tap("file_ticket")
    return visitor


async def join(company, problem=PROBLEM, email=None):
    """A visitor who is not signed in joins the public ticket."""
    visitor = await company.visitor(customer=None)
    await visitor.say(f"Please create a ticket: {problem}")
    assert (await visitor.tap("case:0")).says("linked")
    if email:
        assert (await visitor.say(email)).says("callback_noted")
    return visitor


async def publish(shop):
    checked(await shop.admin("POST", "tickets", {"title": KNOWN_ISSUE, "public": True}))


async def change(shop, **changes):
    return checked(await shop.admin("PATCH", "tickets/T-1", changes))


async def ticket(shop):
    return checked(await shop.admin("GET", "tickets/T-1"))


async def emails(shop, to):
    async with shop.transaction() as tx:
        return await tx.sql.fetch('SELECT kind, subject, text FROM emails WHERE "to" = $1 ORDER BY id', to)


async def kinds(shop, to):
    return [each["kind"].removeprefix("ticket_") for each in await emails(shop, to)]


async def last_link(shop, to):
    return re.search(r"/my/\S+", (await emails(shop, to))[-1]["text"])[0]


@pytest.mark.parametrize("status", ["resolved", "closed"])
async def test_a_visitor_gets_a_receipt_and_word_of_the_end_but_nothing_internal(company, status):
    shop, visitor = company.shop, await file_ticket(company)
    await change(shop, status=status, title="Secret title", resolution="Secret fix")
    news = await company.news(visitor)
    assert news.says(f"ticket_now_{status}", ticket="T-1") and list(news.chips) == ["reopen:T-1"]
    await change(shop, status="closed")
    assert not (await company.news(visitor)).messages
    assert await kinds(shop, MIA) == ["received", status]
    assert "Secret" not in str([news.turn, *(each["text"] for each in await emails(shop, MIA))])
    assert all("[private link 1]" in each["text"] for each in await emails(shop, MIA))


async def test_finishing_a_chats_last_ticket_takes_the_chat_back_from_staff(company):
    visitor = await file_ticket(company)
    await company.shop.admin("POST", f"conversations/{visitor.id}/reply", {"text": "On it."})
    assert (await company.news(visitor)).staffed
    await change(company.shop, status="resolved")
    news = await company.news(visitor)
    assert (news.staffed, news.status, list(news.chips)) == (False, "resolved", ["reopen:T-1"])


async def test_a_chip_reopens_once_and_the_team_hears(company):
    shop, visitor = company.shop, await file_ticket(company)
    await change(shop, status="resolved")
    await company.news(visitor)
    assert "reopen:T-1" in (await visitor.say("it's still not working")).chips
    assert (await visitor.tap("reopen:T-1")).says("ticket_reopened")
    assert (await visitor.tap("reopen:T-1")).says("ticket_open")
    assert not (await company.news(visitor)).messages
    assert (await ticket(shop))["status"] == "open"
    assert [each["subject"] for each in await emails(shop, shop.owner_email)][1:] == ["T-1 was reopened"]
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT title FROM tasks") == "T-1 was reopened"
    await change(shop, status="resolved")
    assert (await company.news(visitor)).says("ticket_now_resolved")
    async with shop.transaction() as tx:
        assert not await tx.sql.fetch("SELECT FROM tasks")


async def test_a_reopened_hand_off_waits_for_a_person_again(company):
    shop, visitor = company.shop, await company.visitor(mode="ask")
    await visitor.tap("human")
    await change(shop, status="resolved")
    await company.news(visitor)
    assert (await visitor.tap("reopen:T-1")).status == "escalated"
    await visitor.tap("human")
    assert [each["awaits_reply"] for each in await shop.items("tickets")] == [True]


async def test_the_emails_link_reopens_only_with_a_note_and_only_for_its_address(company, shown_links):
    shop, visitor = company.shop, await file_ticket(company)
    await change(shop, status="closed", title="Secret title")
    await company.news(visitor)
    link = await last_link(shop, MIA)
    page = await shop.http.get(link)
    assert PROBLEM in page.text and "Secret" not in page.text
    for note in ("", " ", "x" * 1001):
        assert (await shop.http.post(link, data={"note": note})).status_code == 422
    assert (await shop.http.post(link[:-2], data={"note": "No"})).status_code == 404
    assert (await ticket(shop))["status"] == "closed"

    for _ in range(2):
        assert (await shop.http.post(link, data={"note": "Still <b>wrong</b>"})).status_code == 303
    reopened = await ticket(shop)
    assert (reopened["status"], reopened["reports"][0]["reopen_note"]) == ("open", "Still <b>wrong</b>")
    assert (await company.news(visitor)).text == line("ticket_reopened", ticket="T-1")
    (_, to_owner) = await emails(shop, shop.owner_email)
    assert "Still <b>wrong</b>" in to_owner["text"]
    async with shop.transaction() as tx:
        await tx.sql.execute("UPDATE conversations SET email = 'right@example.com'")
    assert (await shop.http.get(link)).status_code == 404


@pytest.mark.parametrize("mode", ["ask", "agent"])
async def test_asking_after_a_ticket_opens_none_and_shows_strangers_nothing(company, mode):
    shop, _ = company.shop, await file_ticket(company)
    await change(shop, status="resolved")
    returning, stranger = await company.visitor(mode=mode), await company.visitor("c-2", mode)
    for text in ("Any update on T-1?", "T-1 is still broken"):
        assert "reopen:T-1" in (await returning.say(text)).chips
        assert (await stranger.say(text)).text == line("ticket_not_here")
    assert (await stranger.say("Any update on T-9?")).text == line("ticket_not_here")
    assert (await stranger.tap("reopen:T-1")).says("ticket_not_here")
    await change(shop, public=True)
    assert "reopen:T-1" not in (await stranger.say("Any update on T-1?")).chips
    assert (await stranger.tap("reopen:T-1")).says("ticket_not_here")
    assert [each["status"] for each in await shop.items("tickets")] == ["resolved"]


async def test_reports_are_kept_counted_by_person_and_each_person_hears(company, smtp, owner):
    shop = company.shop
    await publish(shop)
    visitors = [await join(company, email=each) for each in ("lee@example.com", "LEE@example.com", None)]
    assert visitors[-1].last.says("ask_email_for_news")
    details = await ticket(shop)
    assert [each["text"] for each in details["reports"]] == [PROBLEM] * 3
    assert [details["affected"], (await shop.items("tickets"))[0]["affected"]] == [2, 2]
    assert "2 people affected" in texts(await owner.read("tickets"), ".badge")
    assert texts(await owner.read(f"tickets/{details['id']}"), "#reports .typed") == [PROBLEM] * 3
    assert (await shop.admin("GET", "data/exports/tickets")).text.strip().endswith(',"2"')

    await change(shop, status="resolved")
    for visitor in visitors:
        assert has_line((await company.news(visitor)).text, "ticket_now_resolved")
    assert [message["subject"] for _, message in smtp.messages].count("T-1 is resolved") == 1


async def test_whoever_joins_a_ticket_that_was_just_resolved_is_told(company):
    await publish(company.shop)
    visitor = await company.visitor()
    await visitor.say(f"Please create a ticket: {PROBLEM}")
    await change(company.shop, status="resolved")
    await visitor.tap("case:0")
    assert "reopen:T-1" in (await company.news(visitor)).chips


async def test_news_leaves_a_booking_to_be_carried_on(company):
    visitor = await file_ticket(company)
    await visitor.reach_confirm()
    await change(company.shop, status="resolved")
    assert set((await company.news(visitor)).chips) == {"reopen:T-1", "book"}
    assert (await visitor.tap("book")).step == "confirm"


async def test_the_chat_hears_each_change_between_open_and_finished_once(company):
    shop, visitor, dice = company.shop, await file_ticket(company), random.Random(3)
    was_finished = False
    for _ in range(8):
        for status in dice.choices(["open", "in_progress", "resolved", "closed"], k=dice.randint(1, 3)):
            finished = (await change(shop, status=status))["finished"]
        assert len((await company.news(visitor)).messages) == (finished != was_finished)
        was_finished = finished


async def test_erasing_a_reporter_takes_their_report_and_lowers_the_count(company, smtp, database_urls):
    shop = company.shop
    await publish(shop)
    await join(company, f"{PROBLEM} in Zwickau", "zed@example.com")
    await join(company)
    await erase(shop, "zed@example.com")
    assert (await ticket(shop))["affected"] == 1
    assert not await tables_with(database_urls, "Zwickau|zed@example")


async def test_erasing_the_filer_empties_the_ticket_but_others_still_hear(company):
    shop, _ = company.shop, await file_ticket(company)
    await change(shop, public=True)
    other = await join(company, "My invoice PDF has an old address on it")
    await erase(shop, MIA)
    kept = await ticket(shop)
    assert (kept["affected"], kept["public"], len(await shop.items("tickets"))) == (1, False, 1)
    assert PROBLEM not in str(kept)
    await change(shop, status="resolved")
    assert (await company.news(other)).says("ticket_now_resolved", ticket="T-1")


async def test_retention_keeps_a_reporters_chat_until_they_have_heard(company, travel):
    shop = company.shop
    await publish(shop)
    await join(company)
    checked(await shop.admin("PUT", "data/retention", {"months": 1}))
    for chats_left in (1, 0):
        later(travel, days=40)
        await enqueue_retention_jobs(shop.runtime)
        await company.run_jobs()
        assert len(await shop.items("conversations")) == chats_left
        await change(shop, status="resolved")
        await company.run_jobs()
    async with shop.transaction() as tx:
        assert not await tx.sql.fetch("SELECT FROM ticket_reports")


async def test_a_ticket_that_a_chat_joined_is_its_own_even_once_it_is_private(company):
    await publish(company.shop)
    visitor = await join(company)
    await change(company.shop, public=False, status="in_progress")
    for text in ("Any update on my ticket?", "Any update on T-1?"):
        reply = await visitor.say(text)
        assert reply.says("ticket_in_progress", ticket="T-1") and KNOWN_ISSUE not in reply.text


async def test_an_address_gets_few_receipts_however_many_chats_type_it(company, smtp, configure):
    configure(rate_limits="on")
    await publish(company.shop)
    for _ in range(6):
        await join(company, email="lee@example.com")
    assert await kinds(company.shop, "lee@example.com") == ["received"] * 5


async def test_a_visitor_who_corrects_their_address_gets_the_receipt_there_instead(company, smtp):
    await publish(company.shop)
    visitor = await join(company, email="lea@example.com")
    await visitor.say("Sorry, my email is lee@example.com")
    await company.run_jobs()
    assert [to for to, _ in smtp.messages] == [["lee@example.com"]]


async def test_a_receipt_is_sent_again_to_the_corrected_address(company, smtp, shown_links):
    shop = company.shop
    await publish(shop)
    await join(company, email="lea@example.com")
    await company.run_jobs()
    contact = await contact_id(shop, "lea@example.com")
    checked(await shop.admin("PATCH", f"contacts/{contact}", {"email": "lee@example.com"}))
    (receipt,) = await shop.items("emails")
    checked(await shop.admin("POST", f"emails/{receipt['id']}/send-again"))
    for to, status in (("lea@example.com", 404), ("lee@example.com", 200)):
        assert (await shop.http.get(await last_link(shop, to))).status_code == status


async def test_a_link_expires_only_long_after_its_ticket_is_finished(company, shown_links, travel):
    shop, _ = company.shop, await file_ticket(company)
    link = await last_link(shop, MIA)
    later(travel, days=100)
    assert (await shop.http.get(link)).status_code == 200
    await change(shop, status="closed")
    later(travel, days=89)
    assert (await shop.http.get(link)).status_code == 200
    later(travel, days=2)
    assert (await shop.http.post(link, data={"note": "Again"})).status_code == 404


async def test_the_copilot_previews_the_emails_that_resolving_sends(company, smtp):
    shop, _ = company.shop, await file_ticket(company)
    checked(await shop.admin("POST", "tickets", {"title": KNOWN_ISSUE, "public": True}))
    for email in ("lee@example.com", "LEE@example.com", None):
        await join(company, email=email)
    await company.run_jobs()
    smtp.messages.clear()
    given = {"tickets": ["T-1", "T-2"], "status": "resolved"}
    preview = await preview_write(await caller_of(shop), parse_call("bulk_update_tickets", given))
    listed = [each.what for each in preview.changes if each.what.startswith("Email")]
    await company.run_jobs()
    assert (listed, smtp.messages) == ([f"Email to {MIA}", "Email to lee@example.com"], [])
    await use(shop, "bulk_update_tickets", **given)
    await company.run_jobs()
    assert sorted(f"Email to {to.lower()}" for (to,), _ in smtp.messages) == sorted(listed)


async def test_a_ticket_cannot_change_while_a_chat_is_being_told_of_it(company):
    """Or the chat would be marked as told of an open ticket, and never hear that it was resolved again."""
    shop, visitor = company.shop, await file_ticket(company)
    await change(shop, status="resolved")
    async with shop.transaction() as telling:
        assert await list_untold_reports(telling, UUID(visitor.id))
        with pytest.raises(asyncpg.LockNotAvailableError):
            async with shop.transaction() as tx:
                await tx.sql.execute("SELECT FROM tickets FOR NO KEY UPDATE NOWAIT")


async def test_erasing_the_filer_keeps_the_tickets_under_it_and_word_that_is_on_its_way(company):
    shop, _ = company.shop, await file_ticket(company)
    await change(shop, public=True)
    other = await join(company)
    checked(await shop.admin("POST", "tickets", {"title": "Reprint them", "parent": "T-1"}))
    await change(shop, status="resolved")
    await erase(shop, MIA)
    assert [each["reference"] for each in (await ticket(shop))["children"]] == ["T-2"]
    assert (await company.news(other)).says("ticket_now_resolved", ticket="T-1")


async def test_the_migration_finds_every_business_s_reporters(company, open_shop, database_urls):
    """It runs as an owner who is no superuser, to whom forced row-level security applies, and is undone."""
    shop, other_shop = company.shop, await open_shop()
    await file_ticket(company)
    await change(shop, public=True)
    await join(company)
    await (await other_shop.visitor()).tap("human")
    checked(await other_shop.admin("PATCH", "tickets/T-1", {"status": "closed"}))

    def upgrade(connection):
        with Operations.context(MigrationContext.configure(connection)):
            runpy.run_path(MIGRATIONS / "versions/0007_add_ticket_reports.py")["upgrade"]()

    engine = create_engine(database_urls.owner)
    async with engine.execution_options(isolation_level="READ COMMITTED").connect() as connection:
        await connection.exec_driver_sql("DROP TABLE ticket_reports")
        sql = (await connection.get_raw_connection()).driver_connection
        await sql.execute("""
            ALTER TABLE tickets DROP affected;
            CREATE ROLE upgrading_owner;
            GRANT CREATE ON SCHEMA public TO upgrading_owner;""")
        for table in ("tenants", "tickets", "cases", "conversations"):
            await sql.execute(f"ALTER TABLE {table} OWNER TO upgrading_owner")
        await sql.execute("SET LOCAL ROLE upgrading_owner")
        await connection.run_sync(upgrade)
        assert not await sql.fetch("SELECT FROM tickets UNION ALL SELECT FROM ticket_reports")
        await sql.execute("RESET ROLE")
        query = """SELECT affected, text, told_finished FROM ticket_reports r
                   JOIN tickets t ON t.id = r.ticket_id WHERE r.tenant_id = $1 ORDER BY text"""
        found = [[*map(tuple, await sql.fetch(query, each.id))] for each in (shop, other_shop)]
    await engine.dispose()
    assert found == [[(2, "", False), (2, PROBLEM, False)], [(1, "", True)]]
