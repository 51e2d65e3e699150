"""Sends the trained reader's command, or a reply to a question, to its handler. Writes become drafts."""

from collections.abc import Sequence

from msgspec import inspect
from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller, LLMRequired
from deskbell.copilot.commands import bookings
from deskbell.copilot.commands.bookings import find_latest_list, last_shown_ids
from deskbell.copilot.plans.sick_day import SICK_DAY, answer_absence
from deskbell.copilot.schemas import CopilotAnswer, CopilotExchange, CopilotQuestion, PlanStep
from deskbell.copilot.steps import asked_field_type, run_step
from deskbell.understanding import commands as c
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.context import Candidate, ReaderContext
from deskbell.understanding.reading import LIKELY

FREE_TEXT_FIELDS = ("text", "title", "query")
"""Fields whose value is the whole message, even if it reads like a command."""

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


def _build_step(tool: str, **fields: object) -> PlanStep:
    return PlanStep(tool, {name: value for name, value in fields.items() if value})


def _resolve_tickets(clues: cc.TicketClues, thread: Sequence[CopilotExchange]) -> list[str]:
    if clues.references:
        return list(clues.references)
    if clues.pick is not None:
        listing = find_latest_list(thread, "ticket")
        return [listing.id_at(clues.pick)] if listing else []
    shown = last_shown_ids(thread, "ticket")
    return shown if len(shown) == 1 else []


