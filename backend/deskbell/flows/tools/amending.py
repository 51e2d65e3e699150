"""Collecting corrections to a booking that has been made. Nothing changes until the yes."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from deskbell.conversations.wording import Wording
from deskbell.flows.calls import RecordAnswer, RecordParty, UpdateLeadStatus
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.steps import open_step
from deskbell.flows.summary import corrections_in_words
from deskbell.flows.tools.starting import start_afresh
from deskbell.flows.versions import load_template
from deskbell.scheduling.amending import Details, details_of, max_seats, with_answer
from deskbell.scheduling.changing import customer_may_change
from deskbell.scheduling.tables import Answer
from deskbell.tools.registry import Call, NotAllowed


async def owners_label(desk: Desk, row: Literal["note", "booked_by"]) -> str:
    """A booking's answers are labelled in the template's own words, whatever the visitor's language."""
    template = await load_template(desk.tx, desk.conversation.flow_version)
    return Wording(desk.business.profile.name, template.wording)(f"row_{row}")


async def _leave_to_a_person(desk: Desk, why: str) -> None:
    assert desk.flow.booking
    desk.remark(why, **booked_in_words(desk.flow, desk.words, desk.flow.booking))
    desk.needs_person_to_change = True
    await start_afresh(desk, None)


async def may_change_visit(desk: Desk) -> bool:
    """Seats and the address have a move's cut-off. Past it, the flow ends and a person is offered."""
    assert desk.flow.booking
    if not (in_time := customer_may_change(desk.business, desk.flow.booking, desk.now)):
        await _leave_to_a_person(desk, "too_late_to_amend")
    return in_time


async def may_have_seats(desk: Desk, seats: int) -> bool:
    """If not, a remark says why. The flow ends, unless the class is only too full."""
    booking = desk.flow.booking
    assert booking
    if seats == booking.seats:
        return True
    if not await may_change_visit(desk):
        return False
    if booking.deposit:
        await _leave_to_a_person(desk, "seats_have_deposit")
    elif seats > booking.seats and desk.flow.needs_approval and booking.status == "confirmed":
        await _leave_to_a_person(desk, "seats_need_approval")
    elif seats > (most := await max_seats(desk.tx, desk.business, booking, desk.now)):
        desk.offer_person = True
        desk.refuse("seats_not_free", seats=seats, most=most)
    else:
        return True
    return False


async def change_seats(desk: Desk, call: RecordParty) -> None:
    booking, seats = desk.flow.booking, call.party.size
    if not booking or not booking.session_id or not seats:
        raise NotAllowed(call)
    if await may_have_seats(desk, seats):
        desk.change(people=seats)


async def end_if_nothing_differs(desk: Desk, calls: Sequence[Call]) -> None:
    """A visitor who only repeats what the booking has is told so, and is not left in the flow."""
    flow, step = desk.flow, open_step(desk.flow)
    gave = any(isinstance(call, UpdateLeadStatus | RecordAnswer | RecordParty) for call in calls)
    is_at_summary = flow.is_amending and step and step.kind == "confirm"
    if is_at_summary and gave and not desk.refused and not corrections_in_words(flow, desk.words):
        desk.remark("nothing_to_amend")
        await start_afresh(desk, None)


async def corrected_details(desk: Desk) -> Details:
    flow, amendment = desk.flow, desk.flow.state.amendment
    assert flow.booking
    old, given = details_of(flow.booking), amendment.contact
    name, answers = given.name or old.name, old.answers
    if amendment.booked_by:
        booked_by = Answer(await owners_label(desk, "booked_by"), given.name or amendment.booked_by)
        name, answers = old.name, with_answer(answers, booked_by)
    if amendment.address:
        step = (await load_template(desk.tx, desk.conversation.flow_version)).first("address")
        label = step.label if step and step.label else desk.words("row_where")
        answers = with_answer(answers, Answer(label, amendment.address, "address"))
    return replace(
        old,
        name=name,
        email=given.email or old.email,
        phone=given.phone or old.phone,
        seats=flow.state.people,
        answers=answers,
    )
