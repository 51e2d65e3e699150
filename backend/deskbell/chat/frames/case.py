"""The frame of a helpdesk case, and the ways into and out of one."""

from msgspec.structs import replace

from deskbell.chat.decision import FOUND, FOUND_OR_NEAR, CaseMove, Decision, Lookup
from deskbell.chat.frames.booking import picked
from deskbell.chat.memory import Chat
from deskbell.conversations.messages import Draft
from deskbell.conversations.modes import Change
from deskbell.flows import calls
from deskbell.helpdesk.case import Case, Goal
from deskbell.helpdesk.engine import takes_any_words
from deskbell.infra.errors import Unavailable
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands

AWAITING_A_VERDICT = ("fix", "instruct", "verify")


class AgentUnavailable(Unavailable):
    kind = "agent-unavailable"


def _check_available(chat: Chat) -> None:
    if not chat.helpdesk.enabled:
        raise AgentUnavailable(chat.words("agent_unavailable"))


def switch_on(chat: Chat, goal: Goal | None) -> Decision:
    _check_available(chat)
    pursuit = _pursue(chat, goal, chat.memory.problem) if goal else Decision()
    return replace(pursuit, mode_changes=_to_agent(chat))


def _to_agent(chat: Chat) -> tuple[Change, ...]:
    return ("switch_on",) if chat.conversation.mode == "ask" else ()


def switch_off(chat: Chat) -> Decision:
    if chat.case:
        return Decision(case_move=CaseMove("cancel"))
    return Decision(mode_changes=("switch_off",) if chat.conversation.mode != "ask" else ())


def choose(chip: str, draft: Draft | None = None) -> Decision:
    return Decision(
        case_move=CaseMove("cancel") if chip == "cancel_case" else CaseMove("choose", chip=chip, draft=draft)
    )


def _pursue(chat: Chat, goal: Goal, problem: str, *, unasked: bool = False) -> Decision:
    if chat.case and (chat.case.goal == goal or goal == "help"):
        return Decision()
    return Decision(case_move=CaseMove("pursue", goal, text=problem, unasked=unasked))


def begin(chat: Chat, said: Commands) -> Decision | None:
    """None unless the message calls for a case. In Ask mode one is only offered."""
    asks, fault = said.find(c.Start, flow="ticket") or said.find(c.Start, flow="help"), said.find(c.Fault)
    if chat.closed_case and _takes_it_back(said) and chat.helpdesk.enabled and not chat.flow.running:
        return Decision(case_move=CaseMove("reopen"), mode_changes=_to_agent(chat))
    if asks and not said.text:
        _check_available(chat)
    is_trouble = fault or (said.find(c.Report, outcome="failed") and not chat.case)
    if not chat.helpdesk.enabled or not (asks or is_trouble) or said.find(c.SetService, described=False):
        return None
    goal: Goal = "ticket" if asks and asks.flow == "ticket" else "help"
    problem = fault.words if fault else chat.memory.problem
    if chat.conversation.mode != "ask":
        return _pursue(chat, goal, problem, unasked=not asks and not chat.case)
    if not asks and not chat.flow.template.help_first:
        return None
    # "I need help with parking" is better answered than troubleshot.
    lookup = (
        Lookup(said.as_question, shown=(), wins=FOUND if asks else FOUND_OR_NEAR)
        if goal == "help" and said.text
        else None
    )
    return Decision(offers_agent=goal, lookup=lookup, problem=problem)


def _takes_it_back(said: Commands) -> bool:
    """Of a success. "No, that's all, thanks" does not."""
    is_content = said.find(c.Report, outcome="solved") or any(
        each.kind in ("thanks", "bye", "praise") for each in said.all(c.Chat)
    )
    return bool(said.find(c.Report, outcome="failed") or (said.has(c.Deny) and not is_content))


def decide(chat: Chat, said: Commands) -> Decision | None:
    case = chat.case
    assert case
    stop = said.find(c.Cancel, for_now=False) or (
        not said.has(c.WhichBooking) and said.find(c.Start, flow="cancel")
    )
    if stop and stop.sure:
        return Decision(case_move=CaseMove("cancel"))
    if not chat.case_is_asking:
        solved = case.stage == "approval" and said.find(c.Report, outcome="solved")
        if solved and solved.sure:
            return choose("case:solved")
        return Decision(recommends="cancel") if stop and not chat.flow.running else None
    books = said.find(c.Start, flow="booking")
    if books and books.sure and case.stage != "review" and not said.has(c.Fault):
        return None
    fault, question = said.find(c.Fault), said.find(c.Ask)
    problem = fault.words if fault else ""
    if said.find(c.Start, flow="ticket") and case.goal == "help":
        return Decision(case_move=CaseMove("pursue", "ticket", text=problem))
    if chip := _chip_meant(chat, case, said):
        lookup = Lookup(replace(question, context=""), FOUND) if question and not fault else None
        return Decision(case_move=CaseMove("choose", chip=chip, text=problem), lookup=lookup)
    # What may mean "stop" is no verdict, and must not be written into a ticket.
    if stop and not fault:
        return Decision(recommends="cancel")
    return _without_a_verdict(said) if case.stage in AWAITING_A_VERDICT else _in_own_words(case, said)


