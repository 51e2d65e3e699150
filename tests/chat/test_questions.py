"""Questions, with no model."""

import pytest

from tests.support.knowledge import PARKING
from tests.support.shop import checked
from tests.support.wording import NOT_KNOWN, has_line, line

pytestmark = pytest.mark.usefixtures("knowledge")


async def test_an_answer_has_a_source_that_opens_and_can_be_rated(shop, visitor):
    reply = await visitor.say("is there somewhere to park my car")
    assert (reply.text, [source["title"] for source in reply.sources]) == (
        PARKING["body"],
        [PARKING["title"]],
    )
    source = checked(await visitor.request("GET", f"/sources/{reply.sources[0]['id']}"))
    assert source["html"].strip() == f"<p>{PARKING['body']}</p>"

    rating = {"rating": "down", "comment": "Which street?"}
    assert (await visitor.request("PUT", f"/messages/{reply.last_id}/feedback", json=rating)).is_success
    assert checked(await visitor.request("GET"))["messages"][-1]["feedback"] == "down"
    assert (await visitor.request("PUT", "/messages/1/feedback", json=rating)).status_code == 404


async def test_a_comment_stays_until_it_is_replaced_or_emptied(shop, visitor):
    path = f"/messages/{(await visitor.say('is there somewhere to park my car')).last_id}/feedback"
    for given, kept in [
        ({"rating": "down", "comment": "Which street?"}, "Which street?"),
        ({"rating": "down"}, "Which street?"),
        ({"rating": "up"}, "Which street?"),
        ({"rating": "up", "comment": "Found it"}, "Found it"),
        ({"rating": "up", "comment": ""}, None),
    ]:
        await visitor.request("PUT", path, json=given)
        async with shop.transaction() as tx:
            stored = "SELECT feedback, feedback_comment FROM messages WHERE feedback IS NOT NULL"
            assert tuple(await tx.sql.fetchrow(stored)) == (given["rating"], kept)


async def test_what_is_not_known_is_admitted_and_shown_to_the_owner(shop, visitor):
    reply = await visitor.say("What is the boiling point of tungsten?")
    assert (reply.says(*NOT_KNOWN), reply.sources, reply.status) == (True, [], "open")
    assert {"human", "summarize"} <= reply.chips.keys()
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(*) FROM unanswered_questions") == 1


async def test_entries_that_share_an_error_code_are_suggested_and_a_tap_answers(knowledge, visitor):
    await knowledge.add(title="Card refused", error_code="E-42", remedy="Try **another** card.")
    await knowledge.add(title="Voucher refused", error_code="E-42", remedy="Check its date.")
    chips = (await visitor.say("what does E-42 mean?")).chips.values()
    reply = await visitor.tap(next(chip["id"] for chip in chips if chip["label"] == "Card refused"))
    assert (reply.text, reply.sources[0]["title"]) == ("Try another card.", "Card refused")


async def test_the_live_settings_come_before_an_outdated_entry(knowledge, shop, visitor):
    await knowledge.add(title="How much is a haircut?", body="A haircut is €20.")
    reply = await visitor.say("How much is a haircut?")
    assert ("€35.00" in reply.text, "€20" in reply.text) == (True, False)


async def test_a_templates_starter_values_are_not_quoted(open_shop):
    visitor = await (await open_shop(template="salon", hours=None, services=None)).visitor()
    for question in ("When are you open?", "How much is a haircut?"):
        assert (await visitor.say(question)).says(*NOT_KNOWN)


async def test_a_follow_up_asks_the_same_about_another_day_or_service(shop, visitor):
    await shop.change(hours={"mon-sat": ["09:00-17:00"]})
    assert "09:00" in (await visitor.say("Are you open on Friday?")).text
    assert (await visitor.say("and on Sundays?")).says("fact_closed_on")
    await visitor.say("How much is a haircut?")
    assert "€80.00" in (await visitor.say("what about a colour?")).text


async def test_a_follow_up_stays_with_its_subject_but_a_new_subject_is_not_forced_on_it(knowledge, visitor):
    await knowledge.add(
        title="Do I need a patch test?", body="Yes, before a first dye. It is free of charge."
    )
    await visitor.say("Do I need a patch test?")
    assert "free of charge" in (await visitor.say("is it free?")).text
    assert "patch" not in (reply := await visitor.say("and wifi?")).text
    assert reply.sources == []


async def test_a_side_question_is_answered_and_the_step_asked_again(shop, visitor):
    await visitor.tap("service:cut")
    reply = await visitor.say("can I bring my dog?")
    assert ("on a lead" in reply.text, line("contact_email") in reply.text, reply.step) == (
        True,
        True,
        "contact",
    )
    await visitor.reach_confirm()
    reply = await visitor.say("Yes, and where do I park?")
    assert (reply.step, "behind the shop" in reply.text) == ("done", True)


async def test_a_summary_tells_what_was_answered_and_what_was_not(visitor):
    assert (await visitor.tap("summarize")).says("summary_empty")
    await visitor.say("Where can I park?", "What is the boiling point of tungsten?")
    _, parking, tungsten = (await visitor.tap("summarize")).text.splitlines()
    assert "behind the shop" in parking
    assert has_line(tungsten, "summary_open")


async def test_a_problem_that_holds_a_refusals_words_is_looked_up(knowledge, visitor):
    await knowledge.add(
        title="My card does not work", body="Ask your bank to unblock the card, then try it again."
    )
    reply = await visitor.say("I have tried to use my card several times and it does not work.")
    assert [source["title"] for source in reply.sources] == ["My card does not work"]
    assert (await visitor.say("no thanks, that is all I need today")).text == line("okay")
