"""Tools that start a flow, drop it, or revise part of it."""

from msgspec.structs import replace

from deskbell.bookings.holds import release_hold
from deskbell.bookings.queries.waitlist import has_open_waitlist_entries
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.contacts.schemas import ContactDetails
from deskbell.flows import wishes
from deskbell.flows.calls import DropBooking, ReviseAnswer, ReviseDetail, StartBooking
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders, describe_bookings
from deskbell.flows.state import ChangeKind, FlowState
from deskbell.tools.registry import tool
from deskbell.understanding.context import When


async def reset_flow(context: TurnContext, step: str | None, change: ChangeKind | None = None) -> None:
    """Who the visitor is stays known, as does what they booked and how long they have been holding times."""
    old = context.flow.state
    if old.holding_since:
        await release_hold(context.tx, context.conversation.id)
        if await has_open_waitlist_entries(context.tx):
            await hold_for_waitlist(context.tx, context.business, context.now)
    state = FlowState(
        step=step,
        change=change,
        contact=old.contact,
        email_meant=old.email_meant,
        holding_since=old.holding_since,
        has_booked=old.has_booked,
        requests=old.requests,
        paying=old.paying,
        told=old.told,
        waiting=old.waiting,
        own_contact=old.own_contact,
        takes_deposits=old.takes_deposits,
    )
    context.flow = replace(context.flow, state=state)


@tool(StartBooking, risk="minor")
async def start_booking(context: TurnContext, call: StartBooking) -> None:
    last = context.flow
    if last.running:
        return context.update_state(reconsidering=False, adding=False, services_shown=())
    if last.bookings:
        booking = last.bookings[-1]
        line = "also_booking" if booking.status == "confirmed" else "also_request"
        context.remark(line, **booking_placeholders(last, context.words, booking))
    await reset_flow(context, "service")
    if len(context.business.services) == 1:
        context.update_state(services=tuple(context.business.services))
    if call.same_again:
        context.update_state(for_others=True)
    if call.same_again and last.state.finished and not last.state.change and last.state.start:
        day, party = last.local_time(last.state.start).date(), last.next_attendees
        context.update_state(
            services=last.state.services,
            wish=When(dates=((day, day),)),
            people=max(len(party), 1),
            attendees=tuple(filter(None, party)),
        )
    return None


@tool(DropBooking, risk="minor")
async def drop_booking(context: TurnContext, call: DropBooking) -> None:
    context.remark(
        "unchanged"
        if context.flow.state.change
        else "dropped_this_one"
        if context.flow.bookings
        else "dropped"
    )
    if context.flow.bookings:
        context.remarks.append(describe_bookings(context.flow, context.words))
    await reset_flow(context, None)


@tool(ReviseAnswer, risk="minor")
async def revise_answer(context: TurnContext, call: ReviseAnswer) -> None:
    context.clear_answers(call.step)


@tool(ReviseDetail, risk="minor")
async def revise(context: TurnContext, call: ReviseDetail) -> None:
    flow, state = context.flow, context.flow.state
    match call.detail:
        case None:
            context.update_state(reconsidering=True)
        case detail if flow.is_amending:
            context.await_correction(detail)
        case "service":
            context.update_state(services=(), held=())
        case "attendee":
            context.update_state(for_others=True, attendees=())
        case "staff" if flow.held_calendars and flow.has_staff_choice:
            seen = {each.key for each in flow.held_calendars if each.key}
            context.update_state(staff=None, not_staff=tuple(sorted(seen)), held=())
        case "staff":
            context.update_state(staff=None, not_staff=(), any_staff=False)
        case "when" if state.start is None and state.offered:
            later = wishes.refine_wish(
                state.wish, When(shift="later"), [flow.local_time(each) for each in state.offered]
            )
            context.update_state(wish=later)
        case "when":
            context.update_state(wish=When(), start=None, held=())
        case "note":
            context.update_state(noting=True)
        case "contact":
            context.update_state(contact=ContactDetails(), email_meant=None)
        case "address":
            context.clear_answers(*(step.name for step in flow.template.steps if step.kind == "address"))
        case part:
            context.update_state(contact=replace(state.contact, **{part: None}), email_meant=None)