def _chip_meant(chat: Chat, case: Case, said: Commands) -> str | None:
    """Never File it: only a tap files."""
    offered, answer, yes = (
        [each.id for each in chat.case_chips],
        said.find(c.SetAnswer, step=None),
        said.find(c.Affirm),
    )
    choices = [each for each in offered if each.removeprefix("case:").isdigit()]
    if case.stage == "review":
        return None
    if answer and answer.option in offered:
        return answer.option
    if case.stage in AWAITING_A_VERDICT:
        return _verdict(case, said)
    if case.stage == "consent":
        return "case:go" if yes and yes.sure else "case:decline" if said.has(c.Deny) else None
    if by_place := picked(choices, said):
        return by_place
    if said.has(c.Fault, c.SetContact):
        return None
    if said.has(c.Skip) and case.stage == "ask" and not takes_any_words(case):
        return "case:unknown"
    if yes and len(choices) == 1 and "case:other" in offered:
        return choices[0]
    if said.has(c.Deny) or said.find(c.Pick, which="others") or said.find(c.Report, outcome="not_it"):
        return next((each for each in ("case:other", "skip") if each in offered), None)
    return "skip" if "skip" in offered and (said.has(c.Skip) or said.find(c.Chat, kind="file_it")) else None


def _verdict(case: Case, said: Commands) -> str | None:
    """A bare yes is a success only to "Did that solve it?". To "Please try this" it may mean "I will"."""
    outcomes = {each.outcome: each for each in said.all(c.Report)}
    success = outcomes.get("solved") or (said.find(c.Affirm) if case.asked_outright else None)
    if "not_it" in outcomes and "failed" not in outcomes:
        return "case:failed" if case.stage == "verify" else "case:not_it"
    if "failed" in outcomes or (said.has(c.Deny) and not outcomes):
        return None if success else "case:failed"
    return "case:solved" if success and success.sure else None


def _without_a_verdict(said: Commands) -> Decision:
    if said.find(c.Report, outcome="trying") or said.find(c.Chat, kind="wait"):
        return Decision(pauses=not said.has(c.Ask))
    if question := said.find(c.Ask):
        if not said.find(c.Report, outcome="solved"):
            return Decision()
        return Decision(case_move=CaseMove("ask_if_solved"), lookup=Lookup(replace(question, context="")))
    is_understood = said.has(c.Report, c.Affirm, c.Chat, c.Skip, c.Fault)
    return Decision(case_move=CaseMove("ask_if_solved"), missed=not is_understood)


def _in_own_words(case: Case, said: Commands) -> Decision:
    contact, told, question = (
        said.find(c.SetContact),
        said.find(c.SetAnswer, step=None, option=None),
        said.find(c.Ask),
    )
    # An address inside the story of a problem may be anyone's.
    if contact and (
        case.stage == "contact" or (case.stage == "review" and not said.has(c.Fault) and not contact.name)
    ):
        call = calls.UpdateLeadStatus(contact.name, contact.email, contact.phone, email_checked=True)
        return Decision(calls=[call], case_move=CaseMove("tell" if case.stage == "contact" else "review"))
    if (title := said.find(c.Retitle)) and case.draft:
        return Decision(case_move=CaseMove("retitle", text=title.words))
    is_bare = not said.has(c.Fault) and said.has(c.Affirm, c.Deny, c.Skip, c.Chat) and not said.is_a_sentence
    if any(each.kind in ("wait", "why_details", "bot") for each in said.all(c.Chat)):
        return Decision()
    if case.stage == "review" and (is_bare or said.find(c.Chat, kind="file_it") or said.has(c.Affirm)):
        return Decision()
    if question and not said.has(c.Fault):
        if not takes_any_words(case) or case.stage in ("contact", "review"):
            return Decision()
        # While diagnosing, a question may be their way of telling the problem.
        wins = ("fact",) if case.goal == "help" or case.stage == "problem" else FOUND
        return Decision(
            case_move=CaseMove("tell", text=said.text), lookup=Lookup(question, shown=(), wins=wins)
        )
    if is_bare and case.stage in ("problem", "clarify"):
        return (
            Decision(case_move=CaseMove("pursue", case.goal))
            if case.stage == "problem"
            else Decision(missed=True)
        )
    fault = said.find(c.Fault) if case.stage == "problem" else None
    words = fault or told
    return Decision(case_move=CaseMove("tell", text=words.words if words else said.text))
