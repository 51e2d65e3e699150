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
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders, describe_time
from deskbell.flows.offers import find_offer
from deskbell.flows.state import Flow
from deskbell.flows.tools.booking import build_customer
from deskbell.infra.errors import Conflict, RateLimited
from deskbell.infra.ids import new_id
from deskbell.mail.service import can_send_email
from deskbell.tools.registry import tool


@tool(JoinWaitlist, risk="medium")
async def join_waitlist(context: TurnContext, call: JoinWaitlist) -> None:
    tx, flow = context.tx, context.flow
    offer = await find_offer(tx, flow, context.conversation, context.now)
    if not offer.taken:
        context.remark("waitlist_not_needed" if offer.fits else "waitlist_pointless")
        return
    wish = _build_preferences(flow, offer.taken)
    customer = await build_customer(context)
    fresh_id = new_id()
    try:
        entry = await add_to_waitlist(
            tx, context.business, wish, customer, context.now, client=context.client, entry_id=fresh_id
        )
    except (Conflict, RateLimited):
        context.offer_person = True
        context.remark("waitlist_full")
        return
    # Anyone can type any name and address, so a place that another chat took does not become this one's.
    if entry.id == fresh_id:
        context.update_state(waiting=(*flow.state.waiting, entry.id))
    if entry.id in context.state.waiting:
        context.chips += (context.words.chip("waitlist:leave"),)
    _report_waiting(context, wish)
    line = "waitlist_mail" if can_send_email(context.settings) else "waitlist_no_mail"
    context.remark(line, email=flow.state.contact.email)
    await context.reset_flow()


def _build_preferences(flow: Flow, starts: Sequence[datetime]) -> WaitlistPreferences:
    services = []
    for service in flow.services:
        staff = flow.requested_staff(service)
        is_able = any(each.key == staff for each in flow.calendars_for(service))
        services.append((str(service.key), staff if is_able else None))
    step = timedelta(minutes=flow.arrival_window or flow.business.profile.booking.step_minutes)
    periods = _group_into_periods(starts, step)
    return WaitlistPreferences(
        services=tuple(services), seats=flow.seats, earliest=starts[0], latest=starts[-1], periods=periods
    )


def _group_into_periods(starts: Sequence[datetime], step: timedelta) -> tuple[tuple[datetime, datetime], ...]:
    """Each run of starts that follow on one another."""
    periods: list[tuple[datetime, datetime]] = []
    for start in (each.astimezone(UTC) for each in starts):
        follows = periods and start - periods[-1][1] <= step
        periods.append((periods.pop()[0] if follows else start, start))
    return tuple(periods)


def _flow_for_wish(context: TurnContext, wish: WaitlistPreferences) -> Flow:
    """The flow with a waitlist entry's services, which decide the zone that times are shown in."""
    return context.flow.with_state(services=tuple(key for key, _ in wish.services))


def _service_names(context: TurnContext, wish: WaitlistPreferences) -> str:
    return _flow_for_wish(context, wish).service_names or " + ".join(key for key, _ in wish.services)


def _report_waiting(context: TurnContext, wish: WaitlistPreferences) -> None:
    flow = _flow_for_wish(context, wish)
    first = describe_time(flow, to_minute(wish.earliest))
    last = describe_time(flow, to_minute(wish.latest))
    line = "waitlist_joined" if wish.earliest == wish.latest else "waitlist_joined_between"
    if len(wish.periods) > 1:
        line = "waitlist_joined_periods"
    context.remark(line, service=_service_names(context, wish), when=first, last=last)


def _is_open(context: TurnContext, entry: WaitlistRow) -> bool:
    return has_open_offer(entry, context.now) or (entry.status == "waiting" and entry.latest > context.now)


async def _list_own_entries(context: TurnContext) -> Sequence[WaitlistRow]:
    """This chat's waitlist entries. With none, a remark says so and a person is offered."""
    if not (entries := await find_waitlist_rows(context.tx, context.state.waiting)):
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
        context.chips += (context.words.chip("waitlist:leave"),)


async def _report_offer(context: TurnContext, entry: WaitlistRow) -> None:
    """Describes a held time, with a link to the page that accepts it and takes any deposit."""
    assert entry.booking_id and entry.offered_until
    flow = _flow_for_wish(context, entry.wish)
    words = context.words
    held = await get_booking(context.tx, context.business, entry.booking_id)
    until = describe_time(flow, to_minute(entry.offered_until))
    context.remark("waitlist_held", until=until, **booking_placeholders(flow, held))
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
