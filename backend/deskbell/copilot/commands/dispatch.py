"""Sends the trained reader's command to its handler. Every write becomes a draft."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller, LLMRequired
from deskbell.copilot.commands.bookings import (
    answer_calendar_command,
    answer_change_booking,
    answer_find_booking,
    answer_find_customer,
    period_to_input,
)
from deskbell.copilot.commands.replies import FREE_TEXT_FIELDS, answer_pick, answer_question
from deskbell.copilot.commands.shown_results import find_latest_list, last_shown_ids
from deskbell.copilot.plans.sick_day import answer_absence
from deskbell.copilot.schemas import CopilotAnswer, CopilotExchange, PlanStep
from deskbell.copilot.steps import run_step
from deskbell.understanding import commands as c
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.context import Candidate, ReaderContext
from deskbell.understanding.reading import LIKELY

WHAT_TO_CHANGE = "Say what to change, such as “set T-4 to P2” or “close T-4”."

HELP = (
    "I work on tickets, bookings and knowledge. Try “show T-12”, “list escalated tickets”, “set T-4 to P1”, "
    "“what’s on tomorrow?”, “find Mia”, “move Mia to Friday 3pm”, “search the wiki for refunds” "
    "or “Ana is ill on Tuesday”."
)
NOT_UNDERSTOOD = f"I didn’t follow that. With no language model, I know only the common requests.\n\n{HELP}"

_UNSUPPORTED = {
    "book": "I can’t make a booking. Add it on the Calendar page.",
    "undo": "I can’t undo, but I can change it back, such as with “reopen T-4”.",
    "figures": "I don’t add up figures. Try the Reports page.",
    "several": "With no language model, I do one thing at a time. Ask for each in a message of its own.",
}


def _build_step(tool: str, **given: object) -> PlanStep:
    return PlanStep(tool, {name: value for name, value in given.items() if value})


def _resolve_tickets(clues: cc.TicketClues, thread: Sequence[CopilotExchange]) -> list[str]:
    if clues.references:
        return list(clues.references)
    if clues.pick is not None:
        listing = find_latest_list(thread, "ticket")
        return [listing.id_at(clues.pick)] if listing else []
    shown = last_shown_ids(thread, "ticket")
    return shown if len(shown) == 1 else []


async def answer_ticket_command(
    caller: CopilotCaller, command: cc.TicketCommand, thread: Sequence[CopilotExchange]
) -> CopilotAnswer:
    tickets = _resolve_tickets(command.which, thread)
    # Of several, none is chosen: which one is asked.
    ticket = tickets[0] if len(tickets) == 1 else None
    match command:
        case cc.UpdateTicket(status=None, priority=None):
            return CopilotAnswer("none", WHAT_TO_CHANGE)
        case cc.UpdateTicket(_, status, priority) if len(tickets) > 1:
            step = _build_step("bulk_update_tickets", tickets=tickets, status=status, priority=priority)
        case cc.UpdateTicket(_, status, priority):
            step = _build_step("update_ticket", ticket=ticket, status=status, priority=priority)
        case cc.AssignTicket(_, assignee) if assignee and len(tickets) > 1:
            step = _build_step("bulk_update_tickets", tickets=tickets, assignee=assignee)
        case cc.AssignTicket(_, assignee):
            step = _build_step("assign_ticket", ticket=ticket, assignee=assignee)
        case cc.CommentOnTicket(_, text):
            step = _build_step("comment_on_ticket", ticket=ticket, text=text)
        case _:
            step = _build_step("view_ticket", ticket=ticket)
    return await run_step(caller, step)


def build_list_step(command: cc.ListTickets | cc.SearchTickets) -> PlanStep:
    since, until = (day and day.isoformat() for day in (command.period.first, command.period.last))
    if isinstance(command, cc.SearchTickets):
        return _build_step("search_tickets", query=command.query, since=since, until=until)
    status, priority, assignee = command.status, command.priority, command.assignee
    return _build_step(
        "list_tickets", status=status, priority=priority, assignee=assignee, since=since, until=until
    )


def build_reader_context(caller: CopilotCaller) -> ReaderContext:
    business = caller.business
    people = [calendar.person for calendar in business.calendars if calendar.person]
    return ReaderContext(
        now=caller.now.astimezone(business.zone).replace(tzinfo=None),
        zone=business.zone,
        locale=business.profile.locale,
        expecting="copilot",
        staff=tuple(Candidate(str(each.key), (each.name, *each.aliases)) for each in people),
        services=tuple(
            Candidate(str(each.key), (each.name, *each.aliases), each.asked_as, each.description or "")
            for each in business.services.values()
        ),
    )


async def answer_if_sure(
    caller: CopilotCaller, said: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    """For what needs no language model: a reply to the last answer, or a sure and whole command."""
    last, command = thread[-1] if thread else CopilotAnswer("none"), said.command
    is_sure = bool(command and command.sure)
    if text := _small_talk_reply(said, last):
        return CopilotAnswer("none", text)
    question = last.question
    may_reply = question and (question.field in FREE_TEXT_FIELDS or said.is_only_details or not command)
    if question and may_reply and (answer := await answer_question(caller, question, said)):
        return answer
    if not command and said.booking.pick is not None and not _is_awaiting_approval(last, "plan"):
        return await answer_pick(caller, said.booking.pick, thread) if said.is_only_details else None
    answer = await _dispatch_command(caller, said, thread) if is_sure else None
    # A model may find in the thread what the reader could not, and need not ask.
    is_stuck = answer and (answer.path == "none" or (answer.question and not answer.question.choices))
    return None if is_stuck and caller.has_llm and not isinstance(command, cc.Unsupported) else answer


async def answer_without_llm(
    caller: CopilotCaller, said: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    """For when no language model answers: the likeliest reading, or else what the knowledge has on it."""
    if answer := await _dispatch_command(caller, said, thread):
        if said.left_out:
            text = f"I left out “{said.left_out}”. {LLMRequired()} {answer.text}"
            return replace(answer, text=text.strip())
        return answer
    if isinstance(said.command, c.Affirm | c.Deny | c.Cancel):
        return CopilotAnswer("none", "To accept, discard or stop something, use its card.")
    if said.booking.pick is not None and (answer := await answer_pick(caller, said.booking.pick, thread)):
        return answer
    answer = await run_step(caller, PlanStep("search_knowledge", {"query": said.text}))
    return answer if answer.results and answer.results[0].data["confidence"] >= LIKELY else None


def _is_awaiting_approval(last: CopilotAnswer, *kinds: str) -> bool:
    return any(plan.status == "proposed" and plan.kind in kinds for plan in last.plans)


def _small_talk_reply(said: cc.StaffMessage, last: CopilotAnswer) -> str | None:
    is_a_value = last.question and last.question.field in FREE_TEXT_FIELDS
    match said.command:
        case c.Command(sure=False) if is_a_value:
            return None
        case c.Cancel() | c.Deny() if last.question and (is_a_value or said.booking == cc.BookingClues()):
            return "All right, I’ve dropped that."
        case c.Affirm() if _is_awaiting_approval(last, "plan", "draft"):
            return "Use the button on the card, so that your yes is for exactly what it shows."
        case c.Chat(kind) if not is_a_value:
            return "You’re welcome." if kind == "thanks" else HELP
    return None


async def _dispatch_command(
    caller: CopilotCaller, said: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    match command := said.command:
        case cc.FindCustomer(None) if said.booking.pick is not None:
            return await answer_pick(caller, said.booking.pick, thread)
        case cc.FindCustomer(query):
            return await answer_find_customer(caller, query)
        case cc.FindBooking():
            return await answer_find_booking(caller, command, thread)
        case cc.MoveBooking() | cc.CancelBooking():
            return await answer_change_booking(caller, command, thread)
        case cc.ReportAbsence(period, staff):
            return await answer_absence(caller, period_to_input(period) | ({"staff": staff} if staff else {}))
        case cc.DiaryCommand():
            return await answer_calendar_command(caller, command)
        case cc.TicketCommand():
            return await answer_ticket_command(caller, command, thread)
        case cc.ListTickets() | cc.SearchTickets():
            return await run_step(caller, build_list_step(command))
        case cc.CreateTicket(title):
            return await run_step(caller, PlanStep("create_ticket", {"title": title} if title else {}))
        case cc.SearchKnowledge(query):
            return await run_step(caller, PlanStep("search_knowledge", {"query": query}))
        case cc.Unsupported(what):
            return CopilotAnswer("none", _UNSUPPORTED[what])
    return None
