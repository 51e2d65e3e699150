"""What impatient, vague and angry visitors say, which is no question for the knowledge."""

import pytest

from tests.support.bookings import STUDIO
from tests.support.knowledge import Knowledge
from tests.support.wording import line

APP = {"title": "Do you have a mobile app?", "body": "Yes, for iOS and Android."}
TEAM = [{"key": name.lower(), "name": name} for name in ("Ana", "Ben", "Noor")]


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


async def test_complaints_and_messages_offer_a_person_and_a_yes_fetches_one(shop):
    for text, key in {
        "I came in last week and the colour has gone orange": "sorry_complaint",
        "your guy never turned up": "sorry_complaint",
        "running 10 mins late sorry": "can_pass_on",
        "is my car ready yet": "can_pass_on",
    }.items():
        reply = await (visitor := await shop.visitor()).say(text)
        assert reply.says(key) and reply.status == "open" and [*reply.chips] == ["human"], text
    assert (await visitor.say("yes")).status == "escalated"
    assert (await visitor.say("when will they call")).says("no_time_for_a_reply")
    assert (await visitor.say("do you validate train tickets?")).says("unknown_escalated")


async def test_what_needs_judgement_fetches_a_person_at_once_or_when_pressed(shop):
    for *earlier, last in (
        ["you ruined my hair, I want my money back"],
        ["is my car ready yet", "silver Golf, AB12 CDE"],
        ["hello", "no not a booking, my monthly membership. stop charging my card"],
    ):
        visitor = await shop.visitor()
        assert all([(await visitor.say(text)).status == "open" for text in earlier])
        assert (await visitor.say(last)).status == "escalated", last
    assert (await (await shop.visitor()).say("can I get a refund?")).status == "open"


async def test_an_entry_that_answers_a_complaint_comes_with_an_apology(shop, visitor):
    await Knowledge(shop).add(title="I am not happy with my hair", body="We put it right for free.")
    reply = await visitor.say("I am really not happy with my hair")
    assert "put it right" in reply.text and reply.says("sorry_complaint") and [*reply.chips] == ["human"]


async def test_a_like_entry_is_no_answer_to_the_visitors_own_matter(shop, visitor):
    await Knowledge(shop).add(title="How do I cancel?", body="Cancelling is free until the day before.")
    reply = await visitor.say("I want to cancel my membership")
    assert reply.says("suggest_or_team") and "is free" not in reply.text


async def test_details_given_to_the_offer_of_a_person_accept_it_and_a_nod_does_not(shop):
    for text, status in {"please do, Mia Roy 0151 2345 6789": "escalated", "fair enough": "open"}.items():
        assert (await (await shop.visitor()).say("do you validate train tickets?", text)).status == status


async def test_swearing_fetches_a_person_only_when_nothing_is_asked_for(visitor):
    reply = await visitor.say("ugh ok can I book a haircut")
    assert (reply.step, reply.status) == ("contact", "open")
    assert (await visitor.say("ffs")).status == "escalated"


async def test_a_day_after_a_price_books_that_service_and_a_story_books_nothing(shop, visitor):
    assert (
        await visitor.say("how much is a colour", "great lets do it, Friday lunchtime?")
    ).step == "contact"
    reply = await (await shop.visitor()).say("my colour was done abroad years ago and it was cheap")
    assert reply.step is None and "book" in reply.chips


async def test_saying_to_cancel_gets_the_link_and_not_only_the_rules(smtp, shop):
    await Knowledge(shop).add(title="What if I need to cancel?", body="Tell us the day before.")
    for text in ("I need to cancel", "I have an appt on Tuesday, can I push it to the week after"):
        assert (await (await shop.visitor()).say(text)).says("ask_link_email")


async def test_an_entry_that_lacks_the_questions_words_says_what_it_is_about(shop, visitor):
    title, body = "I am a beginner. Where should I start?", "Yin is the gentlest yoga."
    await Knowledge(shop).add(title=title, body=body)
    assert (await visitor.say("where should a beginner start")).text == body
    reply = await (await shop.visitor()).say("is hot yoga available")
    assert reply.text == line("closest_entry", title=title, text=body)


