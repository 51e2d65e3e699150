"""Answers to a template's own steps."""

from uuid import UUID

from msgspec.structs import replace

from deskbell.flows.address import area_in_words, in_service_area, looks_whole
from deskbell.flows.calls import AddNote, RecordAnswer
from deskbell.flows.chips import AGREED
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.fair_use import NOTES
from deskbell.flows.state import SKIPPED
from deskbell.flows.template import OWN_KINDS, Option, Step
from deskbell.flows.tools.amending import may_change_visit, owners_label
from deskbell.infra.limits import afford
from deskbell.infra.text import one_line
from deskbell.scheduling.amending import address_of, answer_to
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.tables import Answer
from deskbell.tools.registry import NotAllowed, tool

LONGEST_ANSWER = 2000
LONGEST_POSTCODE = 10
MOST_PLACES = 12


@tool(RecordAnswer, risk="minor")
async def record_answer(desk: Desk, call: RecordAnswer) -> None:
    step, answer = desk.flow.template.step(call.step), call.answer
    if not step or step.kind not in OWN_KINDS:
        raise NotAllowed(call)
    if desk.flow.is_amending:
        return await _correct_address(desk, one_line(answer))
    if answer == SKIPPED:
        if not step.optional:
            desk.offer_person = True
            return desk.refuse("consent_refused" if step.kind == "consent" else "answer_required")
    elif len(answer) > LONGEST_ANSWER:
        desk.forget_answers(step.name)
        return desk.refuse("answer_too_long", length=f"{LONGEST_ANSWER:,}")
    elif step.kind == "address":
        if not (answer := _placed_address(desk, one_line(answer))):
            # An address that was meant to be replaced must not stay because its replacement was refused.
            return desk.forget_answers(step.name)
    elif step.kind == "choice":
        if not (option := step.option(answer)):
            raise NotAllowed(call)
        _act_on_option(desk, step, option)
    elif step.kind == "consent" and answer != AGREED:
        raise NotAllowed(call)
    return desk.change(answers=desk.flow.state.answers | {step.name: answer})


@tool(AddNote, risk="minor")
async def add_note(desk: Desk, call: AddNote) -> None:
    flow = desk.flow
    if flow.running and not flow.state.change:
        if keep_note(desk, call.text) and not call.quietly:
            desk.remark("note_kept")
    elif flow.bookings:
        # Ids are in the order of their making.
        booking = (flow.booking if flow.running else None) or max(flow.bookings, key=lambda each: each.id)
        if await _note_on_booking(desk, booking.id, call.text) and not call.quietly:
            desk.remark("note_added", **booked_in_words(flow, desk.words, booking))


async def _note_on_booking(desk: Desk, booking_id: UUID, text: str) -> bool:
    """Adds to the note of a booking that has been made, and emails the owner. False if it was refused."""
    await lock_calendars(desk.tx)
    booking, label = await get_booking(desk.tx, desk.business, booking_id), await owners_label(desk, "note")
    earlier = answer_to(booking, label) or ""
    if not (note := _joined(desk, earlier, text)):
        return False
    if note == earlier:
        return True
    if not await afford(desk.tx, NOTES, desk.client):
        desk.offer_person = True
        desk.refuse("too_many_notes")
        return False
    await desk.booking_service.set_note(booking.id, Answer(label, note))
    await desk.reread_bookings()
    return True


def keep_note(desk: Desk, text: str) -> bool:
    """Adds it to the note of the booking that is being made. If it is too long, a remark says so."""
    if note := _joined(desk, desk.flow.state.note, text):
        desk.change(note=note)
    return bool(note)


def _joined(desk: Desk, earlier: str, text: str) -> str:
    """Empty if there is nothing to keep, or too much."""
    text = one_line(text)
    if len(earlier) + len(text) > LONGEST_ANSWER:
        desk.refuse("answer_too_long", length=f"{LONGEST_ANSWER:,}")
        return ""
    return earlier if text in earlier else f"{earlier}; {text}" if earlier else text


def raise_alarm(desk: Desk, option: Option) -> None:
    notice = option.notice_for([service.name for service in desk.flow.services])
    # The chat may have just given the same advice itself, on hearing of escaping water.
    if notice and all(reply.text != notice for reply in desk.replies):
        desk.warn(option.label, notice)
    if option.escalate:
        desk.needs_person = option.priority


def _act_on_option(desk: Desk, step: Step, option: Option) -> None:
    if desk.flow.state.answers.get(step.name) == option.key:
        return
    raise_alarm(desk, option)
    if option.priority != "normal" and not (wish := desk.flow.state.wish).dates and not wish.times:
        desk.change(wish=replace(wish, soonest=True))


async def _correct_address(desk: Desk, address: str) -> None:
    state, booking = desk.flow.state, desk.flow.booking
    assert booking
    if not await may_change_visit(desk):
        return
    earlier = state.amendment.address or address_of(booking)
    if address and earlier and "address" not in state.amendment.asking and not looks_whole(address):
        address = f"{address}, {earlier}"  # "Apt 5C"
    if len(address) > LONGEST_ANSWER:
        desk.refuse("answer_too_long", length=f"{LONGEST_ANSWER:,}")
        placed = ""
    else:
        placed = _placed_address(desk, address)
    desk.amend(address=placed or None)
    desk.await_correction("address", awaited=not placed)


def _placed_address(desk: Desk, address: str) -> str:
    """Empty if it cannot be used."""
    area, earlier = desk.business.profile.service_area, desk.flow.state.unplaced_address
    if earlier and len(address) <= LONGEST_POSTCODE:
        address = f"{earlier}, {address}"[-LONGEST_ANSWER:]
    if not looks_whole(address):
        desk.refuse("address_incomplete")
    elif not in_service_area(address, area):
        desk.change(unplaced_address=address)
        desk.offer_person = True
        desk.refuse("address_outside", area=area_in_words(area, desk.words, MOST_PLACES))
    else:
        desk.change(unplaced_address=None)
        return address
    return ""
