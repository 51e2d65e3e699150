"""Collects and checks corrections to a booking, which apply only after the yes."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from deskbell.bookings.cancellation_policy import can_customer_change
from deskbell.bookings.changes import booking_details, max_seats, replace_answer
from deskbell.bookings.schemas import BookingAnswer, BookingDetails
from deskbell.conversations.wording import Wording
from deskbell.flows.calls import RecordAnswer, RecordParty, UpdateLeadStatus
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import booking_placeholders
from deskbell.flows.steps import open_step
from deskbell.flows.summary import describe_amendment
from deskbell.flows.tools.lifecycle import reset_flow
from deskbell.flows.versions import load_template
from deskbell.tools.registry import ToolCall, ToolNotAllowed


async def owner_row_label(context: TurnContext, row: Literal["note", "booked_by"]) -> str:
    """A booking's answers are labelled in the template's own words, whatever the visitor's language."""
    template = await load_template(context.tx, context.conversation.flow_version)
    return Wording(context.business.profile.name, template.wording)(f"row_{row}")


async def _refer_to_staff(context: TurnContext, why: str) -> None:
    assert context.flow.booking
    context.remark(why, **booking_placeholders(context.flow, context.words, context.flow.booking))
    context.needs_person_to_change = True
    await reset_flow(context, None)


async def may_change_visit(context: TurnContext) -> bool:
    """Seats and the address have a move's cut-off. Past it, the flow ends and a person is offered."""
    assert context.flow.booking
    if not (in_time := can_customer_change(context.business, context.flow.booking, context.now)):
        await _refer_to_staff(context, "too_late_to_amend")
    return in_time


async def may_have_seats(context: TurnContext, seats: int) -> bool:
    """If not, a remark says why. The flow ends, unless the class is only too full."""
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
        context.offer_person = True
        context.refuse("seats_not_free", seats=seats, most=most)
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
    """A visitor who only repeats what the booking has is told so, and is not left in the flow."""
    flow, step = context.flow, open_step(context.flow)
    gave = any(isinstance(call, UpdateLeadStatus | RecordAnswer | RecordParty) for call in calls)
    is_at_summary = flow.is_amending and step and step.kind == "confirm"
    if is_at_summary and gave and not context.refused and not describe_amendment(flow, context.words):
        context.remark("nothing_to_amend")
        await reset_flow(context, None)


async def corrected_details(context: TurnContext) -> BookingDetails:
    flow, amendment = context.flow, context.flow.state.amendment
    assert flow.booking
    old, given = booking_details(flow.booking), amendment.contact
    name, answers = given.name or old.name, old.answers
    if amendment.booked_by:
        booked_by = BookingAnswer(
            await owner_row_label(context, "booked_by"), given.name or amendment.booked_by
        )
        name, answers = old.name, replace_answer(answers, booked_by)
    if amendment.address:
        step = (await load_template(context.tx, context.conversation.flow_version)).first_step("address")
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
