"""Answers a message from the trained reader's command, with no language model. Every write is a draft."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.copilot.booking_commands import change_booking, find_booking, find_customer
from deskbell.copilot.caller import Caller, NeedsModel
from deskbell.copilot.diary_commands import period_input, run_diary_command
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.plans import Step
from deskbell.copilot.replies import FREE_TEXT, answer_pick, answer_question
from deskbell.copilot.sick_day import absence_answer
from deskbell.copilot.stepping import take_step
from deskbell.copilot.ticket_commands import listing_step, run_ticket_command
from deskbell.understanding import commands as c
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.context import Candidate, Context
from deskbell.understanding.reading import LIKELY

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


def context_for(caller: Caller) -> Context:
    business = caller.business
    people = [calendar.person for calendar in business.calendars if calendar.person]
    return Context(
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


async def answer_if_sure(caller: Caller, said: cc.StaffMessage, thread: Sequence[Exchange]) -> Answer | None:
    """For what needs no language model: a reply to the last answer, or a sure and whole command."""
    last, command = thread[-1] if thread else Answer("none"), said.command
    is_sure = bool(command and command.sure)
    if text := _small_talk(said, last):
        return Answer("none", text)
    question = last.question
    may_reply = question and (question.field in FREE_TEXT or said.is_only_details or not command)
    if question and may_reply and (answer := await answer_question(caller, question, said)):
        return answer
    if not command and said.booking.pick is not None and not _waits_for_approval(last, "plan"):
        return await answer_pick(caller, said.booking.pick, thread) if said.is_only_details else None
    answer = await _run(caller, said, thread) if is_sure else None
    # A model may find in the thread what the reader could not, and need not ask.
    is_stuck = answer and (answer.path == "none" or (answer.question and not answer.question.choices))
    return None if is_stuck and caller.has_model and not isinstance(command, cc.Unsupported) else answer


async def best_answer(caller: Caller, said: cc.StaffMessage, thread: Sequence[Exchange]) -> Answer | None:
    """For when no language model answers: the likeliest reading, or else what the knowledge has on it."""
    if answer := await _run(caller, said, thread):
        if said.left_out:
            text = f"I left out “{said.left_out}”. {NeedsModel()} {answer.text}"
            return replace(answer, text=text.strip())
        return answer
    if isinstance(said.command, c.Affirm | c.Deny | c.Cancel):
        return Answer("none", "To accept, discard or stop something, use its card.")
    if said.booking.pick is not None and (answer := await answer_pick(caller, said.booking.pick, thread)):
        return answer
    answer = await take_step(caller, Step("search_knowledge", {"query": said.text}))
    return answer if answer.results and answer.results[0].data["confidence"] >= LIKELY else None


def _waits_for_approval(last: Answer, *kinds: str) -> bool:
    return any(plan.status == "proposed" and plan.kind in kinds for plan in last.plans)


def _small_talk(said: cc.StaffMessage, last: Answer) -> str | None:
    is_a_value = last.question and last.question.field in FREE_TEXT
    match said.command:
        case c.Command(sure=False) if is_a_value:
            return None
        case c.Cancel() | c.Deny() if last.question and (is_a_value or said.booking == cc.BookingClues()):
            return "All right, I’ve dropped that."
        case c.Affirm() if _waits_for_approval(last, "plan", "draft"):
            return "Use the button on the card, so that your yes is for exactly what it shows."
        case c.Chat(kind) if not is_a_value:
            return "You’re welcome." if kind == "thanks" else HELP
    return None


async def _run(caller: Caller, said: cc.StaffMessage, thread: Sequence[Exchange]) -> Answer | None:
    match command := said.command:
        case cc.FindCustomer(None) if said.booking.pick is not None:
            return await answer_pick(caller, said.booking.pick, thread)
        case cc.FindCustomer(query):
            return await find_customer(caller, query)
        case cc.FindBooking():
            return await find_booking(caller, command, thread)
        case cc.MoveBooking() | cc.CancelBooking():
            return await change_booking(caller, command, thread)
        case cc.ReportAbsence(period, staff):
            return await absence_answer(caller, period_input(period) | ({"staff": staff} if staff else {}))
        case cc.DiaryCommand():
            return await run_diary_command(caller, command)
        case cc.TicketCommand():
            return await run_ticket_command(caller, command, thread)
        case cc.ListTickets() | cc.SearchTickets():
            return await take_step(caller, listing_step(command))
        case cc.CreateTicket(title):
            return await take_step(caller, Step("create_ticket", {"title": title} if title else {}))
        case cc.SearchKnowledge(query):
            return await take_step(caller, Step("search_knowledge", {"query": query}))
        case cc.Unsupported(what):
            return Answer("none", _UNSUPPORTED[what])
    return None
