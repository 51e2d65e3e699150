"""Plans for the helpdesk's part of a chat: switching mode, and starting, moving on or ending a case."""

import copy
from dataclasses import replace as changed

from msgspec.structs import replace

from deskbell.chat.plan import Plan
from deskbell.chat.thinking import Thinking
from deskbell.chat.tools import registry_for
from deskbell.chat.web import search_the_web
from deskbell.conversations.messages import Draft, Question
from deskbell.conversations.modes import mode_after
from deskbell.helpdesk import engine
from deskbell.helpdesk.agent import Agent
from deskbell.helpdesk.case import Case, Goal
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import says_enough
from deskbell.helpdesk.questions import ask_about
from deskbell.helpdesk.remedies import offers_a_fix
from deskbell.helpdesk.routing import route_chip, without_the_wish
from deskbell.infra.errors import Conflict, Unavailable
from deskbell.infra.ids import new_id
from deskbell.infra.web_search import can_search_web
from deskbell.understanding.remarks import Remark

GOALS: dict[str, Goal] = {"get_help": "help", "create_ticket": "ticket"}


class AgentUnavailable(Unavailable):
    kind = "agent-unavailable"


def agent_for(thinking: Thinking, case: Case | None) -> Agent:
    chat, runtime = thinking.chat, thinking.runtime
    return Agent(
        runtime=runtime,
        business=thinking.business,
        helpdesk=chat.helpdesk,
        tools=registry_for(chat.helpdesk),
        conversation=chat.conversation,
        case=case,
        page=thinking.page,
        search_web=(lambda query: search_the_web(thinking, query))
        if can_search_web(runtime.settings)
        else None,
    )


def work_on(thinking: Thinking, case: Case) -> Casework:
    case = copy.deepcopy(case)
    return Casework(
        agent=agent_for(thinking, case),
        case=case,
        words=thinking.chat.words,
        now=thinking.now,
        model=thinking.model,
        show_progress=thinking.show_draft,
    )


def question_of(thinking: Thinking, case: Case) -> Question:
    return ask_about(case, thinking.chat.helpdesk, thinking.chat.conversation, thinking.chat.words)


def check_available(thinking: Thinking) -> None:
    if not thinking.chat.helpdesk.enabled:
        raise AgentUnavailable(thinking.chat.words("agent_unavailable"))


async def plan_to_pursue(thinking: Thinking, goal: Goal, text: str = "") -> Plan:
    chat = thinking.chat
    check_available(thinking)
    if chat.conversation.mode == "ask":
        return Plan(offers_agent=goal)
    if chat.case and (chat.case.goal == goal or goal == "help"):
        return Plan()
    described = without_the_wish(text)
    problem = described if says_enough(described) else chat.memory.problem
    work = work_on(thinking, chat.case or Case(id=new_id(), goal=goal, said=[problem] * bool(problem)))
    await engine.pursue(work, goal)
    return Plan(work=work)


async def offer_of_help(thinking: Thinking, plan: Plan) -> Plan | None:
    """Where help comes first, for a report of trouble to which the knowledge gave no fix."""
    chat, answer = thinking.chat, plan.answer
    is_free = not (chat.case or chat.flow.running or plan.calls) and chat.conversation.status != "escalated"
    if not (is_free and chat.flow.template.help_first and chat.helpdesk.enabled):
        return None
    in_vain = answer and (
        answer.outcome == "unknown"
        or (
            answer.found
            and answer.found.tier == "curated"
            and answer.outcome == "answer"
            and not offers_a_fix(answer.found.hits[0].title, answer.text)
        )
    )
    # In Agent mode an answer comes with Get help beside it.
    if not (plan.missed or (in_vain and chat.conversation.mode == "ask")):
        return None
    if not Remark(plan.said).says("trouble"):
        return None
    return replace(await plan_to_pursue(thinking, "help", plan.said), said=plan.said, read_by="local")


async def plan_to_switch_on(thinking: Thinking, goal: Goal | None) -> Plan:
    chat = thinking.chat
    check_available(thinking)
    if chat.conversation.mode == "agent":
        return await plan_to_pursue(thinking, goal) if goal else Plan()
    conversation = replace(chat.conversation, mode=mode_after(chat.conversation.mode, "switch_on"))
    switched = changed(thinking, chat=replace(chat, conversation=conversation))
    return replace(await plan_to_pursue(switched, goal) if goal else Plan(), mode_changes=("switch_on",))


def plan_to_switch_off(thinking: Thinking, *, confirmed: bool) -> Plan:
    if not thinking.chat.case:
        return Plan(mode_changes=("switch_off",) if thinking.chat.conversation.mode != "ask" else ())
    if not confirmed:
        raise Conflict("Switching to Ask would abandon the case under way. Send `confirm: true` to do so.")
    return plan_to_cancel(thinking, thinking.chat.case)


def plan_to_cancel(thinking: Thinking, case: Case) -> Plan:
    engine.cancel(work := work_on(thinking, case))
    return Plan(work=work)


async def plan_for_helpdesk_chip(thinking: Thinking, chip: str, edited: Draft | None) -> Plan | None:
    """None if the chip is not the helpdesk's."""
    chat, route = thinking.chat, route_chip(chip)
    case, words = chat.case, chat.words
    # While a booking asks its own question, Skip and Cancel are the booking's.
    is_the_bookings = chip in ("skip", "cancel") and chat.flow.running and not chat.case_is_asking
    if chip == "agent":
        return replace(await plan_to_switch_on(thinking, chat.memory.wanted), said=words("chip_agent"))
    if chip == "agent:get_help":
        return replace(await plan_to_switch_on(thinking, "help"), said=words("chip_get_help"))
    if chip in GOALS:
        return replace(await plan_to_pursue(thinking, GOALS[chip]), said=words(f"chip_{chip}"), route=route)
    if case and route.intent == "cancel" and not is_the_bookings:
        return replace(plan_to_cancel(thinking, case), said=words("chip_cancel_case"), route=route)
    offered = {each.id: each.label for each in question_of(thinking, case).chips} if case else {}
    if case and chip in offered and not is_the_bookings:
        await engine.take_chip(work := work_on(thinking, case), chip, edited)
        said = words("chip_saved_draft") if chip == "edit_draft" and edited else offered[chip]
        return Plan(said=said, work=work, route=route)
    if chip.startswith("case:") or chip in ("file_ticket", "edit_draft", "add_context", "cancel_case"):
        raise Conflict("That choice is no longer on offer. Please look at the latest message.")
    return None
