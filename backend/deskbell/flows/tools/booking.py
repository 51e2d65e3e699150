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
from deskbell.flows import booking_limits as limits
from deskbell.flows import wishes
from deskbell.flows.calls import CheckAvailability, CreateBooking, NoteWish, SelectSlot
from deskbell.flows.context import TurnContext
from deskbell.flows.deposits import deposit_due
from deskbell.flows.descriptions import displayed_start
from deskbell.flows.offers import find_offer
from deskbell.flows.state import HeldService
from deskbell.flows.summary import BookingSummary, build_summary, collect_answers
from deskbell.flows.tools.answers import add_flow_note
from deskbell.flows.wording_proposals import propose_wording
from deskbell.infra.errors import RateLimited
from deskbell.mail.service import can_send_email
from deskbell.tickets.schemas import TicketFindings
from deskbell.tools.registry import tool


@tool(NoteWish, risk="minor")
async def note_wish(context: TurnContext, call: NoteWish) -> None:
    flow, state = context.flow, context.state
    if state.start is None:
        wish = wishes.refine_wish(state.wish, call.when, flow.offered_times)
        if flow.booking and wishes.has_exact_time(wish) and not (wish.dates or wish.weekdays):
            wish = replace(wish, dates=wishes.exact_wish(displayed_start(flow, flow.booking)).dates)
    else:
        chosen = flow.local_time(state.start)
        exact = wishes.exact_wish(chosen)
        wish = wishes.refine_wish(wishes.refine_wish(state.wish, exact, ()), call.when, [chosen])
        if wish.dates == exact.dates and wish.times[:1] == exact.times:
            return
    context.update_state(wish=wish, start=None, held=())


@tool(CheckAvailability, risk="low")
async def check_availability(context: TurnContext, call: CheckAvailability) -> None:
    context.offer = await find_offer(context.tx, context.flow, context.conversation, context.now)
    context.update_state(offered=tuple(map(to_minute, context.offer.starts)))


async def build_customer(context: TurnContext) -> Customer:
    flow = await context.untranslated_flow()
    return Customer(
        attendee=replace(flow.state.contact, name=flow.attendee or flow.state.contact.name),
        timezone=flow.visitor_timezone,
        language=context.conversation.language,
        answers=collect_answers(flow),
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
    now = context.now
    admission = await limits.get_admission(context)
    if not (since := context.state.holding_since):
        since = now if await limits.may_start_holding(context) else now - limits.MAX_HOLD_DURATION
    hold_time = timedelta(minutes=context.business.profile.booking.hold_minutes)
    until = now if admission == "hand_over" else min(now + hold_time, since + limits.MAX_HOLD_DURATION)
    request = await _build_request(context, start, context.flow.visit)
    plan = await create_hold(context.tx, context.business, request, now, until)
    context.update_state(holding_since=since, admission=admission)
    return plan


async def plan_move(context: TurnContext, start: int) -> VisitPlan:
    """Plans a move without holding the new time, which may overlap the old one until the yes."""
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
    summary = build_summary(context.flow, context.now)
    if fingerprint == context.state.summary_shown == summary.fingerprint:
        return summary
    if fingerprint:
        context.remark("summary_changed")
    return None


async def finish_flow(context: TurnContext, booking: Booking, summary: BookingSummary, done: str) -> None:
    """Ends the flow and reports the result, with the line `done` unless the owner has yet to approve."""
    awaited = booking.status == "awaiting_approval"
    other_paying = None if context.state.paying == booking.id else context.state.paying
    others = tuple(each for each in context.state.requests if each != booking.id)
    context.update_state(
        finished=True,
        has_booked=True,
        summary_shown=None,
        rows_shown=(),
        requests=(*others, booking.id) if awaited else others,
        paying=booking.id if booking.status == "awaiting_payment" else other_paying,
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
    flow, state = context.flow, context.state
    assert state.start is not None
    summary = confirmed_summary(context, call.summary)
    # After the check: the note was not in the summary that the visitor saw.
    is_noted = bool(call.note) and add_flow_note(context, call.note)
    if not summary:
        return
    if is_noted:
        context.remark("note_kept")
        summary = build_summary(context.flow, context.now)
    if not await limits.may_book(context):
        await context.reset_flow()
        return
    if context.client:
        await lock_bookings(context.tx)
    if state.admission == "hand_over" or (admission := await limits.get_admission(context)) == "hand_over":
        await _hand_over(context, summary)
        return
    # Booking makes the contact a customer, and no longer marked as this chat's.
    lead_id = await find_conversation_lead_id(context.tx, context.conversation.id)
    context.update_state(own_contact=lead_id or state.own_contact)
    held = zip(flow.services, flow.held_calendars, strict=True)
    parts = [VisitPart(service, [person]) for service, person in held]
    try:
        async with context.tx.savepoint() if flow.attendee or context.client else nullcontext():
            await limits.count_booking(context)
            if flow.attendee:
                # First, so that the contact keeps the parent's name and only the booking has the child's.
                await upsert_contact(context.tx, state.contact, "customer", context.conversation.id)
            request = await _build_request(context, state.start, Visit(parts, flow.seats))
            client_hash = limits.client_hash(context)
            request = replace(request, client_hash=client_hash, past_cap=admission == "request")
            booking = await context.booking_service.book(request, to_be_paid=bool(deposit_due(flow)))
    except TimeNotFree:
        context.remark("time_lost")
        context.update_state(held=())
        return
    except RateLimited:
        await _hand_over(context, summary)
        return
    await propose_wording(context.tx, flow, context.conversation.id)
    context.update_state(holding_since=None)
    booking = await request_deposit(context.tx, context.settings, context.business, booking, context.now)
    await finish_flow(context, booking, summary, "booked")


async def _hand_over(context: TurnContext, summary: BookingSummary) -> None:
    """Passes the booking to the team to make. No time is held, and the visitor gets no email."""
    start = context.state.start
    assert start is not None
    when = context.business.labels.moment(from_minute(start, context.business.zone))
    context.handed_over = TicketFindings(
        problem=f"Wants {summary.visit} on {when}",
        recommendation="Nothing is booked, and the time is not kept. If it looks genuine, book it for them.",
    )
    context.remark("not_booked_yet", visit=summary.visit, when=summary.when)
    await context.reset_flow()
