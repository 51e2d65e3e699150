import asyncio
import io
import random
import runpy
import zipfile
from uuid import UUID

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from deskbell.conversations.queries import lock_conversation
from deskbell.database.pool import create_engine
from deskbell.exports.service import export_archive
from deskbell.infra.paths import MIGRATIONS
from deskbell.tenants.service import get_business
from tests.support.dashboard import texts
from tests.support.databases import ask
from tests.support.shop import checked


@pytest.fixture
async def ben(shop, colleague):
    person = await colleague(shop, "staff")
    await person.post("/dashboard/account/name", {"name": "Ben Ortiz"})
    return person


async def assign(shop, visitor, assignee):
    return await shop.admin("PUT", f"conversations/{visitor.id}/assignee", {"assignee": assignee})


async def assignee_of(shop, visitor):
    return checked(await shop.admin("GET", f"conversations/{visitor.id}/assignee"))["assignee"]


async def told(shop):
    return [
        (each["to"], each["subject"]) for each in await shop.items("emails") if each["kind"] == "assigned"
    ]


async def test_a_colleague_is_told_once_and_finds_it_under_mine(shop, visitor, owner, ben, run_jobs):
    other = await shop.visitor()
    await visitor.tap("human")
    await other.say("When are you open?")
    for _ in range(2):
        await owner.post(f"inbox/{visitor.id}/assignee", {"assignee": ben.user.email})
        await run_jobs(retries_too=True)
    assert await told(shop) == [(ben.user.email, "Assigned to you: a chat")]

    async def listed(person, query):
        return [
            each["id"].removeprefix("chat-")
            for each in (await person.read(f"inbox?{query}")).select("#chats li")
        ]

    assert await listed(ben, "assigned=me") == [visitor.id]
    assert await listed(ben, "assigned=me&status=open") == await listed(owner, "assigned=me") == []
    assert await listed(owner, "assigned=nobody") == [other.id]
    assert "Assigned to Ben Ortiz" in texts(await owner.read("inbox"), f"#chat-{visitor.id}")[0]
    for name, chat in (("ben", visitor), ("nobody", other)):
        assert [each["id"] for each in await shop.items(f"conversations?assignee={name}")] == [chat.id]
    assert ben.user.email not in (await visitor.request("GET")).text


async def test_nobody_is_told_of_a_slip_or_of_what_they_did_themselves(shop, visitor, owner, ben, run_jobs):
    await visitor.tap("human")
    await owner.post(f"inbox/{visitor.id}/assignee", {"assignee": ben.user.email})
    await owner.post(f"inbox/{visitor.id}/assignee", {"assignee": shop.owner_email})
    assert "Nobody here is called" in (await assign(shop, visitor, "Zed")).json()["detail"]
    await run_jobs(retries_too=True)
    assert (await told(shop), await assignee_of(shop, visitor)) == ([], shop.owner_email)


async def test_replying_claims_only_a_chat_that_is_nobodys(shop, visitor, owner, ben):
    await visitor.tap("human")
    for person in (ben, owner):
        await person.post(f"inbox/{visitor.id}/reply", {"text": "Hello"})
    (ticket,) = await shop.items("tickets")
    assert await assignee_of(shop, visitor) == ticket["assignee"] == ben.user.email


@pytest.mark.parametrize("seed", range(3))
async def test_a_chat_and_its_unfinished_hand_offs_have_one_assignee(shop, visitor, ben, seed):
    rng, expected = random.Random(seed), ben.user.email
    checked(await assign(shop, visitor, "Ben"))
    await visitor.tap("human")
    for _ in range(20):
        person = rng.choice([None, "Ana", ben.user.email, shop.owner_email])
        ticket = rng.choice(await shop.items("tickets"))
        match rng.choice(["chat", "ticket", "status", "again"]):
            case "chat":
                expected = checked(await assign(shop, visitor, person))["assignee"]
            case "ticket":
                checked(await shop.admin("PATCH", f"tickets/{ticket['id']}", {"assignee": person}))
                expected = person if ticket["status"] == "open" else expected
            case "status":
                status = "resolved" if ticket["status"] == "open" else "open"
                checked(await shop.admin("PATCH", f"tickets/{ticket['id']}", {"status": status}))
            case "again":
                await shop.admin("POST", f"conversations/{visitor.id}/hand-back", {})
                await visitor.tap("human")
        unfinished = await shop.items("tickets?status=unfinished")
        assert {await assignee_of(shop, visitor), *(each["assignee"] for each in unfinished)} == {expected}


async def test_chats_follow_a_new_name_and_are_let_go_by_who_leaves(shop, visitor, ben, run_jobs):
    other = await shop.visitor()
    await visitor.tap("human")
    await ben.post(f"inbox/{visitor.id}/take-over")
    checked(await assign(shop, other, "Ana"))
    await shop.change(staff=[{"key": "ana", "name": "Ana Costa"}])
    await shop.admin("DELETE", f"team/{ben.user.id}")
    await run_jobs()
    (ticket,) = await shop.items("tickets")
    assert (await assignee_of(shop, visitor), ticket["assignee"]) == (None, None)
    assert checked(await visitor.request("GET"))["staff_name"] is None
    assert await assignee_of(shop, other) == "Ana Costa"


