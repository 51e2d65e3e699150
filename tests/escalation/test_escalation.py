import pytest

from deskbell.chat.events.staff import hand_back


async def alerts(shop):
    return [email for email in await shop.items("emails") if email["kind"] == "escalation"]


async def test_asking_for_a_person_escalates_and_mails_the_owner_once(shop, visitor, travel):
    travel("2027-03-08T10:00+01:00")
    await visitor.reach_slots()
    reply = await visitor.say("Can I speak to someone please?")
    assert reply.status == "escalated"
    assert reply.says("escalated")
    assert "+49 431 555 0100" in reply.text
    await visitor.tap("human")

    (alert,) = await alerts(shop)
    assert alert["to"] == shop.owner_email
    assert all(
        part in alert["text"] for part in ("mia@example.com", "speak to someone", f"/inbox/{visitor.id}")
    )
    assert [each["id"] for each in await shop.items("conversations?status=escalated")] == [visitor.id]


async def test_outside_hours_it_says_when(visitor, travel):
    travel("2027-03-08T22:00+01:00")
    assert (await visitor.tap("human")).says("escalated_closed", day="tomorrow", time="09:00")


async def test_it_asks_how_to_reach_a_stranger(shop, visitor):
    assert (await visitor.tap("human")).says("ask_callback")
    assert "mia@example.com" in (await visitor.say("Mia Roy, mia@example.com")).text
    assert [each["email"] for each in await shop.items("conversations")] == ["mia@example.com"]


async def test_an_escalated_visitor_can_still_book(shop, visitor):
    await visitor.reach_slots()
    offer = await visitor.tap("human", "book")
    reply = await visitor.tap(offer.times[-1]["id"], "confirm")
    assert (reply.step, reply.status) == ("done", "escalated")


async def test_each_miss_gets_more_help_and_the_third_a_person(visitor):
    await visitor.tap("book")
    first, second, third = [await visitor.say(noise) for noise in ("blorp", "zzkx", "qwrt")]
    assert "Haircut and Colour" in first.text
    assert ("human" in first.chips, "human" in second.chips) == (False, True)
    assert (second.status, third.status) == ("open", "escalated")


async def test_misses_count_only_in_a_row(visitor):
    await visitor.tap("book")
    assert (await visitor.say("blorp", "zzkx", "haircut", "?!")).status == "open"


async def test_unanswered_questions_offer_help_and_do_not_escalate(visitor):
    reply = await visitor.say("Do you sell gift cards?", "Do you have wifi?", "Can I bring my dog?")
    assert (reply.status, "human" in reply.chips) == ("open", True)


@pytest.mark.parametrize("words", ["this is useless, you're not listening", "I have chest pain"])
async def test_frustration_and_danger_fetch_a_person(visitor, words):
    assert (await visitor.say(words)).status == "escalated"


async def test_an_emergency_is_mailed_even_after_a_calmer_request(shop, visitor):
    await visitor.tap("human")
    await visitor.say("I have chest pain", "really bad chest pain")
    assert [alert["subject"].startswith("Urgent") for alert in await alerts(shop)] == [True, False]


async def test_a_resolved_chat_can_escalate_again(shop, visitor):
    await visitor.tap("human")
    await hand_back(shop.runtime, await shop.business(), visitor.id, resolved=True)
    assert (await visitor.say("hello")).status == "open"
    await visitor.tap("human")
    assert len(await alerts(shop)) == 2


async def test_an_answer_to_the_step_after_a_hand_over_is_not_taken_for_a_name(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    await visitor.tap("service:leak", "human")
    assert (await visitor.say("no rush")).step == "address"


async def test_a_pause_is_no_miss(visitor):
    await visitor.tap("service:cut")
    assert (await visitor.say("hang on", "one sec", "let me check", "just a moment")).status == "open"
