"""Nothing is booked without a yes to the very summary on screen."""

import pytest

TEN = "2027-03-09T10:00:00+01:00"


@pytest.fixture
async def summary(travel, visitor):
    travel("2027-03-08T08:00+01:00")
    return await visitor.reach_confirm("tomorrow at 10")


async def starts(shop):
    return [booking["start"] for booking in await shop.items("bookings")]


@pytest.mark.parametrize(
    ("words", "row", "value"),
    [
        ("Yes, but at four", "Time", "16:00 – 16:30"),
        ("actually Friday", "Date", "Friday 12 March 2027"),
        ("a colour instead", "Service", "Colour"),
        ("yes, but use roy@example.com", "Email", "roy@example.com"),
    ],
)
async def test_a_change_shows_a_new_summary(shop, visitor, summary, words, row, value):
    reply = await visitor.say(words)
    assert (reply.step, reply.summary[row]) == ("confirm", value)
    assert reply.question_id != summary.question_id
    assert await starts(shop) == []


@pytest.mark.parametrize(
    "words", ["maybe", "is that the only time?", "yes if it's under 30 euros", "no", "thanks"]
)
async def test_anything_unclear_books_nothing(shop, visitor, summary, words):
    assert (await visitor.say(words)).step == "confirm"
    assert await starts(shop) == []


async def test_a_yes_with_a_side_question_does_both(shop, visitor, summary):
    assert "Mill Lane" in (await visitor.say("Yes, and where are you?")).text
    assert await starts(shop) == [TEN]


async def test_a_repeated_yes_books_once(shop, visitor, summary):
    await visitor.say("yes", "yes")
    await visitor.tap("confirm")
    assert await starts(shop) == [TEN]


async def test_a_tab_that_fell_behind_cannot_confirm(shop, visitor, summary):
    await visitor.say("make it 11")
    assert (await visitor.post(chip="confirm", question_id=summary.question_id)).status_code == 409
    assert await starts(shop) == []


async def test_a_yes_to_the_hand_over_is_no_yes_to_the_summary(shop, visitor, summary):
    await visitor.say("can I talk to a person", "ok")
    assert await starts(shop) == []


async def test_a_late_yes_books_if_time_and_price_stand(shop, visitor, summary, travel):
    travel("2027-03-08T10:00+01:00")
    assert TEN in await shop.slots("2027-03-09"), "the hold has run out"
    assert (await visitor.say("yes")).step == "done"
    assert await starts(shop) == [TEN]


async def test_a_late_yes_to_a_lost_time_gets_others_in_place(shop, visitor, summary, travel):
    travel("2027-03-08T10:00+01:00")
    await shop.book(TEN)
    reply = await visitor.say("yes")
    assert reply.step == "confirm"
    assert reply.says("time_lost")
    await visitor.tap(reply.times[0]["id"], "confirm")
    assert sorted(await starts(shop)) == sorted([TEN, reply.times[0]["start"]])


async def test_a_new_price_needs_a_new_yes(shop, visitor, summary):
    await shop.change(services=[{"key": "cut", "name": "Haircut", "minutes": 30, "price": "50.00"}])
    assert (await visitor.say("yes")).summary["Price"] == "€50.00"
    assert await starts(shop) == []
    await visitor.say("yes")
    assert [booking["price"] for booking in await shop.items("bookings")] == ["50.00"]


async def test_a_time_that_was_never_offered_is_refused(shop, visitor, summary):
    reply = await visitor.tap(f"slot:{30_000_001}", "confirm")
    assert not reply.summary
    assert await starts(shop) == []


async def test_a_chat_holds_one_time_and_not_for_ever(shop, visitor, summary, travel):
    for minute, words in ((8, "make it 11"), (16, "make it 12"), (24, "make it 2pm")):
        travel(f"2027-03-08T08:{minute:02}+01:00")
        await visitor.say(words)
        assert len(await shop.slots("2027-03-09")) == 15
    travel("2027-03-08T08:31+01:00")
    assert len(await shop.slots("2027-03-09")) == 16
