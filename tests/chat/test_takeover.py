import asyncio
from datetime import datetime
from uuid import UUID

import pytest

from deskbell.chat.events.staff import hand_back, reply_as_staff, take_over
from tests.support.knowledge import PARKING
from tests.support.servers import eventually
from tests.support.shop import Reply, checked


@pytest.fixture
def staff(shop):
    async def act(action, visitor, *more, **options):
        await action(shop.runtime, await shop.business(), UUID(visitor.id), *more, **options)

    return act


async def mailed(shop, kind):
    return [email for email in await shop.items("emails") if email["kind"] == kind]


async def test_the_assistant_is_silent_from_takeover_to_hand_back(shop, visitor, staff):
    await visitor.reach_confirm()
    await staff(reply_as_staff, visitor, "ana", "Is 4 pm all right instead?")
    for text in ("yes", "When are you open?", "I want a person"):
        reply = await visitor.say(text)
        assert (reply.messages, reply.staffed) == ([], True)
    assert (await visitor.post(chip="confirm")).status_code == 409
    await staff(hand_back, visitor)
    assert (await visitor.say("yes")).step == "confirm"
    assert await shop.items("bookings") == []
    assert (await visitor.say("yes")).step == "done"


async def test_a_reply_that_a_model_was_writing_is_dropped(knowledge, model, visitor, staff):
    model.reply = "[1] Park behind the shop."
    model.released.clear()
    asking = asyncio.create_task(visitor.say(PARKING["title"]))
    await eventually(lambda: asyncio.sleep(0, model.requests))
    await staff(take_over, visitor, "ana")
    model.released.set()
    assert (await asking).messages == []
    assert checked(await visitor.request("GET"))["messages"][-1]["text"] == PARKING["title"]


async def test_takeover_ends_a_case_and_its_waiting_tool(company, staff):
    visitor = await company.reach_approval()
    await staff(take_over, visitor, "ana")
    after = await company.news(visitor)
    assert (after.mode, after.case, await company.runs("awaiting_approval")) == ("ask", None, [])


async def test_only_replies_that_were_not_seen_are_emailed_once(shop, visitor, staff, run_jobs):
    await staff(reply_as_staff, visitor, "ana", "What is your email?")
    await visitor.say("it's mia@example.com")
    await staff(reply_as_staff, visitor, "ana", "Thanks.")
    seen = {"last_id": checked(await visitor.request("GET"))["last_id"]}
    assert (await visitor.request("PUT", "/seen", json=seen)).status_code == 204
    await staff(reply_as_staff, visitor, "ana", "We have fixed it.")
    await staff(reply_as_staff, visitor, "ana", "Goodbye.")
    await run_jobs(retries_too=True)
    (email,) = await mailed(shop, "reply")
    assert [text in email["text"] for text in ("Thanks.", "fixed it", "Goodbye")] == [False, True, True]


@pytest.mark.parametrize("replied", [False, True])
async def test_a_deadline_counts_opening_hours_and_a_missed_one_is_mailed(
    shop, staff, travel, run_jobs, replied
):
    await shop.change(hours={"mon-fri": ["09:00-12:00", "13:00-17:00"]})
    travel("2027-03-26T16:00+01:00")
    await (visitor := await shop.visitor()).tap("human")
    (ticket,) = await shop.items("tickets")
    assert datetime.fromisoformat(ticket["reply_due_at"]) == datetime.fromisoformat("2027-03-29T17:00+02:00")
    if replied:
        await staff(reply_as_staff, visitor, "ana", "Hello")
    await run_jobs(retries_too=True)
    assert await mailed(shop, "overdue") == []
    travel("2027-03-29T17:01+02:00")
    await run_jobs(retries_too=True)
    assert len(await mailed(shop, "overdue")) == (not replied)


async def test_visitors_see_display_names_and_never_an_address(shop, visitor, owner, colleague, run_jobs):
    await visitor.reach_slots()
    await owner.post("/dashboard/account/name", {"name": " Ana  Costa "})
    for name in ("ana@example.com", "A" * 61, "\u200b"):
        assert (await owner.post("/dashboard/account/name", {"name": name})).status_code == 422
    await (await colleague(shop, "staff")).post(f"inbox/{visitor.id}/reply", {"text": "One"})
    await owner.post(f"inbox/{visitor.id}/reply", {"text": "Two"})
    for body in ({"author": shop.owner_email}, {"author": "crm-7"}, {"author": "crm-7", "staff_name": "Jo"}):
        await shop.admin("POST", f"conversations/{visitor.id}/reply", body | {"text": "More"})

    turn = Reply(checked(await visitor.request("GET")))
    names = [each["staff_name"] for each in turn.messages if each["role"] == "staff"]
    assert (names, turn.staff_name) == ([None, "Ana Costa", "Ana Costa", None, "Jo"], "Jo")
    assert turn.says("staff_joined_by_name", name="Ana Costa")
    assert not any(private in str(turn.turn) for private in ("staff-", shop.owner_email, "crm-7"))
    await run_jobs(retries_too=True)
    (email,) = await mailed(shop, "reply")
    assert "Ana Costa" in email["text"] and "staff-" not in email["text"]
    await shop.admin("POST", f"conversations/{visitor.id}/hand-back", {})
    assert checked(await visitor.request("GET"))["staff_name"] is None
