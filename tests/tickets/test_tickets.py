import asyncio
from datetime import timedelta

from deskbell.infra import clock
from tests.support.shop import checked
from tests.tickets.support import references


async def test_tickets_are_written_changed_and_found(shop, open_shop):
    for title, priority in (("Exports  hang\0", "P1"), ("100% of charts are blank", "P3")):
        checked(await shop.admin("POST", "tickets", {"title": title, "priority": priority}))
    first = checked(await shop.admin("PATCH", "tickets/t-1", {"status": "resolved", "resolution": "Restart"}))
    assert (first["title"], first["priority"], first["origin"]) == ("Exports hang", "P1", "staff")
    checked(await shop.admin("POST", f"tickets/{first['id']}/comments", {"text": "Done", "author": "Ana"}))
    (comment,) = checked(await shop.admin("GET", "tickets/T-1"))["comments"]
    assert (comment["author"], comment["text"]) == ("Ana", "Done")
    for query, found in {
        "search=T-2": ["T-2"],
        "search=restart+EXPORTS": ["T-1"],
        "search=%25": ["T-2"],
        "search=%00": ["T-2", "T-1"],
        "status=unfinished": ["T-2"],
        "status=resolved&priority=P1": ["T-1"],
        "origin=visitor": [],
    }.items():
        assert await references(shop, query) == found, query
    for owner, name in (
        (shop, "T-3"),
        (shop, "T-" + "9" * 30),
        (shop, "x"),
        (await open_shop(), first["id"]),
    ):
        assert (await owner.admin("GET", f"tickets/{name}")).status_code == 404


async def test_bad_or_stale_changes_change_nothing(shop, visitor):
    await visitor.tap("human")
    before = checked(await shop.admin("GET", "tickets/T-1"))
    for bad in ({"public": True}, {"title": " "}, {"title": "x" * 201}, {"status": "gone"}, {"number": 7}):
        assert (await shop.admin("PATCH", "tickets/T-1", bad | {"priority": "P1"})).status_code in (400, 422)
    assert checked(await shop.admin("GET", "tickets/T-1")) == before
    racing = [{"title": title, "revision": before["revision"]} for title in "AB"]
    answers = await asyncio.gather(*(shop.admin("PATCH", "tickets/T-1", each) for each in racing))
    assert sorted(each.status_code for each in answers) == [200, 409]


async def test_a_hand_off_is_overdue_until_staff_reply_and_finishing_it_frees_the_chat(shop, visitor, travel):
    await visitor.tap("human")
    assert await references(shop, "status=overdue") == []
    travel(clock.now() + timedelta(days=3))
    assert [each["overdue"] for each in await shop.items("tickets?status=overdue")] == [True]
    chat = f"conversations/{visitor.id}"
    await shop.admin("POST", f"{chat}/notes", {"text": "A difficult one"})
    assert (await shop.admin("POST", f"{chat}/reply", {"text": "Hello", "author": "Ana"})).status_code == 204
    seen = await visitor.request("GET")
    assert seen.json()["messages"][-1]["text"] == "Hello" and "difficult" not in seen.text
    assert [note["text"] for note in await shop.items(f"{chat}/notes")] == ["A difficult one"]
    assert await references(shop, "status=overdue") == []

    checked(await shop.admin("PATCH", "tickets/T-1", {"status": "closed"}))
    await visitor.tap("human")
    checked(await shop.admin("PATCH", "tickets/T-1", {"title": "An old one"}))
    assert await references(shop, "status=unfinished") == ["T-2"]
    await shop.admin("POST", f"{chat}/take-over")
    assert (await shop.items("conversations"))[0]["staffed_by"] == "API"
    await shop.admin("POST", f"{chat}/hand-back", {"resolved": True})
    assert await references(shop, "status=unfinished") == []


async def test_a_resolved_ticket_is_checked_and_becomes_one_internal_draft(company):
    shop, visitor = company.shop, await company.reach_approval()
    (approval,) = await shop.items("approvals")
    await shop.admin("POST", f"approvals/{approval['id']}/reject")
    await company.news(visitor)
    for early in ("check", "entry"):
        assert (await shop.admin("POST", f"tickets/T-1/{early}")).status_code == 409
    await shop.admin("PATCH", "tickets/T-1", {"status": "resolved", "resolution": "Ran it for Mia Roy."})
    ticket = checked(await shop.admin("POST", "tickets/T-1/check", {"author": "Ana"}))
    assert (ticket["checked_by"], ticket["fixes"]) == ("Ana", {"verified": 0, "said_so": 0, "staff": 1})

    before = len(await shop.items("entries"))
    drafts = await asyncio.gather(*(shop.admin("POST", "tickets/T-1/entry") for _ in range(2)))
    (entry_id,) = {checked(each)["entry_id"] for each in drafts}
    assert len(await shop.items("entries")) == before + 1
    entry = checked(await shop.admin("GET", f"entries/{entry_id}"))["content"]
    assert (entry["status"], entry["audience"], entry["remedy"]) == (
        "draft",
        "internal",
        "Ran it for [removed].",
    )
