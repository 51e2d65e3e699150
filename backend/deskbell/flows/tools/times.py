"""Finding a time, holding it and booking it."""

from contextlib import nullcontext
from datetime import timedelta

from msgspec.structs import replace

from deskbell.billing.deposits import ask_for_deposit
from deskbell.contacts.contacts import contact_given_in, record_contact
from deskbell.conversations.messages import Card
from deskbell.conversations.wording import Wording
from deskbell.flows import wishes
from deskbell.flows.calls import CheckAvailability, CreateBooking, NoteWish, SelectSlot
from deskbell.flows.describing import start_of
from deskbell.flows.desk import Desk
from deskbell.flows.fair_use import LONGEST_HOLD, admission_of, client_hash, count_booking, may_start_holding
from deskbell.flows.paying import deposit_due, may_book
from deskbell.flows.proposals import propose_wording
from deskbell.flows.search import find_offer, minutes_of
from deskbell.flows.state import Held
from deskbell.flows.summary import Summary, answers_of, summarize
from deskbell.flows.tools.answering import keep_note
from deskbell.flows.tools.starting import start_afresh
from deskbell.flows.versions import load_template
from deskbell.infra.errors import TooOften
from deskbell.mail.outbox import can_send
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.needs import Part, Plan, Visit
from deskbell.scheduling.occupying import TimeNotFree, find_plan, lock_calendars
from deskbell.scheduling.reserving import Request, hold
from deskbell.scheduling.spans import minute_of, moment_of
from deskbell.scheduling.tables import Customer
from deskbell.tickets.tables import Findings
from deskbell.tools.registry import tool


@tool(NoteWish, risk="minor")
async def note_wish(desk: Desk, call: NoteWish) -> None:
    flow, state = desk.flow, desk.flow.state
    if state.start is None:
        wish = wishes.refined(state.wish, call.when, [flow.local(each) for each in state.offered])
        if flow.booking and wishes.names_a_time(wish) and not (wish.dates or wish.weekdays):
            wish = replace(wish, dates=wishes.exactly(start_of(flow, flow.booking)).dates)
    else:
        chosen = flow.local(state.start)
        wish = wishes.refined(wishes.refined(state.wish, wishes.exactly(chosen), ()), call.when, [chosen])
        if wish.dates == wishes.exactly(chosen).dates and wish.times[:1] == wishes.exactly(chosen).times:
            return
    desk.change(wish=wish, start=None, held=())


@tool(CheckAvailability, risk="low")
async def check_availability(desk: Desk, call: CheckAvailability) -> None:
    desk.offer = await find_offer(desk.tx, desk.flow, desk.conversation, desk.now)
    desk.change(offered=minutes_of(desk.offer))


async def customer_of(desk: Desk) -> Customer:
    """The answers are for the owner, so they are in the template's own words."""
    flow = replace(desk.flow, template=await load_template(desk.tx, desk.conversation.flow_version))
    return Customer(
        attendee=replace(flow.state.contact, name=flow.attendee or flow.state.contact.name),
        timezone=flow.visitor_timezone,
        language=desk.conversation.language,
        answers=answers_of(flow, Wording(desk.business.profile.name, flow.template.wording)),
    )


async def _request(desk: Desk, start: int, visit: Visit) -> Request:
    return Request(
        visit=visit,
        start=moment_of(start),
        customer=await customer_of(desk),
        conversation_id=desk.conversation.id,
    )


@tool(SelectSlot, risk="minor")
async def select_slot(desk: Desk, call: SelectSlot) -> None:
    flow = desk.flow
    try:
        plan = await (plan_to_move(desk, call.start) if flow.booking else _hold(desk, call.start))
    except TimeNotFree:
        wish = wishes.refined(flow.state.wish, wishes.exactly(flow.local(call.start)), ())
        desk.change(wish=wish, start=None, held=())
    else:
        desk.change(start=call.start, held=held_in(plan), offered=())


def held_in(plan: Plan) -> tuple[Held, ...]:
    return tuple(Held(line.calendar.id, line.service.minutes) for line in plan.lines)


async def _hold(desk: Desk, start: int) -> Plan:
    admission = await admission_of(desk)
    since = desk.flow.state.holding_since or (
        desk.now if await may_start_holding(desk) else desk.now - LONGEST_HOLD
    )
    until = min(
        desk.now + timedelta(minutes=desk.business.profile.booking.hold_minutes), since + LONGEST_HOLD
    )
    if admission == "hand_over":
        until = desk.now
    plan = await hold(desk.tx, desk.business, await _request(desk, start, desk.flow.visit), desk.now, until)
    desk.change(holding_since=since, admission=admission)
    return plan


