"""The summary of what a yes would book or change, and its fingerprint."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.availability.visits import PlannedService, VisitPlan, total_price
from deskbell.bookings.cancellation_policy import forfeits_paid_deposit
from deskbell.bookings.schemas import Booking, BookingAnswer, booking_address
from deskbell.conversations.schemas import CardRow
from deskbell.flows.deposits import cancellation_deposit_terms, deposit_due, deposit_terms
from deskbell.flows.descriptions import attendee_name, booking_placeholders, describe_time, describe_visit
from deskbell.flows.state import SKIPPED, Amendment, Flow, photo_ids
from deskbell.flows.steps import step_applies
from deskbell.infra.codec import to_json
from deskbell.infra.text import truncate

Rows = tuple[CardRow, ...]


class BookingSummary(Struct, frozen=True):
    asks: str
    """The key of the line that asks for the yes."""
    visit: str
    when: str
    rows: Rows

    @property
    def fingerprint(self) -> str:
        return hashlib.blake2b(to_json(self).encode(), digest_size=12).hexdigest()


def collect_answers(flow: Flow) -> tuple[BookingAnswer, ...]:
    words = flow.words
    answers = []
    for step in flow.template.steps:
        given = flow.state.answers.get(step.name, SKIPPED)
        if step.label and given != SKIPPED and step_applies(flow, step):
            option = step.option(given)
            value = option.label if option else words("agreed") if step.kind == "consent" else given
            values = photo_ids(given) if step.kind == "photo" else [value]
            answers += [BookingAnswer(step.label, each, step.kind) for each in values]
    if flow.state.note:
        answers.append(BookingAnswer(words("row_note"), flow.state.note))
    if flow.attendee and flow.state.contact.name:
        answers.append(BookingAnswer(words("row_booked_by"), flow.state.contact.name))
    return tuple(answers)


def build_summary(flow: Flow, now: datetime) -> BookingSummary:
    if not (booking := flow.booking):
        return _new_booking_summary(flow)
    if flow.state.change == "move":
        return _move_summary(flow, booking, now)
    if flow.state.change == "amend":
        rows = _amended_rows(flow, booking, flow.state.amendment, flow.state.people)
        return BookingSummary("ask_amend", rows=rows, **booking_placeholders(flow, booking))
    rows = (
        *_booked_visit_rows(flow, booking, booking.seats),
        *_booking_rows(flow, booking),
        *_rows(flow, deposit=cancellation_deposit_terms(flow, booking, now)),
    )
    return BookingSummary("ask_cancel", rows=rows, **booking_placeholders(flow, booking))


def _new_booking_summary(flow: Flow) -> BookingSummary:
    contact, profile = flow.state.contact, flow.business.profile
    plan = _visit_plan(flow)
    answers = collect_answers(flow)
    address = None if any(answer.kind == "address" for answer in answers) else profile.address
    rows = (
        *_visit_rows(flow, plan),
        *(_service_row(flow, line) for line in plan.lines if len(plan.lines) > 1),
        *_rows(
            flow,
            where=flow.words("where_remote") if flow.is_remote else address,
            price=flow.labels.price(plan.price, profile.currency),
            deposit=None if flow.state.admission == "hand_over" else deposit_terms(flow),
            for_=flow.attendee,
        ),
        *_answer_rows(flow, answers),
        *_rows(flow, name=None if flow.attendee else contact.name, email=contact.email, phone=contact.phone),
    )
    visit = describe_visit(flow.words, flow.service_names, _staff_names(plan), flow.seats, flow.attendee)
    when = describe_time(flow, plan.start, flow.arrival_window)
    return BookingSummary(_confirmation_key(flow), visit, when, rows)


def _confirmation_key(flow: Flow) -> str:
    if flow.state.admission == "hand_over":
        return "ask_hand_over"
    # Past a limit, a paid deposit does as well as the owner's approval.
    is_request = flow.state.admission == "request" and not deposit_due(flow)
    return "ask_request" if is_request or flow.needs_approval else "ask_confirm"


def _move_summary(flow: Flow, booking: Booking, now: datetime) -> BookingSummary:
    plan = _visit_plan(flow)
    forfeit = flow.words("deposit_move_forfeits") if forfeits_paid_deposit(booking, now) else None
    rows = (
        *_visit_rows(flow, plan),
        *_rows(flow, was=booking_placeholders(flow, booking)["when"]),
        *_booking_rows(flow, booking),
        *_rows(flow, deposit=forfeit),
    )
    attendee = attendee_name(flow, booking)
    visit = describe_visit(flow.words, booking.service_name, _staff_names(plan), booking.seats, attendee)
    when = describe_time(flow, plan.start, flow.arrival_window)
    return BookingSummary("ask_move_request" if flow.needs_approval else "ask_move", visit, when, rows)


def _visit_plan(flow: Flow) -> VisitPlan:
    """The held visit on today's terms. A class session, and a booking that moves, keep their length."""
    assert flow.held_calendars and flow.state.start is not None
    lines = []
    start = flow.state.start
    for service, calendar, held in zip(flow.services, flow.held_calendars, flow.state.held, strict=True):
        terms = service.for_staff(calendar.key)
        if service.seats or flow.state.change:
            terms = replace(terms, minutes=held.minutes)
        lines.append(PlannedService(terms, calendar, start))
        start += terms.minutes
    return VisitPlan(lines, seats=flow.seats)


