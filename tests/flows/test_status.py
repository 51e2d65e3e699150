"""Asking about the chat's own place on the waitlist and its tickets."""

from datetime import date
from uuid import UUID

import pytest

from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist import list_waitlist
from deskbell.flows import calls
from deskbell.infra import clock
from deskbell.tickets.service import open_ticket
from deskbell.tickets.tables import Ticket
from deskbell.understanding.context import When
from tests.support.tool_calls import yoga
from tests.support.wording import has_line, line

TUESDAY = date(2027, 3, 9)


@pytest.fixture
async def full(travel, open_shop):
    """A business whose class on Tuesday has no seat left."""
    travel("2027-03-08T08:00:00+01:00")
    shop = await open_shop(services=[yoga(2)])
    assert (await shop.book("2027-03-09T11:00:00+01:00", "yoga", seats=2)).is_success
    return shop


async def waiting_visitor(shop, propose):
    visitor = await shop.visitor()
    contact, wish = calls.UpdateLeadStatus("Mia Roy", "mia@example.com"), When(dates=((TUESDAY, TUESDAY),))
    await propose(visitor, calls.StartBooking(), contact, calls.NoteWish(wish))
    await visitor.tap("waitlist")
    return visitor


async def statuses(shop):
    async with shop.transaction() as tx:
        return [each.status for each in await list_waitlist(tx, await shop.business(), clock.now())]


async def test_a_place_outlasts_other_flows_and_is_left_only_with_consent(full, propose):
    visitor = await waiting_visitor(full, propose)
    assert "waitlist:leave" in visitor.last.chips
    await visitor.tap("book", "cancel")
    assert (await propose(visitor, calls.CheckWaitlist())).says("waitlist_still")
    await propose(visitor, calls.LeaveWaitlist(), consented=False)
    assert await statuses(full) == ["waiting"]
    assert (await visitor.tap("waitlist:leave")).says("waitlist_left")
    assert await statuses(full) == []


async def test_what_is_being_held_comes_with_a_link_to_take_it(full, propose):
    visitor, business = await waiting_visitor(full, propose), await full.business()
    (booking,) = await full.items("bookings")
    async with full.transaction() as tx:
        await BookingService.silent(tx, business).cancel(UUID(booking["id"]))
    reply = await propose(visitor, calls.CheckWaitlist())
    (url,) = [chip["url"] for chip in reply.chips.values() if chip.get("url")]
    assert "Tuesday 9 March" in reply.text
    assert line("link_offer_yes") in (await full.http.get(url)).text


@pytest.mark.parametrize("call", [calls.CheckWaitlist(), calls.LeaveWaitlist()])
async def test_typing_the_same_details_gives_no_hold_on_another_chats_place(full, propose, call):
    await waiting_visitor(full, propose)
    reply = await propose(await waiting_visitor(full, propose), call)
    assert reply.says("waitlist_none") and "human" in reply.chips
    assert await statuses(full) == ["waiting"]


async def test_a_chat_hears_of_its_own_tickets_and_of_public_ones_only(shop, visitor, propose):
    async def reply_to(reference=None):
        return (await propose(visitor, calls.CheckTickets(reference))).text

    assert has_line(await reply_to(), "tickets_none")
    async with shop.transaction() as tx:
        for title, public in (("Secret", False), ("Card reader is down", True)):
            await open_ticket(tx, Ticket(tenant_id=shop.id, origin="staff", title=title, public=public))
    await visitor.tap("human")
    assert await reply_to() == await reply_to("t3") == line("ticket_open", ticket="T-3")
    assert "Card reader is down" in await reply_to("T-2")
    assert await reply_to("T-1") == await reply_to("T-99") == await reply_to("ABC")
