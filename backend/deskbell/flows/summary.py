"""What a yes would book or change. It counts only for the summary with the very same fingerprint."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from deskbell.conversations.messages import Row
from deskbell.conversations.wording import Wording
from deskbell.flows.describing import attendee_of, booked_in_words, visit_in_words, when_in_words
from deskbell.flows.paying import deposit_due, deposit_if_cancelled, deposit_if_moved, deposit_terms
from deskbell.flows.state import SKIPPED, Amendment, Flow, photo_ids
from deskbell.flows.steps import applies
from deskbell.infra.codec import to_json
from deskbell.infra.text import shortened
from deskbell.scheduling.amending import address_of
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.needs import Placed, Plan, total_price
from deskbell.scheduling.spans import minute_of
from deskbell.scheduling.tables import Answer

Rows = Iterable[tuple[str, str | None]]


class Summary(Struct, frozen=True):
    asks: str
    """The key of the line that asks for the yes."""
    visit: str
    when: str
    rows: tuple[Row, ...]

    @property
    def fingerprint(self) -> str:
        return hashlib.blake2b(to_json(self).encode(), digest_size=12).hexdigest()


def answers_of(flow: Flow, words: Wording) -> tuple[Answer, ...]:
    answers = []
    for step in flow.template.steps:
        given = flow.state.answers.get(step.name, SKIPPED)
        if step.label and given != SKIPPED and applies(flow, step):
            option = step.option(given)
            value = option.label if option else words("agreed") if step.kind == "consent" else given
            values = photo_ids(given) if step.kind == "photo" else [value]
            answers += [Answer(step.label, each, step.kind) for each in values]
    if flow.state.note:
        answers.append(Answer(words("row_note"), flow.state.note))
    if flow.attendee and flow.state.contact.name:
        answers.append(Answer(words("row_booked_by"), flow.state.contact.name))
    return tuple(answers)


def _answer_rows(answers: tuple[Answer, ...], words: Wording) -> Rows:
    """A step's photos share one row."""
    shown = Counter(
        (each.label, words("photo_attached") if each.kind == "photo" else each.value) for each in answers
    )
    return [(label, f"{value} ({count})" if count > 1 else value) for (label, value), count in shown.items()]


