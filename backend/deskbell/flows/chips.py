"""Builds the flow's chips, and parses a tapped chip's id into calls."""

from datetime import datetime
from typing import get_args

from deskbell.availability.spans import to_minute
from deskbell.bookings.schemas import Booking
from deskbell.conversations.schemas import Chip
from deskbell.flows import calls
from deskbell.flows.deposits import deposit_due
from deskbell.flows.descriptions import attendee_name, describe_visit, displayed_start
from deskbell.flows.state import SKIPPED, ChangeKind, Flow
from deskbell.flows.steps import open_step
from deskbell.tools.registry import ToolCall
from deskbell.understanding.context import Party

MAX_CHIPS = 24
AGREED = "yes"
_DETAILS: dict[str, calls.BookingDetail] = {each: each for each in get_args(calls.BookingDetail)}


def slot_chip(flow: Flow, start: datetime, *, with_day: bool = True) -> Chip:
    labels = flow.labels
    minute = to_minute(start)
    label = labels.short_moment(start) if with_day else labels.time(start)
    if window := flow.arrival_window:
        label += f"–{labels.time(flow.local_time(minute + window))}"
    return Chip(f"slot:{minute}", label, start=start)


def booking_chip(flow: Flow, change: ChangeKind, booking: Booking) -> Chip:
    visit = describe_visit(flow.words, booking.service_name, None, 1, attendee_name(flow, booking))
    when = flow.labels.short_moment(displayed_start(flow, booking))
    return Chip(f"{change}:{booking.id.hex}", f"{visit}, {when}")


def confirm_chip(flow: Flow) -> Chip:
    pays = deposit_due(flow) and flow.state.admission != "hand_over"
    is_request = flow.needs_approval or flow.state.admission != "book"
    line = flow.state.change or ("deposit" if pays else "request" if is_request else None)
    return flow.words.chip("confirm", f"confirm_{line}" if line else None, primary=True)


def drop_chip(flow: Flow) -> Chip:
    return flow.words.chip("cancel", "keep" if flow.state.change else None)


def next_attendee_chip(flow: Flow) -> Chip:
    name = next(iter(flow.next_attendees), "")
    label = flow.words("chip_book_for" if name else "chip_book_other", name=name)
    return Chip("book:next", label, primary=bool(name))


def parse_chip(flow: Flow, chip: str) -> tuple[str, list[ToolCall]] | None:
    """What the visitor is shown to have said, and the calls. None if no flow has such a chip."""
    words = flow.words
    state, business = flow.state, flow.business
    waiting = open_step(flow)
    start = [] if flow.running and not state.change else [calls.StartBooking()]
    bookings = {each.id.hex: each for each in flow.bookings}
    match chip.split(":"):
        case ["book"]:
            keeps = state.reconsidering or state.adding or state.mentioned or state.noting
            line = "chip_keep" if keeps else "chip_carry_on" if flow.running else "chip_book"
            return words(line), [calls.StartBooking()]
        case ["book", "next"]:
            return next_attendee_chip(flow).label, [calls.StartBooking(same_again=True)]
        case ["service", key] if key in business.services:
            return business.services[key].name, [*start, calls.SelectService((key,))]
        case ["services"]:
            return words("chip_services"), [*start, calls.ShowAllServices()]
        case ["add"]:
            return words("chip_add"), [calls.ChangeServices()]
        case ["add" | "remove" as verb, key] if key in business.services:
            change = calls.ChangeServices(**{verb: (key,)})
            return words(f"chip_{verb}_service", service=business.services[key].name), [change]
        case ["seats", "more" | "fewer" as way]:
            party = Party(size=state.people + (1 if way == "more" else -1))
            return words(f"chip_seats_{way}"), [calls.RecordParty(party)]
        case ["for_me"]:
            return words("chip_for_me"), [calls.RecordParty(Party(for_others=False))]
        case ["waitlist"]:
            return words("chip_waitlist"), [calls.JoinWaitlist()]
        case ["waitlist", "leave"]:
            return words("chip_waitlist_leave"), [calls.LeaveWaitlist()]
        case ["move" | "cancel" | "amend" as verb, "booking"]:
            return words(f"chip_{verb}_booking"), [calls.StartChange(verb)]
        case ["move" | "cancel" | "amend" as verb, id_] if booking := bookings.get(id_):
            return booking_chip(flow, verb, booking).label, [calls.StartChange(verb, booking.id)]
        case ["anyone"]:
            return words("chip_anyone"), [calls.SelectStaff()]
        case ["staff", key] if names := [each.name for each in business.calendars if each.key == key]:
            return str(names[0]), [calls.SelectStaff(key)]
        case ["answer", name, key] if (step := flow.template.step(name)) and (option := step.option(key)):
            return option.label, [calls.RecordAnswer(name, key)]
        case ["agree", name] if (step := flow.template.step(name)) and step.kind == "consent":
            return words("chip_agree"), [calls.RecordAnswer(name, AGREED)]
        case ["skip"] if waiting and waiting.kind == "staff":
            return words("chip_skip"), [calls.SelectStaff()]
        case ["skip"]:
            return words("chip_skip"), [calls.RecordAnswer(waiting.name if waiting else "", SKIPPED)]
        case ["email", "fix" | "keep" as choice]:
            email = state.email_meant if choice == "fix" else state.contact.email
            checked = calls.UpdateLeadStatus(email=email, email_checked=True)
            return words(f"chip_email_{choice}", email=email), [checked]
        case ["slot", minute] if minute.isascii() and minute.isdigit() and len(minute) <= 8:
            return slot_chip(flow, flow.local_time(int(minute))).label, [calls.SelectSlot(int(minute))]
        case ["change"]:
            return words("chip_change"), [calls.ReviseDetail()]
        case ["change", name] if detail := _DETAILS.get(name):
            return words(f"chip_change_{detail}"), [calls.ReviseDetail(detail)]
        case ["change", "answer", name] if (step := flow.template.step(name)) and step.label:
            return step.label, [calls.ReviseAnswer(name)]
        case ["confirm"]:
            return confirm_chip(flow).label, [calls.consent_call(flow)]
        case ["cancel"]:
            return drop_chip(flow).label, [calls.DropBooking()]
    return None
