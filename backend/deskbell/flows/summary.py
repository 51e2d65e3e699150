"""The summary of what a yes would book or change, and its fingerprint."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.availability.visits import PlannedService, VisitPlan, total_price
from deskbell.bookings.changes import booking_address
from deskbell.bookings.schemas import Booking, BookingAnswer
from deskbell.conversations.schemas import CardRow
from deskbell.conversations.wording import Wording
from deskbell.flows.deposits import cancellation_deposit_terms, deposit_due, deposit_terms, move_deposit_terms
from deskbell.flows.descriptions import attendee_name, booking_placeholders, describe_time, describe_visit
from deskbell.flows.state import SKIPPED, Amendment, Flow, photo_ids
from deskbell.flows.steps import step_applies
from deskbell.infra.codec import to_json
from deskbell.infra.text import truncate

LabelledValues = Iterable[tuple[str, str | None]]


class BookingSummary(Struct, frozen=True):
    asks: str
    """The key of the line that asks for the yes."""
    visit: str
    when: str
    rows: tuple[CardRow, ...]

    @property
    def fingerprint(self) -> str:
        return hashlib.blake2b(to_json(self).encode(), digest_size=12).hexdigest()


def collect_answers(flow: Flow, words: Wording) -> tuple[BookingAnswer, ...]:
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


def _answer_rows(answers: tuple[BookingAnswer, ...], words: Wording) -> LabelledValues:
    """A step's photos share one row."""
    shown = Counter(
        (each.label, words("photo_attached") if each.kind == "photo" else each.value) for each in answers
    )
    return [(label, f"{value} ({count})" if count > 1 else value) for (label, value), count in shown.items()]


def build_summary(flow: Flow, words: Wording, now: datetime) -> BookingSummary:
    if (booking := flow.booking) and flow.state.change == "amend":
        said = booking_placeholders(flow, words, booking)
        rows = _amended_rows(flow, words, flow.state.amendment, flow.state.people)
        return BookingSummary("ask_amend", said["visit"], said["when"], rows)
    if booking:
        return (
            _move_summary(flow, words, booking, now)
            if flow.state.change == "move"
            else _cancellation_summary(flow, words, booking, now)
        )
    plan, contact, profile = _visit_plan(flow), flow.state.contact, flow.business.profile
    answers, labels = collect_answers(flow, words), flow.labels
    at_the_visitors = any(answer.kind == "address" for answer in answers)
    where = words("where_remote") if flow.is_remote else None if at_the_visitors else profile.address
    rows = _nonempty_rows([
        *_visit_rows(flow, words, plan),
        *(_service_rows(flow, plan) if len(plan.lines) > 1 else ()),
        (words("row_where"), where),
        (words("row_price"), labels.price(plan.price, profile.currency)),
        (words("row_deposit"), None if flow.state.admission == "hand_over" else deposit_terms(flow, words)),
        (words("row_for"), flow.attendee),
        *_answer_rows(answers, words),
        (words("row_name"), None if flow.attendee else contact.name),
        (words("row_email"), contact.email),
        (words("row_phone"), contact.phone),
    ])  # fmt: skip
    visit = describe_visit(words, flow.service_names, _staff_names(plan), flow.seats, flow.attendee)
    when = describe_time(flow, words, plan.start, flow.arrival_window)
    return BookingSummary(_confirmation_key(flow), visit, when, rows)


def _confirmation_key(flow: Flow) -> str:
    if flow.state.admission == "hand_over":
        return "ask_hand_over"
    # Past a cap, a paid deposit does as well as the owner's approval.
    is_request = flow.state.admission == "request" and not deposit_due(flow)
    return "ask_request" if is_request or flow.needs_approval else "ask_confirm"


def _move_summary(flow: Flow, words: Wording, booking: Booking, now: datetime) -> BookingSummary:
    plan, old = _visit_plan(flow), booking_placeholders(flow, words, booking)
    rows = _nonempty_rows([
        *_visit_rows(flow, words, plan),
        (words("row_was"), old["when"]),
        *_booking_rows(flow, words, booking),
        (words("row_deposit"), move_deposit_terms(words, booking, now)),
    ])  # fmt: skip
    when = describe_time(flow, words, plan.start, flow.arrival_window)
    visit = describe_visit(
        words, booking.service_name, _staff_names(plan), booking.seats, attendee_name(flow, booking)
    )
    return BookingSummary("ask_move_request" if flow.needs_approval else "ask_move", visit, when, rows)