def summarize(flow: Flow, words: Wording, now: datetime) -> Summary:
    if (booking := flow.booking) and flow.state.change == "amend":
        said = booked_in_words(flow, words, booking)
        rows = _amended_rows(flow, words, flow.state.amendment, flow.state.people)
        return Summary("ask_amend", said["visit"], said["when"], rows)
    if booking:
        return (
            _of_a_move(flow, words, booking, now)
            if flow.state.change == "move"
            else _of_cancelling(flow, words, booking, now)
        )
    plan, contact, profile = _plan(flow), flow.state.contact, flow.business.profile
    answers, labels = answers_of(flow, words), flow.labels
    at_the_visitors = any(answer.kind == "address" for answer in answers)
    where = words("where_remote") if flow.is_remote else None if at_the_visitors else profile.address
    rows = _shown([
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
    visit = visit_in_words(words, flow.service_names, _staff_of(plan), flow.seats, flow.attendee)
    when = when_in_words(flow, words, plan.start, flow.arrival_window)
    return Summary(_asks_to_book(flow), visit, when, rows)


def _asks_to_book(flow: Flow) -> str:
    if flow.state.admission == "hand_over":
        return "ask_hand_over"
    # Past a cap, a paid deposit does as well as the owner's approval.
    is_request = flow.state.admission == "request" and not deposit_due(flow)
    return "ask_request" if is_request or flow.needs_approval else "ask_confirm"


def _of_a_move(flow: Flow, words: Wording, booking: Booking, now: datetime) -> Summary:
    plan, old = _plan(flow), booked_in_words(flow, words, booking)
    rows = _shown([
        *_visit_rows(flow, words, plan),
        (words("row_was"), old["when"]),
        *_own_rows(flow, words, booking),
        (words("row_deposit"), deposit_if_moved(words, booking, now)),
    ])  # fmt: skip
    when = when_in_words(flow, words, plan.start, flow.arrival_window)
    visit = visit_in_words(
        words, booking.service_name, _staff_of(plan), booking.seats, attendee_of(flow, booking)
    )
    return Summary("ask_move_request" if flow.needs_approval else "ask_move", visit, when, rows)


def _of_cancelling(flow: Flow, words: Wording, booking: Booking, now: datetime) -> Summary:
    said = booked_in_words(flow, words, booking)
    start, end = minute_of(booking.told_start), minute_of(booking.told_end)
    rows = _shown([
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("row_seats"), str(booking.seats) if booking.session_id else None),
        *_time_rows(flow, words, start, end, bool(booking.arrives_by)),
        *_own_rows(flow, words, booking),
        (words("row_deposit"), deposit_if_cancelled(flow, words, booking, now)),
    ])  # fmt: skip
    return Summary("ask_cancel", said["visit"], said["when"], rows)


def _amended_rows(flow: Flow, words: Wording, amendment: Amendment, seats: int) -> tuple[Row, ...]:
    booking, given, booked_by = flow.booking, amendment.contact, amendment.booked_by
    assert booking
    start, end = minute_of(booking.told_start), minute_of(booking.told_end)
    price = total_price([line.price for line in booking.lines], seats)
    return _shown([
        (words("row_service"), booking.service_name),
        (words("row_staff"), booking.staff_name),
        (words("row_seats"), str(seats) if booking.session_id else None),
        *_time_rows(flow, words, start, end, bool(booking.arrives_by)),
        (words("row_address"), amendment.address or address_of(booking)),
        (words("row_price"), flow.labels.price(price, booking.currency)),
        (words("row_for"), booked_by and booking.name),
        (words("row_name"), given.name or booked_by or booking.name),
        (words("row_email"), given.email or booking.email),
        (words("row_phone"), given.phone or booking.phone),
    ])  # fmt: skip


def corrections_in_words(flow: Flow, words: Wording) -> str:
    """What the amendment would change. Empty if nothing."""
    assert flow.booking
    amendment = flow.state.amendment
    old = _amended_rows(flow, words, Amendment(booked_by=amendment.booked_by), flow.booking.seats)
    new = _amended_rows(flow, words, amendment, flow.state.people)
    return differences(flow, words, old, new) if old != new else ""


def _plan(flow: Flow) -> Plan:
    """On today's terms, but a session of a class, and a booking that moves, keep their length."""
    assert flow.held_with and flow.state.start is not None
    lines, start = [], flow.state.start
    for service, calendar, held in zip(flow.services, flow.held_with, flow.state.held, strict=True):
        terms = service.by(calendar.key)
        if service.seats or flow.state.change:
            terms = replace(terms, minutes=held.minutes)
        lines.append(Placed(terms, calendar, start))
        start += terms.minutes
    return Plan(lines, seats=flow.seats)


def _shown(rows: Rows) -> tuple[Row, ...]:
    return tuple(Row(label, value) for label, value in rows if value)


def _staff_of(plan: Plan) -> str:
    return ", ".join(dict.fromkeys(line.calendar.name for line in plan.lines if line.calendar.name))


def _visit_rows(flow: Flow, words: Wording, plan: Plan) -> Rows:
    window = flow.arrival_window
    yield words("row_service"), flow.service_names
    yield words("row_staff"), _staff_of(plan)
    yield words("row_seats"), str(plan.seats) if flow.is_class else None
    yield from _time_rows(flow, words, plan.start, plan.start + window if window else plan.end, bool(window))
    if window:
        yield words("row_length"), flow.labels.duration(plan.end - plan.start)


def _time_rows(flow: Flow, words: Wording, start: int, end: int, is_a_window: bool) -> Rows:
    labels, first = flow.labels, flow.local(start)
    yield words("row_date"), labels.full_date(first)
    yield (
        words("row_arrival" if is_a_window else "row_time"),
        f"{labels.time(first)} – {labels.time(flow.local(end))}",
    )
    yield words("row_zone"), labels.zone(first)


def _service_rows(flow: Flow, plan: Plan) -> Rows:
    labels, currency = flow.labels, flow.business.profile.currency
    for line in plan.lines:
        terms = (
            line.calendar.name,
            labels.duration(line.service.minutes),
            labels.price(line.service.price, currency),
        )
        yield line.service.name, " · ".join(filter(None, terms))


def _own_rows(flow: Flow, words: Wording, booking: Booking) -> Rows:
    yield words("row_price"), flow.labels.price(booking.price, booking.currency)
    yield words("row_name"), booking.name
    yield words("row_email"), booking.email


def differences(flow: Flow, words: Wording, old: Sequence[Row], new: Sequence[Row]) -> str:
    """In words, since a card that changes in one row looks much like the one before."""
    implied = {words("row_booked_by"), *(service.name for service in flow.business.services.values())}
    changed = [row for row in new if row not in old]
    told = [row for row in changed if row.label not in implied] or changed
    gone = [row for row in old if all(row.label != each.label for each in new)]
    return words.listed(
        [words("row_changed", label=row.label, value=shortened(row.value, 80)) for row in told]
        or [words("row_gone", label=row.label) for row in gone]
    )
