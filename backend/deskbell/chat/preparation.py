"""The slow part of a decision, outside any transaction: its knowledge lookup and its helpdesk case action."""

import copy
import dataclasses
from contextlib import suppress
from functools import partial
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.answers import knowledge
from deskbell.chat.answers.web import run_web_search
from deskbell.chat.chip_commands import unknown_chip_error
from deskbell.chat.context import PlanningContext
from deskbell.chat.decision import ANSWERED, AnswerLookup, CaseAction, ChatAnswer, Decision
from deskbell.chat.state import PastQuestion
from deskbell.chat.tools import get_tool_registry
from deskbell.conversations.schemas import next_mode
from deskbell.escalation.policy import HELP_CASE_REASONS
from deskbell.helpdesk import engine
from deskbell.helpdesk.casework import Casework, HelpdeskAgent
from deskbell.helpdesk.diagnosis import is_specific, offers_a_fix
from deskbell.helpdesk.schemas import Case
from deskbell.helpdesk.tools import WebSearch
from deskbell.infra.errors import AppError, NotFound
from deskbell.infra.ids import new_id
from deskbell.understanding.commands import Ask
from deskbell.web.search import can_search_web


async def prepare(context: PlanningContext, decision: Decision) -> Decision:
    if decision.lookup:
        decision = await _run_lookup(context, decision, decision.lookup)
    chat, move = context.chat, decision.case_action
    if "switch_on" in decision.mode_changes:
        switched = replace(chat.conversation, mode=next_mode(chat.conversation.mode, "switch_on"))
        context = dataclasses.replace(context, chat=replace(chat, conversation=switched))
    if not move:
        # A case that a message leaves alone still has its question asked, and ends if a person is fetched.
        return replace(decision, work=_build_casework(context, chat.case)) if chat.case else decision
    earlier = chat.closed_case if move.kind == "reopen" else chat.case
    work = _build_casework(context, earlier or Case(id=new_id(), goal=move.goal))
    not_understood = not await _run_case_action(work, move) or decision.not_understood
    if move.unasked and work.escalation_reasons and work.escalation_reasons <= HELP_CASE_REASONS:
        return replace(
            decision,
            case_action=None,
            remark="because_no_knowledge",
            recommends="create_ticket",
            problem=move.text,
        )
    return replace(decision, work=work, not_understood=not_understood)


def _build_agent(context: PlanningContext, case: Case | None) -> HelpdeskAgent:
    chat, runtime = context.chat, context.runtime
    return HelpdeskAgent(
        runtime=runtime,
        business=context.business,
        helpdesk=chat.helpdesk,
        tools=get_tool_registry(chat.helpdesk),
        conversation=chat.conversation,
        case=case,
        page=context.page,
        search_web=partial(run_web_search, context) if can_search_web(runtime.settings) else None,
    )


def _build_casework(context: PlanningContext, case: Case) -> Casework:
    case = copy.deepcopy(case)
    return Casework(
        agent=_build_agent(context, case),
        case=case,
        words=context.chat.words,
        now=context.now,
        llm=context.llm,
        show_progress=context.show_draft,
    )


async def _run_case_action(work: Casework, move: CaseAction) -> bool:
    """Moves the case on. False if the visitor's words were no answer to what it had asked."""
    case = work.case
    match move.kind:
        case "start":
            if is_specific(move.text):
                case.said.append(move.text)
            await engine.advance_case(work, move.goal)
        case "choose":
            if move.text and case.stage == "fix":
                case.said.append(move.text)  # "Now I get E-12" is a lead.
            await engine.handle_chip(work, move.chip, move.draft)
        case "add_message":
            return await engine.handle_text(work, move.text)
        case "retitle" if case.draft:
            engine.show_draft(work, replace(case.draft, title=move.text))
        case "ask_if_solved":
            case.asked_outright = True
        case "review":
            work.enter_stage("review")
        case "cancel":
            engine.cancel_case(work)
        case "reopen":
            await engine.reopen_case(work)
        case "catch_up":
            await engine.catch_up(work)
    return True


