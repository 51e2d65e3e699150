"""What staff ask of the copilot, as typed commands. They only propose: a write is drafted."""

from typing import Literal

from msgspec import Struct

from deskbell.understanding.commands import Command
from deskbell.understanding.context import When
from deskbell.understanding.copilot_periods import NewTime, RequestedPeriod


class BookingClues(Struct, frozen=True):
    """Clues to the booking that is meant. With none, it is the one on screen."""

    customer: str | None = None
    when: When | None = None
    staff: str | None = None
    service: str | None = None
    pick: int | None = None
    """An index into the list on screen: 1 for the second, -1 for the last."""


class TicketClues(Struct, frozen=True):
    """Clues to the tickets that are meant. With none, it is the one on screen."""

    references: tuple[str, ...] = ()
    pick: int | None = None


class FindCustomer(Command, frozen=True):
    query: str | None
    """A name, an email address or a phone number."""


class FindBooking(Command, frozen=True):
    which: BookingClues


class MoveBooking(Command, frozen=True):
    which: BookingClues
    to: NewTime
    staff: str | None = None
    instead_of: str | None = None


class CancelBooking(Command, frozen=True):
    which: BookingClues


class DiaryCommand(Command, frozen=True):
    period: RequestedPeriod
    staff: str | None = None
    """A key, or the name as it was typed if it is not that of exactly one colleague."""


class ListBookings(DiaryCommand, frozen=True):
    pass


class FindTimes(DiaryCommand, frozen=True):
    service: str | None = None


class BlockTime(DiaryCommand, frozen=True):
    pass


class ReportAbsence(DiaryCommand, frozen=True):
    pass


class TicketCommand(Command, frozen=True):
    which: TicketClues


class ShowTicket(TicketCommand, frozen=True):
    pass


class UpdateTicket(TicketCommand, frozen=True):
    status: str | None = None
    priority: str | None = None


class AssignTicket(TicketCommand, frozen=True):
    assignee: str | None = None


class CommentOnTicket(TicketCommand, frozen=True):
    text: str | None = None


class ListTickets(Command, frozen=True):
    period: RequestedPeriod
    status: str | None = None
    priority: str | None = None
    assignee: str | None = None


class SearchTickets(Command, frozen=True):
    period: RequestedPeriod
    query: str | None = None


class CreateTicket(Command, frozen=True):
    title: str | None = None


class SearchKnowledge(Command, frozen=True):
    query: str


class Unsupported(Command, frozen=True):
    """Understood, but no single tool does it."""

    what: Literal["book", "undo", "figures", "several"]


class StaffMessage(Struct, frozen=True, kw_only=True):
    """One message's command, and its details, which may answer a question or point at something on screen."""

    text: str
    command: Command | None
    left_out: str | None
    """The words of a further wish or a condition, which the command does not hold."""
    is_only_details: bool
    """The message holds little but details, as "Friday" and "no, the second one" do."""
    booking: BookingClues
    tickets: TicketClues
    period: RequestedPeriod
    new_time: NewTime
    staff: str | None
    service: str | None
