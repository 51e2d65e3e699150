"""What staff ask of the copilot, as typed commands with their periods. They only propose: a write is
drafted.
"""

import re
from datetime import date, datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.commands import Command
from deskbell.understanding.context import ReaderContext, TimeRange, When
from deskbell.understanding.dates.arithmetic import WEEK, add_months, minute_of_day
from deskbell.understanding.dates.parser import ParsedWhen
from deskbell.understanding.extractors.times import parse_time_spans, parse_wanted_time
from deskbell.understanding.reading import MessageReading, Role, Span

HALF_DAY_MINUTES = 12 * 60
MAX_PERIOD = timedelta(days=31)

_PAST_TENSE = re.compile(r"(?i)\b(?:was|were|did|had|came|yesterday|last)\b")
_FUTURE_WORDS = re.compile(r"(?i)\b(?:tomorrow|next|coming|\d{4})\b")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DAY_AND_MONTH = re.compile(rf"(?i)\b{_MONTH}\w* \d|\d\w* (?:of )?{_MONTH}")
_NUMERIC_DATE = re.compile(r"(?i)\d(?:st|nd|rd|th|[/.-]\d)")


class RequestedPeriod(Struct, frozen=True):
    """One unbroken period. It is empty when the message names no day and no time."""

    first: date | None = None
    last: date | None = None
    minutes: TimeRange | None = None
    """A part of the day, or an exact time."""
    unclear: bool = False
    """The message names days or times that are not one stretch, or that could not be read."""


class NewTime(Struct, frozen=True):
    """Where a booking is to go. "An hour later" cannot be worked out until the booking is known."""

    reading: MessageReading
    context: ReaderContext

    def for_booking(self, start: datetime) -> RequestedPeriod:
        wall_clock = start.replace(tzinfo=None)
        context = replace(self.context, booked=wall_clock, proposed=wall_clock)
        found = parse_wanted_time(self.reading, context)
        spans = self.reading.find("when")
        if not found and len(spans) == 1:
            # A length alone, as in "postpone it by a week", is that much later.
            later = f"{self.reading.quote(spans[0]).removeprefix('by ')} later"
            found = parse_time_spans(self.reading, [replace(spans[0], meaning=later)], context)
        return _to_period(self.reading, found)


def retag_as_wanted_time(reading: MessageReading, *roles: Role) -> MessageReading:
    """Retags spans with these roles as "when", and drops questions so that times inside them count."""
    spans = (replace(span, role="when") if span.role in roles else span for span in reading.spans)
    return replace(reading, spans=tuple(span for span in spans if span.role != "q"))


def extract_period(reading: MessageReading, context: ReaderContext) -> RequestedPeriod:
    return _to_period(reading, parse_wanted_time(reading, context))


def extract_time_off(reading: MessageReading, context: ReaderContext) -> RequestedPeriod:
    """Extracts the period of an absence.

    To the grammar, "away on Tuesday" rules Tuesday out, so the words before the day are hidden from it.
    """
    if not (spans := reading.find("when")):
        return extract_period(reading, context)

    def read_from(start: int) -> RequestedPeriod:
        return extract_period(replace(reading, spans=(Span("otherwhen", 0, start), *reading.spans)), context)

    # The word just before it may be its own, as in "until Thursday".
    with_its_lead = read_from(reading.text[: spans[0].start].rstrip().rfind(" ") + 1)
    return read_from(spans[0].start) if with_its_lead.unclear else with_its_lead


def extract_queried_period(reading: MessageReading, context: ReaderContext) -> RequestedPeriod:
    """Extracts a period that may be over. In the past tense, "Monday" and "3 March" are the latest ones."""
    text = reading.text
    today = context.now.date()
    if not _PAST_TENSE.search(text):
        ahead = extract_period(reading, context)
        return extract_period(reading, replace(context, looks_back=True)) if ahead.unclear else ahead
    period = extract_period(reading, replace(context, looks_back=True))
    if not (period.first and period.last) or period.first <= today or _FUTURE_WORDS.search(text):
        return period
    if _DAY_AND_MONTH.search(text):
        return replace(period, first=add_months(period.first, -12), last=add_months(period.last, -12))
    if period.first - today <= WEEK and not _NUMERIC_DATE.search(text):
        return replace(period, first=period.first - WEEK, last=period.last - WEEK)
    return RequestedPeriod(unclear=True)


def _to_period(reading: MessageReading, found: ParsedWhen | None) -> RequestedPeriod:
    if not found:
        return RequestedPeriod(unclear=bool(reading.find("when", "after", "before")))
    when = found.when
    if found.no_such_day or when.not_dates or when.not_weekdays or when.not_times:
        return RequestedPeriod(unclear=True)
    minutes = when.times[0] if when.times else None
    # "From 2 to 4" has a second reading, twelve hours off.
    if minutes and any((start - minutes[0]) % HALF_DAY_MINUTES for start, _ in when.times):
        return RequestedPeriod(unclear=True)
    if not when.dates:
        return RequestedPeriod(minutes=minutes, unclear=bool(when.weekdays or when.shift or when.soonest))
    first, last = min(each[0] for each in when.dates), max(each[1] for each in when.dates)
    has_gaps = sum((end - start).days + 1 for start, end in when.dates) <= (last - first).days
    if has_gaps or last - first > MAX_PERIOD or (first != last and (when.weekdays or minutes)):
        return RequestedPeriod(unclear=True)
    return RequestedPeriod(first, last, minutes)


def starts_within(when: When, start: datetime) -> bool:
    day, minute = start.date(), minute_of_day(start)
    return (
        (not when.dates or any(first <= day <= last for first, last in when.dates))
        and (not when.weekdays or day.weekday() in when.weekdays)
        and (not when.times or any(first <= minute <= last for first, last in when.times))
    )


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


class CalendarCommand(Command, frozen=True):
    period: RequestedPeriod
    staff: str | None = None
    """A key, or the name as it was typed if it is not that of exactly one colleague."""


class ListBookings(CalendarCommand, frozen=True):
    pass


class FindTimes(CalendarCommand, frozen=True):
    service: str | None = None


class BlockTime(CalendarCommand, frozen=True):
    pass


class ReportAbsence(CalendarCommand, frozen=True):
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