async def test_the_inbox_shows_the_last_message_that_says_something(shop, visitor):
    await visitor.say("I'd like a haircut", "ok", "yes please")
    assert (await shop.items("conversations"))[0]["preview"] == "I'd like a haircut"


async def test_remarks_get_a_reply_of_their_own_and_are_no_misses(visitor):
    for text, key in {
        "do you do nails": "not_listed",
        "which painkillers should I take?": "no_medical_advice",
        "bit pricey for me": "too_dear",
        "fair enough": "anything_else",
        "how do I book?": "ask_service",
        "hurry up please": "nearly_there",
    }.items():
        reply = await visitor.say(text)
        assert reply.says(key) and reply.status == "open", text


async def test_an_ok_to_putting_it_off_books_nothing(shop, visitor):
    await visitor.reach_confirm()
    assert (await visitor.say("I'll think about it and ring on Friday")).says("come_back_to_book")
    assert (await visitor.say("ok")).step == "confirm"
    assert await shop.items("bookings") == []


async def test_a_loosely_put_question_gets_the_fact_and_the_service_is_remembered(shop, visitor):
    await Knowledge(shop).add(title="Is there parking?", body="Behind the shop.")
    assert "€80.00" in (await visitor.say("how much am I looking at for a full head of colour")).text
    await visitor.say("is there parking?")
    assert (await visitor.say("can I come in tomorrow")).says("service_noted", service="Colour")
    assert "€80.00" in (await visitor.say("whats it going to cost")).text
    assert "€80.00" not in (await visitor.say("how much is a gift card?")).text


async def test_the_knowledge_comes_before_a_stock_reply(shop, visitor):
    await Knowledge(shop).add(title="I am running late", body="We keep your chair for ten minutes.")
    assert "ten minutes" in (await visitor.say("I'm running late")).text


async def test_it_says_what_it_is_and_why_it_asks(visitor):
    assert (await visitor.say("are you a real person")).says("about_the_assistant")
    assert (await visitor.say("ok bye")).text == line("goodbye")
    await visitor.tap("service:cut")
    assert (await visitor.say("why do you need that")).says("why_details")
    assert (await visitor.say("when can I come in?")).says("times_to_come")
    assert (await visitor.say("Roy, Mia")).says("thanks_name", name="Mia")
    reply = await visitor.say("i dont have email")
    assert reply.step == "contact" and "human" in reply.chips
    assert (await visitor.say("bye")).says("summary_booking")


async def test_a_complaint_at_the_summary_books_nothing(shop, visitor):
    await visitor.reach_confirm()
    assert (await visitor.say("yes and I was overcharged last time, I want a refund")).step == "confirm"
    assert await shop.items("bookings") == []


async def test_tell_me_more_reads_on_until_the_entry_ends(shop, visitor):
    body = "We do bridal hair on Saturdays.\n\n## Trials\n\nA trial takes two hours."
    await Knowledge(shop).add(title="Do you do bridal hair?", body=body)
    assert "Saturdays" in (await visitor.say("Do you do bridal hair?")).text
    assert "two hours" in (await visitor.say("tell me more")).text
    reply = await visitor.say("anything else?")
    assert reply.says("nothing_more") and "human" in reply.chips


async def test_a_bare_yes_comes_with_the_question_that_it_answers(shop, visitor):
    await Knowledge(shop).add(**APP)
    assert (await visitor.say("mobile app")).text == f"{APP['title']}\n{APP['body']}"
    assert (await visitor.say("is the app for Android?")).text.startswith(APP["title"])
    assert (await visitor.say("is there a mobile app?")).text == APP["body"]


async def test_scheduling_what_cannot_be_booked_is_a_question(shop, visitor):
    await Knowledge(shop).add(title="Can I schedule a broadcast?", body="Open Broadcasts, and pick a time.")
    reply = await visitor.say("can I schedule a broadcast?")
    assert reply.step is None and "Open Broadcasts" in reply.text
    assert (await visitor.say("can I schedule a visit?")).step == "service"


async def test_how_soon_books_the_service_just_priced(visitor):
    assert "Colour" in (await visitor.say("how much is a colour?", "and how soon")).text
    assert visitor.last.step == "contact"


