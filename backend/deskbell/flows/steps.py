"""The pure rules for when a step is complete, and `advance_step`."""

from deskbell.flows.state import Flow
from deskbell.flows.template import DONE, FlowStep


def step_applies(flow: Flow, step: FlowStep) -> bool:
    return not step.services or any(key in step.services for key in flow.state.services)


def is_step_complete(flow: Flow, step: FlowStep) -> bool:
    state = flow.state
    match step.kind:
        case "booking":
            return flow.booking is not None or state.finished
        case "service":
            return bool(flow.services) and not state.adding
        case "staff":
            return not flow.has_staff_choice or bool(state.staff or state.not_staff or state.any_staff)
        case "contact" if state.change:
            return not flow.missing_contact
        case "address" if state.change:
            return "address" not in state.amendment.asking
        case "contact":
            lacks_attendee = state.for_others and not flow.attendee
            return not (flow.missing_contact or state.email_meant or lacks_attendee)
        case "slots":
            return state.start is not None and bool(flow.held_calendars)
        case "confirm":
            return state.finished
        case _:
            return step.name in state.answers or not step_applies(flow, step)


def open_step(flow: Flow) -> FlowStep | None:
    """The first step that lacks its data. After a correction it can lie behind the current one."""
    if not flow.running:
        return None
    return next((step for step in flow.steps if not is_step_complete(flow, step)), None)


def advance_step(flow: Flow) -> Flow:
    """Moves past every step whose data has been collected, in order, and never back."""
    if not flow.state.step or not flow.running:
        return flow
    reached = step.name if (step := open_step(flow)) else DONE
    return flow.with_state(step=max(flow.state.step, reached, key=flow.order.index))
