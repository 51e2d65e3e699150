"""The slow part of a decision: its lookup and its case's move. It runs outside any transaction."""

import copy
import dataclasses
from contextlib import suppress
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.answering import (
    answer_question,
    answer_with_entry,
    as_a_suggestion,
    at_most_the_likeliest,
    covers,
    tell_more,
)
from deskbell.chat.chips import no_such_chip
from deskbell.chat.decision import FOUND, CaseMove, Decision, Lookup
from deskbell.chat.memory import Asked
from deskbell.chat.thinking import Thinking
from deskbell.chat.tools import registry_for
from deskbell.chat.web import search_the_web
from deskbell.conversations.modes import mode_after
from deskbell.escalation.policy import ONLY_WHEN_HELPING
from deskbell.helpdesk import drafting, engine, following
from deskbell.helpdesk.agent import Agent
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import says_enough
from deskbell.helpdesk.remedies import offers_a_fix
from deskbell.helpdesk.tools import WebSearch
from deskbell.infra.errors import NotFound, Refusal
from deskbell.infra.ids import new_id
from deskbell.infra.web_search import can_search_web
from deskbell.understanding.commands import Ask


async def prepare(thinking: Thinking, decision: Decision) -> Decision:
    if decision.lookup:
        decision = await _look_up(thinking, decision, decision.lookup)
    chat, move = thinking.chat, decision.case_move
    if "switch_on" in decision.mode_changes:
        switched = replace(chat.conversation, mode=mode_after(chat.conversation.mode, "switch_on"))
        thinking = dataclasses.replace(thinking, chat=replace(chat, conversation=switched))
    if not move:
        # A case that a message leaves alone still has its question asked, and ends if a person is fetched.
        return replace(decision, work=_work_on(thinking, chat.case)) if chat.case else decision
    earlier = chat.closed_case if move.kind == "reopen" else chat.case
    work = _work_on(thinking, earlier or Case(id=new_id(), goal=move.goal))
    missed = not await _move(work, move) or decision.missed
    if move.unasked and work.signs and work.signs <= ONLY_WHEN_HELPING:
        return replace(
            decision,
            case_move=None,
            remark="because_no_knowledge",
            recommends="create_ticket",
            problem=move.text,
        )
    return replace(decision, work=work, missed=missed)


def _agent(thinking: Thinking, case: Case | None) -> Agent:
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


def _work_on(thinking: Thinking, case: Case) -> Casework:
    case = copy.deepcopy(case)
    return Casework(
        agent=_agent(thinking, case),
        case=case,
        words=thinking.chat.words,
        now=thinking.now,
        model=thinking.model,
        show_progress=thinking.show_draft,
    )


async def _move(work: Casework, move: CaseMove) -> bool:
    """False if the visitor's words were no answer to what the case had asked."""
    case = work.case
    match move.kind:
        case "pursue":
            case.said += [move.text] * says_enough(move.text)
            await engine.pursue(work, move.goal)
        case "choose":
            case.said += [move.text] * bool(move.text and case.stage == "fix")  # "Now I get E-12" is a lead.
            await engine.take_chip(work, move.chip, move.draft)
        case "tell":
            return await engine.take_text(work, move.text)
        case "retitle" if case.draft:
            drafting.show(work, replace(case.draft, title=move.text))
        case "ask_if_solved":
            case.asked_outright = True
        case "review":
            work.reach("review")
        case "cancel":
            engine.cancel(work)
        case "reopen":
            await engine.reopen(work)
        case "catch_up":
            await following.catch_up(work)
    return True


async def _look_up(thinking: Thinking, decision: Decision, lookup: Lookup) -> Decision:
    chat, question = thinking.chat, lookup.question
    if isinstance(question, UUID):
        try:
            return replace(decision, answer=await answer_with_entry(thinking, question))
        except NotFound:
            raise no_such_chip(f"entry:{question}") from None
    if not isinstance(question, Ask):
        more = await tell_more(thinking, chat.memory.questions[-1])
        return replace(decision, answer=more, remark=None if more else "nothing_more")
    if thinking.web and (chat.flow.running or decision.calls) and not question.was_asked:
        return decision
    answer = await answer_question(thinking, question)
    if answer.outcome == "unknown" and "unknown" in lookup.shown and chat.conversation.mode == "agent":
        answer = await _from_the_web(thinking, question) or answer
    answer = _worth_saying(thinking, decision, question, answer)
    services = question.services or _recommended(thinking, answer)
    if answer.outcome in lookup.wins and not (decision.offers_agent and _gives_no_fix(answer)):
        return Decision(
            answer=answer,
            services=services,
            problem=decision.problem,
            caution=decision.caution,
            may_be_danger=decision.may_be_danger,
        )
    if answer.outcome not in lookup.shown:
        return decision
    if (
        decision.remark in ("for_the_team", "no_medical_advice")
        and answer.outcome in FOUND
        and not decision.handoff
    ):
        decision = replace(decision, remark=None)
    elif decision.remark and answer.outcome == "suggest":
        answer = replace(answer, text="")  # The remark introduces what is suggested.
    return replace(decision, answer=answer, services=services, together=question.together, missed=False)


def _worth_saying(thinking: Thinking, decision: Decision, question: Ask, answer: Answer) -> Answer:
    chat, words = thinking.chat, thinking.chat.words
    escalated = chat.conversation.status == "escalated"
    is_personal = escalated or decision.is_for_the_team or decision.handoff
    # The rules for cancelling a class are no answer to "cancel my membership".
    if (
        answer.outcome == "answer"
        and answer.found
        and is_personal
        and not covers(answer.found.hits[0], question.words)
    ):
        answer = as_a_suggestion(thinking, answer.found, answer.asked)
    if answer.outcome == "suggest" and (decision.calls or escalated or decision.handoff):
        answer = at_most_the_likeliest(answer, words)
    if answer.outcome != "unknown" or not answer.found:
        return answer
    if escalated:
        return replace(answer, text=words("unknown_escalated"))
    if chat.asked_step and chat.asked_step.wants_a_yes:
        return replace(answer, text=words("unknown_briefly"))
    if len(question.services) == 1 and not (chat.flow.running or chat.flow.bookings or decision.calls):
        name = thinking.business.services[question.services[0]].name
        return replace(
            answer, text=words("unknown_but_bookable", service=name), about_service=question.services[0]
        )
    is_a_statement = not question.was_asked and "unknown" not in chat.flow.template.wording
    return replace(answer, text=words("unknown_statement")) if is_a_statement else answer


def _gives_no_fix(answer: Answer) -> bool:
    found = answer.found
    is_curated = found and found.tier == "curated" and answer.outcome == "answer"
    return bool(found and is_curated and not offers_a_fix(found.hits[0].title, answer.text))


def _recommended(thinking: Thinking, answer: Answer) -> tuple[str, ...]:
    """The one service that the answer names in full."""
    text = answer.text.casefold() if answer.outcome in FOUND else ""
    named = tuple(key for key, each in thinking.business.services.items() if each.name.casefold() in text)
    return named if len(named) == 1 else ()


async def _from_the_web(thinking: Thinking, question: Ask) -> Answer | None:
    """In Agent mode the web is tried for what the knowledge lacks, unless only the business could know."""
    agent = _agent(thinking, None)
    if agent.search_web and not question.is_personal:
        with suppress(Refusal):
            if (found := await agent.use(WebSearch(question.words))).sources:
                text = thinking.chat.words("web_answer", answer=found.text)
                return Answer(
                    outcome="web",
                    text=text,
                    sources=found.sources,
                    asked=Asked.of(question.words),
                    is_gap=True,
                )
    return None
