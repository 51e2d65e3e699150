"""Tools that start a flow, drop it, or revise part of it."""

from msgspec.structs import replace

from deskbell.contacts.schemas import ContactDetails
from deskbell.flows import wishes
from deskbell.flows.calls import DropBooking, ReviseAnswer, ReviseDetail, StartBooking
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import describe_bookings
from deskbell.tools.registry import tool
from deskbell.understanding.context import When


@tool(StartBooking, risk="minor")
async def start_booking(context: TurnContext, call: StartBooking) -> None:
    last = context.flow
    if last.running:
        context.update_state(reconsidering=False, adding=False, services_shown=())
        return
    if last.bookings:
        booking = last.bookings[-1]
        context.remark_booking("also_booking" if booking.status == "confirmed" else "also_request", booking)
    await context.reset_flow("service")
    if len(context.business.services) == 1:
        context.update_state(services=tuple(context.business.services))
    if call.same_again:
        context.update_state(for_others=True)
    if call.same_again and last.state.finished and not last.state.change and last.state.start:
        day = last.local_time(last.state.start).date()
        party = last.next_attendees
        context.update_state(
            services=last.state.services,
            wish=When(dates=((day, day),)),
            people=max(len(party), 1),
            attendees=tuple(filter(None, party)),
        )


@tool(DropBooking, risk="minor")
async def drop_booking(context: TurnContext, call: DropBooking) -> None:
    dropped = "dropped_this_one" if context.flow.bookings else "dropped"
    context.remark("unchanged" if context.state.change else dropped)
    if context.flow.bookings:
        context.remarks.append(describe_bookings(context.flow))
    await context.reset_flow()


@tool(ReviseAnswer, risk="minor")
async def revise_answer(context: TurnContext, call: ReviseAnswer) -> None:
    context.clear_answers(call.step)


@tool(ReviseDetail, risk="minor")
async def revise(context: TurnContext, call: ReviseDetail) -> None:
    flow, state = context.flow, context.state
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
            context.update_state(wish=wishes.refine_wish(state.wish, When(shift="later"), flow.offered_times))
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
