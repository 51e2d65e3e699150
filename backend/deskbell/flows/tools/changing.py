"""Moving, cancelling and correcting what this chat booked. Any other booking gets a link by email."""

from msgspec.structs import asdict, replace

from deskbell.contacts.contacts import ContactDetails
from deskbell.flows.calls import AmendBooking, CancelBooking, MoveBooking, SendLinks, StartChange
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.fair_use import may_amend, may_be_mailed
from deskbell.flows.summary import Summary, corrections_in_words
from deskbell.flows.tools.amending import corrected_details, may_change_visit, may_have_seats, owners_label
from deskbell.flows.tools.starting import start_afresh
from deskbell.flows.tools.times import agreed_to, finish, held_in, plan_to_move
from deskbell.infra.text import shortened, well_formed_email
from deskbell.mail.outbox import can_send
from deskbell.scheduling.amending import answer_to, follow_with_contact
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.changing import MOVABLE, customer_may_change
from deskbell.scheduling.notices import mail_links
from deskbell.scheduling.occupying import TimeNotFree, lock_calendars
from deskbell.scheduling.spans import moment_of
from deskbell.tools.registry import NotAllowed, tool


@tool(StartChange, risk="minor")
async def start_change(desk: Desk, call: StartChange) -> None:
    before, bookings = desk.flow, {each.id: each for each in desk.flow.bookings}
    if not bookings or (call.booking_id and call.booking_id not in bookings):
        raise NotAllowed(call)
    await start_afresh(desk, "booking", call.change)
    if before.running and before.state.change == call.change and not before.booking:
        desk.change(wish=before.state.wish)
    if id_ := call.booking_id or (next(iter(bookings)) if len(bookings) == 1 else None):
        services = tuple(line.service for line in bookings[id_].lines)
        desk.change(booking_id=id_, services=services, people=bookings[id_].seats)
        if call.change == "amend":
            desk.amend(booked_by=answer_to(bookings[id_], await owners_label(desk, "booked_by")))
        await _may_change(desk)


async def _may_change(desk: Desk) -> bool:
    """If not, the flow ends and a person is offered."""
    flow, booking = desk.flow, desk.flow.booking
    assert booking
    is_possible = flow.is_amending or (booking.status in MOVABLE and flow.services)
    # A wrong phone number is worth correcting however late it is.
    if not flow.is_amending and not customer_may_change(desk.business, booking, desk.now):
        desk.remark(f"too_late_to_{flow.state.change}", **booked_in_words(flow, desk.words, booking))
    elif flow.state.change == "cancel" or (is_possible and await may_be_mailed(desk)):
        return True
    desk.needs_person_to_change = True
    await start_afresh(desk, None)
    return False


async def end_if_gone(desk: Desk) -> bool:
    """The owner, or a link, can cancel the booking while the chat is changing it."""
    flow = desk.flow
    if not flow.running or not flow.state.change:
        return False
    if flow.booking and (flow.services or flow.state.change != "move"):
        return False
    if flow.booking:
        return not await _may_change(desk)
    if flow.bookings and not flow.state.booking_id:
        return False
    desk.remark("booking_gone")
    await start_afresh(desk, None)
    return True


async def _agreed_under_lock(desk: Desk, fingerprint: str) -> Summary | None:
    await lock_calendars(desk.tx)
    await desk.reread_bookings()
    return None if await end_if_gone(desk) or not await _may_change(desk) else agreed_to(desk, fingerprint)


@tool(MoveBooking, risk="medium")
async def move_booking(desk: Desk, call: MoveBooking) -> None:
    state = desk.flow.state
    assert state.booking_id and state.start is not None
    if not (summary := await _agreed_under_lock(desk, call.summary)):
        return None
    try:
        if held_in(await plan_to_move(desk, state.start)) != state.held:
            desk.remark("summary_changed")
            return desk.change(held=())
        moved = await desk.booking_service.move(state.booking_id, moment_of(state.start))
    except TimeNotFree:
        desk.remark("time_lost")
        return desk.change(held=())
    return await finish(desk, moved, summary, "moved")


@tool(CancelBooking, risk="medium")
async def cancel_booking(desk: Desk, call: CancelBooking) -> None:
    booking_id = desk.flow.state.booking_id
    if booking_id and (summary := await _agreed_under_lock(desk, call.summary)):
        booking = await desk.booking_service.cancel(booking_id)
        await finish(desk, booking, summary, "cancelled")


@tool(AmendBooking, risk="medium")
async def amend_booking(desk: Desk, call: AmendBooking) -> None:
    if not await _agreed_under_lock(desk, call.summary):
        return
    old, state = desk.flow.booking, desk.flow.state
    assert old
    if state.amendment.address and not await may_change_visit(desk):
        return
    if not await may_have_seats(desk, state.people):
        if desk.flow.running:
            desk.change(people=old.seats)
        return
    details, changes = await corrected_details(desk), corrections_in_words(desk.flow, desk.words)
    if not await may_amend(desk, old, details.seats, state.amendment.contact.email):
        await start_afresh(desk, None)
        return
    booking = await desk.booking_service.edit(old.id, details)
    await _correct_contact(desk, old)
    desk.change(finished=True, summary_shown=None, rows_shown=())
    await desk.reread_bookings()
    desk.remark("amended", changes=changes)
    if can_send(desk.settings) and booking.status == "confirmed":
        desk.remark("confirmation_coming", email=booking.email)


async def _correct_contact(desk: Desk, booking: Booking) -> None:
    """The owner's record of the visitor, and the chat's. `booking` is as it was before the correction."""
    state, conversation = desk.flow.state, desk.conversation
    given = {part: value for part, value in asdict(state.amendment.contact).items() if value}
    if not given:
        return
    old = ContactDetails(state.amendment.booked_by or booking.name, booking.email, booking.phone)
    contact_id = await follow_with_contact(desk.tx, booking.id, old, replace(old, **given), state.own_contact)
    contact = replace(state.contact, **given)
    desk.change(contact=contact)
    conversation.name, conversation.email, conversation.phone = contact.name, contact.email, contact.phone
    if "email" in given:
        conversation.contact_id = contact_id
        desk.change(email_meant=None)


@tool(SendLinks, risk="minor")
async def send_links(desk: Desk, call: SendLinks) -> None:
    if not (email := well_formed_email(call.email)):
        return desk.refuse("email_malformed", email=shortened(call.email, 60))
    await mail_links(desk.tx, desk.settings, desk.business, email, desk.now, client=desk.client)
    desk.needs_person_to_change = not can_send(desk.settings)
    return desk.remark("links_sent" if can_send(desk.settings) else "links_no_mail", email=email)
