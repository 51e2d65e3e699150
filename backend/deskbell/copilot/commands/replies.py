"""Handles a message that answers the copilot's question, or picks from a list that it showed."""

from collections.abc import Sequence

from msgspec import inspect

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.commands.bookings import (
    WHICH_ONE,
    answer_show_customer,
    ask_which_booking,
    build_move_step,
    filter_by_clues,
    format_minute,
    list_bookings_by_id,
    period_to_input,
    run_calendar_step,
)
from deskbell.copilot.commands.shown_results import find_latest_list
from deskbell.copilot.plans.sick_day import SICK_DAY, answer_absence
from deskbell.copilot.schemas import CopilotAnswer, CopilotExchange, CopilotQuestion, PlanStep
from deskbell.copilot.steps import asked_field_type, run_step
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.copilot_periods import RequestedPeriod

FREE_TEXT_FIELDS = ("text", "title", "query")
"""Fields whose value is the whole message, even if it reads like a command."""


async def answer_pick(
    caller: CopilotCaller, index: int, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    if not (listing := find_latest_list(thread)):
        return None
    picked = listing.id_at(index)
    if listing.question and picked in listing.question.choices:
        return await run_step(caller, listing.question.choices[picked])
    if listing.kind == "customer":
        return await answer_show_customer(caller, picked)
    return await run_step(caller, PlanStep(f"view_{listing.kind}", {listing.kind: picked}))


async def answer_question(
    caller: CopilotCaller, question: CopilotQuestion, said: cc.StaffMessage
) -> CopilotAnswer | None:
    """None if the message is no answer to it."""
    if question.choices:
        return await _choose_booking(caller, question, said)
    if question.tool == SICK_DAY:
        if not (said.period.first or (said.staff and question.field == "staff")):
            return None
        return await answer_absence(caller, question.given | _absence_details(question, said))
    if question.tool == "move_booking" and question.field in ("day", "time"):
        return await _finish_move(caller, question, said)
    if question.field == "day" and question.tool in ("list_bookings", "find_times", "block_time"):
        is_a_day = said.period.first or said.period.unclear
        return (
            await run_calendar_step(caller, question.tool, said.period, question.given) if is_a_day else None
        )
    value = _extract_field_value(question, said)
    return (
        await run_step(caller, PlanStep(question.tool, question.given | {question.field: value}))
        if value
        else None
    )


def _absence_details(question: CopilotQuestion, said: cc.StaffMessage) -> dict[str, object]:
    return period_to_input(said.period) | ({"staff": said.staff} if question.field == "staff" else {})


async def _choose_booking(
    caller: CopilotCaller, question: CopilotQuestion, said: cc.StaffMessage
) -> CopilotAnswer | None:
    if said.booking.pick is not None or said.booking == cc.BookingClues():
        return None
    found = await filter_by_clues(caller, list(question.choices), said.booking)
    if len(found) == 1:
        return await run_step(caller, question.choices[str(found[0].id)])
    found = found or await list_bookings_by_id(caller, list(question.choices))
    return (
        ask_which_booking(found, lambda booking: question.choices[str(booking.id)], WHICH_ONE)
        if found
        else None
    )


async def _finish_move(
    caller: CopilotCaller, question: CopilotQuestion, said: cc.StaffMessage
) -> CopilotAnswer | None:
    found = await list_bookings_by_id(caller, [str(question.given["booking"])])
    to = said.new_time.for_booking(found[0].customer_start) if found else RequestedPeriod()
    return (
        await run_step(caller, build_move_step(found[0], to, question.given))
        if to != RequestedPeriod()
        else None
    )


def _extract_field_value(question: CopilotQuestion, said: cc.StaffMessage) -> object:
    tickets, period = said.tickets.references, said.period
    match question.field:
        case "ticket" | "other":
            return tickets[0] if len(tickets) == 1 else None
        case "tickets":
            return list(tickets)
        case "time" | "to_time":
            return period.minutes and format_minute(period.minutes[1])
        case "staff":
            return said.staff or said.text
        case "service":
            return said.service or said.text
    match kind := asked_field_type(question):
        case inspect.DateType():
            return period.first and period.first.isoformat()
        case inspect.LiteralType():
            return next((each for each in kind.values if str(each).lower() == said.text.lower()), None)
        case inspect.StrType():
            return said.text
    return None
