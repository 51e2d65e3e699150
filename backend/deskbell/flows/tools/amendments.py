"""Collects and checks corrections to a booking, which apply only after the yes."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.bookings.availability import max_seats
from deskbell.bookings.cancellation_policy import can_customer_change
from deskbell.bookings.schemas import BookingAnswer, BookingDetails, booking_details, replace_answer
from deskbell.flows.calls import RecordAnswer, RecordParty, UpdateLeadStatus
from deskbell.flows.context import TurnContext
from deskbell.flows.steps import open_step
from deskbell.flows.summary import describe_amendment
from deskbell.tools.registry import ToolCall, ToolNotAllowed


async def _refer_to_staff(context: TurnContext, why: str) -> None:
    assert context.flow.booking
    context.remark_booking(why, context.flow.booking)
    context.needs_person_to_change = True
    await context.reset_flow()


async def may_change_visit(context: TurnContext) -> bool:
    """Whether seats and the address can still change. If not, the flow ends and a person is offered."""
    assert context.flow.booking
    if not (in_time := can_customer_change(context.business, context.flow.booking, context.now)):
        await _refer_to_staff(context, "too_late_to_amend")
    return in_time


async def may_have_seats(context: TurnContext, seats: int) -> bool:
    """Whether the booking can have this many seats. If not, the flow ends, unless the class is too full."""
    booking = context.flow.booking
    assert booking
    if seats == booking.seats:
        return True
    if not await may_change_visit(context):
        return False
    if booking.deposit:
        await _refer_to_staff(context, "seats_have_deposit")
    elif seats > booking.seats and context.flow.needs_approval and booking.status == "confirmed":
        await _refer_to_staff(context, "seats_need_approval")
    elif seats > (most := await max_seats(context.tx, context.business, booking, context.now)):
        context.refuse("seats_not_free", offer_person=True, seats=seats, most=most)
    else:
        return True
    return False


async def change_seats(context: TurnContext, call: RecordParty) -> None:
    booking, seats = context.flow.booking, call.party.size
    if not booking or not booking.session_id or not seats:
        raise ToolNotAllowed(call)
    if await may_have_seats(context, seats):
        context.update_state(people=seats)


async def end_if_unchanged(context: TurnContext, calls: Sequence[ToolCall]) -> None:
    """Ends the flow, and says why, if the visitor has only repeated what the booking already has."""
    flow = context.flow
    step = open_step(context.flow)
    gave = any(isinstance(call, UpdateLeadStatus | RecordAnswer | RecordParty) for call in calls)
    is_at_summary = flow.is_amending and step and step.kind == "confirm"
    if is_at_summary and gave and not context.refused and not describe_amendment(flow):
        context.remark("nothing_to_amend")
        await context.reset_flow()


async def corrected_details(context: TurnContext) -> BookingDetails:
    flow, amendment = context.flow, context.state.amendment
    assert flow.booking
    old = booking_details(flow.booking)
    given = amendment.contact
    name = given.name or old.name
    answers = old.answers
    if amendment.booked_by:
        label = (await context.untranslated_flow()).words("row_booked_by")
        booked_by = BookingAnswer(label, given.name or amendment.booked_by)
        name = old.name
        answers = replace_answer(answers, booked_by)
    if amendment.address:
        step = (await context.untranslated_flow()).template.first_step("address")
        label = step.label if step and step.label else context.words("row_where")
        answers = replace_answer(answers, BookingAnswer(label, amendment.address, "address"))
    return replace(
        old,
        name=name,
        email=given.email or old.email,
        phone=given.phone or old.phone,
        seats=flow.state.people,
        answers=answers,
    )
