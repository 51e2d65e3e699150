"""Notes for whoever does the job, and the way from a shortlist to the whole menu."""

from datetime import date

import pytest

from deskbell.flows import calls
from deskbell.understanding.context import When
from tests.support.tool_calls import book, emails_to, reach_summary, summary_shown
from tests.support.wording import line

TUESDAY, FRIDAY = date(2027, 3, 9), date(2027, 3, 12)


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


async def test_a_shortlist_ends_with_a_way_to_the_whole_menu(shop, visitor, propose):
    await shop.change(services=[*shop.settings["services"], {"key": "perm", "name": "Perm", "minutes": 60}])
    reply = await propose(visitor, calls.StartBooking(), calls.SelectService(("cut", "colour")))
    assert [*reply.chips] == ["service:cut", "service:colour", "services"]
    assert [*(await visitor.tap("services")).chips] == ["service:cut", "service:colour", "service:perm"]


async def test_a_note_that_comes_with_the_yes_reaches_the_owner(shop, visitor, propose):
    await reach_summary(propose, visitor, calls.AddNote("Apt 5C"))
    reply = await propose(visitor, calls.CreateBooking(await summary_shown(shop, visitor), "big dog"))
    assert (reply.step, reply.summary["Note"]) == ("done", "Apt 5C; big dog")
    assert "Apt 5C; big dog" in (await emails_to(shop, shop.owner_email))[-1]


async def test_a_note_that_comes_with_a_stale_yes_is_kept_for_the_next_summary(visitor, propose):
    await reach_summary(propose, visitor)
    reply = await propose(visitor, calls.CreateBooking("stale", "big dog"))
    assert (reply.step, reply.summary["Note"]) == ("confirm", "big dog")


@pytest.mark.parametrize("order", [1, -1])
async def test_a_quiet_note_beside_the_start_is_kept_without_a_remark(visitor, propose, order):
    reply = await propose(
        visitor, *[calls.StartBooking(), calls.AddNote("split ends", quietly=True)][::order]
    )
    assert "note" not in reply.text
    assert (await reach_summary(propose, visitor)).summary["Note"] == "split ends"


async def test_change_something_asks_for_a_note_and_returns_to_the_summary(visitor, propose):
    await reach_summary(propose, visitor)
    assert "change:note" in (await visitor.tap("change")).chips
    assert [*(await visitor.tap("change:note")).chips] == ["book"]
    assert "Note" not in (await visitor.tap("book")).summary
    await visitor.tap("change", "change:note")
    assert (await propose(visitor, calls.AddNote("big dog"))).summary["Note"] == "big dog"


async def test_a_later_note_goes_on_the_booking_made_last_and_to_the_owner(shop, visitor, propose):
    await book(propose, visitor, calls.NoteWish(When(dates=((FRIDAY, FRIDAY),))), service="colour")
    await book(propose, visitor, calls.NoteWish(When(dates=((TUESDAY, TUESDAY),))), calls.AddNote("Apt 5C"))
    for _ in range(2):
        reply = await propose(visitor, calls.AddNote("big dog"))
        assert reply.says("note_added", visit=line("visit_with", service="Haircut", staff="Ana"))
    notes = {each["service"]: [a["value"] for a in each["answers"]] for each in await shop.items("bookings")}
    assert notes == {"cut": ["Apt 5C; big dog"], "colour": []}
    (told,) = [each for each in await emails_to(shop, shop.owner_email) if each.startswith("Note added")]
    assert "Apt 5C; big dog" in told


async def test_a_note_with_no_booking_is_not_said_to_be_kept(visitor, propose):
    assert "added" not in (await propose(visitor, calls.AddNote("big dog"))).text
