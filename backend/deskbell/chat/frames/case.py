"""The frame of a helpdesk case, and the ways into and out of one."""

from msgspec.structs import replace

from deskbell.chat.decision import ANSWERED, ANSWERED_OR_SUGGESTED, AnswerLookup, CaseAction, Decision
from deskbell.chat.frames.booking import chat_kinds, picked_item
from deskbell.chat.state import ChatState
from deskbell.conversations.schemas import ModeChange, TicketDraft
from deskbell.flows import calls
from deskbell.helpdesk.engine import accepts_free_text
from deskbell.helpdesk.schemas import Case, CaseGoal
from deskbell.infra.errors import Unavailable
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands

VERDICT_STAGES = ("fix", "instruct", "verify", "exhausted")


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
        return Decision(case_action=CaseAction("cancel"))
    return Decision(mode_changes=("switch_off",) if chat.conversation.mode != "ask" else ())


def choose_option(chip: str, draft: TicketDraft | None = None) -> Decision:
    move = CaseAction("cancel") if chip == "cancel_case" else CaseAction("choose", chip=chip, draft=draft)
    return Decision(case_action=move)


def _pursue(chat: ChatState, goal: CaseGoal, problem: str, *, unasked: bool = False) -> Decision:
    if chat.case and (chat.case.goal == goal or goal == "help"):
        return Decision()
    return Decision(case_action=CaseAction("start", goal, text=problem, unasked=unasked))


def start_case(chat: ChatState, commands: Commands) -> Decision | None:
    """Starts a case if the message calls for one. In Ask mode it is only offered."""
    asks = commands.find(c.Start, flow="ticket") or commands.find(c.Start, flow="help")
    fault = commands.find(c.Fault)
    if chat.closed_case and _retracts_success(commands) and chat.helpdesk.enabled and not chat.flow.running:
        return Decision(case_action=CaseAction("reopen"), mode_changes=_agent_mode_changes(chat))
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
    overriding_outcomes = ANSWERED if asks else ANSWERED_OR_SUGGESTED
    lookup = (
        AnswerLookup(commands.as_question, (), overriding_outcomes)
        if goal == "help" and commands.text
        else None
    )
    return Decision(offers_agent=goal, lookup=lookup, problem=problem)


def _retracts_success(commands: Commands) -> bool:
    """Whether the visitor takes back that a fix worked. A no with thanks or a goodbye does not."""
    is_content = commands.find(c.Report, outcome="solved") or chat_kinds(commands) & {
        "thanks",
        "bye",
        "praise",
    }
    return bool(commands.find(c.Report, outcome="failed") or (commands.has(c.Deny) and not is_content))


def decide(chat: ChatState, commands: Commands) -> Decision | None:
    case = chat.case
    assert case
    cancels = None if commands.has(c.WhichBooking) else commands.find(c.Start, flow="cancel")
    stop = commands.find(c.Cancel, for_now=False) or cancels
    if stop and stop.sure:
        return Decision(case_action=CaseAction("cancel"))
    if not chat.case_is_asking:
        solved = case.stage == "approval" and commands.find(c.Report, outcome="solved")
        if solved and solved.sure:
            return choose_option("case:solved")
        return Decision(recommends="cancel") if stop and not chat.flow.running else None
    books = commands.find(c.Start, flow="booking")
    if books and books.sure and case.stage != "review" and not commands.has(c.Fault):
        return None
    fault = commands.find(c.Fault)
    question = commands.find(c.Ask)
    problem = fault.words if fault else ""
    if commands.find(c.Start, flow="ticket") and case.goal == "help":
        return Decision(case_action=CaseAction("start", "ticket", text=problem))
    if case.stage == "exhausted" and not case.asked_outright:
        return _decide_ticket_or_person(commands)
    if chip := _matching_chip(chat, case, commands):
        lookup = AnswerLookup(replace(question, context=""), ANSWERED) if question and not fault else None
        return Decision(case_action=CaseAction("choose", chip=chip, text=problem), lookup=lookup)
    # What may mean "stop" is no verdict, and must not be written into a ticket.
    if stop and not fault:
        return Decision(recommends="cancel")
    if case.stage in VERDICT_STAGES:
        return _decide_without_verdict(commands)
    return _decide_free_text(case, commands)


