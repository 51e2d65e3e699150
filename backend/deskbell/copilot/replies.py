"""A message that answers the copilot's question, or picks from a list that it showed."""

from collections.abc import Sequence

from msgspec import inspect

from deskbell.copilot.booking_commands import (
    WHICH_ONE,
    ask_which,
    bookings_with_ids,
    move_step,
    narrowed,
    show_customer,
)
from deskbell.copilot.caller import Caller
from deskbell.copilot.diary_commands import clock_of, period_input, take_diary_step
from deskbell.copilot.exchanges import Answer, Exchange, Question
from deskbell.copilot.plans import Step
from deskbell.copilot.questions import kind_of
from deskbell.copilot.screen import latest_listing
from deskbell.copilot.sick_day import SICK_DAY, absence_answer
from deskbell.copilot.stepping import take_step
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.periods import Period

FREE_TEXT = ("text", "title", "query")
"""Fields whose value is the whole message, even if it reads like a command."""


async def answer_pick(caller: Caller, index: int, thread: Sequence[Exchange]) -> Answer | None:
    if not (listing := latest_listing(thread)):
        return None
    picked = listing.at(index)
    if listing.question and picked in listing.question.choices:
        return await take_step(caller, listing.question.choices[picked])
    if listing.kind == "customer":
        return await show_customer(caller, picked)
    return await take_step(caller, Step(f"view_{listing.kind}", {listing.kind: picked}))


async def answer_question(caller: Caller, question: Question, said: cc.StaffMessage) -> Answer | None:
    """None if the message is no answer to it."""
    if question.choices:
        return await _choose_booking(caller, question, said)
    if question.tool == SICK_DAY:
        if not (said.period.first or (said.staff and question.field == "staff")):
            return None
        return await absence_answer(caller, question.given | _absence_details(question, said))
    if question.tool == "move_booking" and question.field in ("day", "time"):
        return await _finish_move(caller, question, said)
    if question.field == "day" and question.tool in ("list_bookings", "find_times", "block_time"):
        is_a_day = said.period.first or said.period.unclear
        return await take_diary_step(caller, question.tool, said.period, question.given) if is_a_day else None
    value = _value(question, said)
    return (
        await take_step(caller, Step(question.tool, question.given | {question.field: value}))
        if value
        else None
    )


def _absence_details(question: Question, said: cc.StaffMessage) -> dict[str, object]:
    return period_input(said.period) | ({"staff": said.staff} if question.field == "staff" else {})


async def _choose_booking(caller: Caller, question: Question, said: cc.StaffMessage) -> Answer | None:
    if said.booking.pick is not None or said.booking == cc.BookingClues():
        return None
    found = await narrowed(caller, list(question.choices), said.booking)
    if len(found) == 1:
        return await take_step(caller, question.choices[str(found[0].id)])
    found = found or await bookings_with_ids(caller, list(question.choices))
    return ask_which(found, lambda booking: question.choices[str(booking.id)], WHICH_ONE) if found else None


async def _finish_move(caller: Caller, question: Question, said: cc.StaffMessage) -> Answer | None:
    found = await bookings_with_ids(caller, [str(question.given["booking"])])
    to = said.new_time.for_booking(found[0].told_start) if found else Period()
    return await take_step(caller, move_step(found[0], to, question.given)) if to != Period() else None


def _value(question: Question, said: cc.StaffMessage) -> object:
    tickets, period = said.tickets.references, said.period
    match question.field:
        case "ticket" | "other":
            return tickets[0] if len(tickets) == 1 else None
        case "tickets":
            return list(tickets)
        case "time" | "to_time":
            return period.minutes and clock_of(period.minutes[1])
        case "staff":
            return said.staff or said.text
        case "service":
            return said.service or said.text
    match kind := kind_of(question):
        case inspect.DateType():
            return period.first and period.first.isoformat()
        case inspect.LiteralType():
            return next((each for each in kind.values if str(each).lower() == said.text.lower()), None)
        case inspect.StrType():
            return said.text
    return None
