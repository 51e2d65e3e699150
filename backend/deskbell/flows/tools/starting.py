"""Starting a flow, dropping it, and taking back part of it."""

from msgspec.structs import replace

from deskbell.contacts.contacts import ContactDetails
from deskbell.flows import wishes
from deskbell.flows.calls import DropBooking, Revise, ReviseAnswer, StartBooking
from deskbell.flows.describing import booked_in_words, state_bookings
from deskbell.flows.desk import Desk
from deskbell.flows.state import Change, FlowState
from deskbell.scheduling.freeing import anyone_waits
from deskbell.scheduling.reserving import release_hold
from deskbell.scheduling.setting_aside import set_aside
from deskbell.tools.registry import tool
from deskbell.understanding.context import When


async def start_afresh(desk: Desk, step: str | None, change: Change | None = None) -> None:
    """Who the visitor is stays known, as does what they booked and how long they have been holding times."""
    old = desk.flow.state
    if old.holding_since:
        await release_hold(desk.tx, desk.conversation.id)
        if await anyone_waits(desk.tx):
            await set_aside(desk.tx, desk.business, desk.now)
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
    desk.flow = replace(desk.flow, state=state)


@tool(StartBooking, risk="minor")
async def start_booking(desk: Desk, call: StartBooking) -> None:
    last = desk.flow
    if last.running:
        return desk.change(reconsidering=False, adding=False, services_shown=())
    if last.bookings:
        booking = last.bookings[-1]
        line = "also_booking" if booking.status == "confirmed" else "also_request"
        desk.remark(line, **booked_in_words(last, desk.words, booking))
    await start_afresh(desk, "service")
    if len(desk.business.services) == 1:
        desk.change(services=tuple(desk.business.services))
    if call.same_again:
        desk.change(for_others=True)
    if call.same_again and last.state.finished and not last.state.change and last.state.start:
        day, party = last.local(last.state.start).date(), last.next_attendees
        desk.change(
            services=last.state.services,
            wish=When(dates=((day, day),)),
            people=max(len(party), 1),
            attendees=tuple(filter(None, party)),
        )
    return None


@tool(DropBooking, risk="minor")
async def drop_booking(desk: Desk, call: DropBooking) -> None:
    desk.remark(
        "unchanged" if desk.flow.state.change else "dropped_this_one" if desk.flow.bookings else "dropped"
    )
    if desk.flow.bookings:
        desk.remarks.append(state_bookings(desk.flow, desk.words))
    await start_afresh(desk, None)


@tool(ReviseAnswer, risk="minor")
async def revise_answer(desk: Desk, call: ReviseAnswer) -> None:
    desk.forget_answers(call.step)


@tool(Revise, risk="minor")
async def revise(desk: Desk, call: Revise) -> None:
    flow, state = desk.flow, desk.flow.state
    match call.detail:
        case None:
            desk.change(reconsidering=True)
        case detail if flow.is_amending:
            desk.await_correction(detail)
        case "service":
            desk.change(services=(), held=())
        case "attendee":
            desk.change(for_others=True, attendees=())
        case "staff" if flow.held_with and flow.has_a_choice_of_staff:
            seen = {each.key for each in flow.held_with if each.key}
            desk.change(staff=None, not_staff=tuple(sorted(seen)), held=())
        case "staff":
            desk.change(staff=None, not_staff=(), any_staff=False)
        case "when" if state.start is None and state.offered:
            later = wishes.refined(
                state.wish, When(shift="later"), [flow.local(each) for each in state.offered]
            )
            desk.change(wish=later)
        case "when":
            desk.change(wish=When(), start=None, held=())
        case "note":
            desk.change(noting=True)
        case "contact":
            desk.change(contact=ContactDetails(), email_meant=None)
        case "address":
            desk.forget_answers(*(step.name for step in flow.template.steps if step.kind == "address"))
        case part:
            desk.change(contact=replace(state.contact, **{part: None}), email_meant=None)