async def _run_lookup(context: PlanningContext, decision: Decision, lookup: AnswerLookup) -> Decision:
    chat, question = context.chat, lookup.question
    if isinstance(question, UUID):
        try:
            return replace(decision, answer=await knowledge.answer_with_entry(context, question))
        except NotFound:
            raise unknown_chip_error(f"entry:{question}") from None
    if not isinstance(question, Ask):
        more = await knowledge.answer_with_next_passage(context, chat.memory.questions[-1])
        return replace(decision, answer=more, remark=None if more else "nothing_more")
    if context.web and (chat.flow.running or decision.calls) and not question.was_asked:
        return decision
    answer = await knowledge.answer_question(context, question)
    if answer.outcome == "unknown" and "unknown" in lookup.shown and chat.conversation.mode == "agent":
        answer = await _web_fallback(context, question) or answer
    answer = _adapt_answer(context, decision, question, answer)
    services = question.services or _recommended_services(context, answer)
    if answer.outcome in lookup.overriding_outcomes and not (decision.offers_agent and _lacks_fix(answer)):
        return Decision(
            answer=answer,
            services=services,
            problem=decision.problem,
            caution=decision.caution,
            may_be_danger=decision.may_be_danger,
        )
    if answer.outcome not in lookup.shown:
        return decision
    defers_to_team = decision.remark in ("for_the_team", "no_medical_advice")
    if defers_to_team and answer.outcome in ANSWERED and not decision.handoff:
        decision = replace(decision, remark=None)
    elif decision.remark and answer.outcome == "suggest":
        answer = replace(answer, text="")  # The remark introduces what is suggested.
    return replace(
        decision, answer=answer, services=services, together=question.together, not_understood=False
    )


def _adapt_answer(
    context: PlanningContext, decision: Decision, question: Ask, answer: ChatAnswer
) -> ChatAnswer:
    chat, words = context.chat, context.chat.words
    escalated = chat.conversation.status == "escalated"
    is_personal = escalated or decision.is_for_the_team or decision.handoff
    # The rules for cancelling a class are no answer to "cancel my membership".
    found = answer.found if answer.outcome == "answer" else None
    if found and is_personal and not knowledge.hit_covers(found.hits[0], question.words):
        answer = knowledge.suggest_entries(context, found, answer.asked)
    if answer.outcome == "suggest" and (decision.calls or escalated or decision.handoff):
        answer = knowledge.keep_best_suggestion(answer, words)
    if answer.outcome != "unknown" or not answer.found:
        return answer
    if escalated:
        return replace(answer, text=words("unknown_escalated"))
    if chat.asked_step and chat.asked_step.needs_consent:
        return replace(answer, text=words("unknown_briefly"))
    if len(question.services) == 1 and not (chat.flow.running or chat.flow.bookings or decision.calls):
        service = context.business.services[question.services[0]]
        text = words("unknown_but_bookable", service=service.name)
        return replace(answer, text=text, about_service=service.key)
    is_a_statement = not question.was_asked and "unknown" not in chat.flow.template.wording
    return replace(answer, text=words("unknown_statement")) if is_a_statement else answer


def _lacks_fix(answer: ChatAnswer) -> bool:
    found = answer.found
    is_curated = found and found.tier == "curated" and answer.outcome == "answer"
    return bool(found and is_curated and not offers_a_fix(found.hits[0].title, answer.text))


def _recommended_services(context: PlanningContext, answer: ChatAnswer) -> tuple[str, ...]:
    """The one service that the answer names in full."""
    text = answer.text.casefold() if answer.outcome in ANSWERED else ""
    named = tuple(key for key, each in context.business.services.items() if each.name.casefold() in text)
    return named if len(named) == 1 else ()


async def _web_fallback(context: PlanningContext, question: Ask) -> ChatAnswer | None:
    """In Agent mode the web is tried for what the knowledge lacks, unless only the business could know."""
    agent = _build_agent(context, None)
    if agent.search_web and not question.is_personal:
        with suppress(AppError):
            if (found := await agent.call_tool(WebSearch(question.words))).sources:
                text = context.chat.words("web_answer", answer=found.text)
                asked = PastQuestion.of(question.words)
                return ChatAnswer(outcome="web", text=text, sources=found.sources, asked=asked, is_gap=True)
    return None
