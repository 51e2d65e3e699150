"""Tools that record notes, and answers to a template's own steps."""

from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import BookingAnswer, booking_address, find_answer
from deskbell.flows.booking_limits import NOTE_LIMIT
from deskbell.flows.calls import AddNote, RecordAnswer
from deskbell.flows.chips import AGREED
from deskbell.flows.context import TurnContext
from deskbell.flows.service_area import describe_service_area, is_complete_address, is_in_service_area
from deskbell.flows.state import SKIPPED
from deskbell.flows.template import CUSTOM_STEP_KINDS, FlowStep, StepOption
from deskbell.flows.tools.amendments import may_change_visit
from deskbell.infra.text import one_line
from deskbell.rate_limits import try_hit
from deskbell.tools.registry import ToolNotAllowed, tool

MAX_ANSWER_LENGTH = 2000
MAX_POSTCODE_LENGTH = 10
MAX_LISTED_PLACES = 12


@tool(RecordAnswer, risk="minor")
async def record_answer(context: TurnContext, call: RecordAnswer) -> None:
    step = context.flow.template.step(call.step)
    if not step or step.kind not in CUSTOM_STEP_KINDS:
        raise ToolNotAllowed(call)
    if context.flow.is_amending:
        await _correct_address(context, one_line(call.answer))
    elif call.answer == SKIPPED:
        if step.optional:
            context.update_state(answers=context.state.answers | {step.name: SKIPPED})
        else:
            context.refuse(
                "consent_refused" if step.kind == "consent" else "answer_required", offer_person=True
            )
    elif answer := _accept_answer(context, step, call):
        context.update_state(answers=context.state.answers | {step.name: answer})
    else:
        # An answer that was meant to be replaced must not stay because its replacement was refused.
        context.clear_answers(step.name)


def _accept_answer(context: TurnContext, step: FlowStep, call: RecordAnswer) -> str:
    """Returns the answer to store. Empty if it cannot be used, and a remark then says why."""
    if not _check_length(context, call.answer):
        return ""
    if step.kind == "address":
        return _validate_address(context, one_line(call.answer))
    if step.kind == "choice":
        if not (option := step.option(call.answer)):
            raise ToolNotAllowed(call)
        _apply_option(context, step, option)
    elif step.kind == "consent" and call.answer != AGREED:
        raise ToolNotAllowed(call)
    return call.answer


def _check_length(context: TurnContext, answer: str) -> bool:
    if not (fits := len(answer) <= MAX_ANSWER_LENGTH):
        context.refuse("answer_too_long", length=f"{MAX_ANSWER_LENGTH:,}")
    return fits


@tool(AddNote, risk="minor")
async def add_note(context: TurnContext, call: AddNote) -> None:
    flow = context.flow
    if flow.running and not flow.state.change:
        if add_flow_note(context, call.text) and not call.quietly:
            context.remark("note_kept")
    elif flow.bookings:
        # Ids are in the order of their making.
        booking = (flow.booking if flow.running else None) or max(flow.bookings, key=lambda each: each.id)
        if await _add_booking_note(context, booking.id, call.text) and not call.quietly:
            context.remark_booking("note_added", booking)


async def _add_booking_note(context: TurnContext, booking_id: UUID, text: str) -> bool:
    """Adds to the note of a booking that has been made, and emails the owner. False if it was refused."""
    await lock_bookings(context.tx)
    booking = await get_booking(context.tx, context.business, booking_id)
    label = (await context.untranslated_flow()).words("row_note")
    earlier = find_answer(booking, label) or ""
    if not (note := _append_note(context, earlier, text)):
        return False
    if note == earlier:
        return True
    if not await try_hit(context.tx, NOTE_LIMIT, context.client):
        context.refuse("too_many_notes", offer_person=True)
        return False
    await context.booking_service.set_note(booking.id, BookingAnswer(label, note))
    await context.reload_bookings()
    return True


def add_flow_note(context: TurnContext, text: str) -> bool:
    """Adds it to the note of the booking that is being made. If it is too long, a remark says so."""
    if note := _append_note(context, context.state.note, text):
        context.update_state(note=note)
    return bool(note)


def _append_note(context: TurnContext, earlier: str, text: str) -> str:
    """The earlier note with this text added. Empty if there is nothing to keep, or too much."""
    text = one_line(text)
    if not _check_length(context, earlier + text):
        return ""
    return earlier if text in earlier else f"{earlier}; {text}" if earlier else text


def raise_alarm(context: TurnContext, option: StepOption) -> None:
    notice = option.notice_for([service.name for service in context.flow.services])
    # The chat may have just given the same advice itself, on hearing of escaping water.
    if notice and all(reply.text != notice for reply in context.replies):
        context.warn(option.label, notice)
    if option.escalate:
        context.needs_person = option.priority


def _apply_option(context: TurnContext, step: FlowStep, option: StepOption) -> None:
    if context.state.answers.get(step.name) == option.key:
        return
    raise_alarm(context, option)
    if option.priority != "normal" and not (wish := context.state.wish).dates and not wish.times:
        context.update_state(wish=replace(wish, soonest=True))


async def _correct_address(context: TurnContext, address: str) -> None:
    state, booking = context.state, context.flow.booking
    assert booking
    if not await may_change_visit(context):
        return
    earlier = state.amendment.address or booking_address(booking)
    if address and earlier and "address" not in state.amendment.asking and not is_complete_address(address):
        address = f"{address}, {earlier}"  # "Apt 5C"
    placed = _validate_address(context, address) if _check_length(context, address) else ""
    context.update_amendment(address=placed or None)
    context.await_correction("address", awaited=not placed)


def _validate_address(context: TurnContext, address: str) -> str:
    """Returns the address to store. Empty if it is incomplete or outside the service area."""
    area, earlier = context.business.profile.service_area, context.state.unplaced_address
    if earlier and len(address) <= MAX_POSTCODE_LENGTH:
        address = f"{earlier}, {address}"[-MAX_ANSWER_LENGTH:]
    if not is_complete_address(address):
        context.refuse("address_incomplete")
    elif not is_in_service_area(address, area):
        context.update_state(unplaced_address=address)
        places = describe_service_area(area, context.words, MAX_LISTED_PLACES)
        context.refuse("address_outside", offer_person=True, area=places)
    else:
        context.update_state(unplaced_address=None)
        return address
    return ""