async def test_a_hand_off_that_its_visitor_reopens_goes_to_whoever_has_the_chat_now(
    shop, visitor, ben, run_jobs
):
    await visitor.tap("human")
    checked(await shop.admin("PATCH", "tickets/T-1", {"assignee": "Ana", "status": "resolved"}))
    await run_jobs()
    checked(await assign(shop, visitor, "Ben"))
    await visitor.tap("reopen:T-1")
    assert [(each["status"], each["assignee"]) for each in await shop.items("tickets")] == [
        ("open", ben.user.email)
    ]


async def test_who_leaves_is_no_longer_named_in_a_colleague_s_chat(shop, visitor, ben, run_jobs):
    other = await shop.visitor()
    checked(await assign(shop, visitor, shop.owner_email))
    await ben.post(f"inbox/{visitor.id}/take-over")
    outsider = {"author": "kim@agency.example", "staff_name": "Kim"}
    assert (await shop.admin("POST", f"conversations/{other.id}/take-over", outsider)).is_success
    assert checked(await visitor.request("GET"))["staff_name"] == "Ben Ortiz"
    await shop.admin("DELETE", f"team/{ben.user.id}")
    await run_jobs()
    assert [checked(await each.request("GET"))["staff_name"] for each in (visitor, other)] == [None, "Kim"]
    assert await assignee_of(shop, visitor) == shop.owner_email


@pytest.mark.parametrize("chip", ["human", "reopen:T-1"])
async def test_a_visitor_who_waits_for_the_chat_holds_no_ticket(
    shop, visitor, runtime, database_urls, run_jobs, chip
):
    """Staff lock a chat and then its hand-offs, so the other order would be a deadlock."""
    await visitor.tap("human")
    if chip != "human":
        checked(await shop.admin("PATCH", "tickets/T-1", {"status": "resolved"}))
        await run_jobs()
    async with asyncio.timeout(30), runtime.database.transaction(shop.id) as tx:
        await lock_conversation(tx, UUID(visitor.id))
        turn = asyncio.create_task(visitor.tap(chip))
        while not await ask(database_urls.owner, "SELECT count(*) FROM pg_locks WHERE NOT granted"):
            assert not turn.done()
        is_free = await tx.sql.fetch("SELECT id FROM tickets FOR NO KEY UPDATE SKIP LOCKED")
    await turn
    assert is_free


async def test_the_export_has_the_team_s_names(shop, ben, runtime):
    business = await get_business(runtime.database, shop.id)
    content = b"".join([each async for each in export_archive(runtime.database, business)])
    team = zipfile.ZipFile(io.BytesIO(content)).read("spreadsheets/team.csv").decode()
    assert f'"{ben.user.email}","staff","Ben Ortiz"' in team


async def test_the_migration_gives_every_business_s_chats_their_assignees(shop, open_shop, database_urls):
    """It runs as an owner who is no superuser, to whom forced row-level security applies, and is undone."""
    other_shop, before = await open_shop(), []
    for business, assignee, status in [
        (shop, shop.owner_email, "open"),
        (shop, "Ana", "resolved"),
        (shop, None, "open"),
        (other_shop, "Ana", "open"),
        (other_shop, other_shop.owner_email, "closed"),
        (other_shop, "left@example.com", "resolved"),
    ]:
        visitor = await business.visitor()
        await visitor.tap("human")
        before.append((UUID(visitor.id), assignee, status))

    def upgrade(connection):
        with Operations.context(MigrationContext.configure(connection)):
            runpy.run_path(MIGRATIONS / "versions/0008_add_inbox_teamwork.py")["upgrade"]()

    engine = create_engine(database_urls.owner)
    async with engine.execution_options(isolation_level="READ COMMITTED").connect() as connection:
        await connection.exec_driver_sql("DROP TABLE saved_replies")
        sql = (await connection.get_raw_connection()).driver_connection
        await sql.execute("""
            ALTER TABLE users DROP name;
            ALTER TABLE conversations DROP staff_name, DROP assignee, DROP assignee_untold;
            DROP INDEX conversations_tenant_id_staffed_by_idx;
            CREATE ROLE assigning_owner;
            GRANT CREATE ON SCHEMA public TO assigning_owner;""")
        await sql.executemany(
            "UPDATE tickets SET assignee = $2, status = $3 WHERE conversation_id = $1", before
        )
        for table in ("tenants", "users", "memberships", "calendars", "tickets", "conversations"):
            await sql.execute(f"ALTER TABLE {table} OWNER TO assigning_owner")
        await sql.execute("SET LOCAL ROLE assigning_owner")
        await connection.run_sync(upgrade)
        for table in ("calendars", "tickets", "conversations"):
            assert not await sql.fetch(f"SELECT FROM {table}")
        await sql.execute("RESET ROLE")
        query = "SELECT assignee FROM conversations WHERE id = $1"
        found = [await sql.fetchval(query, chat_id) for chat_id, *_ in before]
    await engine.dispose()
    assert found == [shop.owner_email, "Ana", None, "Ana", other_shop.owner_email, None]
