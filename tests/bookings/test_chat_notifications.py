"""A chat hears of changes that were made to its booking elsewhere."""

import pytest

from tests.support.bookings import act, at, link_in, mail, opened, times_on
from tests.support.shop import Reply, checked


@pytest.fixture
async def link(shop, visitor, readable_links, run_jobs):
    await visitor.reach_confirm("Tuesday at 9am")
    await visitor.tap("confirm")
    return link_in((await mail(shop, "confirmation"))[0])


@pytest.fixture
def news(visitor, run_jobs):
    """What has been said unasked since the last time."""
    heard = 0

    async def read():
        nonlocal heard
        await run_jobs()
        turn = checked(await visitor.request("GET"))
        after, heard = max(heard, int(visitor.last.last_id)), int(turn["last_id"])
        return Reply(turn | {"messages": turn["messages"][after:]})

    return read


async def test_a_move_and_a_cancellation_by_link_are_each_told_once(http, link, news):
    times = times_on(await opened(http, f"{link}/move?day=2027-03-09"))
    await opened(http, f"{link}/move", start=times["10:00"])
    assert (await news()).text == "Moved: Haircut with Ana is now on Tuesday 9 March at 10:00."
    for said in ("Cancelled: Haircut with Ana on Tuesday 9 March at 10:00.", ""):
        await opened(http, link, sure="yes")
        told = await news()
        assert (told.text, "cancel:booking" in told.chips) == (said, False)


async def test_the_chats_own_change_is_no_news(visitor, link, news):
    offer = await visitor.tap("move:booking")
    await visitor.tap(offer.times[-1]["id"], "confirm")
    assert (await news()).text == ""
    assert "Cancelled" in (await visitor.tap("cancel:booking", "confirm")).text
    assert (await news()).text == ""


async def test_a_change_under_way_ends_when_the_owner_cancels(shop, visitor, link, news):
    (booking,) = await shop.items("bookings")
    checked(await act(shop, booking, "move", start=at("11:00")))
    await visitor.tap("move:booking")
    checked(await act(shop, booking, "cancel"))
    told = await news()
    assert (told.text, told.step) == ("Cancelled: Haircut with Ana on Tuesday 9 March at 11:00.", None)
