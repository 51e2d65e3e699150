"""Tools that find a time, hold it and book it."""

from contextlib import nullcontext
from datetime import timedelta

from msgspec.structs import replace

from deskbell.availability.spans import from_minute, to_minute
from deskbell.availability.visits import Visit, VisitPart, VisitPlan
from deskbell.billing.deposits import request_deposit
from deskbell.bookings.availability import find_plan, load_booked_visit
from deskbell.bookings.holds import create_hold
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking, BookingRequest, Customer, TimeNotFree
from deskbell.contacts.queries import find_conversation_lead_id
from deskbell.contacts.service import upsert_contact
from deskbell.conversations.schemas import Card
from deskbell.conversations.wording import Wording
from deskbell.flows import wishes
from deskbell.flows.booking_limits import (
    MAX_HOLD_DURATION,
    client_hash,
    count_booking,
    get_admission,
    may_book,
    may_start_holding,
)
from deskbell.flows.calls import CheckAvailability, CreateBooking, NoteWish, SelectSlot
from deskbell.flows.context import TurnContext
from deskbell.flows.deposits import deposit_due
from deskbell.flows.descriptions import displayed_start
from deskbell.flows.offers import find_offer, offered_minutes
from deskbell.flows.state import HeldService
from deskbell.flows.summary import BookingSummary, build_summary, collect_answers
from deskbell.flows.tools.answers import add_flow_note
from deskbell.flows.tools.lifecycle import reset_flow
from deskbell.flows.versions import load_template
from deskbell.flows.wording_proposals import propose_wording
from deskbell.infra.errors import RateLimited
from deskbell.mail.service import can_send_email
from deskbell.tickets.schemas import TicketFindings
from deskbell.tools.registry import tool


@tool(NoteWish, risk="minor")
async def note_wish(context: TurnContext, call: NoteWish) -> None:
    flow, state = context.flow, context.flow.state
    if state.start is None:
        wish = wishes.refine_wish(state.wish, call.when, [flow.local_time(each) for each in state.offered])
        if flow.booking and wishes.has_exact_time(wish) and not (wish.dates or wish.weekdays):
            wish = replace(wish, dates=wishes.exact_wish(displayed_start(flow, flow.booking)).dates)
    else:
        chosen = flow.local_time(state.start)
        wish = wishes.refine_wish(
            wishes.refine_wish(state.wish, wishes.exact_wish(chosen), ()), call.when, [chosen]
        )
        if (
            wish.dates == wishes.exact_wish(chosen).dates
            and wish.times[:1] == wishes.exact_wish(chosen).times
        ):
            return
    context.update_state(wish=wish, start=None, held=())


@tool(CheckAvailability, risk="low")
async def check_availability(context: TurnContext, call: CheckAvailability) -> None:
    context.offer = await find_offer(context.tx, context.flow, context.conversation, context.now)
    context.update_state(offered=offered_minutes(context.offer))


async def build_customer(context: TurnContext) -> Customer:
    """The answers are for the owner, so they are in the template's own words."""
    flow = replace(context.flow, template=await load_template(context.tx, context.conversation.flow_version))
    return Customer(
        attendee=replace(flow.state.contact, name=flow.attendee or flow.state.contact.name),
        timezone=flow.visitor_timezone,
        language=context.conversation.language,
        answers=collect_answers(flow, Wording(context.business.profile.name, flow.template.wording)),
    )


async def _build_request(context: TurnContext, start: int, visit: Visit) -> BookingRequest:
    return BookingRequest(
        visit=visit,
        start=from_minute(start),
        customer=await build_customer(context),
        conversation_id=context.conversation.id,
    )


@tool(SelectSlot, risk="minor")
async def select_slot(context: TurnContext, call: SelectSlot) -> None:
    flow = context.flow
    try:
        plan = await (plan_move(context, call.start) if flow.booking else _hold_time(context, call.start))
    except TimeNotFree:
        wish = wishes.refine_wish(flow.state.wish, wishes.exact_wish(flow.local_time(call.start)), ())
        context.update_state(wish=wish, start=None, held=())
    else:
        context.update_state(start=call.start, held=held_services(plan), offered=())


def held_services(plan: VisitPlan) -> tuple[HeldService, ...]:
    return tuple(HeldService(line.calendar.id, line.service.minutes) for line in plan.lines)


async def _hold_time(context: TurnContext, start: int) -> VisitPlan:
    admission = await get_admission(context)
    since = context.flow.state.holding_since or (
        context.now if await may_start_holding(context) else context.now - MAX_HOLD_DURATION
    )
    until = min(
        context.now + timedelta(minutes=context.business.profile.booking.hold_minutes),
        since + MAX_HOLD_DURATION,
    )
    if admission == "hand_over":
        until = context.now
    plan = await create_hold(
        context.tx,
        context.business,
        await _build_request(context, start, context.flow.visit),
        context.now,
        until,
    )
    context.update_state(holding_since=since, admission=admission)
    return plan


