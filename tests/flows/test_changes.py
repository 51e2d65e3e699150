"""Moving and cancelling in the chat, and what it says of the bookings that it made."""

import pytest


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


@pytest.fixture
async def booked(monday, visitor):
    await visitor.reach_confirm("Tuesday at 10")
    await visitor.say("yes")
    return visitor


async def starts(shop):
    return [booking["start"][5:16] for booking in await shop.items("bookings")]


async def test_a_move_needs_a_yes_to_its_own_summary_and_keeps_the_price(shop, booked):
    await shop.change(services=[shop.settings["services"][0] | {"price": "50.00", "minutes": 60}])
    shown = (await booked.say("can I move my Tuesday appointment to Friday at 2?")).summary
    assert (shown["Time"], shown["Price"]) == ("14:00 – 14:30", "€35.00")
    await booked.say("yes but at 3")
    assert await starts(shop) == ["03-09T10:00"]
    assert (await booked.say("yes")).says("moved")
    assert await starts(shop) == ["03-12T15:00"]


async def test_a_move_that_loses_its_time_keeps_the_booking(shop, booked):
    await booked.say("actually Friday at 2 instead")
    await shop.book("2027-03-12T14:00:00+01:00")
    reply = await booked.say("yes")
    assert reply.says("time_lost") and reply.times
    assert await starts(shop) == ["03-09T10:00", "03-12T14:00"]


@pytest.mark.parametrize(
    "text",
    [
        "yes book it",
        "yes keep it",
        "don't cancel it",
        "no",
        "cancel it?",
        "yes if it's free",
        "see you then",
        "cancel",
    ],
)
async def test_only_a_plain_yes_cancels(shop, booked, text):
    assert (await booked.say("I need to cancel")).step == "confirm"
    await booked.say(text)
    assert await starts(shop) == ["03-09T10:00"]


@pytest.mark.parametrize("text", ["yes", "Yes, cancel it please", "cancel it"])
async def test_cancelling_tells_both_sides(shop, booked, text):
    await booked.say("please cancel my appointment", text)
    assert not await starts(shop)
    told = [email["to"] for email in await shop.items("emails") if "cancel" in email["subject"].lower()]
    assert sorted(told) == ["mia@example.com", shop.owner_email]


async def test_the_cut_off_counts_at_the_yes_too(shop, booked, travel):
    await booked.tap("cancel:booking")
    travel("2027-03-09T09:00:00+01:00")
    reply = await booked.tap("confirm")
    assert reply.says("too_late_to_cancel") and "human" in reply.chips
    assert await starts(shop) == ["03-09T10:00"]


async def test_a_booking_that_the_owner_has_changed_is_shown_again(shop, booked):
    await booked.tap("cancel:booking")
    (booking,) = await shop.items("bookings")
    await shop.admin("POST", f"bookings/{booking['id']}/move", {"start": "2027-03-10T11:00:00+01:00"})
    assert (await booked.tap("confirm")).summary["Time"] == "11:00 – 11:30"
    await shop.admin("POST", f"bookings/{booking['id']}/cancel", {})
    assert (await booked.tap("confirm")).says("booking_gone")


async def test_several_bookings_are_asked_between(shop, booked):
    await booked.say("can I also book a colour on Thursday at 9", "yes")
    assert (await booked.say("I need to reschedule to Friday at 9")).step == "booking"
    await booked.say("the colour", "yes")
    assert await starts(shop) == ["03-09T10:00", "03-12T09:00"]


async def test_dropping_a_second_booking_remembers_the_first(booked):
    reply = await booked.tap("book", "cancel")
    assert not reply.says("dropped") and "Tuesday 9 March at 10:00" in reply.text
    assert "Tuesday 9 March at 10:00" in (await booked.say("when is my appointment?")).text
    assert (await booked.say("never mind")).step is None


async def test_another_chats_booking_cannot_be_named(shop, booked):
    (booking,) = await shop.items("bookings")
    stranger = await shop.visitor()
    assert (await stranger.post(chip=f"cancel:{booking['id'].replace('-', '')}")).status_code == 422
    assert (await stranger.tap("cancel:booking", "confirm")).step is None


@pytest.mark.parametrize("provider", [None, "smtp://127.0.0.1:1"])
async def test_in_a_new_chat_an_email_only_gets_its_link_mailed(shop, booked, configure, provider):
    configure(smtp_url=provider)
    replies = []
    for email in ("mia@example.com", "kim@example.com"):
        stranger = await shop.visitor()
        reply = await stranger.say("I need to cancel my appointment", email)
        replies.append((reply.text.replace(email, ""), reply.chips, reply.step))
    assert replies[0] == replies[1]
    assert reply.says("links_sent") == bool(provider)
    assert [email["to"] for email in await shop.items("emails") if email["kind"] == "links"] == [
        "mia@example.com"
    ]
    assert await starts(shop) == ["03-09T10:00"]


@pytest.mark.parametrize("text", ["yes the Friday one", "yes the colour one"])
async def test_a_yes_that_names_another_booking_does_not_cancel_the_one_shown(shop, booked, text):
    await booked.say("can I also book a colour on Friday at 9", "yes", "cancel my Tuesday appointment", text)
    assert await starts(shop) == ["03-09T10:00", "03-12T09:00"]


async def test_a_note_beside_the_yes_to_a_move_is_kept(shop, booked, read_as):
    await booked.say("can I move my Tuesday appointment to Friday at 2?")
    await booked.say(read_as("yes, and I have a bad back", yes=1, note="I have a bad back"))
    (booking,) = await shop.items("bookings")
    assert booking["start"][5:16] == "03-12T14:00" and "bad back" in str(booking)


async def test_an_unsure_move_leaves_the_booking_under_way(visitor, read_as):
    await visitor.reach_slots()
    assert (await visitor.say(read_as("can we move it", move=0.7))).step == "slots"
