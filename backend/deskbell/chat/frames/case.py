"""The frame of a helpdesk case, and the ways into and out of one."""

from msgspec.structs import replace

from deskbell.chat.decision import ANSWERED, ANSWERED_OR_SUGGESTED, AnswerLookup, CaseMove, Decision
from deskbell.chat.frames.booking import picked_item
from deskbell.chat.state import ChatState
from deskbell.conversations.schemas import ModeChange, TicketDraft
from deskbell.flows import calls
from deskbell.helpdesk.engine import accepts_free_text
from deskbell.helpdesk.schemas import Case, CaseGoal
from deskbell.infra.errors import Unavailable
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands

VERDICT_STAGES = ("fix", "instruct", "verify")


class AgentUnavailable(Unavailable):
    kind = "agent-unavailable"


def _check_available(chat: ChatState) -> None:
    if not chat.helpdesk.enabled:
        raise AgentUnavailable(chat.words("agent_unavailable"))


def switch_on(chat: ChatState, goal: CaseGoal | None) -> Decision:
    _check_available(chat)
    pursuit = _pursue(chat, goal, chat.memory.problem) if goal else Decision()
    return replace(pursuit, mode_changes=_agent_mode_changes(chat))


def _agent_mode_changes(chat: ChatState) -> tuple[ModeChange, ...]:
    return ("switch_on",) if chat.conversation.mode == "ask" else ()


def switch_off(chat: ChatState) -> Decision:
    if chat.case:
        return Decision(case_move=CaseMove("cancel"))
    return Decision(mode_changes=("switch_off",) if chat.conversation.mode != "ask" else ())


def choose_option(chip: str, draft: TicketDraft | None = None) -> Decision:
    return Decision(
        case_move=CaseMove("cancel") if chip == "cancel_case" else CaseMove("choose", chip=chip, draft=draft)
    )


def _pursue(chat: ChatState, goal: CaseGoal, problem: str, *, unasked: bool = False) -> Decision:
    if chat.case and (chat.case.goal == goal or goal == "help"):
        return Decision()
    return Decision(case_move=CaseMove("pursue", goal, text=problem, unasked=unasked))


def start_case(chat: ChatState, commands: Commands) -> Decision | None:
    """None unless the message calls for a case. In Ask mode one is only offered."""
    asks, fault = (
        commands.find(c.Start, flow="ticket") or commands.find(c.Start, flow="help"),
        commands.find(c.Fault),
    )
    if chat.closed_case and _retracts_success(commands) and chat.helpdesk.enabled and not chat.flow.running:
        return Decision(case_move=CaseMove("reopen"), mode_changes=_agent_mode_changes(chat))
    if asks and not commands.text:
        _check_available(chat)
    is_trouble = fault or (commands.find(c.Report, outcome="failed") and not chat.case)
    if not chat.helpdesk.enabled or not (asks or is_trouble) or commands.find(c.SetService, described=False):
        return None
    goal: CaseGoal = "ticket" if asks and asks.flow == "ticket" else "help"
    problem = fault.words if fault else chat.memory.problem
    if chat.conversation.mode != "ask":
        return _pursue(chat, goal, problem, unasked=not asks and not chat.case)
    if not asks and not chat.flow.template.help_first:
        return None
    # "I need help with parking" is better answered than troubleshot.
    lookup = (
        AnswerLookup(commands.as_question, shown=(), wins=ANSWERED if asks else ANSWERED_OR_SUGGESTED)
        if goal == "help" and commands.text
        else None
    )
    return Decision(offers_agent=goal, lookup=lookup, problem=problem)


def _retracts_success(commands: Commands) -> bool:
    """Of a success. "No, that's all, thanks" does not."""
    is_content = commands.find(c.Report, outcome="solved") or any(
        each.kind in ("thanks", "bye", "praise") for each in commands.all(c.Chat)
    )
    return bool(commands.find(c.Report, outcome="failed") or (commands.has(c.Deny) and not is_content))


def decide(chat: ChatState, commands: Commands) -> Decision | None:
    case = chat.case
    assert case
    stop = commands.find(c.Cancel, for_now=False) or (
        not commands.has(c.WhichBooking) and commands.find(c.Start, flow="cancel")
    )
    if stop and stop.sure:
        return Decision(case_move=CaseMove("cancel"))
    if not chat.case_is_asking:
        solved = case.stage == "approval" and commands.find(c.Report, outcome="solved")
        if solved and solved.sure:
            return choose_option("case:solved")
        return Decision(recommends="cancel") if stop and not chat.flow.running else None
    books = commands.find(c.Start, flow="booking")
    if books and books.sure and case.stage != "review" and not commands.has(c.Fault):
        return None
    fault, question = commands.find(c.Fault), commands.find(c.Ask)
    problem = fault.words if fault else ""
    if commands.find(c.Start, flow="ticket") and case.goal == "help":
        return Decision(case_move=CaseMove("pursue", "ticket", text=problem))
    if chip := _matching_chip(chat, case, commands):
        lookup = AnswerLookup(replace(question, context=""), ANSWERED) if question and not fault else None
        return Decision(case_move=CaseMove("choose", chip=chip, text=problem), lookup=lookup)
    # What may mean "stop" is no verdict, and must not be written into a ticket.
    if stop and not fault:
        return Decision(recommends="cancel")
    return (
        _decide_without_verdict(commands)
        if case.stage in VERDICT_STAGES
        else _decide_free_text(case, commands)
    )