async def plan_move(context: TurnContext, start: int) -> VisitPlan:
    """Nothing is held: the new time may overlap the old one, which stays until the yes."""
    booking = context.flow.booking
    assert booking
    if start == to_minute(booking.customer_start):
        raise TimeNotFree
    visit = await load_booked_visit(context.tx, context.business, booking)
    return await find_plan(
        context.tx, context.business, visit, from_minute(start), context.now, replacing=booking.id
    )


def confirmed_summary(context: TurnContext, fingerprint: str) -> BookingSummary | None:
    """The summary as it stands, if it is the very one that the visitor saw and said yes to."""
    summary = build_summary(context.flow, context.words, context.now)
    if fingerprint == context.flow.state.summary_shown == summary.fingerprint:
        return summary
    if fingerprint:
        context.remark("summary_changed")
    return None


async def finish_flow(context: TurnContext, booking: Booking, summary: BookingSummary, done: str) -> None:
    """`done` is the line for the visitor, unless the owner has yet to approve."""
    awaited = booking.status == "awaiting_approval"
    paying = context.flow.state.paying
    others = tuple(each for each in context.flow.state.requests if each != booking.id)
    context.update_state(
        finished=True,
        has_booked=True,
        summary_shown=None,
        rows_shown=(),
        requests=others + (booking.id,) * awaited,
        paying=booking.id
        if booking.status == "awaiting_payment"
        else None
        if paying == booking.id
        else paying,
    )
    context.mark_reported(booking)
    await context.reload_bookings()
    if booking.status == "awaiting_payment":
        return
    line = "requested" if awaited else done
    context.remark(line, visit=summary.visit, when=summary.when)
    if booking.status == "confirmed" and booking.remote and context.flow.services[0].meeting_url:
        context.remark("meeting_link", url=context.flow.services[0].meeting_url)
    if can_send_email(context.settings) and not awaited:
        context.remark("confirmation_coming", email=booking.email)
    card = Card("booking", context.words(f"{line}_title"), summary.rows, moved=done == "moved")
    context.reply(card=None if booking.status == "cancelled" else card)


@tool(CreateBooking, risk="medium")
async def create_booking(context: TurnContext, call: CreateBooking) -> None:
    flow, state = context.flow, context.flow.state
    assert state.start is not None
    summary = confirmed_summary(context, call.summary)
    # After the check: the note was not in the summary that the visitor saw.
    is_noted = bool(call.note) and add_flow_note(context, call.note)
    if not summary:
        return None
    if is_noted:
        context.remark("note_kept")
        summary = build_summary(context.flow, context.words, context.now)
    if not await may_book(context):
        return await reset_flow(context, None)
    if context.client:
        await lock_bookings(context.tx)
    if state.admission == "hand_over" or (admission := await get_admission(context)) == "hand_over":
        return await _hand_over(context, summary)
    # Booking makes the contact a customer, and no longer marked as this chat's.
    context.update_state(
        own_contact=await find_conversation_lead_id(context.tx, context.conversation.id) or state.own_contact
    )
    parts = [
        VisitPart(service, [person])
        for service, person in zip(flow.services, flow.held_calendars, strict=True)
    ]
    try:
        async with context.tx.savepoint() if flow.attendee or context.client else nullcontext():
            await count_booking(context)
            if flow.attendee:
                # First, so that the contact keeps the parent's name and only the booking has the child's.
                await upsert_contact(context.tx, state.contact, "customer", context.conversation.id)
            request = await _build_request(context, state.start, Visit(parts, flow.seats))
            request = replace(request, client_hash=client_hash(context), past_cap=admission == "request")
            booking = await context.booking_service.book(request, to_be_paid=bool(deposit_due(flow)))
    except TimeNotFree:
        context.remark("time_lost")
        return context.update_state(held=())
    except RateLimited:
        return await _hand_over(context, summary)
    await propose_wording(context.tx, flow, context.conversation.id)
    context.update_state(holding_since=None)
    booking = await request_deposit(context.tx, context.settings, context.business, booking, context.now)
    return await finish_flow(context, booking, summary, "booked")


async def _hand_over(context: TurnContext, summary: BookingSummary) -> None:
    """The team gets all that they need to book it. No time is kept, and the visitor is not mailed."""
    start = context.flow.state.start
    assert start is not None
    when = context.business.labels.moment(from_minute(start).astimezone(context.business.zone))
    context.handed_over = TicketFindings(
        problem=f"Wants {summary.visit} on {when}",
        recommendation="Nothing is booked, and the time is not kept. If it looks genuine, book it for them.",
    )
    context.remark("not_booked_yet", visit=summary.visit, when=summary.when)
    await reset_flow(context, None)
