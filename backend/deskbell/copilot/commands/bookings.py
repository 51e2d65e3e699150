"""Handles commands about the calendar, a customer or a booking."""

from collections.abc import Callable, Sequence
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.bookings.queries.bookings import list_bookings_by_id, list_upcoming_bookings
from deskbell.bookings.schemas import Booking
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.schemas import CopilotAnswer, CopilotExchange, CopilotQuestion, PlanStep, StepOutcome
from deskbell.copilot.steps import run_step
from deskbell.copilot.tools.base import ToolResult, match_staff
from deskbell.copilot.tools.bookings import MAX_BOOKINGS, local_datetime, summarize_bookings
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.text import pluralize
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.copilot_commands import RequestedPeriod, starts_within

ShownKind = Literal["booking", "ticket", "customer"]

_KIND_BY_CARD: dict[str | None, ShownKind] = {
    "bookings": "booking",
    "customers": "customer",
    "tickets": "ticket",
    "ticket": "ticket",
    "saved_ticket": "ticket",
}

UNCLEAR_PERIOD = "I couldn’t make out when. Give one day or one stretch, such as “Friday 2pm to 4pm”."
ASSUMED_CALENDAR_QUESTION = "I’m not sure that I followed, and took that as a question about the diary."
WHICH_BOOKING = "Which booking do you mean? Say it again with the customer’s name."
WHICH_ONE = "Which one? Say “the second one”, or give its day."


class ShownList(Struct, frozen=True):
    kind: ShownKind
    ids: list[str]
    question: CopilotQuestion | None
    """The question that was asked along with the list."""

    def id_at(self, index: int) -> str:
        if not -len(self.ids) <= index < len(self.ids):
            raise BadInput(f"That list has only {pluralize(len(self.ids), self.kind)}.")
        return self.ids[index]


def find_latest_list(thread: Sequence[CopilotExchange], kind: ShownKind | None = None) -> ShownList | None:
    for exchange in reversed(thread):
        for result in reversed(exchange.results):
            if (shown := _KIND_BY_CARD.get(result.card)) and kind in (None, shown) and "ids" in result.data:
                return ShownList(shown, result.data["ids"], exchange.question)
    return None


def last_shown_ids(thread: Sequence[CopilotExchange], kind: ShownKind) -> list[str]:
    """The ids in the last answer, whether in its results or in the preview of its draft."""
    if not thread:
        return []
    previews = [plan.steps[0].outcome for plan in thread[-1].plans if plan.kind == "draft"]
    # The number in the preview of a new ticket may go to someone else's.
    kept = [each for each in previews if each and not each.made]
    shown = [each.data for each in (*thread[-1].results, *kept) if _KIND_BY_CARD.get(each.card) == kind]
    return [each for data in shown for each in (data["ids"] if "ids" in data else [data["id"]])]


