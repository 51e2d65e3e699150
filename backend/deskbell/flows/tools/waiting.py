"""The waitlist for times that others have booked: joining it, asking how it stands, and leaving it."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from deskbell.conversations.messages import Chip
from deskbell.flows.calls import CheckWaitlist, JoinWaitlist, LeaveWaitlist
from deskbell.flows.chips import fixed_chip
from deskbell.flows.describing import booked_in_words, when_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.search import find_offer
from deskbell.flows.state import Flow
from deskbell.flows.tools.starting import start_afresh
from deskbell.flows.tools.times import customer_of
from deskbell.infra.errors import Conflict, TooOften
from deskbell.infra.ids import new_id
from deskbell.mail.outbox import can_send
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.links import link_to
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.setting_aside import is_on_offer
from deskbell.scheduling.spans import minute_of
from deskbell.scheduling.tables import WaitlistRow, Wish
from deskbell.scheduling.waitlist import find_entries, join, leave
from deskbell.tools.registry import tool


@tool(JoinWaitlist, risk="medium")
async def join_waitlist(desk: Desk, call: JoinWaitlist) -> None:
    flow, words = desk.flow, desk.words
    offer = await find_offer(desk.tx, flow, desk.conversation, desk.now)
    if not offer.taken:
        return desk.remark("waitlist_not_needed" if offer.fits else "waitlist_pointless")
    first, last = offer.taken[0], offer.taken[-1]
    wanted = tuple(
        (
            str(part.service.key),
            next((each.key for each in part.calendars if each.key == flow.named_for(part.service)), None),
        )
        for part in flow.visit.parts
    )
    step = flow.arrival_window or desk.business.profile.booking.step_minutes
    periods = _periods(offer.taken, timedelta(minutes=step))
    wish = Wish(services=wanted, seats=flow.seats, earliest=first, latest=last, periods=periods)
    fresh_id = new_id()
    try:
        entry = await join(
            desk.tx,
            desk.business,
            wish,
            await customer_of(desk),
            desk.now,
            client=desk.client,
            entry_id=fresh_id,
        )
    except (Conflict, TooOften):
        desk.offer_person = True
        return desk.remark("waitlist_full")
    # Anyone can type any name and address, so a place that another chat took does not become this one's.
    if entry.id == fresh_id:
        desk.change(waiting=(*flow.state.waiting, entry.id))
    if entry.id in desk.flow.state.waiting:
        desk.chips += (fixed_chip(words, "waitlist:leave"),)
    _state_place(desk, wish)
    desk.remark(
        "waitlist_mail" if can_send(desk.settings) else "waitlist_no_mail", email=flow.state.contact.email
    )
    return await start_afresh(desk, None)


def _periods(starts: Sequence[datetime], step: timedelta) -> tuple[tuple[datetime, datetime], ...]:
    """Each run of starts that follow on one another."""
    periods: list[tuple[datetime, datetime]] = []
    for start in (each.astimezone(UTC) for each in starts):
        follows = periods and start - periods[-1][1] <= step
        periods.append((periods.pop()[0] if follows else start, start))
    return tuple(periods)


def _flow_for(desk: Desk, wish: Wish) -> Flow:
    """Its services decide the zone that times are shown in."""
    return desk.flow.but(services=tuple(key for key, _ in wish.services))


def _services_of(desk: Desk, wish: Wish) -> str:
    return _flow_for(desk, wish).service_names or " + ".join(key for key, _ in wish.services)


def _state_place(desk: Desk, wish: Wish) -> None:
    flow = _flow_for(desk, wish)
    first, last = (when_in_words(flow, desk.words, minute_of(each)) for each in (wish.earliest, wish.latest))
    line = "waitlist_joined" if wish.earliest == wish.latest else "waitlist_joined_between"
    if len(wish.periods) > 1:
        line = "waitlist_joined_periods"
    desk.remark(line, service=_services_of(desk, wish), when=first, last=last)


def _is_open(desk: Desk, entry: WaitlistRow) -> bool:
    return is_on_offer(entry, desk.now) or (entry.status == "waiting" and entry.latest > desk.now)


async def _own_entries(desk: Desk) -> Sequence[WaitlistRow]:
    """With none, a remark says so and a person is offered."""
    if not (entries := await find_entries(desk.tx, desk.flow.state.waiting)):
        desk.remark("waitlist_none")
        desk.offer_person = True
    return entries


def _state_end(desk: Desk, entry: WaitlistRow) -> None:
    line = "waitlist_taken" if entry.status == "booked" else "waitlist_over"
    desk.remark(line, service=_services_of(desk, entry.wish))


@tool(CheckWaitlist, risk="low")
async def check_waitlist(desk: Desk, call: CheckWaitlist) -> None:
    entries = await _own_entries(desk)
    for entry in entries:
        if is_on_offer(entry, desk.now):
            await _state_offer(desk, entry)
        elif _is_open(desk, entry):
            _state_place(desk, entry.wish)
        else:
            _state_end(desk, entry)
    if any(_is_open(desk, each) for each in entries):
        if not any(is_on_offer(each, desk.now) for each in entries):
            desk.remark("waitlist_still")
        desk.chips += (fixed_chip(desk.words, "waitlist:leave"),)


async def _state_offer(desk: Desk, entry: WaitlistRow) -> None:
    """The chip opens the page that the offer's email links to, which also takes any deposit."""
    assert entry.booking_id and entry.offered_until
    flow, words = _flow_for(desk, entry.wish), desk.words
    held = await get_booking(desk.tx, desk.business, entry.booking_id)
    until = when_in_words(flow, words, minute_of(entry.offered_until))
    desk.remark("waitlist_held", until=until, **booked_in_words(flow, words, held))
    url = link_to(desk.settings, desk.business, "offer", entry.id, entry.customer.attendee.email)
    desk.chips += (Chip(f"offer:{entry.id.hex}", words("chip_waitlist_take"), primary=True, url=url),)


@tool(LeaveWaitlist, risk="medium")
async def leave_waitlist(desk: Desk, call: LeaveWaitlist) -> None:
    await lock_calendars(desk.tx)
    for entry in await _own_entries(desk):
        if _is_open(desk, entry):
            await leave(desk.tx, desk.business, entry.id, desk.now)
            desk.remark("waitlist_left", service=_services_of(desk, entry.wish))
        else:
            _state_end(desk, entry)
    desk.change(waiting=())
