"""Tools that join, check and leave the waitlist."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from deskbell.availability.spans import to_minute
from deskbell.bookings.links import signed_link
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import find_waitlist_rows
from deskbell.bookings.schemas import WaitlistPreferences
from deskbell.bookings.tables import WaitlistRow
from deskbell.bookings.waitlist import add_to_waitlist, remove_from_waitlist
from deskbell.bookings.waitlist_holds import has_open_offer
from deskbell.conversations.schemas import Chip
from deskbell.flows.calls import CheckWaitlist, JoinWaitlist, LeaveWaitlist
from deskbell.flows.chips import fixed_chip
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders, describe_time
from deskbell.flows.offers import find_offer
from deskbell.flows.state import Flow
from deskbell.flows.tools.booking import build_customer
from deskbell.flows.tools.lifecycle import reset_flow
from deskbell.infra.errors import Conflict, RateLimited
from deskbell.infra.ids import new_id
from deskbell.mail.service import can_send_email
from deskbell.tools.registry import tool


@tool(JoinWaitlist, risk="medium")
async def join_waitlist(context: TurnContext, call: JoinWaitlist) -> None:
    flow, words = context.flow, context.words
    offer = await find_offer(context.tx, flow, context.conversation, context.now)
    if not offer.taken:
        return context.remark("waitlist_not_needed" if offer.fits else "waitlist_pointless")
    first, last = offer.taken[0], offer.taken[-1]
    wanted = tuple(
        (
            str(part.service.key),
            next(
                (each.key for each in part.calendars if each.key == flow.requested_staff(part.service)), None
            ),
        )
        for part in flow.visit.parts
    )
    step = flow.arrival_window or context.business.profile.booking.step_minutes
    periods = _group_into_periods(offer.taken, timedelta(minutes=step))
    wish = WaitlistPreferences(
        services=wanted, seats=flow.seats, earliest=first, latest=last, periods=periods
    )
    fresh_id = new_id()
    try:
        entry = await add_to_waitlist(
            context.tx,
            context.business,
            wish,
            await build_customer(context),
            context.now,
            client=context.client,
            entry_id=fresh_id,
        )
    except (Conflict, RateLimited):
        context.offer_person = True
        return context.remark("waitlist_full")
    # Anyone can type any name and address, so a place that another chat took does not become this one's.
    if entry.id == fresh_id:
        context.update_state(waiting=(*flow.state.waiting, entry.id))
    if entry.id in context.flow.state.waiting:
        context.chips += (fixed_chip(words, "waitlist:leave"),)
    _report_waiting(context, wish)
    context.remark(
        "waitlist_mail" if can_send_email(context.settings) else "waitlist_no_mail",
        email=flow.state.contact.email,
    )
    return await reset_flow(context, None)


def _group_into_periods(starts: Sequence[datetime], step: timedelta) -> tuple[tuple[datetime, datetime], ...]:
    """Each run of starts that follow on one another."""
    periods: list[tuple[datetime, datetime]] = []
    for start in (each.astimezone(UTC) for each in starts):
        follows = periods and start - periods[-1][1] <= step
        periods.append((periods.pop()[0] if follows else start, start))
    return tuple(periods)


def _flow_for_wish(context: TurnContext, wish: WaitlistPreferences) -> Flow:
    """Its services decide the zone that times are shown in."""
    return context.flow.with_state(services=tuple(key for key, _ in wish.services))


def _service_names(context: TurnContext, wish: WaitlistPreferences) -> str:
    return _flow_for_wish(context, wish).service_names or " + ".join(key for key, _ in wish.services)


def _report_waiting(context: TurnContext, wish: WaitlistPreferences) -> None:
    flow = _flow_for_wish(context, wish)
    first, last = (
        describe_time(flow, context.words, to_minute(each)) for each in (wish.earliest, wish.latest)
    )
    line = "waitlist_joined" if wish.earliest == wish.latest else "waitlist_joined_between"
    if len(wish.periods) > 1:
        line = "waitlist_joined_periods"
    context.remark(line, service=_service_names(context, wish), when=first, last=last)


def _is_open(context: TurnContext, entry: WaitlistRow) -> bool:
    return has_open_offer(entry, context.now) or (entry.status == "waiting" and entry.latest > context.now)


async def _list_own_entries(context: TurnContext) -> Sequence[WaitlistRow]:
    """With none, a remark says so and a person is offered."""
    if not (entries := await find_waitlist_rows(context.tx, context.flow.state.waiting)):
        context.remark("waitlist_none")
        context.offer_person = True
    return entries


def _report_closed(context: TurnContext, entry: WaitlistRow) -> None:
    line = "waitlist_taken" if entry.status == "booked" else "waitlist_over"
    context.remark(line, service=_service_names(context, entry.wish))


@tool(CheckWaitlist, risk="low")
async def check_waitlist(context: TurnContext, call: CheckWaitlist) -> None:
    entries = await _list_own_entries(context)
    for entry in entries:
        if has_open_offer(entry, context.now):
            await _report_offer(context, entry)
        elif _is_open(context, entry):
            _report_waiting(context, entry.wish)
        else:
            _report_closed(context, entry)
    if any(_is_open(context, each) for each in entries):
        if not any(has_open_offer(each, context.now) for each in entries):
            context.remark("waitlist_still")
        context.chips += (fixed_chip(context.words, "waitlist:leave"),)


async def _report_offer(context: TurnContext, entry: WaitlistRow) -> None:
    """The chip opens the page that the offer's email links to, which also takes any deposit."""
    assert entry.booking_id and entry.offered_until
    flow, words = _flow_for_wish(context, entry.wish), context.words
    held = await get_booking(context.tx, context.business, entry.booking_id)
    until = describe_time(flow, words, to_minute(entry.offered_until))
    context.remark("waitlist_held", until=until, **booking_placeholders(flow, words, held))
    url = signed_link(context.settings, context.business, "offer", entry.id, entry.customer.attendee.email)
    context.chips += (Chip(f"offer:{entry.id.hex}", words("chip_waitlist_take"), primary=True, url=url),)


@tool(LeaveWaitlist, risk="medium")
async def leave_waitlist(context: TurnContext, call: LeaveWaitlist) -> None:
    await lock_bookings(context.tx)
    for entry in await _list_own_entries(context):
        if _is_open(context, entry):
            await remove_from_waitlist(context.tx, context.business, entry.id, context.now)
            context.remark("waitlist_left", service=_service_names(context, entry.wish))
        else:
            _report_closed(context, entry)
    context.update_state(waiting=())
