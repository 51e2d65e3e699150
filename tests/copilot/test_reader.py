"""What the trained reader makes of staff's own words. No language model is set up here."""

import pytest

from deskbell.understanding.reading import MessageReading, Span
from tests.support.dashboard import texts
from tests.support.data import erase
from tests.support.shop import checked

TUESDAY, THURSDAY = {"day": "2027-03-09"}, {"day": "2027-03-11"}


async def drafted(copilot, message):
    """Its tool and its input, without the fields that are empty."""
    draft = await copilot.plan_for(message)
    (step,) = draft["steps"]
    assert draft["status"] == "proposed", message
    return step["tool"], {name: value for name, value in step["input"].items() if value}


async def shown(copilot, message):
    exchange = await copilot.ask(message)
    assert exchange["results"] and not exchange["plans"], exchange
    return exchange["results"][0]


async def book(salon, time, name, email, day="2027-03-09"):
    return checked(await salon.shop.book(f"{day}T{time}:00+01:00", name=name, email=email, staff="ana"))["id"]


@pytest.fixture
def read_as(monkeypatch):
    """Fixes the reading, for tests of what follows from a doubtful or a wrong one."""

    def fix(acts, **words_by_role):
        def read(text, _):
            spans = (
                Span(role, text.index(words), text.index(words) + len(words))
                for role, words in words_by_role.items()
            )
            return MessageReading(text, acts, tuple(spans))

        monkeypatch.setattr("deskbell.understanding.copilot_reader.read_message", read)

    return fix


async def test_a_customer_is_found_with_or_without_a_booking_or_an_accent(salon, owner_of):
    mia = await salon.book("10:00", "Mia")
    await book(salon, "11:00", "Zoë Brandt", "zb@example.com")
    await salon.approve((await salon.ask("cancel Mia"))["plans"][0])
    assert mia not in [each["id"] for each in await salon.shop.items("bookings")]

    for message in ("find customer Mia", "look up mia", "who is mia@example.com"):
        assert (await shown(salon, message))["data"]["items"][0]["name"] == "Mia", message
    assert (await salon.ask("when is Mia coming in?"))["text"] == "Mia has no booking to come."
    owner = await owner_of(salon.shop)
    await owner.post("copilot/messages", {"text": "find Zoe"})
    assert "Zoë Brandt" in texts(await owner.read("copilot"), ".result strong")

    await erase(salon.shop, "mia@example.com")
    assert await salon.shop.items("copilot/messages") == []


async def test_a_booking_is_moved_or_cancelled_by_a_draft(salon):
    mia = await salon.book("10:00", "Mia")
    for message, tool, given in (
        ("move Mia an hour later", "move_booking", TUESDAY | {"time": "11:00"}),
        ("bring Mia in 30 minutes earlier", "move_booking", TUESDAY | {"time": "09:30"}),
        ("move Mia to Thursday at 11 with Ben", "move_booking", THURSDAY | {"time": "11:00", "staff": "ben"}),
        ("move mia to 3", "move_booking", TUESDAY | {"time": "15:00"}),
        ("move Mia's 10am to Thursday", "move_booking", THURSDAY | {"time": "10:00"}),
        ("postpone Mia by a week", "move_booking", {"day": "2027-03-16", "time": "10:00"}),
        ("give Mia to Ben", "reassign_bookings", {"bookings": [mia], "to": "ben"}),
        ("cancel Mia's appointment on Tuesday", "cancel_booking", {"booking": mia}),
    ):
        found, whole = await drafted(salon, message)
        assert found == tool and whole.items() >= given.items(), (message, whole)
    assert await salon.column("SELECT id FROM tool_runs") == []


async def test_a_move_that_lacks_its_time_asks_for_it(salon):
    await salon.book("10:00", "Mia")
    assert (await salon.ask("reschedule Mia"))["text"] == "Which day?"
    assert (await salon.ask("Thursday afternoon"))["text"].startswith("At what time?")
    assert (await drafted(salon, "2:30"))[1].items() >= (THURSDAY | {"time": "14:30"}).items()


async def test_one_of_several_bookings_is_picked_by_its_place_or_its_day(salon):
    first = await salon.book("10:00", "Mia")
    second = await book(salon, "14:00", "Mia Roy", "roy@example.com", "2027-03-11")

    assert (await shown(salon, "move Mia an hour later"))["data"]["ids"] == [first, second]
    moved = THURSDAY | {"booking": second, "time": "15:00"}
    assert (await drafted(salon, "the second one"))[1].items() >= moved.items()
    assert (await drafted(salon, "no, the first one"))[1]["booking"] == first
    assert "only 2 bookings" in (await salon.ask("the fifth one"))["text"]

    await salon.ask("cancel Mia")
    assert (await drafted(salon, "the Thursday one"))[1]["booking"] == second


async def test_the_second_one_is_of_the_list_on_screen(salon):
    await salon.tickets("Parking sign is missing", "Dryer is broken")
    await book(salon, "10:00", "Mia Roy", "roy@example.com")
    await book(salon, "11:00", "Mia Lund", "lund@example.com")

    for message in ("list tickets", "find customer Mia", "what's on tomorrow?"):
        ids = (await shown(salon, message))["data"]["ids"]
        assert (await shown(salon, "the second one"))["data"]["id"] == ids[1], message
    assert (await drafted(salon, "cancel the first one"))[1]["booking"] == ids[0]


