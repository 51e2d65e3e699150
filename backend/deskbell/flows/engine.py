"""Runs a turn's tool calls. Nothing else moves a flow."""

from collections.abc import Sequence

from deskbell.escalation.policy import EscalateToHuman
from deskbell.flows.calls import AddNote, CheckAvailability, Revise, SelectSlot, StartBooking, is_allowed
from deskbell.flows.desk import Desk
from deskbell.flows.paying import look_up_deposits, may_begin
from deskbell.flows.steps import advance_step, open_step
from deskbell.flows.template import DONE
from deskbell.flows.tools import amending, answering, changing, choosing, contact, starting, times, waiting
from deskbell.scheduling.spans import minute_of
from deskbell.tools.registry import Call, NotAllowed

BOOKING_TOOLS = (
    starting.start_booking,
    starting.drop_booking,
    starting.revise,
    starting.revise_answer,
    choosing.select_service,
    choosing.show_all_services,
    choosing.change_services,
    choosing.mention_service,
    choosing.select_staff,
    choosing.record_party,
    answering.record_answer,
    answering.add_note,
    contact.update_lead_status,
    times.note_wish,
    times.check_availability,
    times.select_slot,
    times.create_booking,
    waiting.join_waitlist,
    waiting.leave_waitlist,
    waiting.check_waitlist,
    changing.start_change,
    changing.move_booking,
    changing.cancel_booking,
    changing.amend_booking,
    changing.send_links,
)


async def run_call(desk: Desk, call: Call) -> None:
    step = None if desk.flow.state.change else desk.flow.state.step
    try:
        if not isinstance(call, EscalateToHuman) and not is_allowed(desk.flow, call):
            raise NotAllowed(call)
        await desk.tools.run(desk, call)
    except NotAllowed:
        desk.calls.append(f"{call.tool} (refused)")
        desk.refuse("not_now")
    else:
        desk.calls.append(call.tool)
        desk.tx.count("tool_calls", call.tool)
        if desk.flow.state.reconsidering and call != Revise():
            desk.change(reconsidering=False)
    desk.flow = advance_step(desk.flow)
    if desk.flow.state.step != step and not desk.flow.state.change:
        _count_steps(desk, step)


def _count_steps(desk: Desk, before: str | None) -> None:
    if not (reached := desk.flow.state.step):
        return
    order = desk.flow.order
    passed = order.index(before) + 1 if before and before != DONE else 0
    if not passed:
        desk.tx.count("flows_started")
    for name in order[passed : order.index(reached) + 1]:
        desk.tx.count("flow_steps", name)
    if reached == DONE:
        desk.tx.count("bookings")


async def run_calls(desk: Desk, calls: Sequence[Call]) -> None:
    """The visitor's calls, and then those that the slots step makes by itself."""
    if await changing.end_if_gone(desk):
        return
    await look_up_deposits(desk)
    if not await may_begin(desk, calls):
        return
    if calls:
        desk.change(mentioned=None, noting=False)
    for call in _in_order(calls):
        await run_call(desk, call)
        if desk.needs_person_to_change:
            return
    await amending.end_if_nothing_differs(desk, calls)
    if _waiting_for_a_time(desk) and (kept := desk.flow.state.start) is not None:
        await run_call(desk, SelectSlot(kept))
    if _waiting_for_a_time(desk):
        await run_call(desk, CheckAvailability())
        if desk.offer and (named := desk.offer.the_one):
            await run_call(desk, SelectSlot(minute_of(named)))
            if _waiting_for_a_time(desk):
                await run_call(desk, CheckAvailability())


def _in_order(calls: Sequence[Call]) -> list[Call]:
    """A note belongs to the booking that starts in the same turn, so it waits for that."""
    start = next((index for index, call in enumerate(calls) if isinstance(call, StartBooking)), 0)
    return [*sorted(calls[: start + 1], key=lambda call: isinstance(call, AddNote)), *calls[start + 1 :]]


def _waiting_for_a_time(desk: Desk) -> bool:
    step = open_step(desk.flow)
    return step is not None and step.kind == "slots"
