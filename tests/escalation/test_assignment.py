import random

import pytest

from tests.support.dashboard import texts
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