async def test_time_is_blocked_by_a_draft(salon):
    for message, given in (
        ("block Ana on Tuesday morning", TUESDAY | {"staff": "ana", "to_time": "12:00"}),
        (
            "block tomorrow 2pm to 4pm for Ben",
            TUESDAY | {"staff": "ben", "from_time": "14:00", "to_time": "16:00"},
        ),
        ("we're closed tomorrow", TUESDAY),
    ):
        tool, whole = await drafted(salon, message)
        assert tool == "block_time" and whole.items() >= given.items(), (message, whole)
    assert "staff" not in whole
    assert (await salon.ask("block Ana on Thursday at 2pm"))["text"] == "Until what time?"
    assert (await drafted(salon, "4pm"))[1].items() >= {"from_time": "14:00", "to_time": "16:00"}.items()
    for message in ("block Zoe on Tuesday", "block Ana on Tuesday and Friday"):
        assert (await salon.ask(message))["plans"] == [], message


async def test_the_diary_is_listed_for_days_to_come_and_days_gone(salon):
    for message, told in (
        ("What’s on Tuesday", "for Tuesday 9 March."),
        ("show me tomorrow's appointments", "for Tuesday 9 March."),
        ("Ana's bookings on 9 March", "with Ana Silva for Tuesday 9 March."),
        ("what does Ben have on tomorrow?", "with Ben for Tuesday 9 March."),
        ("what's on next week?", "for Monday 15 March to Sunday 21 March."),
        ("what was on yesterday?", "for Sunday 7 March."),
        ("who came in on Friday", "for Friday 5 March."),
        ("what did Ana have on 3 March?", "with Ana Silva for Wednesday 3 March."),
        ("last week's bookings", "for Monday 1 March to Sunday 7 March."),
    ):
        assert (await shown(salon, message))["text"] == f"No bookings {told}", message
    assert (await shown(salon, "any free times for a haircut with Ben tomorrow?"))["data"]["time"] == "09:00"


async def test_a_ticket_change_in_ones_own_words_is_only_drafted(salon):
    await salon.tickets("Parking sign is missing")
    assert (await shown(salon, "who has T-1?"))["data"]["id"] == "T-1"
    for message, tool, given in (
        ("close it", "update_ticket", {"status": "closed"}),
        ("t1 done", "update_ticket", {"status": "resolved"}),
        ("bump T-1 up to P1", "update_ticket", {"priority": "P1"}),
        ("hand T-1 over to Ben", "assign_ticket", {"assignee": "Ben"}),
        ("note on T-1 ring at 14:30", "comment_on_ticket", {"text": "ring at 14:30"}),
    ):
        assert await drafted(salon, message) == (tool, {"ticket": "T-1"} | given), message
    assert (await salon.ask("T-1 is not urgent"))["plans"] == []
    assert await salon.column("SELECT id FROM tool_runs") == []


async def test_a_colleagues_name_drafts_nothing_for_a_customer_who_shares_it(salon):
    booking = checked(await salon.shop.book("2027-03-09T10:00:00+01:00", name="Ana Smith", staff="ben"))
    assert (await salon.ask("cancel Ana's appointments on Tuesday"))["plans"] == []
    assert (await drafted(salon, "cancel Ana Smith"))[1]["booking"] == booking["id"]


async def test_it_never_says_there_is_no_booking_when_it_did_not_understand(salon, read_as):
    await salon.book("10:00", "Mia")
    for message, acts, spans in (
        ("move Mia round a bit", {}, {}),
        ("move Mia round a bit", {"c_move": 1}, {}),
        ("move Mia round a bit", {"c_move": 1}, {"guest": "Mia round"}),
        ("move Mia round a bit", {"c_move": 1}, {"guest": "Mia", "when": "a bit"}),
        ("cancel Mia on Friday", {"c_cancel": 1}, {"guest": "Mia", "oldwhen": "Friday"}),
        ("what's on at Michaelmas", {"c_diary": 1}, {"when": "Michaelmas"}),
        ("what's the matter", {"c_diary": 0.6}, {}),
    ):
        read_as(acts, **spans)
        exchange = await salon.ask(message)
        told = " ".join(each["text"] for each in (exchange, *exchange["results"]))
        assert "no booking" not in told.lower() and exchange["plans"] == [], (message, spans)


async def test_a_name_that_the_reader_missed_does_not_block_everyone(salon, read_as):
    read_as({"c_block": 1}, when="Tuesday")
    assert await drafted(salon, "block ana Tuesday") == ("block_time", TUESDAY | {"staff": "ana"})


async def test_a_further_wish_is_never_dropped_in_silence(salon, read_as):
    await salon.book("10:00", "Mia")
    read_as({"c_away": 1}, staff="Ana", when="Tuesday", note="tell nobody")
    exchange = await salon.ask("Ana is ill on Tuesday, but tell nobody")
    assert exchange["plans"] and "I left out “tell nobody”" in exchange["text"]

    read_as({"several": 1, "c_away": 1, "c_cancel": 1}, staff="Ana", when="Tuesday")
    exchange = await salon.ask("Ana is ill on Tuesday, cancel her appointments")
    assert not exchange["plans"] and "one thing at a time" in exchange["text"]