def _staff_names(plan: VisitPlan) -> str:
    return ", ".join(dict.fromkeys(line.calendar.name for line in plan.lines if line.calendar.name))


def _rows(flow: Flow, **values: str | None) -> Rows:
    """A row for each value that is given, labelled with the line `row_<name>`."""
    words = flow.words
    return tuple(CardRow(words(f"row_{name.rstrip('_')}"), value) for name, value in values.items() if value)


def _visit_rows(flow: Flow, plan: VisitPlan) -> Rows:
    window = flow.arrival_window
    seats = str(plan.seats) if flow.is_class else None
    return (
        *_rows(flow, service=flow.service_names, staff=_staff_names(plan), seats=seats),
        *_time_rows(flow, plan.start, plan.start + window if window else plan.end, bool(window)),
        *_rows(flow, length=flow.labels.duration(plan.end - plan.start) if window else None),
    )


def _booked_visit_rows(flow: Flow, booking: Booking, seats: int) -> Rows:
    start, end = to_minute(booking.customer_start), to_minute(booking.customer_end)
    class_seats = str(seats) if booking.session_id else None
    rows = _rows(flow, service=booking.service_name, staff=booking.staff_name, seats=class_seats)
    return rows + _time_rows(flow, start, end, bool(booking.arrives_by))


def _time_rows(flow: Flow, start: int, end: int, is_window: bool) -> Rows:
    labels = flow.labels
    first = flow.local_time(start)
    span = {"arrival" if is_window else "time": f"{labels.time(first)} – {labels.time(flow.local_time(end))}"}
    return _rows(flow, date=labels.full_date(first), **span, zone=labels.zone(first))


def _service_row(flow: Flow, line: PlannedService) -> CardRow:
    duration = flow.labels.duration(line.service.minutes)
    price = flow.labels.price(line.service.price, flow.business.profile.currency)
    return CardRow(line.service.name, " · ".join(filter(None, [line.calendar.name, duration, price])))


def _answer_rows(flow: Flow, answers: Sequence[BookingAnswer]) -> Iterator[CardRow]:
    """A row for each answer. A step's photos share one."""
    photo = flow.words("photo_attached")
    counts = Counter((each.label, photo if each.kind == "photo" else each.value) for each in answers)
    for (label, value), count in counts.items():
        yield CardRow(label, f"{value} ({count})" if count > 1 else value)


def _booking_rows(flow: Flow, booking: Booking) -> Rows:
    price = flow.labels.price(booking.price, booking.currency)
    return _rows(flow, price=price, name=booking.name, email=booking.email)


def _amended_rows(flow: Flow, booking: Booking, amendment: Amendment, seats: int) -> Rows:
    given, booked_by = amendment.contact, amendment.booked_by
    price = total_price([line.price for line in booking.lines], seats)
    return _booked_visit_rows(flow, booking, seats) + _rows(
        flow,
        address=amendment.address or booking_address(booking),
        price=flow.labels.price(price, booking.currency),
        for_=booked_by and booking.name,
        name=given.name or booked_by or booking.name,
        email=given.email or booking.email,
        phone=given.phone or booking.phone,
    )


def describe_amendment(flow: Flow) -> str:
    """What the amendment would change. Empty if nothing."""
    booking, amendment = flow.booking, flow.state.amendment
    assert booking
    old = _amended_rows(flow, booking, Amendment(booked_by=amendment.booked_by), booking.seats)
    new = _amended_rows(flow, booking, amendment, flow.state.people)
    return describe_row_changes(flow, old, new) if old != new else ""


def describe_row_changes(flow: Flow, old: Sequence[CardRow], new: Sequence[CardRow]) -> str:
    """Says how a summary has changed, since a card with one new row looks much like the last."""
    words = flow.words
    implied = {words("row_booked_by"), *(service.name for service in flow.business.services.values())}
    changed = [row for row in new if row not in old]
    notable = [row for row in changed if row.label not in implied] or changed
    gone = [row for row in old if all(row.label != each.label for each in new)]
    return words.format_list(
        [words("row_changed", label=row.label, value=truncate(row.value, 80)) for row in notable]
        or [words("row_gone", label=row.label) for row in gone]
    )
