"""Tools that move, cancel or amend this chat's bookings, and email links to any others."""

from msgspec.structs import asdict, replace

from deskbell.availability.spans import from_minute
from deskbell.bookings.cancellation_policy import can_customer_change
from deskbell.bookings.contact_corrections import sync_booking_contact
from deskbell.bookings.notifications import send_booking_links
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import MOVABLE_STATUSES, Booking, TimeNotFree, find_answer
from deskbell.contacts.schemas import ContactDetails
from deskbell.flows.booking_limits import may_amend, may_send_confirmation
from deskbell.flows.calls import AmendBooking, CancelBooking, MoveBooking, SendLinks, StartChange
from deskbell.flows.context import TurnContext
from deskbell.flows.summary import BookingSummary, describe_amendment
from deskbell.flows.tools.amendments import corrected_details, may_change_visit, may_have_seats
from deskbell.flows.tools.booking import confirmed_summary, finish_flow, held_services, plan_move
from deskbell.infra.text import normalize_email, truncate
from deskbell.mail.service import can_send_email
from deskbell.tools.registry import ToolNotAllowed, tool


@tool(StartChange, risk="minor")
async def start_change(context: TurnContext, call: StartChange) -> None:
    before = context.flow
    bookings = {each.id: each for each in context.flow.bookings}
    if not bookings or (call.booking_id and call.booking_id not in bookings):
        raise ToolNotAllowed(call)
    await context.reset_flow("booking", call.change)
    if before.running and before.state.change == call.change and not before.booking:
        context.update_state(wish=before.state.wish)
    if id_ := call.booking_id or (next(iter(bookings)) if len(bookings) == 1 else None):
        services = tuple(line.service for line in bookings[id_].lines)
        context.update_state(booking_id=id_, services=services, people=bookings[id_].seats)
        if call.change == "amend":
            label = (await context.untranslated_flow()).words("row_booked_by")
            context.update_amendment(booked_by=find_answer(bookings[id_], label))
        await _may_change(context)


async def _may_change(context: TurnContext) -> bool:
    """Whether the chat can make this change. If not, the flow ends and a person is offered."""
    flow, booking = context.flow, context.flow.booking
    assert booking
    is_possible = flow.is_amending or (booking.status in MOVABLE_STATUSES and flow.services)
    # A wrong phone number is worth correcting however late it is.
    if not flow.is_amending and not can_customer_change(context.business, booking, context.now):
        context.remark_booking(f"too_late_to_{flow.state.change}", booking)
    elif flow.state.change == "cancel" or (is_possible and await may_send_confirmation(context)):
        return True
    context.needs_person_to_change = True
    await context.reset_flow()
    return False


async def end_if_gone(context: TurnContext) -> bool:
    """Ends the flow if its booking was cancelled elsewhere or can no longer move. Returns whether it did."""
    flow = context.flow
    if not flow.running or not flow.state.change:
        return False
    if flow.booking:
        return flow.state.change == "move" and not flow.services and not await _may_change(context)
    if flow.bookings and not flow.state.booking_id:
        return False
    context.remark("booking_gone")
    await context.reset_flow()
    return True


async def _lock_and_confirm(context: TurnContext, fingerprint: str) -> BookingSummary | None:
    await lock_bookings(context.tx)
    await context.reload_bookings()
    if await end_if_gone(context) or not await _may_change(context):
        return None
    return confirmed_summary(context, fingerprint)


@tool(MoveBooking, risk="medium")
async def move_booking(context: TurnContext, call: MoveBooking) -> None:
    state = context.state
    assert state.booking_id and state.start is not None
    if not (summary := await _lock_and_confirm(context, call.summary)):
        return
    try:
        if held_services(await plan_move(context, state.start)) != state.held:
            context.remark("summary_changed")
            context.update_state(held=())
            return
        moved = await context.booking_service.move(state.booking_id, from_minute(state.start))
    except TimeNotFree:
        context.remark("time_lost")
        context.update_state(held=())
    else:
        await finish_flow(context, moved, summary, "moved")


@tool(CancelBooking, risk="medium")
async def cancel_booking(context: TurnContext, call: CancelBooking) -> None:
    booking_id = context.state.booking_id
    if booking_id and (summary := await _lock_and_confirm(context, call.summary)):
        booking = await context.booking_service.cancel(booking_id)
        await finish_flow(context, booking, summary, "cancelled")


@tool(AmendBooking, risk="medium")
async def amend_booking(context: TurnContext, call: AmendBooking) -> None:
    if not await _lock_and_confirm(context, call.summary):
        return
    old, state = context.flow.booking, context.state
    assert old
    if state.amendment.address and not await may_change_visit(context):
        return
    if not await may_have_seats(context, state.people):
        if context.flow.running:
            context.update_state(people=old.seats)
        return
    details = await corrected_details(context)
    changes = describe_amendment(context.flow)
    if not await may_amend(context, old, details.seats, state.amendment.contact.email):
        await context.reset_flow()
        return
    booking = await context.booking_service.edit(old.id, details)
    await _correct_contact(context, old)
    context.update_state(finished=True, summary_shown=None, rows_shown=())
    await context.reload_bookings()
    context.remark("amended", changes=changes)
    if can_send_email(context.settings) and booking.status == "confirmed":
        context.remark("confirmation_coming", email=booking.email)


async def _correct_contact(context: TurnContext, booking: Booking) -> None:
    """Corrects the contact's record and the chat's. `booking` is as it was before the correction."""
    state = context.state
    given = {part: value for part, value in asdict(state.amendment.contact).items() if value}
    if not given:
        return
    old = ContactDetails(state.amendment.booked_by or booking.name, booking.email, booking.phone)
    contact_id = await sync_booking_contact(
        context.tx, booking.id, old, replace(old, **given), state.own_contact
    )
    context.set_contact(replace(state.contact, **given))
    if "email" in given:
        context.conversation.contact_id = contact_id
        context.update_state(email_meant=None)


@tool(SendLinks, risk="minor")
async def send_links(context: TurnContext, call: SendLinks) -> None:
    if not (email := normalize_email(call.email)):
        context.refuse("email_malformed", email=truncate(call.email, 60))
        return
    await send_booking_links(
        context.tx, context.settings, context.business, email, context.now, client=context.client
    )
    context.needs_person_to_change = not can_send_email(context.settings)
    context.remark("links_sent" if can_send_email(context.settings) else "links_no_mail", email=email)