def format_minute(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def period_to_input(period: RequestedPeriod) -> dict[str, object]:
    """Converts a period to the fields of `PeriodInput`. An exact time is the minute that begins then."""
    fields: dict[str, object] = {"day": period.first.isoformat()} if period.first else {}
    if period.last and period.last != period.first:
        fields["last_day"] = period.last.isoformat()
    if period.minutes:
        start, end = period.minutes
        fields |= {"from_time": format_minute(start), "to_time": format_minute(max(end, start + 1))}
    return fields


async def run_calendar_step(
    caller: CopilotCaller, tool: str, period: RequestedPeriod, fields: dict[str, object]
) -> CopilotAnswer:
    fields = {name: value for name, value in fields.items() if value} | period_to_input(period)
    if tool == "block_time" and period.minutes and period.minutes[0] == period.minutes[1]:
        del fields["to_time"]
        return CopilotAnswer("step", "Until what time?", question=CopilotQuestion(tool, fields, "to_time"))
    answer = await run_step(caller, PlanStep(tool, fields))
    return replace(answer, text=UNCLEAR_PERIOD) if period.unclear and answer.question else answer


async def answer_calendar_command(caller: CopilotCaller, command: cc.CalendarCommand) -> CopilotAnswer:
    fields: dict[str, object] = {"staff": command.staff}
    if isinstance(command, cc.BlockTime):
        return await run_calendar_step(caller, "block_time", command.period, fields)
    # Today is assumed only of a sure reading, so that a misread message is not told "No bookings".
    if command.sure and not command.period.first:
        fields["day"] = caller.today.isoformat()
    if isinstance(command, cc.FindTimes):
        fields["service"] = command.service
        return await run_calendar_step(caller, "find_times", command.period, fields)
    answer = await run_calendar_step(caller, "list_bookings", command.period, fields)
    is_empty = answer.results and not answer.results[0].data["ids"]
    return replace(answer, text=ASSUMED_CALENDAR_QUESTION) if is_empty and not command.sure else answer


async def _list_upcoming(caller: CopilotCaller, **filters: Any) -> list[Booking]:
    async with caller.transaction() as tx:
        return await list_upcoming_bookings(tx, caller.business, caller.now, MAX_BOOKINGS, **filters)


def _parse_booking_ids(ids: Sequence[str]) -> list[UUID]:
    try:
        return [*map(UUID, ids)]
    except ValueError:  # The LLM made it up.
        raise NotFound("There is no such booking.") from None


async def _load_bookings(caller: CopilotCaller, ids: Sequence[str]) -> list[Booking]:
    async with caller.transaction() as tx:
        return await list_bookings_by_id(tx, caller.business, _parse_booking_ids(ids))


def _matches_clues(booking: Booking, clues: cc.BookingClues) -> bool:
    return (
        (not clues.when or starts_within(clues.when, booking.customer_start))
        and (not clues.staff or any(line.staff == clues.staff for line in booking.lines))
        and (not clues.service or any(line.service == clues.service for line in booking.lines))
    )


async def _filter_by_clues(
    caller: CopilotCaller, ids: Sequence[str], clues: cc.BookingClues
) -> list[Booking]:
    """Returns the bookings among `ids` that fit clues such as "the Friday one" or "Mia Roy"."""
    if clues.customer:
        found = await _list_upcoming(caller, name=clues.customer, ids=_parse_booking_ids(ids))
    else:
        found = await _load_bookings(caller, ids)
    return [each for each in found if _matches_clues(each, clues)]


async def _find_candidates(
    caller: CopilotCaller, clues: cc.BookingClues, thread: Sequence[CopilotExchange]
) -> list[Booking]:
    """Finds a customer's bookings, or else those on screen, or else those of the day that is named."""
    listing = find_latest_list(thread, "booking")
    picked = [listing.id_at(clues.pick)] if listing and clues.pick is not None else []
    if picked and (found := await _filter_by_clues(caller, picked, cc.BookingClues(clues.customer))):
        return found
    if clues.customer:
        return await _list_upcoming(caller, name=clues.customer)
    if shown := await _filter_by_clues(caller, last_shown_ids(thread, "booking"), clues):
        return shown
    if not clues.when:
        return []
    days = [day for both in clues.when.dates for day in both] or [caller.today]
    start, end = local_datetime(caller, min(days), "00:00"), local_datetime(caller, max(days), "24:00")
    found = await _list_upcoming(caller, between=(start, end))
    return [each for each in found if _matches_clues(each, clues)]


def _bookings_outcome(found: list[Booking]) -> StepOutcome:
    text = f"{pluralize(len(found), 'booking')} to come."
    return StepOutcome.from_result("list_bookings", ToolResult(text, summarize_bookings(found), "bookings"))


async def answer_find_customer(caller: CopilotCaller, query: str | None) -> CopilotAnswer:
    """Shows a customer with their bookings, unless there are several contacts to choose from first."""
    answer = await run_step(caller, PlanStep("find_customers", {"query": query}))
    if answer.question or len(ids := answer.results[0].data["ids"]) > 1:
        return answer
    # Someone who was booked without an email address is not among the contacts.
    found = await _list_upcoming(caller, name=query, contact_ids=ids)
    contacts = answer.results if ids else ()
    return replace(answer, results=(*contacts, _bookings_outcome(found))) if found else answer


async def answer_show_customer(caller: CopilotCaller, contact_id: str) -> CopilotAnswer:
    answer = await run_step(caller, PlanStep("view_customer", {"customer": contact_id}))
    found = await _list_upcoming(caller, contact_ids=[UUID(contact_id)])
    return replace(answer, results=(*answer.results, _bookings_outcome(found))) if found else answer


async def _answer_no_booking(
    caller: CopilotCaller, command: cc.FindBooking | cc.MoveBooking | cc.CancelBooking
) -> CopilotAnswer:
    """Only a known customer, in a message that was surely understood, is said to have no booking."""
    if not (name := command.which.customer):
        return CopilotAnswer("none", WHICH_BOOKING)
    known = await answer_find_customer(caller, name)
    first, *bookings = known.results
    if not first.data["ids"]:
        text = f"I don’t know a customer called “{name}”. Check the name, and say it again."
        return CopilotAnswer("none", text)
    if command.sure and not bookings and len(first.data["ids"]) == 1:
        return replace(known, text=f"{first.data['items'][0]['name'] or name} has no booking to come.")
    return replace(known, text=f"This is what I found for “{name}”.")


async def answer_find_booking(
    caller: CopilotCaller, command: cc.FindBooking, thread: Sequence[CopilotExchange]
) -> CopilotAnswer:
    if not (found := await _find_candidates(caller, command.which, thread)):
        return await _answer_no_booking(caller, command)
    fitting = [each for each in found if _matches_clues(each, command.which)]
    return CopilotAnswer("step", results=(_bookings_outcome(fitting or found),))


async def answer_change_booking(
    caller: CopilotCaller, command: cc.MoveBooking | cc.CancelBooking, thread: Sequence[CopilotExchange]
) -> CopilotAnswer:
    clues = command.which
    if not (found := await _find_candidates(caller, clues, thread)):
        return await _answer_no_booking(caller, command)
    fitting = [each for each in found if _matches_clues(each, clues)]
    # "Cancel Ana's bookings" may mean those of Ana who works here.
    may_be_staff = clues.customer and match_staff(caller.business, clues.customer)
    if len(fitting) == 1 and not may_be_staff:
        return await run_step(caller, _build_change_step(command, fitting[0]))
    text = WHICH_ONE if fitting else "That doesn’t fit what is booked. Do you mean one of these?"
    return _ask_which_booking(fitting or found, lambda booking: _build_change_step(command, booking), text)


def _ask_which_booking(
    found: list[Booking], step_for: Callable[[Booking], PlanStep], text: str
) -> CopilotAnswer:
    choices = {str(each.id): step_for(each) for each in found}
    question = CopilotQuestion(step_for(found[0]).tool, {}, "booking", choices)
    return CopilotAnswer("step", text, (_bookings_outcome(found),), question=question)


def _build_change_step(command: cc.MoveBooking | cc.CancelBooking, booking: Booking) -> PlanStep:
    if isinstance(command, cc.CancelBooking):
        return PlanStep("cancel_booking", {"booking": str(booking.id)})
    to = command.to.for_booking(booking.customer_start)
    if to == RequestedPeriod() and (command.staff or command.instead_of):
        people = {"to": command.staff, "instead_of": command.instead_of}
        fields = {name: key for name, key in people.items() if key}
        return PlanStep("reassign_bookings", {"bookings": [str(booking.id)]} | fields)
    return _build_move_step(booking, to, {"staff": command.staff} if command.staff else {})


def _build_move_step(booking: Booking, to: RequestedPeriod, fields: dict[str, object]) -> PlanStep:
    """A day alone keeps the time, and a time alone keeps the day. What is vague is left to be asked for."""
    fields = fields | {"booking": str(booking.id)}
    if to.unclear or to == RequestedPeriod() or to.first != to.last:
        return PlanStep("move_booking", fields)
    fields["day"] = to.first.isoformat() if to.first else fields.get("day", booking.start.date().isoformat())
    if not to.minutes:
        fields["time"] = f"{booking.customer_start:%H:%M}"
    elif to.minutes[0] == to.minutes[1]:
        fields["time"] = format_minute(to.minutes[0])
    return PlanStep("move_booking", fields)


async def answer_which_booking(
    caller: CopilotCaller, question: CopilotQuestion, clues: cc.BookingClues
) -> CopilotAnswer | None:
    """Handles a reply that describes one of the bookings that were offered."""
    if clues.pick is not None or clues == cc.BookingClues():
        return None
    found = await _filter_by_clues(caller, list(question.choices), clues)
    if len(found) == 1:
        return await run_step(caller, question.choices[str(found[0].id)])
    if found := found or await _load_bookings(caller, list(question.choices)):
        return _ask_which_booking(found, lambda booking: question.choices[str(booking.id)], WHICH_ONE)
    return None


async def answer_new_time(
    caller: CopilotCaller, question: CopilotQuestion, message: cc.StaffMessage
) -> CopilotAnswer | None:
    """Handles a reply that says when a booking should move to."""
    found = await _load_bookings(caller, [str(question.given["booking"])])
    if not found or (to := message.new_time.for_booking(found[0].customer_start)) == RequestedPeriod():
        return None
    return await run_step(caller, _build_move_step(found[0], to, question.given))