def _cancellation_summary(flow: Flow, words: Wording, booking: Booking, now: datetime) -> BookingSummary:
    said = booking_placeholders(flow, words, booking)
    start, end = to_minute(booking.customer_start), to_minute(booking.customer_end)
    rows = _nonempty_rows([
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("row_seats"), str(booking.seats) if booking.session_id else None),
        *_time_rows(flow, words, start, end, bool(booking.arrives_by)),
        *_booking_rows(flow, words, booking),
        (words("row_deposit"), cancellation_deposit_terms(flow, words, booking, now)),
    ])  # fmt: skip
    return BookingSummary("ask_cancel", said["visit"], said["when"], rows)


def _amended_rows(flow: Flow, words: Wording, amendment: Amendment, seats: int) -> tuple[CardRow, ...]:
    booking, given, booked_by = flow.booking, amendment.contact, amendment.booked_by
    assert booking
    start, end = to_minute(booking.customer_start), to_minute(booking.customer_end)
    price = total_price([line.price for line in booking.lines], seats)
    return _nonempty_rows([
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("row_seats"), str(seats) if booking.session_id else None),
        *_time_rows(flow, words, start, end, bool(booking.arrives_by)),
        (words("row_address"), amendment.address or booking_address(booking)),
        (words("row_price"), flow.labels.price(price, booking.currency)),
        (words("row_for"), booked_by and booking.name),
        (words("row_name"), given.name or booked_by or booking.name),
        (words("row_email"), given.email or booking.email),
        (words("row_phone"), given.phone or booking.phone),
    ])  # fmt: skip


def describe_amendment(flow: Flow, words: Wording) -> str:
    """What the amendment would change. Empty if nothing."""
    assert flow.booking
    amendment = flow.state.amendment
    old = _amended_rows(flow, words, Amendment(booked_by=amendment.booked_by), flow.booking.seats)
    new = _amended_rows(flow, words, amendment, flow.state.people)
    return describe_row_changes(flow, words, old, new) if old != new else ""


def _visit_plan(flow: Flow) -> VisitPlan:
    """On today's terms, but a session of a class, and a booking that moves, keep their length."""
    assert flow.held_calendars and flow.state.start is not None
    lines, start = [], flow.state.start
    for service, calendar, held in zip(flow.services, flow.held_calendars, flow.state.held, strict=True):
        terms = service.for_staff(calendar.key)
        if service.seats or flow.state.change:
            terms = replace(terms, minutes=held.minutes)
        lines.append(PlannedService(terms, calendar, start))
        start += terms.minutes
    return VisitPlan(lines, seats=flow.seats)


def _nonempty_rows(rows: LabelledValues) -> tuple[CardRow, ...]:
    return tuple(CardRow(label, value) for label, value in rows if value)


def _staff_names(plan: VisitPlan) -> str:
    return ", ".join(dict.fromkeys(line.calendar.name for line in plan.lines if line.calendar.name))


def _visit_rows(flow: Flow, words: Wording, plan: VisitPlan) -> LabelledValues:
    window = flow.arrival_window
    yield words("row_service"), flow.service_names
    yield words("row_staff"), _staff_names(plan)
    yield words("row_seats"), str(plan.seats) if flow.is_class else None
    yield from _time_rows(flow, words, plan.start, plan.start + window if window else plan.end, bool(window))
    if window:
        yield words("row_length"), flow.labels.duration(plan.end - plan.start)


def _time_rows(flow: Flow, words: Wording, start: int, end: int, is_a_window: bool) -> LabelledValues:
    labels, first = flow.labels, flow.local_time(start)
    yield words("row_date"), labels.full_date(first)
    yield (
        words("row_arrival" if is_a_window else "row_time"),
        f"{labels.time(first)} – {labels.time(flow.local_time(end))}",
    )
    yield words("row_zone"), labels.zone(first)


def _service_rows(flow: Flow, plan: VisitPlan) -> LabelledValues:
    labels, currency = flow.labels, flow.business.profile.currency
    for line in plan.lines:
        terms = (
            line.calendar.name,
            labels.duration(line.service.minutes),
            labels.price(line.service.price, currency),
        )
        yield line.service.name, " · ".join(filter(None, terms))


def _booking_rows(flow: Flow, words: Wording, booking: Booking) -> LabelledValues:
    yield words("row_price"), flow.labels.price(booking.price, booking.currency)
    yield words("row_name"), booking.name
    yield words("row_email"), booking.email


def describe_row_changes(flow: Flow, words: Wording, old: Sequence[CardRow], new: Sequence[CardRow]) -> str:
    """In words, since a card that changes in one row looks much like the one before."""
    implied = {words("row_booked_by"), *(service.name for service in flow.business.services.values())}
    changed = [row for row in new if row not in old]
    told = [row for row in changed if row.label not in implied] or changed
    gone = [row for row in old if all(row.label != each.label for each in new)]
    return words.format_list(
        [words("row_changed", label=row.label, value=truncate(row.value, 80)) for row in told]
        or [words("row_gone", label=row.label) for row in gone]
    )
