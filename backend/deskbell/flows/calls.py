"""The calls that move a booking flow, and which of them each step allows."""

from collections.abc import Callable
from typing import Literal
from uuid import UUID

from deskbell.flows.state import ChangeKind, Flow
from deskbell.flows.steps import open_step
from deskbell.tools.registry import ToolCall
from deskbell.understanding.context import Party, When

BookingDetail = Literal[
    "service", "staff", "when", "contact", "name", "email", "phone", "address", "attendee", "note"
]


class StartBooking(ToolCall, frozen=True, tag="start_booking"):
    """Starts the flow, or returns to it."""

    same_again: bool = False
    """Carries the last booking's services and day over, for the next of the party."""


class DropBooking(ToolCall, frozen=True, tag="drop_booking"):
    """Leaves the flow without booking."""


class SelectService(ToolCall, frozen=True, tag="select_service"):
    """Chooses or changes the service. With several, the visitor is asked which."""

    services: tuple[str, ...]
    together: bool = False
    """All are wanted, in one visit."""
    wording: str = ""
    """The visitor's words, when they led to a shortlist."""


class ShowAllServices(ToolCall, frozen=True, tag="show_all_services"):
    """Leaves a shortlist for the whole menu."""


class ChangeServices(ToolCall, frozen=True, tag="change_services"):
    """Adds services to the visit and takes others off. With neither, asks which to add."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


class MentionService(ToolCall, frozen=True, tag="mention_service"):
    """Asks whether a service that came up in passing is wanted."""

    service: str


class RecordParty(ToolCall, frozen=True, tag="record_party"):
    """Takes how many are coming, and who the booking is for."""

    party: Party


class SelectStaff(ToolCall, frozen=True, tag="select_staff"):
    """Names whom to see, or whom not to. With neither, anyone will do."""

    staff: str | None = None
    not_staff: tuple[str, ...] = ()
    staff_for: tuple[tuple[str, str], ...] = ()
    """Services, each with a person of its own."""


class RecordAnswer(ToolCall, frozen=True, tag="record_answer"):
    """Answers one of the template's own steps. An empty answer skips it."""

    step: str
    answer: str


class AddNote(ToolCall, frozen=True, tag="add_note"):
    """Keeps something that whoever does the job should know."""

    text: str
    quietly: bool = False
    """It is the opening description of the job, which needs no acknowledging."""


class UpdateLeadStatus(ToolCall, frozen=True, tag="update_lead_status"):
    """Takes any part of the visitor's contact details."""

    name: str | None = None
    email: str | None = None
    phone: str | None = None
    email_checked: bool = False
    """The visitor has been asked about the spelling."""


class NoteWish(ToolCall, frozen=True, tag="note_wish"):
    """Takes the days and times that would suit."""

    when: When


class CheckAvailability(ToolCall, frozen=True, tag="check_availability"):
    """Finds times that fit the wish, or else the nearest."""


class SelectSlot(ToolCall, frozen=True, tag="select_slot"):
    """Chooses one time, and holds it."""

    start: int


class ReviseDetail(ToolCall, frozen=True, tag="revise"):
    """Forgets a detail so that it is asked again. With none, asks what to change."""

    detail: BookingDetail | None = None


class ReviseAnswer(ToolCall, frozen=True, tag="revise_answer"):
    """Forgets the answer to one of the template's own steps, so that it is asked again."""

    step: str


class CreateBooking(ToolCall, frozen=True, tag="create_booking"):
    """Books. Names the summary that the visitor said yes to."""

    summary: str
    note: str = ""
    """What came with the yes."""


class JoinWaitlist(ToolCall, frozen=True, tag="join_waitlist"):
    """Waits for the days and times wished for, which are taken. Ends the flow."""


class LeaveWaitlist(ToolCall, frozen=True, tag="leave_waitlist"):
    """Gives up the places on the waitlist that this chat has taken."""


class CheckWaitlist(ToolCall, frozen=True, tag="check_waitlist"):
    """Says how this chat's places on the waitlist stand."""


class CheckTickets(ToolCall, frozen=True, tag="check_tickets"):
    """Says how this chat's tickets stand, or the one that is named."""

    reference: str | None = None


class ReopenTicket(ToolCall, frozen=True, tag="reopen_ticket"):
    """Reopens a finished ticket that the visitor has reported."""

    reference: str


class StartChange(ToolCall, frozen=True, tag="start_change"):
    """Starts moving, cancelling or correcting a booking of this chat. Unless one is named, asks which."""

    change: ChangeKind
    booking_id: UUID | None = None


class MoveBooking(ToolCall, frozen=True, tag="move_booking"):
    """Moves. Names the summary that the visitor said yes to."""

    summary: str


class CancelBooking(ToolCall, frozen=True, tag="cancel_booking"):
    """Cancels. Names the summary that the visitor said yes to."""

    summary: str


class AmendBooking(ToolCall, frozen=True, tag="amend_booking"):
    """Corrects a booking's details or seats. Names the summary that the visitor said yes to."""

    summary: str


class SendLinks(ToolCall, frozen=True, tag="send_links"):
    """Mails an address the links to its bookings, and tells nobody whether it has any."""

    email: str


CONSENT_CALLS = (CreateBooking, MoveBooking, CancelBooking, AmendBooking)
_CONSENT_CALL_BY_CHANGE: dict[ChangeKind | None, Callable[[str], ToolCall]] = {
    None: CreateBooking,
    "move": MoveBooking,
    "cancel": CancelBooking,
    "amend": AmendBooking,
}


def consent_call(flow: Flow) -> ToolCall:
    """The call that says yes to the summary on screen."""
    return _CONSENT_CALL_BY_CHANGE[flow.state.change](flow.state.summary_shown or "")


def is_allowed(flow: Flow, call: ToolCall) -> bool:
    step = open_step(flow)
    change = flow.state.change
    waiting_for = step.kind if step else None
    match call:
        case (
            StartBooking()
            | StartChange()
            | SendLinks()
            | LeaveWaitlist()
            | CheckWaitlist()
            | CheckTickets()
            | ReopenTicket()
        ):
            return True
        case UpdateLeadStatus():
            return not flow.is_amending or flow.booking is not None
        case AddNote():
            return flow.running or bool(flow.bookings)
        case ReviseDetail(detail="name" | "email" | "phone") | RecordParty() if flow.is_amending:
            return flow.booking is not None
        case ReviseDetail(detail="address") if flow.is_amending:
            return flow.address_step is not None
        case RecordAnswer(step=name) if flow.is_amending:
            return flow.address_step is not None and name == flow.address_step.name
        case CheckAvailability():
            return waiting_for == "slots"
        case JoinWaitlist():
            return waiting_for == "slots" and not change
        case SelectSlot():
            return can_choose_time(flow)
        case CreateBooking() | MoveBooking() | CancelBooking() | AmendBooking():
            return waiting_for == "confirm" and type(call) is type(consent_call(flow))
        case DropBooking():
            return flow.running
        case NoteWish() | ReviseDetail(detail="when"):
            return flow.running and change in (None, "move")
        case _:
            return flow.running and not change  # collecting data early, or correcting it late


def can_choose_time(flow: Flow) -> bool:
    step = open_step(flow)
    order = flow.order
    return step is not None and "slots" in order and order.index(step.name) >= order.index("slots")
