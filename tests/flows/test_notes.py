"""Notes for whoever does the job, and the way from a shortlist to the whole menu."""

import pytest

from deskbell.flows import calls
from tests.support.proposing import emails_to, reach_summary, summary_shown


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