async def plan_to_move(desk: Desk, start: int) -> Plan:
    """Nothing is held: the new time may overlap the old one, which stays until the yes."""
    booking = desk.flow.booking
    assert booking
    if start == minute_of(booking.told_start):
        raise TimeNotFree
    visit = await booked_visit(desk.tx, desk.business, booking)
    return await find_plan(desk.tx, desk.business, visit, moment_of(start), desk.now, replacing=booking.id)


def agreed_to(desk: Desk, fingerprint: str) -> Summary | None:
    """The summary as it stands, if it is the very one that the visitor saw and said yes to."""
    summary = summarize(desk.flow, desk.words, desk.now)
    if fingerprint == desk.flow.state.summary_shown == summary.fingerprint:
        return summary
    if fingerprint:
        desk.remark("summary_changed")
    return None


async def finish(desk: Desk, booking: Booking, summary: Summary, done: str) -> None:
    """`done` is the line for the visitor, unless the owner has yet to approve."""
    awaited = booking.status == "awaiting_approval"
    paying = desk.flow.state.paying
    others = tuple(each for each in desk.flow.state.requests if each != booking.id)
    desk.change(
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
    desk.note_told(booking)
    await desk.reread_bookings()
    if booking.status == "awaiting_payment":
        return
    line = "requested" if awaited else done
    desk.remark(line, visit=summary.visit, when=summary.when)
    if booking.status == "confirmed" and booking.remote and desk.flow.services[0].meeting_url:
        desk.remark("meeting_link", url=desk.flow.services[0].meeting_url)
    if can_send(desk.settings) and not awaited:
        desk.remark("confirmation_coming", email=booking.email)
    card = Card("booking", desk.words(f"{line}_title"), summary.rows, moved=done == "moved")
    desk.reply(card=None if booking.status == "cancelled" else card)


@tool(CreateBooking, risk="medium")
async def create_booking(desk: Desk, call: CreateBooking) -> None:
    flow, state = desk.flow, desk.flow.state
    assert state.start is not None
    summary = agreed_to(desk, call.summary)
    # After the check: the note was not in the summary that the visitor saw.
    is_noted = bool(call.note) and keep_note(desk, call.note)
    if not summary:
        return None
    if is_noted:
        desk.remark("note_kept")
        summary = summarize(desk.flow, desk.words, desk.now)
    if not await may_book(desk):
        return await start_afresh(desk, None)
    if desk.client:
        await lock_calendars(desk.tx)
    if state.admission == "hand_over" or (admission := await admission_of(desk)) == "hand_over":
        return await _hand_over(desk, summary)
    # Booking makes the contact a customer, and no longer marked as this chat's.
    desk.change(own_contact=await contact_given_in(desk.tx, desk.conversation.id) or state.own_contact)
    parts = [Part(service, [person]) for service, person in zip(flow.services, flow.held_with, strict=True)]
    try:
        async with desk.tx.all_or_nothing() if flow.attendee or desk.client else nullcontext():
            await count_booking(desk)
            if flow.attendee:
                # First, so that the contact keeps the parent's name and only the booking has the child's.
                await record_contact(desk.tx, state.contact, "customer", desk.conversation.id)
            request = await _request(desk, state.start, Visit(parts, flow.seats))
            request = replace(request, client_hash=client_hash(desk), past_cap=admission == "request")
            booking = await desk.booking_service.book(request, to_be_paid=bool(deposit_due(flow)))
    except TimeNotFree:
        desk.remark("time_lost")
        return desk.change(held=())
    except TooOften:
        return await _hand_over(desk, summary)
    await propose_wording(desk.tx, flow, desk.conversation.id)
    desk.change(holding_since=None)
    booking = await ask_for_deposit(desk.tx, desk.settings, desk.business, booking, desk.now)
    return await finish(desk, booking, summary, "booked")


async def _hand_over(desk: Desk, summary: Summary) -> None:
    """The team gets all that they need to book it. No time is kept, and the visitor is not mailed."""
    start = desk.flow.state.start
    assert start is not None
    when = desk.business.labels.moment(moment_of(start).astimezone(desk.business.zone))
    desk.handed_over = Findings(
        problem=f"Wants {summary.visit} on {when}",
        recommendation="Nothing is booked, and the time is not kept. If it looks genuine, book it for them.",
    )
    desk.remark("not_booked_yet", visit=summary.visit, when=summary.when)
    await start_afresh(desk, None)