async def test_either_of_two_people_or_the_cheapest(open_shop):
    dearer = [{"staff": "ana", "price": "50.00"}, {"staff": "ben", "price": "45.00"}]
    cut = {"key": "cut", "name": "Haircut", "minutes": 30, "price": "35.00", "by_staff": dearer}
    salon = await open_shop(template="salon", staff=TEAM, services=[cut])
    for opener, people in {
        "Ben or Noor for a haircut": {"Ben", "Noor"},
        "a haircut please, whoever is cheapest": {"Noor"},
    }.items():
        visitor = await salon.visitor()
        assert (await visitor.say(opener)).step == "contact"
        day = "Tuesday" if len(people) > 1 else "Friday"
        assert (await visitor.say(f"Mia Roy, mia@example.com, {day} at 10")).summary["Stylist"] in people


async def test_the_following_tuesday_counts_from_the_booking(visitor):
    await visitor.reach_confirm("Tuesday at 10")
    reply = await visitor.say("yes", "can we move it to the following Tuesday at 11")
    assert "16 March" in reply.summary["Date"]


async def test_a_friend_who_cannot_come_frees_a_seat_and_is_no_yes(open_shop):
    visitor = await (studio := await open_shop(**STUDIO)).visitor()
    await visitor.say("yoga Tuesday at 10 for the three of us. Mia Roy, mia@example.com")
    reply = await visitor.say("yes, my friend can't come")
    assert (reply.step, reply.summary["Seats"]) == ("confirm", "2")
    assert (await visitor.say("yes", "my friend can't come")).says(
        "row_changed", label=line("row_seats"), value=1
    )
    assert len(await studio.items("bookings")) == 1


async def test_trouble_is_offered_help_and_a_fact_is_no_fix(open_shop):
    company = await open_shop(template="support")
    await Knowledge(company).add(**APP)
    visitor = await company.visitor()
    assert (await visitor.say("the mobile app crashes when I open it")).says("offer_agent_help")
    reply = await visitor.say("yes")
    assert reply.status == "escalated" and not reply.summary


async def test_a_closed_day_is_called_closed_and_an_ok_is_no_mistake(open_shop):
    visitor = await (await open_shop(hours={"mon-fri": ["09:00-17:00"]})).visitor()
    await visitor.reach_slots()
    reply = await visitor.say("saturday")
    assert reply.says("offer_nearest_closed") and "on Saturday" in reply.text
    assert (await visitor.say("ok")).text.startswith(line("offer_again"))


async def test_work_that_went_wrong_gets_an_apology_beside_its_booking(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    reply = await visitor.say("you fixed the leak last week and I need a leak repair again")
    assert reply.step == "urgency" and reply.says("sorry_complaint") and "human" in reply.chips
    assert (await visitor.say("no rush", "14 Elm Road, LS6 2AB", "how do i send one?")).says("how_to_photo")


async def test_a_forgotten_time_leads_to_the_link_and_a_forgotten_address_to_a_person(smtp, visitor):
    assert (await visitor.say("i think i have an appointment but cant remember when")).says("ask_link_email")
    assert (await visitor.say("dont remember which email")).says("can_pass_on")


async def test_no_question_or_aside_leads_to_a_cancellation(shop, visitor):
    await visitor.reach_confirm()
    await visitor.say("yes", "is it cancelled?", "ok", "do you do gift cards?", "I don't need it now, thanks")
    assert (await visitor.say("ok")).step in ("done", None) and len(await shop.items("bookings")) == 1


async def test_before_a_summary_nothing_else_asks_for_a_yes(visitor):
    await visitor.reach_confirm()
    for text in ("can I have it while pregnant?", "that's too expensive", "do you validate train tickets?"):
        reply = await visitor.say(text)
        assert "team" not in reply.text and {"confirm", "human"} <= {*reply.chips}, text


async def test_everyday_sentences_fetch_nobody(shop):
    for texts in (
        ["can someone give me a haircut tomorrow"],
        ["please don't have someone call me"],
        ["I am a lawyer and need to look smart for court"],
        ["I came in last week and loved it", "best ever"],
        ["running 10 mins late sorry", "wheelchair access"],
    ):
        assert (await (await shop.visitor()).say(*texts)).status == "open", texts
