"""Runs a turn's tool calls. Nothing else moves a flow."""

from collections.abc import Sequence

from deskbell.availability.spans import to_minute
from deskbell.escalation.schemas import EscalateToHuman
from deskbell.flows.booking_limits import may_book
from deskbell.flows.calls import (
    AddNote,
    CheckAvailability,
    ReviseDetail,
    SelectSlot,
    StartBooking,
    StartChange,
    is_allowed,
)
from deskbell.flows.context import TurnContext
from deskbell.flows.deposits import load_deposit_setting, unpaid_booking
from deskbell.flows.steps import advance_step, open_step
from deskbell.flows.template import DONE
from deskbell.flows.tools import (
    amendments,
    answers,
    booking,
    changes,
    contact,
    lifecycle,
    selection,
    waitlist,
)
from deskbell.tools.registry import ToolCall, ToolNotAllowed

BOOKING_TOOLS = (
    lifecycle.start_booking,
    lifecycle.drop_booking,
    lifecycle.revise,
    lifecycle.revise_answer,
    selection.select_service,
    selection.show_all_services,
    selection.change_services,
    selection.mention_service,
    selection.select_staff,
    selection.record_party,
    answers.record_answer,
    answers.add_note,
    contact.update_lead_status,
    booking.note_wish,
    booking.check_availability,
    booking.select_slot,
    booking.create_booking,
    waitlist.join_waitlist,
    waitlist.leave_waitlist,
    waitlist.check_waitlist,
    changes.start_change,
    changes.move_booking,
    changes.cancel_booking,
    changes.amend_booking,
    changes.send_links,
)


async def run_call(context: TurnContext, call: ToolCall) -> None:
    step = None if context.state.change else context.state.step
    try:
        if not isinstance(call, EscalateToHuman) and not is_allowed(context.flow, call):
            raise ToolNotAllowed(call)
        await context.tools.run(context, call)
    except ToolNotAllowed:
        context.calls.append(f"{call.tool} (refused)")
        context.refuse("not_now")
    else:
        context.calls.append(call.tool)
        context.tx.count("tool_calls", call.tool)
        if context.state.reconsidering and call != ReviseDetail():
            context.update_state(reconsidering=False)
    context.flow = advance_step(context.flow)
    if context.state.step != step and not context.state.change:
        _count_steps(context, step)


def _count_steps(context: TurnContext, before: str | None) -> None:
    if not (reached := context.state.step):
        return
    order = context.flow.order
    passed = order.index(before) + 1 if before and before != DONE else 0
    if not passed:
        context.tx.count("flows_started")
    for name in order[passed : order.index(reached) + 1]:
        context.tx.count("flow_steps", name)
    if reached == DONE:
        context.tx.count("bookings")


async def run_calls(context: TurnContext, calls: Sequence[ToolCall]) -> None:
    """Runs the visitor's calls, and then those that the slots step makes by itself."""
    if await changes.end_if_gone(context):
        return
    await load_deposit_setting(context)
    if not await _may_start_flow(context, calls):
        return
    if calls:
        context.update_state(mentioned=None, noting=False)
    for call in _order_calls(calls):
        await run_call(context, call)
        if context.needs_person_to_change:
            break
    await amendments.end_if_unchanged(context, calls)
    if _is_waiting_for_time(context) and (kept := context.state.start) is not None:
        await run_call(context, SelectSlot(kept))
    if _is_waiting_for_time(context):
        await run_call(context, CheckAvailability())
        if context.offer and (named := context.offer.exact_match):
            await run_call(context, SelectSlot(to_minute(named)))
            if _is_waiting_for_time(context):
                await run_call(context, CheckAvailability())


def _order_calls(calls: Sequence[ToolCall]) -> list[ToolCall]:
    """Moves notes behind the start of a booking in the same turn, to which they belong."""
    start = next((index for index, call in enumerate(calls) if isinstance(call, StartBooking)), 0)
    return [*sorted(calls[: start + 1], key=lambda call: isinstance(call, AddNote)), *calls[start + 1 :]]


def _is_waiting_for_time(context: TurnContext) -> bool:
    step = open_step(context.flow)
    return step is not None and step.kind == "slots"


async def _may_start_flow(context: TurnContext, calls: Sequence[ToolCall]) -> bool:
    """False while a deposit is unpaid, and for a booking that the billing plan would refuse at its end."""
    if context.flow.running:
        return True
    books = any(isinstance(call, StartBooking) for call in calls)
    moves = any(isinstance(call, StartChange) and call.change == "move" for call in calls)
    if (books or moves) and unpaid_booking(context.flow):
        context.remark("pay_first")
        return False
    return not books or await may_book(context)