def _decide_ticket_or_person(commands: Commands) -> Decision:
    """A yes is for the draft. A request for a person is met as it is in any frame."""
    if solved := commands.find(c.Report, outcome="solved"):
        return (
            choose_option("case:solved") if solved.sure else Decision(case_action=CaseAction("ask_if_solved"))
        )
    if fault := commands.find(c.Fault):
        return Decision(case_action=CaseAction("add_message", text=fault.words))
    if commands.has(c.Report, c.Ask, c.Handoff):
        return Decision()
    if commands.has(c.Affirm):
        return choose_option("create_ticket")
    if commands.has(c.Deny):
        return choose_option("cancel_case")
    return Decision(not_understood=not commands.has(c.Chat))


def _matching_chip(chat: ChatState, case: Case, commands: Commands) -> str | None:
    """The chip of the case's question that the words mean. Never the one that files: only a tap does."""
    offered = [each.id for each in chat.case_chips]
    answer = commands.find(c.SetAnswer, step=None)
    yes = commands.find(c.Affirm)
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
    wants_another = commands.find(c.Pick, which="others") or commands.find(c.Report, outcome="not_it")
    if wants_another or commands.has(c.Deny):
        return next((each for each in ("case:other", "skip") if each in offered), None)
    skips = commands.has(c.Skip) or commands.find(c.Chat, kind="file_it")
    return "skip" if skips and "skip" in offered else None


def _verdict_chip(case: Case, commands: Commands) -> str | None:
    """The chip for the visitor's verdict on a fix. A bare yes counts only if they were asked outright."""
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
        lookup = AnswerLookup(replace(question, context=""))
        return Decision(case_action=CaseAction("ask_if_solved"), lookup=lookup)
    is_understood = commands.has(c.Report, c.Affirm, c.Chat, c.Skip, c.Fault)
    return Decision(case_action=CaseAction("ask_if_solved"), not_understood=not is_understood)


def _decide_free_text(case: Case, commands: Commands) -> Decision:
    contact = commands.find(c.SetContact)
    fault = commands.find(c.Fault)
    # An address inside the story of a problem may be anyone's.
    if contact and (case.stage == "contact" or (case.stage == "review" and not fault and not contact.name)):
        call = calls.UpdateLeadStatus(contact.name, contact.email, contact.phone, email_checked=True)
        return Decision(
            calls=[call], case_action=CaseAction("add_message" if case.stage == "contact" else "review")
        )
    if (title := commands.find(c.Retitle)) and case.draft:
        return Decision(case_action=CaseAction("retitle", text=title.words))
    kinds = chat_kinds(commands)
    if kinds & {"wait", "why_details", "bot"}:
        return Decision()
    is_bare = not fault and commands.has(c.Affirm, c.Deny, c.Skip, c.Chat) and not commands.is_a_sentence
    if case.stage == "review" and (is_bare or "file_it" in kinds or commands.has(c.Affirm)):
        return Decision()
    if (question := commands.find(c.Ask)) and not fault:
        if not accepts_free_text(case) or case.stage in ("contact", "review"):
            return Decision()
        # While diagnosing, a question may be their way of telling the problem.
        overriding_outcomes = ("fact",) if case.goal == "help" or case.stage == "problem" else ANSWERED
        lookup = AnswerLookup(question, shown=(), overriding_outcomes=overriding_outcomes)
        return Decision(case_action=CaseAction("add_message", text=commands.text), lookup=lookup)
    if is_bare and case.stage == "problem":
        return Decision(case_action=CaseAction("start", case.goal))
    if is_bare and case.stage == "clarify":
        return Decision(not_understood=True)
    told = fault if fault and case.stage == "problem" else commands.find(c.SetAnswer, step=None, option=None)
    return Decision(case_action=CaseAction("add_message", text=told.words if told else commands.text))
