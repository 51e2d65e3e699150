"""Builds the flow's chips, and parses a tapped chip's id into calls."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from deskbell.availability.spans import to_minute
from deskbell.bookings.schemas import Booking
from deskbell.conversations.schemas import Chip
from deskbell.conversations.wording import Wording
from deskbell.flows import calls
from deskbell.flows.deposits import deposit_due
from deskbell.flows.descriptions import attendee_name, describe_visit, displayed_start
from deskbell.flows.state import SKIPPED, ChangeKind, Flow
from deskbell.flows.steps import open_step
from deskbell.tenants.schemas import Service
from deskbell.tools.registry import ToolCall
from deskbell.understanding.context import Party

MAX_CHIPS = 24
AGREED = "yes"


def slot_chip(flow: Flow, start: datetime, *, with_day: bool = True) -> Chip:
    labels, minute = flow.labels, to_minute(start)
    label = labels.short_moment(start) if with_day else labels.time(start)
    if window := flow.arrival_window:
        label += f"–{labels.time(flow.local_time(minute + window))}"
    return Chip(f"slot:{minute}", label, start=start)


def booking_chip(flow: Flow, words: Wording, change: ChangeKind, booking: Booking) -> Chip:
    visit = describe_visit(words, booking.service_name, None, 1, attendee_name(flow, booking))
    return Chip(
        f"{change}:{booking.id.hex}", f"{visit}, {flow.labels.short_moment(displayed_start(flow, booking))}"
    )


def confirm_chip(flow: Flow, words: Wording) -> Chip:
    pays = deposit_due(flow) and flow.state.admission != "hand_over"
    is_request = flow.needs_approval or flow.state.admission != "book"
    line = flow.state.change or ("deposit" if pays else "request" if is_request else None)
    return fixed_chip(words, "confirm", f"confirm_{line}" if line else None, primary=True)


def drop_chip(flow: Flow, words: Wording) -> Chip:
    return fixed_chip(words, "cancel", "keep" if flow.state.change else None)


def next_attendee_chip(flow: Flow, words: Wording) -> Chip:
    name = next(iter(flow.next_attendees), "")
    return Chip(
        "book:next", words("chip_book_for" if name else "chip_book_other", name=name), primary=bool(name)
    )


def fixed_chip(words: Wording, id_: str, worded_as: str | None = None, *, primary: bool = False) -> Chip:
    return Chip(id_, words(f"chip_{worded_as or id_.replace(':', '_')}"), primary=primary)


def parse_chip(flow: Flow, words: Wording, chip: str) -> tuple[str, list[ToolCall]] | None:
    """What the visitor is shown to have said, and the calls. None if no flow has such a chip."""
    state, business, waiting = flow.state, flow.business, open_step(flow)
    start = [] if flow.running and not state.change else [calls.StartBooking()]
    match chip.split(":"):
        case ["book"]:
            keeps = state.reconsidering or state.adding or state.mentioned or state.noting
            line = "chip_keep" if keeps else "chip_carry_on" if flow.running else "chip_book"
            return words(line), [calls.StartBooking()]
        case ["book", "next"]:
            return next_attendee_chip(flow, words).label, [calls.StartBooking(same_again=True)]
        case ["service", key] if key in business.services:
            return business.services[key].name, [*start, calls.SelectService((key,))]
        case ["services"]:
            return words("chip_services"), [*start, calls.ShowAllServices()]
        case ["add"]:
            return words("chip_add"), [calls.ChangeServices()]
        case ["add" | "remove" as verb, key] if key in business.services:
            change = (
                calls.ChangeServices(add=(key,)) if verb == "add" else calls.ChangeServices(remove=(key,))
            )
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
        case ["move" | "cancel" | "amend" as verb, id_] if found := [
            each for each in flow.bookings if each.id.hex == id_
        ]:
            return booking_chip(flow, words, verb, found[0]).label, [calls.StartChange(verb, found[0].id)]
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
            return words(f"chip_email_{choice}", email=email), [
                calls.UpdateLeadStatus(email=email, email_checked=True)
            ]
        case ["slot", minute] if minute.isascii() and minute.isdigit() and len(minute) <= 8:
            return slot_chip(flow, flow.local_time(int(minute))).label, [calls.SelectSlot(int(minute))]
        case ["change"]:
            return words("chip_change"), [calls.ReviseDetail()]
        case ["change", "when" | "service" | "staff" | "contact" | "address" | "attendee" | "note" as detail]:
            return words(f"chip_change_{detail}"), [calls.ReviseDetail(detail)]
        case ["change", "name" | "email" | "phone" as part]:
            return words(f"chip_change_{part}"), [calls.ReviseDetail(part)]
        case ["change", "answer", name] if (step := flow.template.step(name)) and step.label:
            return step.label, [calls.ReviseAnswer(name)]
        case ["confirm"]:
            return confirm_chip(flow, words).label, [calls.consent_call(flow)]
        case ["cancel"]:
            return drop_chip(flow, words).label, [calls.DropBooking()]
    return None


def service_chips(services: Iterable[Service]) -> tuple[Chip, ...]:
    return tuple(Chip(f"service:{each.key}", each.name) for each in islice(services, MAX_CHIPS))
