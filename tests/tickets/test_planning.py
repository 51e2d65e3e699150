import asyncio
import random

import pytest

from deskbell.accounts.queries import get_or_create_user
from deskbell.accounts.team import add_member, set_member_role
from deskbell.infra.errors import BadInput
from deskbell.tickets.assignees import resolve_assignee
from tests.support.shop import checked
from tests.tickets.support import references


async def write(shop, count=1, **fields):
    for _ in range(count):
        checked(await shop.admin("POST", "tickets", {"title": "A job"} | fields))


async def test_no_change_makes_a_ticket_its_own_ancestor(shop):
    await write(shop, 5)
    names, chance = [f"T-{number}" for number in range(1, 6)], random.Random(8)
    statuses = set()
    for _ in range(12):
        one, other = chance.choices(names, k=2)
        racing = (
            shop.admin("PATCH", f"tickets/{child}", {"parent": parent})
            for child, parent in ((one, other), (other, one))
        )
        statuses |= {each.status_code for each in await asyncio.gather(*racing)}
        parents = {each["reference"]: each["parent"] for each in await shop.items("tickets")}
        for name in names:
            for _ in names:
                name = parents.get(name)
            assert name is None
    assert statuses == {200, 422}


async def test_people_are_found_by_first_name_and_never_guessed(open_shop):
    names = ("Ben Ortiz", "Zoë Lang", "Sam Roy", "Sam Fox", "Kim Lee")
    shop = await open_shop(staff=[{"key": f"p{n}", "name": name} for n, name in enumerate(names)])
    ben, kim = f"ben@{shop.slug}.example", f"kim.park@{shop.slug}.example"
    async with shop.transaction() as tx:
        users = [await get_or_create_user(tx, email) for email in (ben, kim)]
        for user in users:
            await add_member(tx, user, "staff")
        for said, found in {"Ben": ben, "ben ortiz": ben, "zoe": "Zoë Lang", "Kim Park": kim}.items():
            assert await resolve_assignee(tx, said) == found
        for said, problem in {"Sam": "Sam Fox or Sam Roy", "Kim": "More than one", "Be": "Nobody"}.items():
            with pytest.raises(BadInput, match=problem):
                await resolve_assignee(tx, said)
    await write(shop, assignee="Kim Park")
    await write(shop)
    async with shop.transaction() as tx:
        await set_member_role(tx, users[1].id, None, by="owner")
    checked(await shop.admin("PATCH", "tickets/T-1", {"title": "Still hers", "assignee": kim}))
    assert await references(shop, f"assignee={kim}") == ["T-1"]
    assert await references(shop, "assignee=nobody") == ["T-2"]
    assert (await shop.admin("PATCH", "tickets/T-2", {"assignee": kim})).status_code == 422


async def test_labels_criteria_and_milestones(shop):
    sprint = checked(await shop.admin("POST", "milestones", {"name": "Sprint 1", "ends_on": "2027-03-01"}))
    assert (await shop.admin("POST", "milestones", {"name": "sprint  1"})).status_code == 409
    await write(shop)
    await write(shop, labels=["Bug", " bug", ""], criteria=["It\nworks"], milestone="sprint 1", parent="t1")
    before = checked(await shop.admin("GET", "tickets/T-2"))
    assert (before["labels"], before["criteria"], before["parent"]) == (["bug"], ["It works"], "T-1")
    for query in ("label=BUG", "milestone=Sprint+1", "parent=T-1"):
        assert await references(shop, query) == ["T-2"]
    for bad in ({"milestone": "x"}, {"parent": "T-9"}, {"parent": "T-2"}, {"labels": ["x" * 41]}):
        assert (await shop.admin("PATCH", "tickets/T-2", {"title": "New"} | bad)).status_code in (400, 422)
    assert checked(await shop.admin("GET", "tickets/T-2")) == before
    assert checked(await shop.admin("PUT", f"milestones/{sprint['id']}", {"name": "May"}))["unfinished"] == 1
    await shop.admin("DELETE", f"milestones/{sprint['id']}")
    assert checked(await shop.admin("GET", "tickets/T-2"))["milestone"] is None


async def test_a_link_reads_both_ways_and_replaces_the_last(shop):
    await write(shop, 2)

    async def kinds():
        tickets = [checked(await shop.admin("GET", f"tickets/{name}")) for name in ("T-1", "T-2")]
        return [link["kind"] for ticket in tickets for link in ticket["links"]]

    for kind, opposite in {
        "blocked_by": "blocks",
        "duplicate": "duplicated_by",
        "related": "related",
    }.items():
        checked(await shop.admin("POST", "tickets/T-1/links", {"ticket": "T-2", "kind": kind}))
        assert await kinds() == [kind, opposite]
    assert (await shop.admin("POST", "tickets/T-1/links", {"ticket": "T-1"})).status_code == 422
    await shop.admin("DELETE", "tickets/T-2/links/T-1")
    assert await kinds() == []


async def test_what_staff_send_again_is_posted_once(shop, visitor):
    await visitor.tap("human")
    chat = f"conversations/{visitor.id}"
    sendings = [("a", "Yes"), ("a", "Yes"), ("a", "Yes, today"), ("b", "Yes")]
    for path in (f"{chat}/reply", f"{chat}/notes", "tickets/T-1/comments"):
        sent = (shop.admin("POST", path, {"client_id": key, "text": text}) for key, text in sendings)
        assert all(each.is_success for each in await asyncio.gather(*sent))
    messages = checked(await visitor.request("GET"))["messages"]
    for posted in (
        [each for each in messages if each["role"] == "staff"],
        await shop.items(f"{chat}/notes"),
        checked(await shop.admin("GET", "tickets/T-1"))["comments"],
    ):
        assert sorted(each["text"] for each in posted) == ["Yes", "Yes", "Yes, today"]