def _matching_chip(chat: ChatState, case: Case, commands: Commands) -> str | None:
    """Never File it: only a tap files."""
    offered, answer, yes = (
        [each.id for each in chat.case_chips],
        commands.find(c.SetAnswer, step=None),
        commands.find(c.Affirm),
    )
    choices = [each for each in offered if each.removeprefix("case:").isdigit()]
    if case.stage == "review":
        return None
    if answer and answer.option in offered:
        return answer.option
    if case.stage in VERDICT_STAGES:
        return _verdict_chip(case, commands)
    if case.stage == "consent":
        return "case:go" if yes and yes.sure else "case:decline" if commands.has(c.Deny) else None
    if by_place := picked_item(choices, commands):
        return by_place
    if commands.has(c.Fault, c.SetContact):
        return None
    if commands.has(c.Skip) and case.stage == "ask" and not accepts_free_text(case):
        return "case:unknown"
    if yes and len(choices) == 1 and "case:other" in offered:
        return choices[0]
    if (
        commands.has(c.Deny)
        or commands.find(c.Pick, which="others")
        or commands.find(c.Report, outcome="not_it")
    ):
        return next((each for each in ("case:other", "skip") if each in offered), None)
    return (
        "skip"
        if "skip" in offered and (commands.has(c.Skip) or commands.find(c.Chat, kind="file_it"))
        else None
    )


def _verdict_chip(case: Case, commands: Commands) -> str | None:
    """A bare yes is a success only to "Did that solve it?". To "Please try this" it may mean "I will"."""
    outcomes = {each.outcome: each for each in commands.all(c.Report)}
    success = outcomes.get("solved") or (commands.find(c.Affirm) if case.asked_outright else None)
    if "not_it" in outcomes and "failed" not in outcomes:
        return "case:failed" if case.stage == "verify" else "case:not_it"
    if "failed" in outcomes or (commands.has(c.Deny) and not outcomes):
        return None if success else "case:failed"
    return "case:solved" if success and success.sure else None


def _decide_without_verdict(commands: Commands) -> Decision:
    if commands.find(c.Report, outcome="trying") or commands.find(c.Chat, kind="wait"):
        return Decision(pauses=not commands.has(c.Ask))
    if question := commands.find(c.Ask):
        if not commands.find(c.Report, outcome="solved"):
            return Decision()
        return Decision(
            case_move=CaseMove("ask_if_solved"), lookup=AnswerLookup(replace(question, context=""))
        )
    is_understood = commands.has(c.Report, c.Affirm, c.Chat, c.Skip, c.Fault)
    return Decision(case_move=CaseMove("ask_if_solved"), missed=not is_understood)


def _decide_free_text(case: Case, commands: Commands) -> Decision:
    contact, told, question = (
        commands.find(c.SetContact),
        commands.find(c.SetAnswer, step=None, option=None),
        commands.find(c.Ask),
    )
    # An address inside the story of a problem may be anyone's.
    if contact and (
        case.stage == "contact" or (case.stage == "review" and not commands.has(c.Fault) and not contact.name)
    ):
        call = calls.UpdateLeadStatus(contact.name, contact.email, contact.phone, email_checked=True)
        return Decision(calls=[call], case_move=CaseMove("tell" if case.stage == "contact" else "review"))
    if (title := commands.find(c.Retitle)) and case.draft:
        return Decision(case_move=CaseMove("retitle", text=title.words))
    is_bare = (
        not commands.has(c.Fault)
        and commands.has(c.Affirm, c.Deny, c.Skip, c.Chat)
        and not commands.is_a_sentence
    )
    if any(each.kind in ("wait", "why_details", "bot") for each in commands.all(c.Chat)):
        return Decision()
    if case.stage == "review" and (
        is_bare or commands.find(c.Chat, kind="file_it") or commands.has(c.Affirm)
    ):
        return Decision()
    if question and not commands.has(c.Fault):
        if not accepts_free_text(case) or case.stage in ("contact", "review"):
            return Decision()
        # While diagnosing, a question may be their way of telling the problem.
        wins = ("fact",) if case.goal == "help" or case.stage == "problem" else ANSWERED
        return Decision(
            case_move=CaseMove("tell", text=commands.text), lookup=AnswerLookup(question, shown=(), wins=wins)
        )
    if is_bare and case.stage in ("problem", "clarify"):
        return (
            Decision(case_move=CaseMove("pursue", case.goal))
            if case.stage == "problem"
            else Decision(missed=True)
        )
    fault = commands.find(c.Fault) if case.stage == "problem" else None
    words = fault or told
    return Decision(case_move=CaseMove("tell", text=words.words if words else commands.text))