async def _answer_ticket_command(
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


def _build_list_step(command: cc.ListTickets | cc.SearchTickets) -> PlanStep:
    since, until = (day and day.isoformat() for day in (command.period.first, command.period.last))
    if isinstance(command, cc.SearchTickets):
        return _build_step("search_tickets", query=command.query, since=since, until=until)
    filters = {"status": command.status, "priority": command.priority, "assignee": command.assignee}
    return _build_step("list_tickets", **filters, since=since, until=until)


async def _answer_pick(
    caller: CopilotCaller, index: int, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    if not (listing := find_latest_list(thread)):
        return None
    picked = listing.id_at(index)
    if listing.question and picked in listing.question.choices:
        return await run_step(caller, listing.question.choices[picked])
    if listing.kind == "customer":
        return await bookings.answer_show_customer(caller, picked)
    return await run_step(caller, PlanStep(f"view_{listing.kind}", {listing.kind: picked}))


async def _answer_question(
    caller: CopilotCaller, question: CopilotQuestion, message: cc.StaffMessage
) -> CopilotAnswer | None:
    """Handles a reply to the copilot's question. Returns None if the message does not answer it."""
    if question.choices:
        return await bookings.answer_which_booking(caller, question, message.booking)
    if question.tool == SICK_DAY:
        if not (message.period.first or (message.staff and question.field == "staff")):
            return None
        staff = {"staff": message.staff} if question.field == "staff" else {}
        return await answer_absence(caller, question.given | bookings.period_to_input(message.period) | staff)
    if question.tool == "move_booking" and question.field in ("day", "time"):
        return await bookings.answer_new_time(caller, question, message)
    if question.field == "day" and question.tool in ("list_bookings", "find_times", "block_time"):
        if not (message.period.first or message.period.unclear):
            return None
        return await bookings.run_calendar_step(caller, question.tool, message.period, question.given)
    if value := _extract_field_value(question, message):
        return await run_step(caller, PlanStep(question.tool, question.given | {question.field: value}))
    return None


def _extract_field_value(question: CopilotQuestion, message: cc.StaffMessage) -> object:
    tickets, period = message.tickets.references, message.period
    match question.field:
        case "ticket" | "other":
            return tickets[0] if len(tickets) == 1 else None
        case "tickets":
            return list(tickets)
        case "time" | "to_time":
            return period.minutes and bookings.format_minute(period.minutes[1])
        case "staff":
            return message.staff or message.text
        case "service":
            return message.service or message.text
    match kind := asked_field_type(question):
        case inspect.DateType():
            return period.first and period.first.isoformat()
        case inspect.LiteralType():
            return next((each for each in kind.values if str(each).lower() == message.text.lower()), None)
        case inspect.StrType():
            return message.text
    return None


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
    caller: CopilotCaller, message: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    """Answers what needs no LLM: a reply to the last answer, or a sure and complete command."""
    last, command = thread[-1] if thread else CopilotAnswer("none"), message.command
    is_sure = bool(command and command.sure)
    if text := _small_talk_reply(message, last):
        return CopilotAnswer("none", text)
    question = last.question
    may_reply = question and (question.field in FREE_TEXT_FIELDS or message.is_only_details or not command)
    if question and may_reply and (answer := await _answer_question(caller, question, message)):
        return answer
    if not command and message.booking.pick is not None and not _is_awaiting_approval(last, "plan"):
        return await _answer_pick(caller, message.booking.pick, thread) if message.is_only_details else None
    answer = await _dispatch_command(caller, message, thread) if is_sure else None
    # The LLM may find in the thread what the reader could not, and need not ask.
    is_stuck = answer and (answer.path == "none" or (answer.question and not answer.question.choices))
    return None if is_stuck and caller.has_llm and not isinstance(command, cc.Unsupported) else answer


async def answer_without_llm(
    caller: CopilotCaller, message: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    """Answers with the likeliest command, or else with what the knowledge has on the message."""
    if answer := await _dispatch_command(caller, message, thread):
        if message.left_out:
            text = f"I left out “{message.left_out}”. {LLMRequired()} {answer.text}"
            return replace(answer, text=text.strip())
        return answer
    if isinstance(message.command, c.Affirm | c.Deny | c.Cancel):
        return CopilotAnswer("none", "To accept, discard or stop something, use its card.")
    if message.booking.pick is not None and (
        answer := await _answer_pick(caller, message.booking.pick, thread)
    ):
        return answer
    answer = await run_step(caller, PlanStep("search_knowledge", {"query": message.text}))
    return answer if answer.results and answer.results[0].data["confidence"] >= LIKELY else None


def _is_awaiting_approval(last: CopilotAnswer, *kinds: str) -> bool:
    return any(plan.status == "proposed" and plan.kind in kinds for plan in last.plans)


def _small_talk_reply(message: cc.StaffMessage, last: CopilotAnswer) -> str | None:
    is_a_value = last.question and last.question.field in FREE_TEXT_FIELDS
    match message.command:
        case c.Command(sure=False) if is_a_value:
            return None
        case c.Cancel() | c.Deny() if last.question and (is_a_value or message.booking == cc.BookingClues()):
            return "All right, I’ve dropped that."
        case c.Affirm() if _is_awaiting_approval(last, "plan", "draft"):
            return "Use the button on the card, so that your yes is for exactly what it shows."
        case c.Chat(kind) if not is_a_value:
            return "You’re welcome." if kind == "thanks" else HELP
    return None


async def _dispatch_command(
    caller: CopilotCaller, message: cc.StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer | None:
    match command := message.command:
        case cc.FindCustomer(None) if message.booking.pick is not None:
            return await _answer_pick(caller, message.booking.pick, thread)
        case cc.FindCustomer(query):
            return await bookings.answer_find_customer(caller, query)
        case cc.FindBooking():
            return await bookings.answer_find_booking(caller, command, thread)
        case cc.MoveBooking() | cc.CancelBooking():
            return await bookings.answer_change_booking(caller, command, thread)
        case cc.ReportAbsence(period, staff):
            return await answer_absence(
                caller, bookings.period_to_input(period) | ({"staff": staff} if staff else {})
            )
        case cc.CalendarCommand():
            return await bookings.answer_calendar_command(caller, command)
        case cc.TicketCommand():
            return await _answer_ticket_command(caller, command, thread)
        case cc.ListTickets() | cc.SearchTickets():
            return await run_step(caller, _build_list_step(command))
        case cc.CreateTicket(title):
            return await run_step(caller, _build_step("create_ticket", title=title))
        case cc.SearchKnowledge(query):
            return await run_step(caller, PlanStep("search_knowledge", {"query": query}))
        case cc.Unsupported(what):
            return CopilotAnswer("none", _UNSUPPORTED[what])
    return None
